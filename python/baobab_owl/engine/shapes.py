"""The bounds of all the copies of one shape of part, for given weights: from a circuit, a search or the fit alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import OPEN, Floats, log_counts_at, rough_marginals
from baobab_owl.engine.anytime import UNKNOWN, Estimate
from baobab_owl.engine.bounds import CELLS, Circuits
from baobab_owl.engine.fitting.weights import Weights
from baobab_owl.owl.knowledge import Scores

Rows = NDArray[np.intp]
"""(copies, facts): where each variable's weight is."""

_ROUNDING = 4e-14


class Bounds:
    """A shape that is compiled for some goals."""

    def __init__(self, rows: Rows, circuits: Circuits) -> None:
        self.rows, self.circuits = rows, circuits

    def log_masses(self, weights: Weights) -> Floats:
        """Of each copy. What is only the rounding of the fit's large logs is 0."""
        offsets = weights.offsets[self.rows].sum(axis=1)
        masses = log_counts_at(self.circuits.permitted, weights.logits[self.rows])[:, 0] + offsets
        return np.where(masses <= -_ROUNDING * abs(offsets), masses, 0.0)

    def evaluate(self, weights: Weights, copies: slice = slice(None)) -> tuple[Floats, Floats, None]:
        """The lower and upper bounds, each (copies, goals)."""
        return *self.circuits.bounds(weights.logits[self.rows[copies]]), None

    def surprises(self, weights: Weights, scores: Scores, log_masses: Floats) -> Iterator[tuple[Rows, Floats]]:
        """Rows of scores, each with its share of minus its copy's log mass.

        Several individuals share it in proportion to how far the evidence moves their scored atoms, by KL divergence.
        """
        copies = np.flatnonzero(log_masses < 0)
        for start in range(0, len(copies), step := max(1, CELLS // (1 + self.rows.shape[1]))):
            rows = self.rows[some := copies[start : start + step]]
            is_score, moves = (rows >= 0) & (rows < len(scores)), np.ones(rows.shape)
            if len(set(scores.subject[rows[0, is_score[0]]].tolist())) > 1:
                after = rough_marginals(self.circuits.permitted, weights.logits[rows])
                moves = _divergence(after, weights.marginals[rows])
            yield rows[is_score], _shared(-log_masses[some], moves, is_score)[is_score]


def _shared(surprises: Floats, moves: Floats, is_score: NDArray[np.bool_]) -> Floats:
    shares = (moves + _ROUNDING) * is_score
    shared: Floats = shares * surprises[:, np.newaxis] / np.maximum(shares.sum(axis=1, keepdims=True), _ROUNDING)
    return shared


def _divergence(p: Floats, q: Floats) -> Floats:
    p, q = np.clip(p, *OPEN), np.clip(q, *OPEN)
    divergence: Floats = np.maximum(p * (np.log(p) - np.log(q)) + (1 - p) * (np.log1p(-p) - np.log1p(-q)), 0.0)
    return divergence


class Intervals:
    """A shape that has no circuit. It holds for the probabilities that were searched with, and no others."""

    def __init__(self, rows: Rows, estimates: dict[int, Estimate], goals: int, has_weights: bool) -> None:
        self.rows, self._estimates, self._goals, self._has_weights = rows, estimates, goals, has_weights

    def log_masses(self, weights: Weights) -> Floats:
        """At least the true ones."""
        masses = np.zeros(len(self.rows))
        for copy, estimate in self._estimates.items():
            offset = weights.offsets[self.rows[copy]].sum() if self._has_weights else 0.0
            masses[copy] = min(estimate.log_mass + offset, 0.0)
        return masses

    def surprises(self, weights: Weights, scores: Scores, log_masses: Floats) -> Iterator[tuple[Rows, Floats]]:
        """As for `Bounds`, from the samples. Where the fit was given up, its divergence is added."""
        for _, rows, (before, after), log_mass in (each.sampled for each in self._estimates.values() if each.sampled):
            is_score, stated = (rows >= 0) & (rows < len(scores)), weights.marginals[rows]
            (shares,) = _shared(np.array([-log_mass]), _divergence(after, before), is_score[np.newaxis])
            rows, before, stated = rows[is_score], before[is_score], stated[is_score]
            categorical = before * (np.log(np.clip(before, *OPEN)) - np.log(np.clip(stated, *OPEN)))
            moves = np.where(scores.family[rows] >= 0, categorical, _divergence(before, stated))
            yield rows, shares[is_score] + (0.0 if self._has_weights else moves)

    def evaluate(self, weights: Weights, copies: slice = slice(None)) -> tuple[Floats, Floats, Floats]:
        """Bounds that say nothing, and their ranges and estimates, (copies, goals, 7). A missing estimate is NaN."""
        numbers = range(len(self.rows))[copies]
        ranges = np.tile([*UNKNOWN, np.nan, np.nan, np.nan], (len(numbers), self._goals, 1))
        for copy in filter(numbers.__contains__, self._estimates):
            own, estimate = ranges[numbers.index(copy)], self._estimates[copy]
            own[:, :4] = estimate.ranges
            if estimate.sampled is not None:
                least, most = estimate.ranges[:, ::2], estimate.ranges[:, 1::2]
                own[:, 4:6] = bounds = np.clip(estimate.sampled.bounds[:, :2], least, most)
                own[:, 6] = np.minimum(
                    estimate.sampled.bounds[:, 2], np.maximum(most - bounds, bounds - least).max(axis=1)
                )
        return np.zeros(ranges.shape[:2]), np.ones(ranges.shape[:2]), ranges


class Marginals:
    """Individuals of which nothing else is known, asked only about scored classes. The fit has the answer."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def log_masses(self, weights: Weights) -> Floats:
        return np.zeros(len(self.rows))

    def evaluate(self, weights: Weights, copies: slice = slice(None)) -> tuple[Floats, Floats, None]:
        marginals = weights.marginals[self.rows[copies]]
        return marginals, marginals, None


Shape = Bounds | Intervals | Marginals
