"""baobab-owl train"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator
from typing import TYPE_CHECKING

from baobab_owl.cli import options, text

if TYPE_CHECKING:
    from baobab_owl.nn.learner import TrainResult


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--table", metavar="FILE", help="features or image paths, and labels (default: the individuals' data values)")
    add("-o", "--checkpoint", required=True, metavar="FILE", help="where to keep the network, as safetensors")
    add("--class", dest="classes", action="append", metavar="C", help="score this class, even if it is never labelled")
    add("--feature", dest="features", action="append", metavar="F", help="use this column or property (default: all)")
    add("--epochs", type=int, metavar="N", help="passes over the training rows (default: 100)")
    add("--held-out", type=options.probability, metavar="SHARE", help="the rows kept for the report (default: 0.2)")
    add("--seed", type=int, metavar="N", help="for the split and the starting weights (default: 0)")
    options.question(parser)


def show(result: TrainResult, page: text.Page) -> Iterator[str]:
    summary = [
        ("Features", text.some(result.features)),
        ("Rows", f"{result.trained_on:,} for training, {result.held_out:,} held out"),
        ("Violations", f"{result.violation:.0%} of the predictions"),
        ("Wrote", f"{result.checkpoint} (epoch {result.best_epoch} of {len(result.curve)})"),
    ]
    yield from text.table(summary, indent="")
    if result.held_out:
        yield ""
        rows = [
            (page.name(row.class_), f"{row.labelled:,}", *map(_share, (row.accuracy, row.f1, row.all_false)))
            for row in result.report
        ]
        yield from text.table([("Held out", "rows", "accuracy", "F1", "all-false accuracy"), *rows], align="<>>>>")
    yield from page.remarks(result)


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
