"""What each uncertain fact weighs. Every question takes its distribution from here.

An individual's class scores p are fitted: of all distributions over the assignments that the class and property axioms
permit, take the marginals μ with the least sum of KL(μᵢ ‖ pᵢ), and then the distribution with those that has the
greatest entropy. That is a product of weights, so the fit changes no circuit. Any other probability is its own weight.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from itertools import pairwise

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.cited import Cited
from baobab_owl.engine.fitting.draft import Draft
from baobab_owl.engine.fitting.groups import FREE, Table, class_axioms, compile_tables, grouped
from baobab_owl.engine.fitting.hierarchy import Hierarchy, forest_weights, tangled
from baobab_owl.engine.fitting.isotonic import Indexes, isotonic
from baobab_owl.engine.fitting.tables import STAGE, fit_table
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.workload import Schedule, in_turn
from baobab_owl.machine import side_by_side
from baobab_owl.owl.knowledge import PRIOR, KnowledgeBase, Scores
from baobab_owl.progress import report

_ROWS_AT_ONCE = 1 << 16
_UNSETTLED = "they could not be fitted closely; scores less near to 0 and 1 would help"


class Need(IntEnum):
    """How much of an individual's fit is used. Less saves time, and moves no probability by more than 1e-6."""

    MARGINALS = 0
    """Nothing else is known of it, and only its scored classes are asked."""
    LIKELY_WORLDS = 1
    """Nothing else is known of it, so the worlds that weigh next to nothing need not be told apart."""
    ALL_WORLDS = 2


class Weights(msgspec.Struct, eq=False):
    """The arrays are laid out as `part.probabilities` is."""

    logits: Floats
    """A fact weighs sigmoid(logit) when true, and the rest when false."""
    offsets: Floats
    """Added to the log of a world's weight, those of all its facts make it the log of its probability."""
    marginals: Floats
    """Each fact's probability before any evidence."""
    divergences: Floats
    """For each of the scores' individuals, the sum of KL(μᵢ ‖ pᵢ). Infinite if its scores of 0 and 1 clash."""
    inexact: list[Cited]

    def stacked(self) -> Floats:
        return np.stack([self.logits, self.marginals])

    def beside(self, others: Iterable[Cited]) -> list[Cited]:
        """What leaves an answer inexact, in the fit or elsewhere."""
        return list({each.functional: each for each in (*self.inexact, *others)}.values())


class Fit:
    """What the fit needs beside the probabilities, which may change freely."""

    def __init__(
        self,
        kb: KnowledgeBase,
        schedule: Schedule = in_turn,
        needs: NDArray[np.int8] | None = None,
        policy: Policy = DEFAULT,
    ) -> None:
        """`needs` has a `Need` for each of the scores' individuals."""
        scores, self._sparse = kb.scores, policy.quick_fit
        self._needs = np.full(len(scores.individuals), Need.ALL_WORLDS, np.int8) if needs is None else needs
        self._tables: list[Table] = []
        self._runs: list[Indexes] = []
        self._ready: tuple[KnowledgeBase, Weights] | None = None
        self.inexact: list[Cited] = []
        self.given_up: Indexes = np.empty(0, np.intp)
        """The rows of the scores that get no weights, since their circuit would be too large."""
        fitted = (scores.object < 0) & (scores.family != PRIOR)
        if kb.independent or not fitted.any():
            return
        report(STAGE)
        used = np.flatnonzero(np.bincount(scores.predicate[fitted]))
        groups = grouped(kb, [scores.predicates[each] for each in used.tolist()])
        if not policy.quick_fit:
            groups.of_predicate[:], groups.is_plain[:], groups.module = 0, False, class_axioms(kb)
        rows = np.flatnonzero(fitted & (groups.of_predicate != FREE)[scores.predicate])
        keys = scores.subject[rows].astype(np.int64) * len(scores.predicates) + scores.predicate[rows]
        rows = rows[np.argsort(keys, kind="stable")]
        is_plain = groups.is_plain[scores.predicate[rows]]
        self._hierarchy, self._runs = Hierarchy(scores.predicates, groups.inclusions), _runs(scores, rows[is_plain])
        on_circuits = np.concatenate(
            [rows[~is_plain], *(self._no_forests(scores, run, groups.of_predicate) for run in self._runs)]
        )
        if len(on_circuits):
            self._tables, self.inexact, self.given_up, trial = compile_tables(kb, groups, on_circuits, schedule, policy)
            if trial:
                with trial():
                    self._ready = kb, self.weights(kb)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_ready": None}

    def _no_forests(self, scores: Scores, rows: Indexes, group_of: Indexes) -> Indexes:
        """Those of the plain rows whose weights are needed and have no closed form."""
        rows = rows[self._needs[scores.subject[rows]] > Need.MARGINALS]
        subjects, predicates = scores.subject[rows], scores.predicate[rows]
        blocks = subjects * (group_of.max() + 1) + group_of[predicates]
        return rows[np.isin(blocks, blocks[tangled(len(rows), *self._hierarchy.edges(subjects, predicates))])]

    def weights(self, kb: KnowledgeBase) -> Weights:
        """`kb` may differ from the one that was prepared for in its probabilities only."""
        if self._ready and self._ready[0] is kb:
            ready = self._ready[1]
            return replace(ready, logits=ready.logits.copy(), offsets=ready.offsets.copy())
        draft, scores, inexact = Draft(kb), kb.scores, [*self.inexact]
        for done, _ in enumerate(side_by_side(partial(self._fit_plain, draft), self._runs), 1):
            report(STAGE, done, len(self._runs))
        in_full = self._needs == Need.ALL_WORLDS
        for table in self._tables:
            for row in fit_table(draft, table, self._hierarchy, in_full, self._sparse):
                name, place = kb.names.short(scores.individuals[scores.subject[row]]), scores.locate(row)
                where = (place.source, place.line) if place else ("", None)
                inexact.append(Cited(f"The scores of {name}", name, *where, _UNSETTLED))
        return Weights(draft.logits, draft.offsets, draft.marginals, draft.divergences, inexact)

    def _fit_plain(self, draft: Draft, rows: Indexes) -> None:
        subjects = draft.scores.subject[rows]
        children, parents = self._hierarchy.edges(subjects, draft.scores.predicate[rows])
        starts = np.append(np.flatnonzero(np.diff(subjects, prepend=-1)), len(rows))
        odds = isotonic(draft.odds[rows], children, parents, starts, sum(map(len, self._runs)))
        costs = draft.move(rows, odds)
        if self._needs[subjects].max() == Need.MARGINALS:
            return
        # Where this is no forest, a table comes after and replaces these weights.
        free = np.isfinite(odds)
        among = free[children] & free[parents]
        logits, offsets = forest_weights(np.where(free, odds, 0.0), children[among], parents[among])
        draft.logits[rows] = np.where(free, logits, draft.odds[rows])
        draft.offsets[rows] = np.where(free, offsets, np.nan_to_num(costs, posinf=0.0))


def weights_of(kb: KnowledgeBase) -> Weights:
    return Fit(kb).weights(kb)


def _runs(scores: Scores, rows: Indexes) -> list[Indexes]:
    """Rows that are sorted by subject, cut between individuals."""
    subjects = scores.subject[rows]
    cuts = sorted({*np.searchsorted(subjects, subjects[::_ROWS_AT_ONCE]).tolist()})
    return [rows[start:end].astype(np.int32) for start, end in pairwise([*cuts, len(rows)])]
