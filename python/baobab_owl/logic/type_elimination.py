"""All the clashes of one kind of individual, by type elimination (Pratt) with the types enumerated lazily.

A SAT solver proposes types that are not yet accounted for. Either witnesses complete the type, and account for every
type that they also fit, or a clash does. Each "at least" is taken alone where its witness uses up no limit, and
together with its rivals elsewhere.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

import msgspec

from baobab_owl.graphs import DisjointSets
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.candidate_types import CandidateTypes, Situation
from baobab_owl.logic.counting import Clash
from baobab_owl.logic.search import CROWDED
from baobab_owl.logic.theory import CHILD, PARENT, WORLD, Gap
from baobab_owl.logic.unnamed import Unnamed, descendants
from baobab_owl.logic.witness_solver import Element, NoWitness, Witness
from baobab_owl.progress import report

TOO_VARIED = "its unnamed fillers depend on too many combinations of other restrictions to list them all"


class TypeElimination:
    def __init__(
        self,
        abox: ABox,
        unnamed: Unnamed,
        situation: Situation,
        learned: dict[Clash, None],
        gaps: dict[Gap, None],
        most_types: int,
    ) -> None:
        self._most_types = most_types
        self._abox, self._unnamed, self._situation, self._learned, self._gaps = abox, unnamed, situation, learned, gaps
        self._theory = theory = abox.theory
        possible = sorted(situation.possible)
        self._demands = [mark for mark in possible if mark in theory.at_least and mark not in situation.served]
        self._limits = [mark for mark in possible if mark in theory.at_most]
        self._whole = Element(theory, situation.possible)
        self._neighbours = dict(situation.neighbours)
        self._found: list[Clash] = []

    @cached_property
    def _types(self) -> CandidateTypes:
        return CandidateTypes(self._abox, self._unnamed, self._situation)

    def clashes(self) -> list[Clash]:
        theory, possible = self._theory, self._situation.possible
        self._found += [
            Clash(capacities=((mark, -1),))
            for mark in self._limits
            if self._neighbours[mark] > theory.at_most[mark].count
        ]
        data = self._unnamed.data.groups(possible)
        if self._demands or data:
            unhindered = [mark for mark in self._demands if not self._is_hopeless(mark)]
            for clash in list(self._learned):
                if all(mark in unhindered for mark, _ in clash.demands) and self._may_apply(clash):
                    self._block(clash)
            rivalries = {mark: limits for mark in unhindered if (limits := self._eliminate_alone(mark))}
            for rivals in DisjointSets(links=((mark, *limits) for mark, limits in rivalries.items())).sets():
                self._eliminate_together([each for each in rivals if each in rivalries], set(rivals) - rivalries.keys())
            for group in data:
                self._eliminate_data(group)
        return self._found

    def _enter(self, marks: dict[int, set[int]]) -> None:
        certain = self._abox.ground.certain
        self._unnamed.enter(lambda term: marks.get(term, set()) | certain.get(term, set()))

    def _sound(self, witnesses: Iterable[Witness]) -> bool:
        self._unnamed.settle()
        self._gaps.update(dict.fromkeys(Gap(self._theory.origin[mark], CROWDED) for mark in self._unnamed.doubts))
        return all(witness.alive for witness in witnesses)

    def _exhaust(self, marks: list[int], wanted: list[int], account: Callable[[Element], list[int] | None]) -> None:
        """Propose types with a `wanted` literal. `account` may return a clause that says which it leaves open."""
        switch = self._types.variable(object())
        self._types.add([-switch, *wanted])
        for _ in range(self._most_types):
            report("Reasoning about unnamed individuals")
            if (marks_of := self._types.choose(switch)) is None:
                break
            self._enter(marks_of)
            element = Element(self._theory, marks_of[PARENT] | self._unnamed.marks(WORLD))
            if (remaining := account(element)) is not None:
                self._types.add([-switch, *remaining])
        else:
            self._gaps.update(dict.fromkeys(Gap(self._theory.origin[mark], TOO_VARIED) for mark in marks))
        self._types.add([-switch])

    def _may_apply(self, clash: Clash) -> bool:
        own = [*clash.restrictions, *(mark for term, mark in clash.present if term == PARENT)]
        return self._situation.possible.issuperset(own)

    def _block(self, clash: Clash) -> None:
        self._learned[clash] = None
        self._found.append(clash)
        self._types.add([-literal for literal in self._types.conditions(clash)])
        if clash.is_general(self._theory):
            weakest = msgspec.structs.replace(clash, demands=())
            marks = [self._types.fact(PARENT, mark) for mark, _ in clash.demands]
            self._types.add([-literal for literal in (*marks, *self._types.conditions(weakest))])

    def _is_hopeless(self, mark: int) -> bool:
        """Whether the restriction has no unnamed witness even without any avoidable `only`, as on a closed role."""
        situation, theory = self._situation, self._theory
        self._enter({})
        laxest = Element(
            theory, {each for each in situation.possible if each in situation.certain or each not in theory.universal}
        )
        found = self._unnamed.find(laxest, frozenset({mark}))
        if isinstance(found, NoWitness) and not found.conditions.absent:
            clash = Clash(((mark, 1),)) | found.conditions
            if all(term == PARENT and each in situation.certain for term, each in clash.present):
                self._block(clash)
                return True
        return False

    def _misfits(self, witnesses: list[Witness], element: Element) -> list[int]:
        """Literals, all false of the proposed type, of which one holds of any type that the witnesses do not fit."""
        theory, ground = self._theory, self._abox.ground
        literals = []
        for witness in witnesses:
            literals += [-self._types.fact(PARENT, mark) for mark in witness.needs[PARENT]]
            triggers = self._whole.triggers_on(witness.from_parent)
            literals += [
                self._types.fact(PARENT, mark)
                for mark in triggers
                if theory.universal[mark].filler not in witness.marks
            ]
            literals += [
                self._types.fact(PARENT, mark) * (-1 if mark in element.marks else 1)
                for mark in self._whole.identity & witness.names
            ]
        facts = {(WORLD, mark): 1 for mark in ground.possible(WORLD) - self._unnamed.marks(WORLD)}
        for each in descendants(witnesses):
            for term, marks in each.needs.items():
                if term != PARENT:
                    facts |= {(term, mark): -1 for mark in marks if mark != theory.nominal(term)}
                if term > CHILD and term in each.roles:
                    others = ground.possible(term) - self._unnamed.marks(term)
                    facts |= {(term, mark): 1 for mark in others if each.is_hindered_by(term, mark)}
        return literals + [sign * self._types.fact(*fact) for fact, sign in facts.items()]

    def _eliminate_alone(self, mark: int) -> set[int]:
        """Account for an "at least" wherever a witness uses up nothing. Return the limits that can hinder it."""
        rivals: set[int] = set()
        hindrances: list[int] = []

        def account(element: Element) -> list[int] | None:
            features = frozenset({mark, *(-limit for limit in self._limits if limit in element.marks)})
            found = self._unnamed.find(element, features)
            if isinstance(found, Witness):
                if not self._sound([found]):
                    return None
                return self._misfits([found], element) + [
                    self._types.fact(PARENT, each) for each in self._limits if found.uses(each)
                ]
            limits = [-feature for feature in found.features if feature < 0]
            clash = (
                Clash(((mark, 1),), tuple((each, self._theory.at_most[each].count) for each in limits))
                | found.conditions
            )
            if not limits:
                self._block(clash)
                return None
            rivals.update(limits)
            hindrances.append(self._types.conjunction(conditions := self._types.conditions(clash)))
            self._types.add([self._types.variable(("hindered", mark)), *(-literal for literal in conditions)])
            return [-literal for literal in conditions]

        self._exhaust([mark], [self._types.demand(mark, 1)], account)
        self._types.add([-self._types.variable(("hindered", mark)), *hindrances])
        above = self._theory.roles.above(self._theory.at_least[mark].role)
        return rivals and rivals | {limit for limit in self._limits if self._theory.at_most[limit].role in above}

    def _eliminate_together(self, marks: list[int], limits: set[int]) -> None:
        """Account for the "at least"s that compete for limits, at every level that named neighbours can leave."""
        theory = self._theory
        hindered = {mark: self._types.variable(("hindered", mark)) for mark in marks}
        for limit in self._limits:
            self._types.room(limit, theory.at_most[limit].count - 1)  # Its levels must exist before they are proposed.

        def account(element: Element) -> list[int] | None:
            demands = {mark: self._types.chosen_demand(mark) for mark in marks if self._types.holds(hindered[mark])}
            room = {limit: self._types.chosen_room(limit) for limit in self._limits if limit in element.marks}
            clashes: list[Clash] = []
            filling = self._unnamed.fill(element, demands, room, clashes)
            for clash in clashes:
                self._block(clash)
            if clashes or not self._sound(filling):
                return None
            remaining = self._misfits(list(filling), element)
            for limit in self._limits:
                if used := sum(copies for witness, copies in filling.items() if witness.uses(limit)):
                    if limit not in limits and limit in room:
                        self._gaps[Gap(theory.origin[limit], TOO_VARIED)] = None
                    remaining.append(
                        self._types.room(limit, used - 1)
                        if limit in limits or limit in room
                        else self._types.fact(PARENT, limit)
                    )
            for mark in marks:
                served = sum(copies for witness, copies in filling.items() if witness.serves(mark))
                if served < theory.at_least[mark].count:
                    remaining.append(self._types.conjunction([hindered[mark], self._types.demand(mark, served + 1)]))
            return remaining

        self._exhaust([*marks, *limits], list(hindered.values()), account)

    def _eliminate_data(self, group: frozenset[int]) -> None:
        data = self._unnamed.data

        def account(element: Element) -> list[int] | None:
            met = group & frozenset(element.marks)
            if conflict := data.conflict(met):
                self._block(Clash.among(conflict))
                return None
            for mark in sorted(group - met):
                if not data.conflict(met | {mark}):
                    met |= {mark}
            return [self._types.fact(PARENT, mark) for mark in group - met]

        self._exhaust(sorted(group - data.guards), [self._types.fact(PARENT, mark) for mark in group], account)
