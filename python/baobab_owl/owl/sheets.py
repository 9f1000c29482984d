"""Tables as people save them: CSV with any usual separator, workbooks, and rows in memory."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import limits
from baobab_owl.owl.sources import Text, read_file

Cells = Sequence[Any]
Lines = Iterator[tuple[int, Cells]]

_HEADER_WITHIN = 40
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-", "–", "—"}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Rows(msgspec.Struct, frozen=True):
    """A table in memory. The first row is the header, and a cell is text, a number or None."""

    name: str
    rows: Iterable[Cells]


Source = str | os.PathLike[str] | Text | Rows


@dataclass(eq=False)
class Sheet:
    name: str
    header: list[str]
    header_line: int
    rows: Lines
    """Each row that is not empty, with its line. It has as many cells as the header."""

    def at(self, line: int, column: int) -> Location:
        """A column is called by its heading, or by its number if it has none."""
        return Location(self.name, line, self.header[column][:60] or column + 1)


def read(source: Source, is_header: Callable[[list[str]], bool] = lambda cells: False) -> Sheet:
    """Open a table, passing over the titles above its header.

    The header is the first row that `is_header` accepts, or else the widest above the first row with a number.
    """
    if isinstance(source, Rows):
        name, readings = source.name, {"": _filled(enumerate(source.rows, 1))}
    else:
        text = source if isinstance(source, Text) else read_file(Path(source))
        limits.check_size(len(text.content), text.name)
        if isinstance(text.content, bytes) and text.content.startswith(_WORKBOOKS):
            return _choose_worksheet(text.name, _worksheets(text.name, text.content), is_header)
        name, content = text.name, text.decoded()
        readings = {separator: _filled(_csv_rows(name, content, separator)) for separator in ",;\t|"}
    sheets, errors = [], []
    for rows in readings.values():
        try:
            sheets.append(_with_header(name, rows, is_header))
        except InputError as error:
            errors.append(error)
    best = max(sheets, key=lambda sheet: (is_header(sheet.header), len(sheet.header)), default=None)
    if best is None or (errors and len(best.header) < 2):
        raise errors[0]
    return best


def text(cell: Any) -> str:
    """A cell as a name. A workbook holds the name 17 as the number 17.0."""
    if isinstance(cell, str):
        return cell.strip() if cell.isascii() else cell.translate(_INVISIBLE).strip()
    if cell is None or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def number(cell: Any) -> float | None:
    """A cell as a number, or None if it is blank. It may have a decimal comma or a percent sign; else ValueError."""
    written = text(cell).replace(",", ".")
    try:
        return float(written) if written else None
    except ValueError:
        if written.lower() in _MISSING:
            return None
        if written.endswith("%"):
            digits = written[:-1].strip()
            return float(digits) / 100 if "e" in digits.lower() else float(digits + "e-2")
        if written.lower() in ("true", "false"):
            return float(written.lower() == "true")
        raise


def is_number(cell: Any) -> bool:
    try:
        return number(cell) is not None
    except ValueError:
        return False


def _filled(rows: Iterable[tuple[int, Cells]]) -> Lines:
    return ((line, cells) for line, cells in rows if any(map(text, cells)))


def _csv_rows(name: str, content: str, separator: str) -> Lines:
    lines = (line[0] for line in _LINE.finditer(content))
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
    headings = [_trimmed(cells) for _, cells in top]
    position = next((i for i, cells in enumerate(headings) if is_header(cells)), None)
    if position is None:
        first_data = next((i for i, cells in enumerate(headings) if any(map(is_number, cells[1:]))), len(top))
        position = max(range(first_data or 1), key=lambda i: len(headings[i]))
    header = headings[position]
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


def _choose_worksheet(name: str, worksheets: dict[str, Lines], is_header: Callable[[list[str]], bool]) -> Sheet:
    sheets = {}
    for title, rows in worksheets.items():
        if first := next(rows, None):
            sheets[title] = _with_header(name, chain([first], rows), is_header)
    fitting = [title for title, sheet in sheets.items() if is_header(sheet.header)]
    if len(fitting) > 1:
        raise InputError(f"the sheets {', '.join(fitting)} each hold a table; save each as a file", Location(name))
    if not sheets:
        raise InputError("the table is empty", Location(name))
    return sheets[(fitting or list(sheets))[0]]


def _worksheets(name: str, content: bytes) -> dict[str, Lines]:
    from zipfile import BadZipFile
    from zlib import error as ZlibError

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _inspect_xlsx(name, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names}
    except (CalamineError, BadZipFile, ZlibError, RuntimeError, EOFError) as error:
        raise InputError(f"this is no workbook that can be read ({error}); save it as CSV", Location(name)) from None
    return {title: _filled(enumerate(grid.iter_rows(), 1)) for title, grid in grids.items() if grid.height}


def _inspect_xlsx(name: str, content: bytes) -> None:
    """Refuse what the library would misread as a blank, and sheets too large for the dense grid that it makes."""
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(content)) as archive:
        limits.check_size(sum(part.file_size for part in archive.infolist()), name)
        for part in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+", part):
                continue
            sheet = archive.read(part)
            if bad := re.search(rb' t="e"[^>]*>(?!(?:<f[^>]*>[^<]*</f>)?<v>#N/A)|</f>(?:<v ?/>|<v></v>)?</c>', sheet):
                tag = sheet[sheet.rfind(b"<c ", 0, bad.start()) : bad.start() + 1]
                if b't="str"' not in tag and (cell := re.search(rb'r="([A-Z]+)([0-9]+)"', tag)):
                    message = "this cell holds an error, or a formula that was never calculated; mend or clear it"
                    raise InputError(message, Location(name, int(cell[2]), cell[1].decode()))
            columns = set(re.findall(rb'<c r="([A-Z]+)', sheet))
            widest = max(columns, key=lambda letters: (len(letters), letters), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest)))
            height = max(map(int, re.findall(rb'<row r="([0-9]{1,12})', sheet)), default=0)
            if width * height > limits.CELLS:
                raise InputError(f"a sheet spans more than {limits.CELLS:,} cells, which is the limit", Location(name))
