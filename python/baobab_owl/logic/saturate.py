"""Stage 3: learn every lemma that the unnamed elements can impose on the individuals.

A search learns a lemma when a model needs it; a circuit stands for all models at once, and needs them all. For each
kind of individual, a SAT solver proposes types that are not yet accounted for. Either witnesses complete the type, and
account for every type that they also fit, or a clash does. When no type is left, each model of the ground clauses can
be completed.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Set
from itertools import combinations, starmap

import msgspec
from pysat.solvers import Minisat22

from baobab_owl.logic.abox import ABox
from baobab_owl.logic.counting import Clash, Fact, state_lemma
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.probe import Element, Refusal, Witness
from baobab_owl.logic.search import CROWDED
from baobab_owl.logic.theory import CHILD, PARENT, TOP, WORLD, Gap
from baobab_owl.logic.unnamed import Unnamed, descendants
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

MAX_TYPES = 1500
"""How many types are proposed for one restriction, or one group of them, before it is given up."""
MAX_PAIRS = 6
"""How many pairs of neighbours that may be equal one number restriction takes into account."""
MAX_MERGING = 3000
"""About how many clauses may be spent on individuals that are perhaps equal."""

TOO_VARIED = "its unnamed fillers depend on too many combinations of other restrictions to list them all"
TOO_ALIKE = "it can make named individuals equal in too many ways to list; --unique-names rules that out"
KEYED = "keys are applied only where the worlds are few enough to be listed"


class Situation(msgspec.Struct, frozen=True):
    """All that the lemmas of an individual depend on."""

    possible: frozenset[int]
    certain: frozenset[int]
    served: frozenset[int]
    """The "at least" marks that named neighbours always satisfy."""
    neighbours: frozenset[tuple[int, int]]
    """For a restriction's mark, how many terms may be counted by it."""


def saturate(abox: ABox, unnamed: Unnamed) -> list[Gap]:
    """Add the lemmas to the ground theory, and return what they leave out."""
    ground, theory = abox.ground, abox.theory
    gaps: dict[Gap, None] = {}
    clashes: dict[Hashable, list[Clash]] = {}
    learned: dict[Clash, None] = {}
    stated: set[Hashable] = set()
    size, ground.merging = None, MAX_MERGING
    while size != (size := (len(stated), len(ground.live), len(unnamed.probe.nominals))):
        for term in unnamed.probe.nominals:
            ground.introduce(term)
        ground.close()
        if ground.solver.contradictory:
            return []
        context = tuple(ground.possible(term) for term in (WORLD, *unnamed.probe.nominals))
        situations = [(term, _situation(ground, unnamed, term)) for term in ground.terms]
        for term, situation in situations:
            if (situation, context) not in clashes:
                clashes[situation, context] = _Types(abox, unnamed, situation, learned, gaps).clashes()
            for clash in clashes[situation, context]:
                listed = () if clash.is_general(theory) else _listed(ground, term, clash)
                if (term, clash, listed) not in stated:
                    stated.add((term, clash, listed))
                    if crowded := _needs_merging(ground, term, clash):
                        gaps[Gap(theory.origin[crowded], TOO_ALIKE)] = None
                    else:
                        state_lemma(ground, term, clash, listed, {})
    if ground.unmerged:
        gaps |= dict.fromkeys(Gap(statement, TOO_ALIKE) for statement in _sources_of_equality(abox))
    for statement, keyed, _ in abox.clausifier.keys:
        if sum(keyed in ground.possible(term) for term in ground.terms) > 1:
            gaps[Gap(statement, KEYED)] = None
    return list(gaps)


def _listed(ground: Ground, term: int, clash: Clash) -> tuple[int, ...]:
    return tuple(sorted({other for mark in clash.restrictions for other in ground.counted(term, mark)}))


