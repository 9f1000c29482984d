"""Estimates for the copies of one part, in rounds that go on until their errors are small enough."""

from collections.abc import Iterator, Sequence
from functools import partial
from threading import Lock

import numpy as np

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.anytime import UNKNOWN, Estimate, Sampled
from baobab_owl.engine.grounder import Goal
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import Part
from baobab_owl.engine.refutations import new_individual
from baobab_owl.engine.sampling.clauses import LEMMAS, Clause, about_facts, close, numbered
from baobab_owl.engine.sampling.islands import Islands
from baobab_owl.engine.sampling.sampler import Sampler
from baobab_owl.engine.sampling.tally import Tally
from baobab_owl.logic.sat import Core
from baobab_owl.machine import cores, side_by_side
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import PRIOR

_CHECKING = 500_000
"""The effort for each look at some sampled worlds."""
_CHECKED, _LOOKS = 64, 3
_HOPELESS_ROUNDS = 3
"""After so many, sampling goes on only against errors that are due to chance."""


class Estimator:
    """Where saturation leaves lemmas out, the search decides some sampled worlds, and so finds those that matter.

    The share of them that it still refutes is added to the errors.
    """

    def __init__(self, compiler: Compiler, part: Part, goals: Sequence[Goal]) -> None:
        self._compiler, self._part = compiler, part
        numbers: dict[object, int] = {fact: i for i, fact in enumerate(part.facts, 1) if isinstance(fact, m.Atom)}
        self._own = [numbers.get(goal, 0) for goal in goals]
        self._grounded = compiler.ground(part, [goal for goal in goals if goal not in numbers])
        self._is_closed = close(self._grounded, compiler.unnamed, LEMMAS)
        met = self._grounded.abox.marks_met(compiler.unnamed.witness_solver)
        self._is_exact = self._is_closed and not (compiler.left_out or compiler.theory.gaps_met(met))
        """Whether every world that the clauses allow is permitted."""
        self._priors: dict[tuple[m.ClassExpression, ...], list[Clause]] = {}
        self._missed = 0.0
        self.sampler = self._sampler()

    def _sampler(self) -> Sampler:
        part, kb, theory = self._part, self._compiler.kb, numbered(self._grounded)
        scored: dict[m.Individual, list[int]] = {}
        for place, (fact, row) in enumerate(zip(part.facts, part.rows[0].tolist(), strict=True), 1):
            if isinstance(fact, m.ClassAssertion) and not kb.independent and kb.scores.family[row] != PRIOR:
                scored.setdefault(fact.individual, []).append(place)
        known = about_facts(theory.clauses, theory.facts)
        sampler = partial(
            Sampler, theory, known, families=part.families, own=self._own, reduces=self._grounded.policy.reduction
        )
        is_fresh = len(part.copies[0]) == 1 and not (
            part.statements or self._compiler.grounder.clausifier.program.rules
        )
        if is_fresh and list(map(len, scored.values())) == [len(part.facts)]:
            return sampler(known)
        prior = [
            tuple(sorted(places[abs(each) - 1] * (1 if each > 0 else -1) for each in clause))
            for places in scored.values()
            for clause in self._prior(places)
        ]
        return sampler(prior)

    def _prior(self, places: list[int]) -> list[Clause]:
        """What the axioms say of these scored classes for an individual of which nothing is known."""
        facts = [each for place in places if isinstance(each := self._part.facts[place - 1], m.ClassAssertion)]
        if (key := tuple(each.expression for each in facts)) not in self._priors:
            someone = new_individual()  # It is not named, so no rule applies to it.
            own = [m.ClassAssertion(each, someone) for each in key]
            grounded = self._compiler.ground(Part([], [*own], [], [[someone, *self._compiler.shared]]))
            close(grounded, self._compiler.unnamed, LEMMAS)
            self._priors[key] = about_facts(numbered(grounded).clauses, len(facts))
        return self._priors[key]

    def rounds(self, marginals: Floats, logits: Floats, precision: float) -> Iterator[tuple[int, Estimate] | None]:
        """(copy, its estimate) for some copies, and None after each pass.

        The first pass takes all copies. Each later one takes those with most excess error and fewest rounds.
        """
        rows, one_solver, unknown = self._part.rows, Lock(), np.tile(UNKNOWN, (len(self._own), 1))
        tallies = {copy: Tally() for copy in range(len(rows))}

        def start(copy: int) -> Islands | None:
            with one_solver:
                found = self.sampler.copy(marginals[rows[copy]], logits[rows[copy]])
            return Islands(found, copy, tallies[copy]) if found else None

        def has_worlds(copy: int) -> bool:
            if sampling := start(copy):
                sampling.round()
            return bool(sampling)

        for look in range(0 if self._is_closed else _LOOKS):
            if not (first := start(look % len(rows))):
                break
            self._missed = self._refuted(first)
            self.sampler = self._sampler()
            if not self._missed:
                break
        waiting = dict.fromkeys(tallies, np.inf)
        while waiting:
            least = max(waiting.values()) / 2
            worst = sorted((copy for copy in waiting if waiting[copy] >= least), key=lambda copy: -waiting[copy])
            results = side_by_side(has_worlds, worst) if len(worst) >= cores() else map(has_worlds, worst)
            for copy, is_consistent in zip(worst, results, strict=True):
                tally = tallies[copy]
                found, noise = tally.estimates() or (None, 0.0)
                error = 1.0 if found is None else found[:, 2].max(initial=0.0)
                excess = (error if tally.rounds <= _HOPELESS_ROUNDS else noise) - precision
                waiting[copy] = min(excess, precision) / 2 ** (tally.rounds / 2)
                if excess <= 0 or not is_consistent:
                    del waiting[copy], tallies[copy]
                if not is_consistent:
                    yield copy, Estimate(unknown, -np.inf)
                elif found is not None and tally.latest:
                    found[:, 2] += self._missed
                    if not self._is_closed:
                        found[self.sampler.own == 0, 2] = 1.0
                    yield copy, Estimate(unknown, 0.0, self._is_exact, Sampled(found, rows[copy], *tally.latest[1:]))
            yield None

    def _refuted(self, sampling: Islands) -> float:
        """The share of some sampled worlds that the search refutes, or 1 if it decides too few."""
        grounded, refuted = self._grounded, list[bool]()
        search = grounded.search(self._compiler.unnamed)

        def decide() -> None:
            for world in sampling.some_worlds(_CHECKED):
                refuted.append(isinstance(search.solve(grounded.assumed(world.tolist())), Core))

        self._compiler.unnamed.within(_CHECKING, decide)
        return sum(refuted) / len(refuted) if 4 * len(refuted) >= _CHECKED else 1.0
