"""Answers as text for a terminal: tables, bars and numbers. Users' text never acts as a control sequence."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec

from baobab_owl import codes, words
from baobab_owl.cli.options import in_words

if TYPE_CHECKING:
    from baobab_owl.engine.cited import Cited
    from baobab_owl.operations.workspace import Workspace
    from baobab_owl.questions.results import Answer

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LISTED = 10
_LONGEST_COUNT = 24
BAR_CHARACTERS = "█░·"


class Display(msgspec.Struct, frozen=True):
    """How the user wants the answer, and what the terminal can show."""

    json: bool
    unicode: bool
    width: int
    options: dict[str, Any]
    """The command's options that are no fields of its request."""


class Output(msgspec.Struct, frozen=True):
    """A piece of what is printed. Text is encoded for the terminal; bytes are written as they are."""

    content: str | bytes
    status: int = 0
    provisional: bool = False
    """Held back, and printed only if nothing follows it."""
    aside: bool = False
    """For standard error."""


class Page(msgspec.Struct):
    """What a command's `show` has at hand. It lives in the worker."""

    request: Any
    workspace: Workspace
    display: Display

    def name(self, iri: str) -> str:
        return self.workspace.names(self.request).short(iri)

    def bar(self, lower: float, upper: float, cells: int = 20) -> str:
        """Solid up to `lower` and shaded up to `upper`."""
        solid, shaded, empty = list(BAR_CHARACTERS if self.display.unicode else "#-.")
        sure, possible = round(lower * cells), round(upper * cells)
        return solid * sure + shaded * (possible - sure) + empty * (cells - max(sure, possible))

    def paragraph(self, text: str, indent: str = "") -> list[str]:
        width = self.display.width
        return textwrap.wrap(
            codes.worded(text, in_words),
            width,
            initial_indent=indent,
            subsequent_indent=indent + "  ",
            break_long_words=False,
            break_on_hyphens=False,
        )

    def remarks(self, answer: Answer, *, finished: bool = True) -> Iterator[str]:
        """Why the answer is not exact, and its notes. That it is unfinished is said elsewhere."""
        if answer.inexact_axioms or (finished and not answer.exact):
            yield ""
            yield from self.paragraph("NOT EXACT: only 0s, 1s and inconsistencies are sure.")
            yield from citations(answer.inexact_axioms)
        if answer.notes:
            yield ""
        for note in answer.notes:
            yield from self.paragraph(f"Note: {note}")

    def inconsistency(self) -> list[str]:
        return self.paragraph(
            "Inconsistent: no world is permitted. `baobab-owl explain` with the same files and options says why."
        )


def whole_results(page: Page, show: Any) -> Iterator[Output]:
    for result in page.request.run(page.workspace):
        content = msgspec.json.encode(result) + b"\n" if page.display.json else lines(show(result, page))
        yield Output(content, page.request.status(result), provisional=True)


def lines(texts: Iterable[str]) -> str:
    return "".join(f"{neutral(text)}\n" for text in texts)


def neutral(text: str) -> str:
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), codes.worded(text, in_words))


def table(rows: Iterable[Sequence[str]], align: str = "", indent: str = "  ") -> Iterator[str]:
    """Columns under one another. `align` has a < or a > for each column; the default is <."""
    cells = [[neutral(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    pads = [str.rjust if side == ">" else str.ljust for side in align.ljust(len(widths))]
    for row in cells:
        columns = zip(pads, row, widths, strict=True)
        yield (
            indent + "  ".join([pad(cell, width + len(cell) - _width(cell)) for pad, cell, width in columns])
        ).rstrip()


def probability(value: float) -> str:
    """Three decimals. Only what is certain or impossible reads 1 or 0."""
    if value in (0, 1):
        return str(int(value))
    return "<0.001" if value < 0.0005 else ">0.999" if value >= 0.9995 else f"{value:.3f}"


def interval(lower: float, upper: float) -> str:
    low, high = probability(lower), probability(upper)
    return low if low == high else f"{low} to {high}"


def count(decimal: str) -> str:
    if len(decimal) <= _LONGEST_COUNT:
        return f"{int(decimal):,}"
    return f"{decimal[0]}.{decimal[1:4]}... x 10^{len(decimal) - 1}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def some(names: Sequence[str]) -> str:
    return words.some(names, most=_LISTED)


def citations(axioms: Sequence[Cited]) -> Iterator[str]:
    for cited in axioms[:_LISTED]:
        place = f"{cited.source}, line {cited.line}" if cited.line else cited.source
        yield f"  {cited.axiom}"
        if details := "; ".join(filter(None, (cited.reason, place))):
            yield f"      {details}"
    if len(axioms) > _LISTED:
        yield f"  and {len(axioms) - _LISTED:,} more, which --json lists"


@lru_cache(4096)
def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
