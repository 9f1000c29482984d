"""Which column of a score table holds what, going by its heading and its first cells."""

import re
from collections import Counter
from functools import cache

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import cells, sheets, stand_ins
from baobab_owl.owl import model as m
from baobab_owl.owl.names import Names, UnknownName

LAYOUTS = (
    "A score table has the header individual,class,probability or subject,property,object,probability, "
    "or a row per individual and a column per class"
)
PERCENT = re.compile(r"[\s_]{0,3}(?:\((?:in )?%\)|\[%\]|(?:in )?%|\(percent\))$", re.IGNORECASE)

_HEADINGS = {
    "individual": ("individual", "subject", "instance", "entity", "id", "name", "iri"),
    "class": ("class", "type", "concept"),
    "property": ("property", "predicate", "relation", "role"),
    "object": ("object", "target", "value"),
    "probability": ("probability", "score", "prob", "confidence", "p"),
}
"""The columns of a long table, each with its other headings in order of preference."""
_SCORE_WORDS = r"(?:prediction[\s_.]score|probability|proba?|pred|score|confidence|p)"
_DECORATED = re.compile(rf"\.?{_SCORE_WORDS}(?:\((.+)\)|[\s_.:-](.+))|(.+?)[\s_.-]{_SCORE_WORDS}", re.IGNORECASE)
"""A class in a heading as classifiers write it: prob_Flu, P(Flu), Flu score."""
_ROWS_SAMPLED = 100


def _heading(cell: str) -> str:
    return re.sub(r"[\s_-]?(?<=.)(iri|name|id)$|s$(?<!ss)", "", PERCENT.sub("", cell).casefold())


def _columns(header: list[str]) -> dict[str, int]:
    """Where the columns of a long table are."""
    headings = [_heading(cell) if len(cell) < 40 else "" for cell in header]
    found = {role: next((headings.index(h) for h in usual if h in headings), -1) for role, usual in _HEADINGS.items()}
    return {role: column for role, column in found.items() if column >= 0}


def _is_long(columns: dict[str, int]) -> bool:
    return "probability" in columns and ("class" in columns or columns.keys() >= {"property", "object"})


