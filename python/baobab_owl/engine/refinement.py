"""From a part's ground theory to its sets of worlds, by counterexample-guided abstraction refinement (Clarke et al.).

    outer = the projection of the clauses and their lemmas; or, if that takes too much effort, of fewer clauses
    inner = outer if no lemma is missing, and else nothing
    while they differ and effort remains, decide a world of the difference: a core shrinks outer, a model grows inner

The outer sets are sound at any effort, and exact once the inner ones have met them. A projection takes too much effort
once deciding the worlds without it should have taken less.
"""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from baobab_owl.circuit.flat import Circuit
from baobab_owl.compilers.sdd import MOST_WORLDS, Diagrams
from baobab_owl.compilers.vtree import Layout
from baobab_owl.effort import Exhausted, T, spent, within
from baobab_owl.engine.enumeration import Enumeration, Inner
from baobab_owl.engine.grounded import Grounded, Wanted
from baobab_owl.engine.grounder import Goal, Grounder
from baobab_owl.engine.hope import TooWide
from baobab_owl.engine.part import Part
from baobab_owl.engine.projection import Saturated, projected
from baobab_owl.engine.solved import Diagrammed, Solved
from baobab_owl.engine.symmetry import Symmetry
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.saturate import TOO_ALIKE
from baobab_owl.logic.search import Pair

GRACE = 30_000
"""The effort that any attempt gets."""
AT_ONCE, AT_ONCE_AMONG_MANY = 1 / 128, 1 / 1024
"""This share of the listable worlds is decided without trying to project. Many parts share what saturation learns."""
PER_WORLD = 8
"""The usual effort of deciding a world is this and one for each goal, since most fall to another's core or model."""
TURNS = 8
"""A turn of the search gets so many times the effort of the projection before it, and the next projection as much."""
THOROUGH, MULTIPLE = 1_000_000, 16
"""An attempt on which exactness hangs gets this effort, and so many times that of the inexact sets."""
MOST_COUNTED = 500
"""More facts than this do not leave few worlds."""
STEPS = 64
"""How many worlds are decided in the hope of leaving few, where a sound answer is at hand."""


