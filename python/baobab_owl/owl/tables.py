"""Score tables: long ones with a row per atom, and wide ones with a row per individual and a column per class."""

import math
import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from baobab_owl import progress
from baobab_owl.errors import InputError, Location
from baobab_owl.owl import cells, limits, scoring, stand_ins
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Scores
from baobab_owl.owl.layouts import LAYOUTS, PERCENT, Layout
from baobab_owl.owl.names import Names, UnknownName
from baobab_owl.owl.ontology import Ontology
from baobab_owl.owl.sheets import Cells, Rows, Source

__all__ = ["Preview", "Rows", "Source", "preview", "read", "read_as_named"]

_LARGEST_LOGIT, _MOST_POSITIVE_LOGITS = 20, 10
"""Numbers that are greater, or so many with none below 0, are more likely percentages."""
_NAMESPACE = re.compile(r'[A-Za-z][\w+.-]*:[^\s<>"{}|\\^`]*[#/:]')
_PROBABILITIES = msgspec.json.Decoder(list[Annotated[float, msgspec.Meta(ge=0, le=1)]])


class ScoredAtom(msgspec.Struct, omit_defaults=True, kw_only=True, gc=False):
    individual: str
    class_: str | None = msgspec.field(default=None, name="class")
    expression: str | None = None
    """What to show for a class that stands in for an expression."""
    property: str | None = None
    object: str | None = None
    probability: float
    line: int | None = None


class Unmatched(msgspec.Struct):
    """A name that fits no entity, or several, where it first occurs."""

    name: str
    message: str
    suggestions: list[str]
    line: int | None
    column: int | str | None


class Preview(msgspec.Struct):
    rows: list[ScoredAtom]
    unmatched: list[Unmatched]
    new_individuals: list[str]
    namespace: str
    """Where new individuals go."""
    notes: list[str]


def read(source: Source, names: Names) -> Scores:
    """The scores in a table. Individuals that it introduces are added to `names`."""
    return scoring.settle(read_as_named(source, names), names)


def read_as_named(source: Source, names: Names) -> Scores:
    """Like `read`, for a caller that joins tables before `scoring.settle`."""
    return _Table(source, names, None).read()


def preview(
    source: Source, ontology: Ontology, read_as: Mapping[str, str] | None = None, namespace: str | None = None
) -> Preview:
    """What importing a table would do. Unmatched names are listed, and other faults are errors as in `read`.

    Args:
        read_as: for names as the table has them, the names to take instead.
        namespace: where new individuals go.
    """
    names, unmatched = Names(ontology), dict[str, Unmatched]()
    if namespace is not None:
        if not _NAMESPACE.fullmatch(namespace):
            raise InputError(f"{namespace[:80]!r} is no namespace; write an IRI without spaces that ends in #, / or :")
        names.namespace = namespace
    scores = scoring.settle(_Table(source, names, unmatched, read_as).read(), names)
    rows = []
    for row, probability in enumerate(scores.probability.tolist()):
        location, predicate = scores.locate(row), scores.predicates[scores.predicate[row]]
        subject = scores.individuals[scores.subject[row]].iri
        rows.append(
            atom := ScoredAtom(individual=subject, probability=probability, line=location.line if location else None)
        )
        if isinstance(predicate, m.Class):
            atom.class_ = predicate.iri
            atom.expression = names.stand_ins[predicate][1] if predicate in names.stand_ins else None
        else:
            atom.property, atom.object = predicate.iri, scores.individuals[scores.object[row]].iri
    new = [individual.iri for individual in names.introduced]
    return Preview(rows, list(unmatched.values()), new, names.namespace, [*names.notes, *scoring.misspelt(names)])


