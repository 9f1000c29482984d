"""Features and partial labels, from a table or from the individuals of an ontology."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from baobab_owl.errors import InputError, Location
from baobab_owl.nn.beliefs import UNKNOWN
from baobab_owl.nn.features import IMAGE_SUFFIXES, Cell, Records
from baobab_owl.owl import model as m
from baobab_owl.owl import sheets
from baobab_owl.owl.knowledge import KnowledgeBase, Scores
from baobab_owl.owl.names import Names, UnknownName
from baobab_owl.owl.sources import Text

_NAMING = ("individual", "iri", "id", "name", "")
_LIKE_NAMING = re.compile(r"(?i:.*[ _.-](id|name))|.*[a-z]I[Dd]")
_TRUTH: dict[Cell, float] = {1.0: 1.0, "yes": 1.0, "y": 1.0, 0.0: 0.0, "no": 0.0, "n": 0.0}


@dataclass
class Labels:
    """For each class a value per record: 1, 0 or -1 for unknown."""

    columns: dict[m.Class, list[float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_table(source: str | Path | Text, features: Collection[str] = ()) -> Records:
    """Every column but the one that names the individuals. A heading matches one of `features` in any case."""
    spelling = {name.casefold(): name for name in features}
    sheet = sheets.read(source, lambda cells: bool(spelling) and spelling.keys() <= {c.casefold() for c in cells})
    rows = list(sheet.rows)
    if not rows:
        raise InputError("the table has no rows below its header", Location(sheet.name))

    def locate(row: int | None, column: str) -> Location:
        return Location(sheet.name, sheet.header_line if row is None else rows[row][0], column or None)

    written: dict[str, list[str]] = {}
    for position, heading in enumerate(sheet.header):
        name = heading if heading in features else spelling.get(heading.casefold(), heading)
        texts = [sheets.text(cells[position]) for _, cells in rows]
        if name in written and any(texts):
            raise InputError("two columns have this heading; rename one", sheet.at(sheet.header_line, position))
        if name or any(texts):
            written.setdefault(name, texts)

    naming = _naming_column({name: texts for name, texts in written.items() if name not in features})
    individuals = [f"row{number + 1}" for number in range(len(rows))] if naming is None else written.pop(naming)
    first: dict[str, int] = {}
    for row, individual in enumerate(individuals):
        if not individual or first.setdefault(individual, row) != row:
            fault = f"{individual} is on line {rows[first[individual]][0]} too" if individual else "the name is blank"
            raise InputError(f"{fault}; give each row a name of its own", locate(row, naming or ""))
    columns = {name: _cells(texts) for name, texts in written.items()}
    return Records(individuals, columns, locate, None if isinstance(source, Text) else Path(source).parent)


def _naming_column(written: dict[str, list[str]]) -> str | None:
    """One that is headed like `individual` or `id`, or else the first, if like `patient_id` or all different words."""
    if headings := [heading for usual in _NAMING for heading in written if heading.casefold() == usual]:
        return headings[0]
    for heading, texts in list(written.items())[:1]:
        plain = all(isinstance(cell, str) and not cell.lower().endswith(IMAGE_SUFFIXES) for cell in _cells(texts))
        if _LIKE_NAMING.fullmatch(heading) or (plain and len(set(texts)) == len(texts)):
            return heading
    return None


def _cells(texts: list[str]) -> list[Cell]:
    parsed = {text: _cell(text) for text in set(texts)}
    return [parsed[text] for text in texts]


def _cell(text: str) -> Cell:
    try:
        return sheets.number(text)
    except ValueError:
        return None if text == "?" else text


def take_labels(records: Records, names: Names, features: Collection[str]) -> Labels:
    """Move the label columns out of the records: those headed by a class, and those whose cells name classes."""
    labels = Labels()

    def put(named: m.Class, row: int, value: float, heading: str) -> None:
        column = labels.columns.setdefault(named, [UNKNOWN] * len(records.individuals))
        if column[row] == 1 - value:
            raise InputError(f"this row says both {names.short(named)} and its opposite", records.locate(row, heading))
        column[row] = value

    for heading, cells in list(records.columns.items()):
        if heading in features:
            continue
        filled = {row: cell for row, cell in enumerate(cells) if cell is not None}
        truths = {row: _TRUTH.get(cell.lower() if isinstance(cell, str) else cell) for row, cell in filled.items()}
        binary = sum(truth is not None for truth in truths.values()) >= len(filled) / 2
        like_label = bool(filled) and not features and (heading[:1].isupper() or len(filled) < len(cells))
        if binary and (named := _heading_class(heading, names, records.locate(None, heading), like_label)):
            labels.columns.setdefault(named, [UNKNOWN] * len(cells))
            for row, truth in truths.items():
                if truth is None:
                    message = f"a label is 1, 0, yes, no, true, false or blank, not {filled[row]!r}"
                    raise InputError(message, records.locate(row, heading))
                put(named, row, truth, heading)
        elif _names_classes(list(filled.values()), names):
            for row, cell in filled.items():
                for name, value in _said(cell):
                    put(names.resolve(name, m.Class, records.locate(row, heading)), row, value, heading)
        else:
            continue
        del records.columns[heading]
    if features and (unused := [heading for heading in records.columns if heading not in features]):
        labels.notes.append(f"Columns that are neither features nor labels: {', '.join(unused)}.")
    return labels


def _heading_class(heading: str, names: Names, location: Location, like_label: bool) -> m.Class | None:
    """A misspelt class would pass for a feature, and give the answer away; so a near miss is an error."""
    try:
        found = names.resolve(heading, (m.Class, m.DataProperty), location)
    except UnknownName as error:
        if error.suggestions and like_label:
            raise InputError(
                f"{error.message} If it is a feature, list the features with --feature", location
            ) from None
        return None
    return found if isinstance(found, m.Class) else None


def _said(cell: Cell) -> list[tuple[str, float]]:
    """`Dog; not Puppy` as names with truth values."""
    parts = filter(None, map(str.strip, re.split("[;|]", str(cell))))
    return [(part[4:], 0.0) if part.lower().startswith("not ") else (part, 1.0) for part in parts]


def _names_classes(cells: Sequence[Cell], names: Names) -> bool:
    sample = cells[:: len(cells) // 200 + 1]
    found = sum(isinstance(cell, str) and any(names.find(n, m.Class) for n, _ in _said(cell)) for cell in sample)
    return found > len(sample) / 2


def read_individuals(kb: KnowledgeBase, features: Collection[str] = ()) -> tuple[Records, list[str]]:
    """The individuals that have data property values, a column per property, and notes.

    A property with several values for one individual is left out, or is an error if it is one of `features`.
    """
    values: dict[m.DataProperty, dict[m.NamedIndividual, Cell]] = defaultdict(dict)
    places: dict[tuple[str, str], Location | None] = {}
    several = set()
    short = kb.names.short
    for statement in kb.certain:
        match statement.axiom:
            case m.DataPropertyAssertion(role, m.NamedIndividual() as subject, literal):
                cell = _cell(literal.text)
                places[short(subject), short(role)] = statement.location
                earlier = values[role].setdefault(subject, cell)
                if earlier is not cell and earlier != cell:
                    several.add(role)
                    if short(role) in features:
                        message = f"{short(subject)} has several values of {short(role)}, and a feature takes one"
                        raise InputError(message, statement.location)
    roles = sorted((r for r in values.keys() - several if not features or short(r) in features), key=lambda r: r.iri)
    subjects = sorted({subject for role in roles for subject in values[role]}, key=lambda subject: subject.iri)
    if not subjects:
        wanted = " or ".join(features) or "a data property"
        raise InputError(f"no individual has a value of {wanted}; add some, or name a table with --table")
    individuals = [*map(short, subjects)]

    def locate(row: int | None, column: str) -> Location:
        if row is None:
            return Location(f"data property {column}" if column else "the data properties")
        place = places.get((individuals[row], column))
        return place if place and place.line else Location(f"{column} of {individuals[row]}".removeprefix(" of "))

    columns = {short(role): [values[role].get(subject) for subject in subjects] for role in roles}
    for name in features:
        if kb.names.find(name, m.DataProperty):
            columns.setdefault(name, [None] * len(subjects))
    left_out = ", ".join(sorted(map(short, several)))
    notes = [f"Not used as features, having several values for one individual: {left_out}."] if several else []
    return Records(individuals, columns, locate), notes


def asserted_classes(kb: KnowledgeBase, individuals: Collection[m.NamedIndividual]) -> list[m.Class]:
    """The named classes that are asserted or denied of the individuals."""
    found = set()
    for statement in kb.certain:
        match statement.axiom:
            case m.ClassAssertion((m.Class() as named) | m.ObjectComplementOf(m.Class() as named), subject):
                if subject in individuals and not named.iri.startswith(m.OWL):
                    found.add(named)
    return sorted(found, key=lambda named: named.iri)


def entailed_labels(kb: KnowledgeBase, individuals: list[m.NamedIndividual], classes: list[m.Class]) -> Labels:
    """What the certain axioms entail and refute. Scores, which may be an earlier prediction, are no labels."""
    from baobab_owl.inference.query import query

    certain = kb.with_(scores=Scores(), uncertain=[])
    result = query(certain, individuals, {named.iri: named for named in classes})
    if not result.consistent:
        raise InputError("the ontology is inconsistent, so it gives no labels; `baobab-owl explain` says why")
    known = {(r.individual, r.class_): r.lower for r in result.results if r.lower == r.upper}
    return Labels({c: [known.get((each.iri, c.iri), UNKNOWN) for each in individuals] for c in classes})
