"""Tables as people save them: CSV with any usual separator, workbooks, and rows in memory."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from typing import Any

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import limits
from baobab_owl.owl.cells import is_number, number, text
from baobab_owl.owl.sources import Text, read_file
from baobab_owl.words import some

__all__ = ["Cells", "Rows", "Sheet", "Source", "is_number", "number", "read", "text"]

Cells = Sequence[Any]
Lines = Iterator[tuple[int, Cells]]

_HEADER_WITHIN = 40
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Rows(msgspec.Struct, frozen=True):
    """A table in memory. The first row is the header, and a cell is text, a number or None."""

    name: str
    rows: Iterable[Cells]


Source = str | os.PathLike[str] | Text | Rows


class Sheet(msgspec.Struct, eq=False):
    name: str
    header: list[str]
    header_line: int
    rows: Lines
    """Each row that is not empty, with its line. It has as many cells as the header."""
    separator: str = ""
    """What stands between the columns of a text file."""
    notes: list[str] = []
    last_line: int = 0
    """Where the rows end, if that is known before they are read."""

    def top(self, count: int) -> list[Cells]:
        """The first rows, which are still to come from `rows`."""
        first = list(islice(self.rows, count))
        self.rows = chain(first, self.rows)
        return [cells for _, cells in first]

    def check_width(self, columns: int) -> None:
        """Refuse the table, before its rows are read, if this many columns of values take it past the limit."""
        limits.check_cells((self.last_line - self.header_line) * columns, self.name)

    def at(self, line: int, column: int) -> Location:
        """A column is called by its heading, or by its number if it has none."""
        return Location(self.name, line, self.header[column][:60] or column + 1)


def read(source: Source, is_header: Callable[[list[str]], bool] = lambda cells: False) -> Sheet:
    """Open a table, passing over the titles above its header.

    The header is the first row that `is_header` accepts, or else the widest above the first row with a number.
    """
    if isinstance(source, Rows):
        name, last_line = source.name, length_hint(source.rows)
        readings = {"": _filled(enumerate(source.rows, 1))}
    else:
        text = source if isinstance(source, Text) else read_file(Path(source))
        limits.check_size(len(text.content), text.name)
        if isinstance(text.content, bytes) and text.content.startswith(_WORKBOOKS):
            return _choose_worksheet(text.name, text.content, is_header)
        name, content = text.name, text.decoded().encode(errors="surrogatepass")
        last_line = _last_line(content)
        separators = [",", *(each for each in ";\t|" if each.encode() in content)]
        readings = {separator: _filled(_csv_rows(name, content, separator)) for separator in separators}
    sheets, errors = [], []
    for separator, rows in readings.items():
        try:
            sheets.append(_with_header(name, rows, is_header))
            sheets[-1].separator, sheets[-1].last_line = separator, last_line
        except InputError as error:
            errors.append(error)
    best = max(sheets, key=lambda sheet: (is_header(sheet.header), len(sheet.header)), default=None)
    if best is None or (errors and len(best.header) < 2):
        raise errors[0]
    return best


def _last_line(content: bytes) -> int:
    """Spreadsheets end their files with rows of empty cells, which do not count."""
    end = len(content.rstrip(b',;|" \t\r\n'))
    return 1 + (content.count(b"\n", 0, end) or content.count(b"\r", 0, end))


def _filled(rows: Iterable[tuple[int, Cells]]) -> Lines:
    return (row for row in rows if len(row[1]) and (text(row[1][0]) or any(map(text, row[1]))))


def _csv_rows(name: str, content: bytes, separator: str) -> Lines:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", "surrogatepass", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if cells and not (cells[0].startswith("# ") and not any(map(is_number, cells[1:]))):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this is not CSV ({error}); is a quotation left open?", Location(name, start)) from None


def _with_header(name: str, rows: Lines, is_header: Callable[[list[str]], bool]) -> Sheet:
    top = list(islice(rows, _HEADER_WITHIN))
    if not top:
        raise InputError("the table is empty", Location(name))
    position = next((i for i, (_, cells) in enumerate(top) if is_header(_trimmed(cells))), None)
    if position is None:
        headings = [_trimmed(cells) for _, cells in top]
        first_data = next((i for i, cells in enumerate(headings) if any(map(is_number, cells[1:]))), len(top))
        position = max(range(first_data or 1), key=lambda i: len(headings[i]))
    header = _trimmed(top[position][1])
    return Sheet(name, header, top[position][0], _fitted(name, header, chain(top[position + 1 :], rows)))


def _trimmed(cells: Cells) -> list[str]:
    texts = list(map(text, cells))
    while not texts[-1]:
        texts.pop()
    return texts


def _fitted(name: str, header: list[str], rows: Lines) -> Lines:
    width, first = len(header), header[0].casefold()
    for line, cells in rows:
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        elif len(cells) > width:
            if any(map(text, cells[width:])):
                message = f"this row has {len(_trimmed(cells))} cells, but the header has {width}"
                hint = 'if commas separate the columns, write 0.5 or "0,5", and quote names that hold a comma'
                raise InputError(f"{message}; {hint}", Location(name, line, width + 1))
            cells = cells[:width]
        if text(cells[0]).casefold() != first or list(map(text, cells)) != header:
            yield line, cells


def _choose_worksheet(name: str, content: bytes, is_header: Callable[[list[str]], bool]) -> Sheet:
    from baobab_owl.owl.workbooks import visible_sheets

    sheets = {}
    for title, grid in visible_sheets(name, content).items():
        rows = _filled(enumerate(grid, 1))
        if first := next(rows, None):
            sheets[title] = _with_header(name, chain([first], rows), is_header)
    if not sheets:
        raise InputError("the table is empty; hidden sheets are not read", Location(name))
    fitting = [title for title, sheet in sheets.items() if is_header(sheet.header)]
    if len(fitting) > 1:
        raise InputError(f"the sheets {', '.join(fitting)} each hold a table; save each as a file", Location(name))
    title = (fitting or list(sheets))[0]
    chosen = sheets.pop(title)
    if sheets:
        chosen.notes.append(f"{name}: the sheet {title} is read, and not {some(list(sheets))}.")
    return chosen