class _Table:
    def __init__(
        self,
        source: Source,
        names: Names,
        unmatched: dict[str, Unmatched] | None,
        read_as: Mapping[str, str] | None = None,
    ) -> None:
        self._names, self._unmatched, self._read_as = names, unmatched, read_as or {}
        self._layout = Layout(source, names)
        self._sheet = self._layout.sheet
        self._percentages = [PERCENT.search(cell) is not None for cell in self._sheet.header]
        self._unsure_percentage: Location | None = None
        self._seen_percentage = False
        self._score_columns: list[int] = []

    def read(self) -> Scores:
        columns = self._layout.long_columns()
        scores = self._read_long(columns) if columns else self._read_wide()
        if self._unsure_percentage and not self._seen_percentage:
            message = "the heading says percent, but no value is above 1; write each with its % sign, or drop it there"
            raise InputError(message, self._unsure_percentage)
        self._names.notes += self._sheet.notes
        return scores

    def _named(self, kind: Any, cell: Any, line: int, column: int, written: str = "") -> Any:
        """The entity in a cell, or None if a preview finds none."""
        name, names, location = cells.text(cell), self._names, self._sheet.at(line, column)
        if not name:
            raise InputError("this cell is blank, but the row needs a name here", location)
        if "\n" in name:
            raise InputError("this name runs over several lines; is a quotation left open?", location)
        if fault := cells.fault(name):
            raise InputError(fault, location)
        found: m.Entity
        meant = self._read_as.get(name, name)
        try:
            if kind is m.NamedIndividual:
                found = names.introduce_row(meant, location)
            elif kind is m.Class:
                found = stand_ins.scored_class(meant, names, location)
            else:
                found = names.find(meant, kind, location, as_named=True) or names.resolve(meant, kind, location)
        except UnknownName as error:
            if self._unmatched is None:
                raise
            self._unmatched.setdefault(
                name, Unmatched(name, error.message, [*error.suggestions], line, location.column)
            )
            return None
        names.as_written.setdefault(names.current(found).iri, written or name)
        return found

    def _numbering(self, kind: Any, numbers: dict[Any, int]) -> Callable[[Any, int, int], int]:
        """A function from a cell and its place to its entity's number in `numbers`, or -1 if a preview finds none."""
        known: dict[Any, int] = {}

        def number(cell: Any, line: int, column: int) -> int:
            key = cell if type(cell) is str else cells.text(cell)
            if (found := known.get(key)) is None:
                entity = self._named(kind, cell, line, column)
                found = known[key] = numbers.setdefault(entity, len(numbers)) if entity else -1
            return found

        return number

    def _probability(self, cell: Any, line: int, column: int) -> float:
        """A cell's probability, or NaN if it is blank."""
        try:
            value = cells.number(cell)
        except ValueError:
            message = f"{cells.text(cell)[:40]!r} is no probability; write 0.25, 0,25 or 25%, or leave it blank"
            raise InputError(cells.fault(cells.text(cell)) or message, self._sheet.at(line, column)) from None
        if value is None:
            return math.nan
        if self._percentages[column] and "%" not in str(cell):
            self._seen_percentage |= value > 1
            if value:
                self._unsure_percentage = self._unsure_percentage or self._sheet.at(line, column)
            value /= 100
        if 0 <= value <= 1:
            return value
        if -limits.ROUNDING <= value <= 1 + limits.ROUNDING:
            return float(value > 1)
        message = f"the probability {cells.text(cell)[:40]} is outside [0, 1]"
        if math.isfinite(value) and not self._percentages[column] and "%" not in str(cell):
            message += _hint(
                value, [each for other in self._score_columns[:50] for each in self._layout.numbers(other)]
            )
        raise InputError(message, self._sheet.at(line, column))

    def _read_long(self, columns: dict[str, int]) -> Scores:
        sheet, scores, lines = self._sheet, scoring.ScoreList(), array("i")
        who, chance, of_class = columns["individual"], columns["probability"], columns.get("class")
        of_property = columns.get("property") if "object" in columns else None
        individual = self._numbering(m.NamedIndividual, scores.individuals)
        named, role = self._numbering(m.Class, scores.predicates), self._numbering(m.ObjectProperty, scores.predicates)
        self._score_columns = [chance]
        for line, row in sheet.rows:
            if not line % 50_000:
                progress.report(f"Reading {sheet.name}", line)
            subject, value = individual(row[who], line, who), -1
            if of_property is not None and (of_class is None or cells.text(row[of_property])):
                if of_class is not None and cells.text(row[of_class]):
                    raise InputError("a row scores a class or a property, not both", sheet.at(line, of_class))
                predicate = role(row[of_property], line, of_property)
                value = individual(row[columns["object"]], line, columns["object"])
                matched = value >= 0
            else:
                predicate, matched = named(row[columns["class"]], line, columns["class"]), True
            probability = self._probability(row[chance], line, chance)
            if matched and subject >= 0 and predicate >= 0 and probability == probability:
                scores.add_numbered(subject, predicate, value, probability)
                lines.append(line)
        return scores.finish(lambda row: Location(sheet.name, lines[row]))

    def _class_at(self, column: int) -> m.Class | None:
        heading = self._sheet.header[column]
        name = self._layout.class_name(heading)
        found: m.Class | None = self._named(m.Class, name, self._sheet.header_line, column, heading)
        return found

    def _read_wide(self) -> Scores:
        sheet, layout, header = self._sheet, self._layout, self._sheet.header
        who, others = layout.wide_columns()
        if self._unmatched is None and not any(layout.is_class(header[column]) for column in others):
            try:
                stand_ins.scored_class(header[others[0]], self._names, None)
            except UnknownName as error:
                message = f"no heading is a class ({error.message}). {LAYOUTS}."
                raise InputError(message, Location(sheet.name, sheet.header_line)) from None
        # A column whose heading is like no class is passed over for as long as it holds no number.
        remarks = {column for column in others if not (header[column] and layout.is_like_class(header[column]))}
        classes = {column: found for column in others if column not in remarks and (found := self._class_at(column))}
        self._score_columns = columns = list(classes)
        sheet.check_width(len(columns))
        span = slice(columns[0], columns[-1] + 1) if columns else slice(0, 0)
        quick = span.stop - span.start == len(columns) and not any(self._percentages)
        subjects, lines, values = [], array("i"), array("d")
        for line, row in sheet.rows:
            if not line % 10_000:
                progress.report(f"Reading {sheet.name}", line)
            limits.check_cells(len(values), sheet.name)
            for column in sorted(remarks) if remarks else ():
                if cells.is_number(row[column]) or row[column] == cells.UNCALCULATED:
                    if not header[column]:
                        raise InputError("this value is in a column with no heading", sheet.at(line, column))
                    self._class_at(column)
                    remarks.remove(column)
            if subject := self._named(m.NamedIndividual, row[who], line, who):
                plain = _plain_probabilities(row[span]) if quick else None
                values.fromlist(plain or [self._probability(row[column], line, column) for column in columns])
                subjects.append(subject)
                lines.append(line)
        grid = np.frombuffer(values).reshape(len(lines), len(columns))
        return scoring.from_grid(subjects, [*classes.values()], grid, lambda r, c: sheet.at(lines[r], columns[c]))


