"""Writes tables for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,64}[=+@＝＋－＠-])|^(?=\s)""")


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """CSV in which no text can become a formula. None is a blank cell, and an empty header is left out."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    if header:
        writer.writerow(map(_inert, header))
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return buffer.getvalue()


def _inert(text: str) -> str:
    """Put an apostrophe before each place where a cell could start with a formula's sign, whatever the separator."""
    return _FORMULA.sub("'", text)
