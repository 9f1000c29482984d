"""What the rounds have found out about one copy of a part, and the errors of that.

    error = √((distance² + grain²) / 2) + doubts

The distance is that of an island from the estimate, as the root of the mean square. An island has an eighth of the
estimate's worlds, so by chance alone distance / √2 is about two of the estimate's standard errors. It has also searched
and mixed less, and how far that leaves it behind stands for how far the estimate has yet to go. Searches may stall
alike at one class, so the grain is their distance over all classes. Doubts are what sampling cannot show: values that
came from next to no worlds, and worlds that forward chaining forbade or could not decide.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.sampling.clauses import Clause

_NEWEST = 0.6
"""The weight of a round against all before it, which together took about as long, but mixed less."""


def _variance(shares: Floats) -> Floats:
    return np.maximum(shares * (1 - shares), 0.01)


class Survey(NamedTuple):
    """Of one population."""

    bounds: Floats
    """(goals, 3): the lower and the upper bound, and the doubts."""
    shares: Floats
    """(2, facts): before and after the evidence."""
    log_mass: float

    @staticmethod
    def mean(surveys: Iterable["Survey | None"]) -> "Survey | None":
        fields = [np.mean(each, axis=0) for each in zip(*filter(None, surveys), strict=True)]
        return Survey(*fields) if fields else None


@dataclass(eq=False)
class Tally:
    rounds: int = 0
    learnt: list[Clause] = field(default_factory=list)
    """Clauses that were left out of the prior, and that this copy's worlds have broken."""
    latest: Survey | None = None
    """The mean of the last round."""
    _blind: Floats | float = 0.0
    """For each goal, the doubts of the last round's populations together. A lesser spread may be due to those."""
    _sums: Floats | None = None
    """(3 + islands, goals, 2): for the lower and the upper bound, the estimate, grain, doubts and each island's."""

    def add(self, islands: Sequence[Survey], merged: Survey, grain: float, worlds: int) -> None:
        """`merged` has so many worlds. `grain` is the share of one world in a fit that was searched for, or else 0."""
        self.latest, self._blind = merged, sum(each.bounds[:, 2] for each in islands)
        bounds, doubts = merged.bounds[:, :2], merged.bounds[:, 2:] + 3 / worlds
        squares = [(each.shares - merged.shares) ** 2 / _variance(merged.shares) for each in islands]
        before, after = np.mean(squares, axis=(0, 2))
        # A label that no world has leaves distances that never shrink, and must not lend them to all classes.
        grains = np.sqrt(grain**2 + (min(after, 4 * before) if grain else 0.0) * _variance(bounds))
        new = np.stack(np.broadcast_arrays(bounds, grains, doubts, *(each.bounds[:, :2] for each in islands)))
        self._sums = new if self._sums is None else _NEWEST * new + (1 - _NEWEST) * self._sums

    def estimates(self) -> tuple[Floats, float] | None:
        """(goals, 3): the bounds and their error. Then the largest of the errors that more sampling would mend."""
        if self._sums is None:
            return None
        (bounds, grain, doubts), islands = self._sums[:3], self._sums[3:]
        spread = np.sqrt((np.mean((islands - bounds) ** 2, axis=0) + grain**2) / 2).max(axis=1)
        errors = np.minimum(spread + doubts[:, 0], 1.0)
        return np.column_stack([bounds, errors]), float(errors[spread > doubts[:, 0] + self._blind].max(initial=0.0))
