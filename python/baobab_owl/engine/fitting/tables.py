"""The fit of the scores that one circuit constrains, some individuals at a time and side by side."""

from collections.abc import Callable
from functools import partial

import numpy as np

from baobab_owl.circuit.counts import Floats
from baobab_owl.circuit.smoothing import smooth
from baobab_owl.engine.fitting.draft import Draft
from baobab_owl.engine.fitting.exclusive import fit_exclusive
from baobab_owl.engine.fitting.groups import Table
from baobab_owl.engine.fitting.hierarchy import Hierarchy
from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.fitting.newton import LEAST_KAPPA, Fitted, Mask, Newton
from baobab_owl.engine.fitting.scaling import USUAL_STEPS, scaled
from baobab_owl.machine import side_by_side
from baobab_owl.progress import report

STAGE = "Fitting the scores"
_CELLS = 1 << 15
_UNMOVED = 1e-6
"""Scores whose logits all move by less are allowed as they stand."""


def fit_table(draft: Draft, table: Table, hierarchy: Hierarchy, in_full: Mask, sparse: bool) -> list[int]:
    """Gives a row of each individual whose fit did not settle. `in_full` says whose lightest worlds matter."""
    cells = table.rows.shape[1]
    if table.is_plain:
        fit = partial(_weighed, draft, table, hierarchy, hierarchy.ranks)
        smooth(table.circuit)  # once, before the threads
    elif table.is_exclusive:
        fit = partial(_fitted, draft, partial(fit_exclusive, table.switches), None)
    else:
        newton = Newton(table.circuit, table.switches, table.in_family, len(table.rows), sparse=sparse)
        fit, cells = partial(_fitted, draft, newton.fit, in_full), newton.cells

    def run(start: int) -> list[int]:
        logits, _, log_counts, settled = fit(rows := table.rows[start : start + step])
        real, anchors = rows >= 0, rows.max(axis=1)
        draft.logits[rows[real]], draft.offsets[rows[real]] = logits[real], 0.0
        draft.offsets[anchors] = np.where(log_counts > -np.inf, -log_counts, 0.0)
        return list(anchors[~settled].tolist())

    step, unsettled = max(1, _CELLS // cells), []
    for done, found in enumerate(side_by_side(run, starts := range(0, len(table.rows), step)), 1):
        report(STAGE, done, len(starts))
        unsettled += found
    return unsettled


def _fitted(draft: Draft, fit: Callable[[Floats], Fitted], in_full: Mask | None, rows: Indexes) -> Fitted:
    """`in_full` is None where one fit gives every world its weight."""
    fitted = fit(stated := draft.odds[rows])
    with np.errstate(invalid="ignore"):
        same = (rows < 0) | (fitted.marginals == stated) | (abs(fitted.marginals - stated) < _UNMOVED)
    moved = ~same.all(axis=1)
    cells = (rows >= 0) & moved[:, np.newaxis]
    draft.move(rows[cells], fitted.marginals[cells])
    if in_full is None:
        return fitted
    if (again := moved & fitted.settled & in_full[draft.scores.subject[rows.max(axis=1)]]).any():
        fitted.update(again, fit(draft.odds[rows[again]]))
    return fitted


def _weighed(draft: Draft, table: Table, hierarchy: Hierarchy, ranks: Indexes, rows: Indexes) -> Fitted:
    """For marginals that are fitted already. A class is made a little less likely than one that it ties with."""
    odds, marginals, wanted = draft.odds[rows], draft.marginals[rows], np.full(rows.shape, np.nan)
    cells = np.flatnonzero((marginals > 0) & (marginals < 1))
    classes = draft.scores.predicate[rows.flat[cells]]
    wanted.flat[cells] = odds.flat[cells] - LEAST_KAPPA * ranks[classes]
    children, parents = hierarchy.edges(cells // rows.shape[1], classes)
    calls = USUAL_STEPS * len(table.rows) // len(rows)
    fitted = scaled(table.circuit, odds, wanted, cells[children], cells[parents], calls)
    if (again := ~fitted.settled).any():
        fitted.update(again, Newton(table.circuit, table.switches, table.in_family, again.sum()).fit(odds[again]))
    return fitted