class Refinement:
    """Each attempt has a grounding of its own, so one that is given up leaves nothing behind."""

    def __init__(self, grounder: Grounder, part: Part, goals: Sequence[Goal] = (), wanted: Wanted = "both") -> None:
        self.part, self.goals, self._wanted = part, goals, wanted
        self._setting, self._policy, self._unnamed = grounder.setting, grounder.setting.policy, grounder.unnamed
        self._symmetry, self._plain = Symmetry(grounder, part, goals), partial(grounder.ground, part, goals)
        self._at_once = self._policy.listable * (AT_ONCE_AMONG_MANY if self._setting.many_parts else AT_ONCE)
        self._effort = self._saturating = 0
        """What the outer sets took, and how much of that went into their lemmas."""
        self._is_hopeless = False
        """Whether projecting again with only a few equalities took too much."""
        self.used: list[Grounded] = []
        """The groundings that the answer rests on."""

    def solve(self, worlds: int | None = None) -> Solved:
        return self.in_turns(lambda: self.closed(self.projection()), worlds)

    def in_turns(self, project: Callable[[], T], worlds: int | None) -> T | Solved:
        """Project for as long as deciding so many worlds should take. Then the search and projection take turns."""
        if not self._policy.search:
            return project()
        worlds = self.worlds() if worlds is None else worlds
        effort = (0 if self._setting.many_parts else GRACE) + worlds * (len(self.goals) + PER_WORLD)
        while worlds <= self._at_once or not (found := self._tried(effort, project)):
            effort *= TURNS
            if decided := self._unnamed.within(math.inf if worlds <= self._policy.listable else effort, self._searched):
                return decided
        return found

    def worlds(self) -> int:
        """At most so many are permitted. The classes of one individual may largely exclude each other."""
        part = self.part
        is_open = (
            part.worlds > self._at_once and len(part.facts) <= MOST_COUNTED and self._unnamed.theory.has_restrictions
        )
        fewer = within(GRACE, lambda: rough(self._plain())) if is_open and self._setting.is_lone(part) else None
        return fewer.count() if fewer else min(part.worlds, MOST_WORLDS)

    def _searched(self) -> Solved:
        grounded, self.used = self._plain(), []
        outer = _all_worlds(grounded) if self.part.is_listable(self._policy) else rough(grounded).diagrammed()
        anything = [outer.permitted] * len(self.goals)
        return self._decided(replace(outer, affirming=anything, denying=anything), grounded)

    def projection(self, *, only_clauses: bool = False) -> Solved:
        """The first outer sets. Symmetry may do without equalities, and the search without most of them."""
        saturated, policy, found = Saturated(self._ground(), self._unnamed, self._wanted), self._policy, None
        if saturated.lacks_equalities and self._symmetry.applies:
            by_kinds = partial(self._symmetry.reduced, whatever_classes=True)
            found = self._tried(THOROUGH + MULTIPLE * saturated.effort, lambda: self._again(by_kinds(), self._wanted))
        if not (found or only_clauses) and policy.search and policy.lazy and saturated.equalities > policy.pairs:
            found = self._tried(3 * GRACE, self._with_equalities_on_demand)
        return found or self._outer(saturated)

    def closed(self, outer: Solved) -> Solved:
        """The exact sets, if the effort will do; else the projection as it is."""
        found = None
        with suppress(TooWide):
            found = self._refined(outer)
            if not (found or self._is_hopeless) and all(gap.reason == TOO_ALIKE for gap in outer.gaps):
                # The limits on equalities only guess at what projection can afford.
                unlimited = self._ground(merging=sys.maxsize, pairs=sys.maxsize)
                found = self._again(unlimited, self._wanted, GRACE)
        return found or outer

    def _ground(self, **limits: int) -> Grounded:
        plain = self._plain()
        grounded = self._symmetry.reduced(whatever_classes=False) or plain
        return replace(grounded, policy=msgspec.structs.replace(self._policy, **limits))

    def _tried(self, effort: float, attempt: Callable[[], T]) -> T | None:
        return self._unnamed.within(self._policy.patience * effort, attempt)

    def _outer(self, saturated: Saturated) -> Solved:
        started, outer = spent(), saturated.projected()
        self._saturating, self._effort = saturated.effort, saturated.effort + spent() - started
        self.used, self._is_hopeless = [saturated.grounded], False
        return outer

    def _again(self, grounded: Grounded | None, wanted: Wanted, more: float = math.inf) -> Solved | None:
        """Another projection, unless it has gaps or takes so much `more` than the outer sets did, at either stage."""
        within = self._unnamed.within
        saturated = grounded and within(self._saturating + more, partial(Saturated, grounded, self._unnamed, wanted))
        if not saturated or saturated.gaps:
            return None
        found = within(self._effort + more - saturated.effort, saturated.projected)
        self.used += [saturated.grounded] if found else []
        return found

    def _with_equalities_on_demand(self) -> Solved | None:
        """Projection is exponential in the terms that may be equal, although most worlds need few of them to be."""
        found = self._refined(self._outer(Saturated(self._ground(merging=0), self._unnamed, self._wanted)))
        return found if found and not found.gaps else None

    def _refined(self, outer: Solved) -> Solved | None:
        grounded = self.used[0]
        if not (outer.gaps and self._policy.search):
            return outer
        # A world with more uncertain axioms speaks for those with fewer, so the axioms do not count against the limit.
        if outer.count() <= self._policy.listable << min(len(grounded.switches), 30):
            return self._decided(outer, grounded)
        inner = self._inner if all(gap.reason == TOO_ALIKE for gap in outer.gaps) else None
        if not (inner or isinstance(outer, Diagrammed)):
            return outer
        return self._unnamed.within(
            THOROUGH + MULTIPLE * self._effort, partial(self._decided, outer, grounded, STEPS, inner)
        )

    def _decided(
        self, outer: Solved, grounded: Grounded, steps: float = math.inf, inner: Inner | None = None
    ) -> Solved:
        """The exact sets within `outer`. Gives up after `steps` decisions that leave too many worlds to list."""
        grounded = grounded.asking(self._wanted)
        loop = Enumeration(grounded, self._unnamed, outer.diagrammed(), self._policy.listable, steps, inner)
        solved = loop.solve(self._wanted)
        self.used.append(grounded)
        return solved

    def _inner(self, literals: list[int], equal: set[Pair]) -> Circuit:
        """The permitted worlds, then those of each literal, in the models where no other terms are equal than these."""
        grounded = self._ground()
        same = dict(
            zip(self.used[0].asking(self._wanted).literals, grounded.asking(self._wanted).literals, strict=True)
        )
        grounded.abox.ground.limit_equality(equal)
        asked = replace(grounded, affirming=[same[each] for each in literals], denying=[TRUE] * len(literals))
        # The first has the fewest equalities. If that takes more than the outer set did, the rest are hopeless.
        if not (inner := self._again(asked, "possible", GRACE if len(self.used) == 1 else math.inf)):
            self._is_hopeless = True
            raise Exhausted
        return inner.circuit("possible")


def rough(grounded: Grounded) -> Solved:
    """The worlds that need no lemma or equality to rule out."""
    grounded.close_without_equality(grounded.variables)
    return projected(replace(grounded, denying=[]), [], [], "both")


def _all_worlds(grounded: Grounded) -> Diagrammed:
    diagrams = Diagrams(grounded.variables, Layout((), grounded.abox.ground.terms_of).shape(grounded.variables))
    return Diagrammed(diagrams, diagrams.all_of(map(diagrams.exactly_one, grounded.families)), [], [])
