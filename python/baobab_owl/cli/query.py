"""baobab-owl query. The rows are written a block at a time, so that a large answer is never held whole."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice

from baobab_owl.cli import text
from baobab_owl.cli.text import Output, Page
from baobab_owl.errors import InputError, OverBudget

_LINES_PER_PIECE, _LEAST_BYTES = 20_000, 1 << 16


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list the rows that the table otherwise only counts")
    parser.add_argument("--csv", action="store_true", help="print every row as CSV")
    parser.add_argument("--wide", action="store_true", help="print the posteriors as CSV in the shape of the scores")


def _gathered(pieces: Iterator[bytes]) -> Iterator[Output]:
    """Each output is a message to another process, and each individual of a large part is a piece."""
    waiting = b""
    for piece in pieces:
        if len(waiting := waiting + piece) >= _LEAST_BYTES:
            yield Output(waiting)
            waiting = b""
    yield Output(waiting)


def outputs(page: Page) -> Iterator[Output]:
    from baobab_owl.cli import query_data, query_text

    wide = page.display.options["wide"]
    as_csv = wide or page.display.options["csv"]
    if as_csv and page.display.json:
        raise InputError(f"choose either {'--wide' if wide else '--csv'} or --json")
    if wide and page.request.axiom is not None:
        raise InputError("an axiom has one row, and no wide table; choose either --axiom or --wide")
    if wide and page.request.asks_values:
        raise InputError("a wide table has no place for property values; choose --csv")
    unscored = (
        page.display.options["all"] or not wide if as_csv or page.display.json else query_text.shows_unscored(page)
    )
    head, blocks = page.request.answer(page.workspace, "all" if unscored else "scored classes")
    if page.display.json:
        yield from _gathered(query_data.as_json(head, blocks, page.request.at_least))
    elif as_csv:
        pieces = (query_data.as_wide if wide else query_data.as_csv)(head, blocks, page)
        yield from _gathered(pieces)
        remarks = [
            *(query_text.evaluation(head, page) if head.consistent else page.inconsistency()),
            *page.remarks(head, finished=head.complete),
        ]
        yield Output(text.lines(filter(None, remarks)), aside=True)
    else:
        lines = query_text.show(head, blocks, page)
        while piece := text.lines(islice(lines, _LINES_PER_PIECE)):
            yield Output(piece)
    if not head.complete:
        raise OverBudget(f"a part was over budget. Raise --timeout or --memory, or {page.request.cheaper}")
    yield Output("", status=not head.consistent)
