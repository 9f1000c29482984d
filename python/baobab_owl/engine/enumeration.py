"""The worlds between the outer sets and the inner ones, decided by the search until none is left.

A core rules out every world that agrees with it. A model stands for its world with any uncertain axioms switched off
and any inert memberships changed, and for every world that has a model with no other equalities, where those
can be compiled.
"""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count

from baobab_owl.circuit import flat
from baobab_owl.circuit.counts import model_counts
from baobab_owl.compilers.sdd import Diagrams, SddNode
from baobab_owl.effort import Exhausted, spend, within
from baobab_owl.engine.grounded import Grounded, Wanted
from baobab_owl.engine.replaying import Replaying
from baobab_owl.engine.solved import Diagrammed
from baobab_owl.logic.inert import Inert
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.search import Pair
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.progress import report

RECOUNT = 8
"""Counting the open worlds takes longer than deciding one, so it is done only at every so many."""
LONG_CORE = 12
"""Each further fact halves what a core rules out, and so doubles the steps that it counts as."""

Inner = Callable[[list[int], set[Pair]], flat.Circuit]
"""For some literals and the terms that may be equal: worlds that are surely permitted, then surely each literal's."""


class Enumeration:
    def __init__(
        self, grounded: Grounded, unnamed: Unnamed, outer: Diagrammed, few: int, steps: float, inner: Inner | None
    ) -> None:
        """Only `steps` worlds are decided while more than `few` are open."""
        self._grounded, self._outer, self._few, self._steps, self._project = grounded, outer, few, steps, inner
        self._search = grounded.search(unnamed, quotient=grounded.policy.quotient)
        self._diagrams, self._switches = outer.diagrams, grounded.switches
        self._inert = Inert(grounded.abox, grounded.memberships if grounded.policy.inert else ())
        self._replaying = Replaying(self._search, self._diagrams, grounded.policy.replay)
        self._random = random.Random(0)
        self._inner: dict[int, SddNode] = {}
        self._open: dict[int, SddNode] = {}
        """For each literal, the worlds in which it is known to be possible, and those that are still to be decided."""

    def solve(self, wanted: Wanted) -> Diagrammed:
        outer, grounded, false = self._outer, self._grounded, self._diagrams.false
        self._open = {TRUE: outer.permitted}
        for literal, condition in zip(grounded.denying, outer.denying, strict=True):
            self._open[literal] = self._diagrams.all_of([outer.permitted, condition])
        self._inner = dict.fromkeys(self._open, false)
        self._close()
        permitted, doubting = self._inner[TRUE], [self._inner[literal] for literal in grounded.denying]
        self._inner, self._open = {}, {}
        unwanted = []
        for literal, hoped, doubt in zip(grounded.affirming, outer.affirming, doubting, strict=True):
            # A goal is possible in each world that entails it, so only the others need deciding.
            entailing = permitted & ~doubt
            unwanted.append(wanted == "entailed" and entailing.is_false())
            if wanted == "entailed" and (outer.permitted & hoped).is_false():
                hoped = permitted  # The outer sets have none for a goal that they did not see entailed.
            if not unwanted[-1]:
                self._inner[literal], self._open[literal] = entailing, self._diagrams.all_of([hoped, doubt])
        self._close()
        possible = [
            false if skip else self._inner[each] for each, skip in zip(grounded.affirming, unwanted, strict=True)
        ]
        return Diagrammed(self._diagrams, permitted, possible, doubting, self._search.gaps)

    def unrefuted(self, effort: float) -> SddNode:
        """The outer worlds that no core rules out after so much effort. The search is of no use afterwards."""
        self._open, self._inner = {TRUE: self._outer.permitted}, {TRUE: self._diagrams.false}
        within(effort, self._close)
        return self._inner[TRUE] | self._open[TRUE]

    def _close(self) -> None:
        diagrams, equal, tried = self._diagrams, set[Pair](), -1
        for target in self._open:
            many = self._steps < math.inf
            for step in count():
                if (worlds := self._open[target]).is_false():
                    break
                report("Deciding the worlds one by one")
                many = many and (step % RECOUNT > 0 or diagrams.count(worlds) > self._few)
                # In a fixed order, the first worlds would be all alike, and a core elsewhere would be met too late.
                world = _pick(diagrams, worlds, self._random.sample(diagrams.shown, len(diagrams.shown)))
                assumed = [literal for literal in world if -literal not in self._switches]
                holds, longest = self._decide(world, assumed, target)
                self._steps -= many * 2 ** min(max(longest - LONG_CORE, 0), 30)
                if self._steps < 0:
                    raise Exhausted
                if holds and self._project:
                    equal |= self._search.equalities([*assumed, target], equal)
                    if tried < len(equal):
                        tried = len(equal)
                        self._generalise(self._project, equal)
                for literal, possible in self._replaying.possible(self._open):
                    self._grow(literal, possible)

    def _decide(self, world: list[int], assumed: list[int], target: int) -> tuple[bool, int]:
        """Settle each literal that is open in this world. Return whether the target can hold, and the longest core."""
        diagrams, switches = self._diagrams, self._switches
        spend(len(self._open) // 4)

        @cache
        def alike(free: frozenset[int]) -> SddNode:
            return diagrams.all_of(
                diagrams.literal(each) for each in world if each not in switches and abs(each) not in free
            )

        point, holds = diagrams.all_of(map(diagrams.literal, world)) if switches else alike(frozenset()), False
        longest = 0
        asked = [literal for literal, rest in self._open.items() if not (rest & point).is_false()]
        for literal, core in self._search.decide(assumed, asked):
            if core is None:
                assert self._search.last
                self._grow(literal, alike(self._inert.free_in(self._search.last) - {abs(literal)}))
                self._replaying.note()
                holds |= literal == target
                continue
            longest = max(longest, len(core.literals))
            excluded = ~diagrams.all_of(map(diagrams.literal, core.literals))
            for other in self._open if literal == TRUE else (literal,):
                self._open[other] &= excluded
        return holds, longest

    def _grow(self, literal: int, worlds: SddNode) -> None:
        self._inner[literal] |= worlds & self._open[literal]
        self._open[literal] &= ~worlds

    def _generalise(self, project: Inner, equal: set[Pair]) -> None:
        """An inner set lies within the outer one, so where they count the same nothing needs to be carried over."""
        literals = [literal for literal, worlds in self._open.items() if not worlds.is_false()]
        inner = project(literals, equal)
        outer = [self._inner[literal] | self._open[literal] for literal in literals]
        counts = zip(model_counts(inner)[1:], model_counts(self._diagrams.flatten(outer)), strict=True)
        diagram = _reader(self._diagrams, inner)
        for literal, root, (found, most) in zip(literals, inner.roots[1:].tolist(), counts, strict=True):
            self._grow(literal, self._diagrams.true if found == most else diagram(root))


def _pick(diagrams: Diagrams, worlds: SddNode, order: Sequence[int]) -> list[int]:
    """One of the worlds, with as much true as can be."""
    world = []
    for atom in order:
        with_it = diagrams.manager.condition(diagrams.numbers[atom], worlds)
        world.append(-atom if with_it.is_false() else atom)
        worlds = worlds if with_it.is_false() else with_it
    return world


def _reader(diagrams: Diagrams, circuit: flat.Circuit) -> Callable[[int], SddNode]:
    """For a node of the circuit, the same function as an SDD."""

    @cache
    def diagram(node: int) -> SddNode:
        if node <= flat.TRUE:
            return diagrams.true if node else diagrams.false
        if node < circuit.leaves:
            return diagrams.literal(diagrams.shown[node // 2 - 1] * (-1 if node % 2 else 1))
        elements = slice(*circuit.starts[node - circuit.leaves :][:2])
        pairs = zip(circuit.primes[elements].tolist(), circuit.subs[elements].tolist(), strict=True)
        return diagrams.any_of([diagrams.all_of([diagram(prime), diagram(sub)]) for prime, sub in pairs])

    return diagram