def _needs_merging(ground: Ground, term: int, clash: Clash) -> int:
    """An "all but" in the clash that would have too many ways to make its neighbours equal, or 0."""
    known = ground.solver.known
    for mark, room in clash.capacities:
        others = ground.counted(term, mark)
        if 1 < ground.theory.all_but[mark].count - room <= len(others):
            pairs = sum(known.isdisjoint((atom, -atom)) for atom in starmap(ground.equality, combinations(others, 2)))
            if pairs > (0 if ground.unmerged else MAX_PAIRS):
                return mark
    return 0


def _sources_of_equality(abox: ABox) -> list[Statement]:
    """The number restrictions with too many neighbours, and the axioms that offer a choice of names."""
    ground, theory = abox.ground, abox.theory
    limits = ((term, mark) for term in ground.terms for mark in sorted(ground.possible(term) & theory.all_but.keys()))
    counting = [theory.origin[mark] for term, mark in limits if len(ground.counted(term, mark)) > 1]
    naming = [
        statement
        for statement in (*abox.clausifier.statements, *abox.statements)
        if any(isinstance(node, m.ObjectOneOf | m.SameIndividual) for node in m.walk(statement.axiom))
    ]
    return counting + naming or [
        Statement(
            m.SameIndividual(
                tuple(filter(None, (theory.individuals[term] for term in ground.terms_of(ground.unmerged[0]))))
            )
        )
    ]


def _situation(ground: Ground, unnamed: Unnamed, term: int) -> Situation:
    theory, known = ground.theory, ground.solver.known
    possible, name = ground.possible(term), theory.nominal(term)
    if name not in theory.watching and term not in unnamed.probe.live:
        possible -= {name}
    served, neighbours = set(), set()
    for mark in possible:
        if (some := theory.at_least.get(mark)) and some.count == 1:
            edges = ground.edges[term].get(some.role, {}).items()
            sure = (edge in known and ground.mark(other, some.filler) in known for other, edge in edges)
            if some.filler in theory.nominal_term or any(sure):
                served.add(mark)
        elif some or mark in theory.all_but:
            neighbours.add((mark, len(ground.counted(term, mark))))
    certain = frozenset(mark for mark in possible if ground.live[term][mark] in known)
    return Situation(possible, certain, frozenset(served), frozenset(neighbours))


