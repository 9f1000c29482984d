"""baobab-owl query. The rows are written a block at a time, so that a large answer is never held whole."""

from __future__ import annotations

import math
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from operator import attrgetter
from typing import TYPE_CHECKING

import msgspec

from baobab_owl.cli import options, text
from baobab_owl.cli.text import Output, Page
from baobab_owl.errors import InputError, OverBudget

if TYPE_CHECKING:
    from baobab_owl.inference.results import QueryResult, Row

_ROWS_PER_PIECE = 20_000
_WEAK_ROWS = 5
_ROUNDING = 1e-9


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
        yield from _csv(rows, head.complete)
        remarks = [*([] if head.consistent else page.inconsistency()), *page.remarks(head, finished=head.complete)]
        yield Output(text.lines(filter(None, remarks)), aside=True)
    else:
        page_lines = _show(head, rows, page)
        while piece := text.lines(islice(page_lines, _ROWS_PER_PIECE)):
            yield Output(piece)
    if not head.complete:
        raise OverBudget(f"a part was over budget. Raise --timeout or --memory, or {page.request.cheaper}")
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


def _csv(rows: Iterator[Row], complete: bool) -> Iterator[Output]:
    from baobab_owl.inference.results import Row
    from baobab_owl.owl.export import csv_text

    @lru_cache(_ROWS_PER_PIECE)
    def cell(name: str | None) -> str:
        return csv_text((), [[name]])[:-1] if name else ""

    header = Row.__struct_encode_fields__[: -4 if complete else None]
    numbers_of = attrgetter(*header[header.index("lower") :])
    yield Output(csv_text(header, []).encode())
    for piece in _pieces(rows):
        # msgspec prints floats several times faster than Python does.
        numbers = msgspec.json.encode(list(map(numbers_of, piece))).replace(b"null", b"")
        lines = [
            f"{cell(r.individual)},{cell(r.class_)},{cell(r.property)},{cell(r.object)},{cell(r.axiom)},{bounds}\n"
            for r, bounds in zip(piece, numbers.decode()[2:-2].split("],["), strict=True)
        ]
        yield Output("".join(lines).encode())


def _show(head: QueryResult, rows: Iterator[Row], page: Page) -> Iterator[str]:
    if not head.consistent:
        yield from page.inconsistency()
    else:
        tables = _tables(rows if head.complete else map(_enclosed, rows), page)
        yield from next(tables, None) or (_no_rows(page) if head.complete else ())
        for table in tables:
            yield from ("", *table)
        if head.log_mass and abs(head.log_mass) > _ROUNDING:
            mass = f"{math.exp(head.log_mass):.4g}" if head.log_mass > -700 else f"exp({head.log_mass:.6g})"
            yield from ("", f"The permitted worlds weigh {'' if head.complete else 'at most '}{mass}.")
    yield from page.remarks(head, finished=head.complete)


def _no_rows(page: Page) -> list[str]:
    request = page.request
    if request.axiom is None and not page.workspace.knowledge_base(request).individuals:
        return page.paragraph(
            'Consistent, but there is no individual to ask about. Bring some with --scores or --given "x Type C", '
            "or ask about the classes with --axiom."
        )
    reach = f"reaches {request.at_least:g}" if request.at_least else "is settled either way"
    return [f"Consistent. Nothing that was asked {reach}."]


def _enclosed(row: Row) -> Row:
    """A row of an unfinished part is shown as the narrowest interval that is sure to contain its bounds."""
    if row.lower_min is not None and row.upper_max is not None:
        row.lower, row.upper = row.lower_min, row.upper_max
    return row


def _tables(rows: Iterator[Row], page: Page) -> Iterator[Iterable[str]]:
    from baobab_owl.owl import model as m

    complete = not (page.request.classes or page.request.at_least)
    classes = [each.iri for each in page.workspace.ontology(page.request).entities(m.Class)] if complete else []
    for (individual, of_classes), group in groupby(rows, lambda row: (row.individual, row.property is None)):
        members = list(group)
        if individual is None:
            cells = [(r.axiom or "", _interval(r), page.bar(r.lower, r.upper)) for r in members]
            yield text.table(cells, indent="")
        else:
            yield _individual(individual, members, classes if of_classes else [], page)


def _individual(individual: str, rows: list[Row], classes: list[str], page: Page) -> Iterator[str]:
    """The likeliest first. Unscored classes for which nothing speaks are counted, unless they were asked for.

    Those of `classes` that have no row are open.
    """
    from baobab_owl.inference.results import Row

    everything = page.display.options["all"] or page.request.classes
    if everything:
        present = {row.class_ for row in rows}
        rows += [Row(class_=name, lower=0.0, upper=1.0) for name in classes if name not in present]
    rows.sort(key=lambda row: (-round(row.lower, 9), -round(row.upper, 9)))
    shown = [row for row in rows if everything or row.lower > 0 or row.score is not None]
    unsupported = [] if everything else [row for row in rows if row.lower == 0 and row.score is None]
    limited = [row for row in unsupported if 0 < row.upper < 1]
    if len(limited) <= _WEAK_ROWS:
        shown, limited = shown + limited, []
    scored = any(row.score is not None for row in shown)
    header = (page.name(individual), "score" if scored else "", "probability" if shown else "", "")
    yield from text.table([header, *(_cells(row, page) for row in shown)], "<><<", indent="")
    counts = {
        "open" if rows[0].lower_min is None else "undecided": sum(row.upper == 1 for row in unsupported)
        + max(0, len(classes) - len(rows)),
        f"at most {text.probability(limited[0].upper) if limited else 0}": len(limited),
        "ruled out": sum(row.upper == 0 for row in unsupported),
    }
    if summary := ", ".join(f"{number:,} {state}" for state, number in counts.items() if number):
        yield f"  Other classes: {summary} (--all lists them)"


def _cells(row: Row, page: Page) -> tuple[str, ...]:
    label = row.class_ or ""
    if row.property and row.object:
        label = f"{page.name(row.property)} {page.name(row.object)}"
    elif label not in page.request.classes or "://" in label.partition(" ")[0]:
        label = page.name(label)
    score = "" if row.score is None else text.probability(row.score)
    return f"  {label}", score, _interval(row), page.bar(row.lower, row.upper)


def _interval(row: Row) -> str:
    return ("within " if row.lower_min is not None and row.lower < row.upper else "") + text.interval(
        row.lower, row.upper
    )