def _plain_probabilities(row: Cells) -> list[float] | None:
    """A whole row at once, if each cell is blank or a plain number in [0, 1]. A JSON reader does that fastest."""
    try:
        if not (row and type(row[0]) is str):
            return _as_floats(row)
        if "" in row:
            filled = _plain_probabilities(["0" if cell == "" else cell for cell in row])
            return filled and [math.nan if cell == "" else value for cell, value in zip(row, filled, strict=True)]
        found = _PROBABILITIES.decode(f"[{','.join(row)}]")
    except (TypeError, ValueError, msgspec.DecodeError):
        return None
    return found if len(found) == len(row) else None


def _as_floats(row: Cells) -> list[float]:
    return msgspec.convert(row, _PROBABILITIES.type)  # type: ignore[no-any-return]


def _hint(value: float, others: Sequence[float]) -> str:
    """What the scores may be instead of probabilities, judging by one that is none and by those of the first rows."""
    numbers = [*filter(math.isfinite, others), *[value] * (value not in others)]
    lowest, highest, outside = min(numbers), max(numbers), sum(not 0 <= each <= 1 for each in numbers)
    if lowest >= 0 and highest <= 100 and (highest > _LARGEST_LOGIT or outside >= _MOST_POSITIVE_LOGITS):
        return f"; for a percentage, write {value:g}%, or end the heading with (%)"
    if highest > 100 or 4 * outside < len(numbers):
        return ""
    if highest <= 0:
        return "; the column looks like log probabilities or logits, so apply exp or a sigmoid first"
    return "; the column looks like logits, so apply a sigmoid or a softmax first"
