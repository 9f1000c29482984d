"""baobab-owl query. The rows are written a block at a time, so that a large answer is never held whole."""

from __future__ import annotations

import math
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

import msgspec

from baobab_owl.cli import options, text
from baobab_owl.cli.text import Output, Page
from baobab_owl.errors import InputError

if TYPE_CHECKING:
    from baobab_owl.inference.results import QueryResult, Row

_ROWS_PER_PIECE = 20_000
_WEAK_ROWS = 5


def arguments(parser: ArgumentParser) -> None:
    options.selection(parser, classes="only this class, or a class expression in Manchester syntax")
    parser.add_argument("--axiom", help='ask about an axiom, such as "Flu SubClassOf Fever"')
    parser.add_argument("--at-least", type=options.probability, metavar="P", help="only rows with lower >= P")
    parser.add_argument("--all", action="store_true", help="list the rows that the table otherwise only counts")
    parser.add_argument("--csv", action="store_true", help="print every row as CSV")


def outputs(page: Page) -> Iterator[Output]:
    as_csv = page.display.options["csv"]
    if as_csv and page.display.json:
        raise InputError("choose either --csv or --json")
    head, rows = page.request.streamed(page.workspace)
    if page.display.json:
        yield from _json(head, rows)
    elif as_csv:
        yield from _csv(rows)
        remarks = [*([] if head.consistent else page.inconsistency()), *page.remarks(head)]
        yield Output(text.lines(filter(None, remarks)), aside=True)
    else:
        page_lines = _show(head, rows, page)
        while piece := text.lines(islice(page_lines, _ROWS_PER_PIECE)):
            yield Output(piece)
    yield Output("", refuted=not head.consistent)


def _pieces(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while piece := list(islice(rows, _ROWS_PER_PIECE)):
        yield piece


def _json(head: QueryResult, rows: Iterator[Row]) -> Iterator[Output]:
    fields = msgspec.to_builtins(head)
    del fields["results"]
    opening = msgspec.json.encode(fields)[:-1] + b',"results":['
    for number, piece in enumerate(_pieces(rows)):
        yield Output((b"," if number else opening) + msgspec.json.encode(piece)[1:-1])
        opening = b""
    yield Output(opening + b"]}\n")


def _csv(rows: Iterator[Row]) -> Iterator[Output]:
    from baobab_owl.inference.results import Row
    from baobab_owl.owl.export import csv_text

    yield Output(csv_text(Row.__struct_encode_fields__, []).encode())
    for piece in _pieces(rows):
        yield Output(csv_text((), map(msgspec.structs.astuple, piece)).encode())


def _show(head: QueryResult, rows: Iterator[Row], page: Page) -> Iterator[str]:
    if not head.consistent:
        yield from page.inconsistency()
    else:
        empty = True
        for (individual, axiom, _), group in groupby(rows, lambda row: (row.individual, row.axiom, not row.property)):
            yield from [] if empty else [""]
            empty = False
            members = list(group)
            yield from _axiom(members, page) if axiom else _individual(individual or "", members, page)
        if empty:
            at_least = page.request.at_least
            yield (
                f"Consistent. No row reaches {at_least:g}."
                if at_least
                else "Consistent, with no individual to report on."
            )
        if head.log_mass:
            mass = f"{math.exp(head.log_mass):.4g}" if head.log_mass > -700 else f"exp({head.log_mass:.6g})"
            yield from ("", f"The permitted worlds weigh {mass}.")
    yield from page.remarks(head)


def _axiom(rows: Iterable[Row], page: Page) -> Iterator[str]:
    return text.table(
        [(r.axiom or "", text.interval(r.lower, r.upper), page.bar(r.lower, r.upper)) for r in rows], indent=""
    )


def _individual(individual: str, rows: list[Row], page: Page) -> Iterator[str]:
    """The likeliest first. Unscored classes for which nothing speaks are counted, unless they were asked for."""
    rows.sort(key=lambda row: (-round(row.lower, 9), -round(row.upper, 9)))
    everything = page.display.options["all"] or page.request.classes
    shown = [row for row in rows if everything or row.lower > 0 or row.score is not None]
    unsupported = [] if everything else [row for row in rows if row.lower == 0 and row.score is None]
    limited = [row for row in unsupported if 0 < row.upper < 1]
    if len(limited) <= _WEAK_ROWS:
        shown, limited = shown + limited, []
    scored = any(row.score is not None for row in shown)
    header = (page.name(individual), "score" if scored else "", "probability" if shown else "", "")
    yield from text.table([header, *(_cells(row, page) for row in shown)], "<><<", indent="")
    counts = (
        (sum(row.upper == 1 for row in unsupported), "open (0 to 1)"),
        (len(limited), "possible in some worlds only"),
        (sum(row.upper == 0 for row in unsupported), "ruled out"),
    )
    if unlisted := sum(number for number, _ in counts):
        summary = ", ".join(f"{number:,} {state}" for number, state in counts if number)
        yield f"  {text.plural(unlisted, 'other class')}: {summary}; --all lists them"


def _cells(row: Row, page: Page) -> tuple[str, ...]:
    label = row.class_ or ""
    if row.property and row.object:
        label = f"{page.name(row.property)} {page.name(row.object)}"
    elif label not in page.request.classes or "://" in label.partition(" ")[0]:
        label = page.name(label)
    score = "" if row.score is None else text.probability(row.score)
    return f"  {label}", score, text.interval(row.lower, row.upper), page.bar(row.lower, row.upper)