class _Types:
    """The types of one kind of individual that are not yet accounted for."""

    def __init__(
        self, abox: ABox, unnamed: Unnamed, situation: Situation, learned: dict[Clash, None], gaps: dict[Gap, None]
    ) -> None:
        self._abox, self._unnamed, self._situation, self._learned, self._gaps = abox, unnamed, situation, learned, gaps
        self._theory = theory = abox.theory
        possible = sorted(situation.possible)
        self._demands = [mark for mark in possible if mark in theory.at_least and mark not in situation.served]
        self._limits = [mark for mark in possible if mark in theory.all_but]
        self._whole = Element(theory, situation.possible)
        self._neighbours = dict(situation.neighbours)
        self._found: list[Clash] = []
        self._numbers: dict[Hashable, int] = {}
        self._facts: dict[int, Fact] = {}
        self._true: set[int] = set()
        self._sat = Minisat22()

    def clashes(self) -> list[Clash]:
        theory, possible = self._theory, self._situation.possible
        self._found += [
            Clash(capacities=((mark, -1),))
            for mark in self._limits
            if self._neighbours[mark] > theory.all_but[mark].count
        ]
        data = self._unnamed.data.groups(possible)
        if self._demands or data:
            self._describe()
            unhindered = [mark for mark in self._demands if not self._is_hopeless(mark)]
            for clash in list(self._learned):
                if all(mark in unhindered for mark, _ in clash.demands) and self._may_apply(clash):
                    self._block(clash)
            rivalries = {mark: limits for mark in unhindered if (limits := self._cover_alone(mark))}
            for demands, limits in _merged(rivalries):
                self._cover_together(demands, limits)
            for group in data:
                self._cover_data(group)
        self._sat.delete()
        return self._found

    # The solver's variables: facts, thresholds and switches.

    def _variable(self, key: Hashable, *, likely: bool = False) -> int:
        if key not in self._numbers:
            number = self._numbers[key] = len(self._numbers) + 1
            self._sat.add_clause([number, -number])
            self._sat.set_phases([number if likely else -number])
        return self._numbers[key]

    def _fact(self, term: int, mark: int) -> int:
        if mark in self._theory.global_marks:
            term = WORLD
        if (term, mark) not in self._numbers:
            number = self._variable((term, mark), likely=self._burdens(mark))
            self._facts[number] = term, mark
            if term == PARENT:
                possible, certain = mark in self._situation.possible, mark in self._situation.certain
            else:
                ground = self._abox.ground
                atom = ground.live.get(term, {}).get(mark)
                possible, certain = atom and -atom not in ground.solver.known, atom in ground.solver.known
            if certain or not possible:
                self._sat.add_clause([number if certain else -number])
        return self._numbers[term, mark]

    def _burdens(self, mark: int) -> bool:
        theory = self._theory
        tables = theory.universal, theory.all_but, theory.at_least, theory.data_at_least, theory.data_at_most
        return any(mark in table for table in tables) or mark in theory.guards

    def _demand(self, mark: int, count: int) -> int:
        """The unnamed neighbours have to serve the "at least" this many times, or more."""
        whole = self._theory.at_least[mark].count
        count = max(count, whole - self._neighbours.get(mark, 0))
        if ("demand", mark, count) not in self._numbers:
            self._chain("demand", mark, range(max(1, whole - self._neighbours.get(mark, 0)), whole + 1))
        return self._numbers["demand", mark, count]

    def _room(self, mark: int, count: int) -> int:
        """The unnamed neighbours may use the "all but" this many times, or fewer."""
        whole = self._theory.all_but[mark].count
        if count >= whole:
            return self._fact(PARENT, mark)
        if ("room", mark, count) not in self._numbers:
            self._chain("room", mark, range(whole - 1, max(0, whole - self._neighbours[mark]) - 1, -1))
        return self._numbers.get(("room", mark, count)) or -self._fact(PARENT, TOP)

    def _chain(self, kind: str, mark: int, counts: range) -> None:
        weaker = self._fact(PARENT, mark)
        for count in counts:
            stronger = self._variable((kind, mark, count), likely=True)
            self._sat.add_clause([-stronger, weaker])
            weaker = stronger

    def _describe(self) -> None:
        """The clauses of the theory; and that a helper mark, in a smallest model, has a clause that needs it."""
        theory, possible = self._theory, self._situation.possible
        supports: defaultdict[int, list[int]] = defaultdict(list)
        free = theory.fillers() | self._abox.mentioned | theory.exact
        for first in sorted(possible):
            self._fact(PARENT, first)
            for clause in theory.watching.get(first, ()):
                if clause.body[0] != first or clause.learned or not possible.issuperset(clause.body):
                    continue
                body = [self._fact(PARENT, mark) for mark in clause.body]
                head = {mark: self._fact(PARENT, mark) for mark in clause.head if mark in possible}
                if theory.nominal_term.keys().isdisjoint(clause.head):
                    self._sat.add_clause([*(-number for number in body), *head.values()])
                for mark in head.keys() - free:
                    conditions = body + [-number for other, number in head.items() if other != mark]
                    supports[mark].append(self._conjunction(conditions))
        for mark in possible - self._situation.certain - free - theory.global_marks:
            if mark in theory.universal or mark in theory.meaning:
                self._sat.add_clause([-self._fact(PARENT, mark), *supports[mark]])

    def _conjunction(self, literals: list[int]) -> int:
        if len(literals) == 1:
            return literals[0]
        number = self._variable(tuple(["and", *literals]), likely=True)
        for literal in literals:
            self._sat.add_clause([-number, literal])
        return number

    # Proposals.

    def _propose(self, switch: int) -> Element | None:
        if not self._sat.solve([switch]):
            return None
        self._true = {literal for literal in self._sat.get_model() if literal > 0}
        marks: defaultdict[int, set[int]] = defaultdict(set)
        for number in self._true & self._facts.keys():
            marks[self._facts[number][0]].add(self._facts[number][1])
        self._enter(marks)
        return Element(self._theory, marks[PARENT] | self._unnamed.marks(WORLD))

    def _enter(self, marks: dict[int, set[int]]) -> None:
        certain = self._abox.ground.certain
        self._unnamed.enter(lambda term: marks.get(term, set()) | certain.get(term, set()))

    def _sound(self, witnesses: Iterable[Witness]) -> bool:
        self._unnamed.settle()
        self._gaps.update(dict.fromkeys(Gap(self._theory.origin[mark], CROWDED) for mark in self._unnamed.doubts))
        return all(witness.alive for witness in witnesses)

    def _exhaust(self, marks: list[int], wanted: list[int], account: Callable[[Element], list[int] | None]) -> None:
        """Propose types with a `wanted` literal. `account` may return a clause that the types it leaves open satisfy."""
        switch = self._variable(object())
        self._sat.add_clause([-switch, *wanted])
        for _ in range(MAX_TYPES):
            report("Reasoning about unnamed individuals")
            if (element := self._propose(switch)) is None:
                break
            if (remaining := account(element)) is not None:
                self._sat.add_clause([-switch, *remaining])
        else:
            self._gaps.update(dict.fromkeys(Gap(self._theory.origin[mark], TOO_VARIED) for mark in marks))
        self._sat.add_clause([-switch])

    def _conditions(self, clash: Clash) -> list[int]:
        return [
            *(self._demand(mark, count) for mark, count in clash.demands),
            *(self._room(mark, count) for mark, count in clash.capacities),
            *(self._fact(*fact) for fact in clash.present),
            *(-self._fact(*fact) for fact in clash.absent),
        ]

    def _may_apply(self, clash: Clash) -> bool:
        own = [*clash.restrictions, *(mark for term, mark in clash.present if term == PARENT)]
        return self._situation.possible.issuperset(own)

    def _block(self, clash: Clash) -> None:
        self._learned[clash] = None
        self._found.append(clash)
        self._sat.add_clause([-literal for literal in self._conditions(clash)])
        if clash.is_general(self._theory):
            weakest = msgspec.structs.replace(clash, demands=())
            marks = [self._fact(PARENT, mark) for mark, _ in clash.demands]
            self._sat.add_clause([-literal for literal in (*marks, *self._conditions(weakest))])

    def _is_hopeless(self, mark: int) -> bool:
        """Whether even the most obliging type leaves the restriction no unnamed witness, as on a closed property."""
        situation, theory = self._situation, self._theory
        self._enter({})
        obliging = Element(
            theory, {each for each in situation.possible if each in situation.certain or each not in theory.universal}
        )
        found = self._unnamed.find(obliging, frozenset({mark}))
        if isinstance(found, Refusal) and not found.conditions.absent:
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
            literals += [-self._fact(PARENT, mark) for mark in witness.needs[PARENT]]
            triggers = self._whole.triggers_on(witness.from_parent)
            literals += [
                self._fact(PARENT, mark) for mark in triggers if theory.universal[mark][1] not in witness.marks
            ]
            if witness.parent_identity is not None:
                literals += [
                    self._fact(PARENT, mark) * (-1 if mark in element.marks else 1) for mark in self._whole.identity
                ]
        facts = {(WORLD, mark): 1 for mark in ground.possible(WORLD) - self._unnamed.marks(WORLD)}
        for each in descendants(witnesses):
            for term, marks in each.needs.items():
                if term != PARENT:
                    facts |= {(term, mark): -1 for mark in marks if mark != theory.nominal(term)}
                if term > CHILD and term in each.roles:
                    others = ground.possible(term) - self._unnamed.marks(term)
                    facts |= {(term, mark): 1 for mark in others if each.is_hindered_by(term, mark)}
        return literals + [sign * self._fact(*fact) for fact, sign in facts.items()]

    def _cover_alone(self, mark: int) -> set[int]:
        """Account for one "at least" wherever a witness uses up nothing. Return the limits that it cannot always avoid."""
        rivals: set[int] = set()
        hindrances: list[int] = []

        def account(element: Element) -> list[int] | None:
            features = frozenset({mark, *(-limit for limit in self._limits if limit in element.marks)})
            found = self._unnamed.find(element, features)
            if isinstance(found, Witness):
                if not self._sound([found]):
                    return None
                return self._misfits([found], element) + [
                    self._fact(PARENT, each) for each in self._limits if found.uses(each)
                ]
            limits = [-feature for feature in found.features if feature < 0]
            clash = (
                Clash(((mark, 1),), tuple((each, self._theory.all_but[each].count) for each in limits))
                | found.conditions
            )
            if not limits:
                self._block(clash)
                return None
            rivals.update(limits)
            hindrances.append(self._conjunction(conditions := self._conditions(clash)))
            self._sat.add_clause([self._variable(("hindered", mark)), *(-literal for literal in conditions)])
            return [-literal for literal in conditions]

        self._exhaust([mark], [self._demand(mark, 1)], account)
        self._sat.add_clause([-self._variable(("hindered", mark)), *hindrances])
        above = self._theory.roles.above(self._theory.at_least[mark].role)
        return rivals and rivals | {limit for limit in self._limits if self._theory.all_but[limit].role in above}

    def _cover_together(self, marks: list[int], limits: set[int]) -> None:
        """Account for the "at least"s that compete for the same limits, at every count that named neighbours can leave."""
        theory = self._theory
        hindered = {mark: self._variable(("hindered", mark)) for mark in marks}
        for limit in self._limits:
            self._room(limit, 0)

        def level(kind: str, mark: int, counts: range) -> int:
            return next((n for n in counts if self._numbers.get((kind, mark, n)) in self._true), counts.stop)

        def account(element: Element) -> list[int] | None:
            demands, room = {}, {}
            for mark in (mark for mark in marks if hindered[mark] in self._true):
                demands[mark] = level(
                    "demand", mark, range(theory.at_least[mark].count, 1, -1)[: self._neighbours.get(mark, 0) + 1]
                )
            for limit in (limit for limit in self._limits if limit in element.marks):
                whole = theory.all_but[limit].count
                room[limit] = level("room", limit, range(max(0, whole - self._neighbours[limit]), whole))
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
                        self._room(limit, used - 1) if limit in limits or limit in room else self._fact(PARENT, limit)
                    )
            for mark in marks:
                served = sum(copies for witness, copies in filling.items() if witness.serves(mark))
                if served < theory.at_least[mark].count:
                    remaining.append(self._conjunction([hindered[mark], self._demand(mark, served + 1)]))
            return remaining

        self._exhaust([*marks, *limits], list(hindered.values()), account)

    def _cover_data(self, group: frozenset[int]) -> None:
        data = self._unnamed.data

        def account(element: Element) -> list[int] | None:
            met = group & frozenset(element.marks)
            if conflict := data.conflict(met):
                self._block(Clash(present=frozenset((PARENT, mark) for mark in conflict)))
                return None
            for mark in sorted(group - met):
                if not data.conflict(met | {mark}):
                    met |= {mark}
            return [self._fact(PARENT, mark) for mark in group - met]

        self._exhaust(sorted(group - data.guards), [self._fact(PARENT, mark) for mark in group], account)


def _merged(rivalries: dict[int, set[int]]) -> list[tuple[list[int], set[int]]]:
    """Group the "at least"s that share a limit."""
    groups: list[tuple[list[int], Set[int]]] = []
    for mark, limits in rivalries.items():
        joined = [group for group in groups if group[1] & limits]
        groups = [group for group in groups if group not in joined]
        groups.append(([*(each for group in joined for each in group[0]), mark], limits.union(*(g[1] for g in joined))))
    return [(marks, set(limits)) for marks, limits in groups]