class Layout:
    def __init__(self, source: sheets.Source, names: Names) -> None:
        self._names = names
        self._names_class = cache(self._fits_class)
        self.sheet = sheets.read(source, self._is_header)
        self._top = self.sheet.top(_ROWS_SAMPLED)
        self._header, self._where = self.sheet.header, Location(self.sheet.name, self.sheet.header_line)

    def _is_header(self, row: list[str]) -> bool:
        headings = [cell for cell in row[1:] if cell]
        return _is_long(_columns(row)) or 2 * sum(map(self.is_class, headings)) > len(headings)

    def is_class(self, heading: str) -> bool:
        return self._names_class(self.class_name(heading))

    def _fits_class(self, name: str) -> bool:
        try:
            found = self._names.find(name, m.Class, as_named=True)
        except UnknownName:
            return True
        return found is not None or stand_ins.is_expression(name, self._names)

    def class_name(self, heading: str) -> str:
        name = PERCENT.sub("", heading)
        decorated = _DECORATED.fullmatch(name[:500])
        inner = decorated and next(filter(None, decorated.groups()))
        return inner if inner and not self._names_class(name) and self._names_class(inner) else name

    def is_like_class(self, heading: str) -> bool:
        kinds = (m.Class,)
        return (
            self.is_class(heading)
            or self._names.is_like_id(heading, kinds)
            or bool(self._names.suggestions(heading, kinds))
        )

    def numbers(self, column: int) -> list[float]:
        """Those in the first rows."""
        return [cells.number(row[column]) or 0.0 for row in self._top if cells.is_number(row[column])]

    def _holds_words(self, column: int) -> bool:
        for row in self._top:
            try:
                cells.number(row[column])
            except ValueError:
                return True
        return False

    def _holds_scores(self, column: int) -> bool:
        """Whether a column that might name the individuals holds scores instead. Rows may well be numbered 0 and 1."""
        heading, numbers = self._header[column], self.numbers(column)
        fractional = any(each % 1 > 0 for each in numbers)
        if self.is_class(heading) and (fractional or self.class_name(heading) != heading):
            return True
        if not numbers or self._holds_words(column) or not all(0 <= each <= 1 for each in numbers):
            return fractional and self._names.is_like_id(heading, (m.Class,))
        return fractional or len(set(numbers)) < len(numbers) or (bool(heading) and self.is_like_class(heading))

    def long_columns(self) -> dict[str, int] | None:
        """The column of each role, or None if the table is wide."""
        columns = _columns(self._header)
        if "probability" in columns and not _is_long(columns):
            columns |= self._column_of_classes(columns)
        self._refuse_rival_columns(columns)
        if not _is_long(columns):
            return None
        if "individual" not in columns:
            spare = [column for column in range(len(self._header)) if column not in columns.values()]
            headed = [column for column in spare if not cells.heads_index(self._header[column])]
            labelled = [column for column in spare if column not in headed and self._holds_words(column)]
            fitting = labelled + headed or [column for column in spare if self._header[column]]
            if len(fitting) != 1:
                raise InputError(f"no column is headed individual. {LAYOUTS}.", self._where)
            columns["individual"] = fitting[0]
        return columns

    def _column_of_classes(self, columns: dict[str, int]) -> dict[str, int]:
        """In a long table with headings of its own, such as patient,diagnosis,score: the one that names classes.

        A table with another column of numbers under a class is wide, whatever else it holds.
        """
        spare = [column for column in range(len(self._header)) if column not in columns.values()]
        if any(self.is_class(self._header[column]) and self.numbers(column) for column in spare):
            return {}
        hits = Counter(column for row in self._top for column in spare if self._names_class(cells.text(row[column])))
        fitting = [column for column in hits if hits[column] == max(hits.values())]
        return {"class": fitting[0]} if len(fitting) == 1 else {}

    def _refuse_rival_columns(self, columns: dict[str, int]) -> None:
        """Unless one has the very heading that the layout names, two columns that could play one role are ambiguous."""
        header = self._header
        for role, chosen in columns.items() if _is_long(columns) else [("individual", columns.get("individual", 0))]:
            usual = (role,) if _heading(header[chosen]) == role else _HEADINGS[role]
            rivals = [cell for cell in header if _heading(cell) in usual]
            rivals = [cell for cell in rivals if rivals[1:] and not self.is_class(cell)]
            if len(rivals) > 1 and (rivals.count(role) != 1 or header[chosen] != role):
                message = f"the columns {' and '.join(rivals)} could each hold the {role}; head only one of them {role}"
                raise InputError(message, self._where)

    def wide_columns(self) -> tuple[int, list[int]]:
        """The column of individuals, and the others but for a data frame's index."""
        header, who = self._header, self._individuals_column()
        others = [c for c, cell in enumerate(header) if c > who or (c < who and not self._is_index(cell))]
        if any(cells.is_number(header[column]) and not self.is_class(header[column]) for column in others):
            raise InputError(f"the table seems to have no header. {LAYOUTS}.", self._where)
        headed = who == _columns(header).get("individual") and not self.is_class(header[who])
        if not headed and self._holds_scores(who):
            hint = "if the first column does hold names, head it individual"
            message = f"there is no column of individuals; {hint}. {LAYOUTS}."
            raise InputError(message, self.sheet.at(self.sheet.header_line, who))
        if not others:
            raise InputError(f"the table has one column. {LAYOUTS}.", self._where)
        return who, others

    def _is_index(self, heading: str) -> bool:
        return cells.heads_index(heading) and not self.is_class(heading)

    def _individuals_column(self) -> int:
        """The column that is headed so, or else the first. An index of numbers gives way to a column of names."""
        header = self._header
        who = _columns(header).get("individual")
        if who is not None and not (self.is_class(header[who]) and self._holds_scores(who)):
            return who
        first = next((column for column, cell in enumerate(header) if not self._is_index(cell)), 0)
        if first == 0 or not any(cells.text(row[first - 1]) for row in self._top):
            return first - (first > 0 and self.is_class(header[first]) and not self._holds_words(first))
        names_follow = not (
            self._holds_scores(first) or (self.is_class(header[first]) and not self._holds_words(first))
        )
        return first if names_follow and not self._holds_words(first - 1) else first - 1
