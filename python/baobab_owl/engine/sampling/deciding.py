"""Estimates from worlds that the search decides one by one. They need no lemmas, and no goal stays in doubt.

The worlds are drawn by their weights from an outer set, which each refuted one shrinks by its core. Whatever that set
is, the permitted ones are independent draws from the posterior (rejection sampling), and so have Wilson's interval.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import Floats
from baobab_owl.circuit.worlds import choose
from baobab_owl.engine.anytime import UNKNOWN, Estimate, Sampled
from baobab_owl.engine.grounder import Goal, Grounder
from baobab_owl.engine.part import Part
from baobab_owl.engine.refinement import rough
from baobab_owl.logic.sat import TRUE

FIRST_ROUND, LONGEST_ROUND = 64, 1024
EFFORT, PER_WORLD = 500_000, 10_000
"""The most for the outer set, and for a round. Beyond that too few worlds would be decided to be of use."""
_Z = 1.96

Estimates = Iterator[tuple[int, Estimate] | None]
"""A copy with its latest estimate, and None after each pass."""


def sharpened(
    estimates: Estimates, grounder: Grounder, part: Part, goals: Sequence[Goal], weights: Floats, precision: float
) -> Estimates:
    """Those estimates, and then better ones where their errors stay too large. `weights`: logits and marginals."""
    known: dict[int, Sampled | None] = {}
    for found in estimates:
        known |= {found[0]: found[1].sampled} if found else {}
        yield found
    for copy, rows in enumerate(part.rows):
        blind = Sampled(np.ones((len(goals), 3)), rows, weights[[1, 1]][:, rows], 0.0)
        known[copy] = known.get(copy) or blind
    waiting = {copy: each for copy, each in known.items() if each and each.bounds[:, 2].max(initial=0) > precision}
    if waiting and (
        decider := (grounder := grounder.unused()).unnamed.within(EFFORT, lambda: _Decider(grounder, part, goals))
    ):
        yield from _rounds(decider, waiting, weights[0], precision)


def _rounds(decider: "_Decider", waiting: dict[int, Sampled], logits: Floats, precision: float) -> Estimates:
    verdicts, size = {copy: list[NDArray[np.bool_]]() for copy in waiting}, FIRST_ROUND
    while waiting:
        for copy, earlier in list(waiting.items()):
            found = decider.within(EFFORT + PER_WORLD * size, partial(decider.drawn, logits[earlier.rows], size))
            if found is None:
                return
            verdicts[copy] += found
            if verdicts[copy]:
                bounds = _with_errors(np.array(verdicts[copy]))
                bounds = np.where(bounds[:, 2:] < earlier.bounds[:, 2:], bounds, earlier.bounds)
                yield copy, Estimate(np.tile(UNKNOWN, (len(bounds), 1)), sampled=earlier._replace(bounds=bounds))
                if bounds[:, 2].max() <= precision:
                    del waiting[copy]
        size = min(2 * size, LONGEST_ROUND)
        yield None


def _with_errors(verdicts: NDArray[np.bool_]) -> Floats:
    """(goals, 3) from (worlds, 2, goals): the bounds, and how far the interval of either reaches."""
    count, shares = len(verdicts), verdicts.mean(axis=0)
    reach = _Z * np.sqrt(count * shares * (1 - shares) + _Z**2 / 4) + _Z**2 * abs(shares - 0.5)
    return np.column_stack([*shares, reach.max(axis=0) / (count + _Z**2)])


class _Decider:
    def __init__(self, grounder: Grounder, part: Part, goals: Sequence[Goal]) -> None:
        self.within = grounder.unnamed.within
        self._grounded = grounded = grounder.ground(part, goals)
        outer = rough(grounded).diagrammed()
        self._diagrams, self._outer = outer.diagrams, outer.permitted
        self._search = grounded.search(grounder.unnamed, quotient=grounded.policy.quotient)
        self._random = np.random.default_rng(0)
        self._verdicts: dict[bytes, NDArray[np.bool_] | None] = {}

    def drawn(self, logits: Floats, count: int) -> list[NDArray[np.bool_]] | None:
        """For the permitted ones of so many worlds, whether they entail each goal and are consistent with it.

        None if no world has any weight.
        """
        worlds, (mass,) = choose(self._diagrams.flatten([self._outer]), logits[np.newaxis], count, self._random)
        if mass == -np.inf:
            return None
        for world in worlds[:, 0]:
            if world.tobytes() not in self._verdicts:
                self._verdicts[world.tobytes()] = self._decided(world)
        return [found for world in worlds[:, 0] if (found := self._verdicts[world.tobytes()]) is not None]

    def _decided(self, world: NDArray[np.bool_]) -> NDArray[np.bool_] | None:
        grounded, diagrams = self._grounded, self._diagrams
        cores = dict(self._search.decide(grounded.assumed(world.tolist()), grounded.literals))
        if (core := cores[TRUE]) is not None:
            self._outer = diagrams.all_of([self._outer, ~diagrams.all_of(map(diagrams.literal, core.literals))])
            return None
        entailed = [cores[literal] is not None for literal in grounded.denying]
        return np.array([entailed, [cores[literal] is None for literal in grounded.affirming]])
