"""Justifications: the minimal sets of premises that entail a statement and hold together in some permitted world."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from baobab_owl.engine.cited import Cited
from baobab_owl.engine.exemption import Exemption
from baobab_owl.engine.part import individuals_in
from baobab_owl.engine.refutations import is_new
from baobab_owl.graphs import neighbours, reach
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.fixpoint import until_stable
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Assumptions, Scores
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report
from baobab_owl.questions.compile import compile_atoms
from baobab_owl.questions.explain.entailment import Entailment, Ways, ways_to_fail
from baobab_owl.questions.explain.facts import Facts
from baobab_owl.questions.explain.premises import Premise, Premises, derived
from baobab_owl.questions.explain.results import Justification
from baobab_owl.questions.explain.subsets import Unexplored, minimised

LIKELIEST = 16
"""So many of the most probable worlds that entail the statement are searched before any other."""

Survives = Callable[[Iterable[Premise]], bool]
"""True only if the statement can fail once these premises are left out."""


class Justifications:
    """Iterating finds them one by one. None stands for the inconsistency."""

    def __init__(self, premises: Premises, statement: Sequence[m.Axiom] | None) -> None:
        self._all, self._statement = premises, statement
        self._searches: list[_Search] = []
        self.found: list[list[Premise]] = []
        """The premises of each justification so far, without the definitions of datatypes."""
        self.partial = False
        """Whether the rows of other individuals were left out."""

    def __iter__(self) -> Iterator[Justification]:
        """A module may hold the whole ABox, so what can be had without most of it comes first."""
        premises, ways = self._all, ways_to_fail(self._statement)
        if self._statement is None and premises.consistent:
            return
        goal, certain = list(chain(*ways)), not premises.consistent
        few, lossless = premises.nameless(goal) or ([], False)
        survives: Survives | None = None
        if few and not lossless and premises.has_more_assertions(few) and (ends := _of_one_element(ways)):
            yield from self._search(few, ways)
            few = []
            if exemption := premises.exemption(goal):
                survives = partial(_survives, exemption, ends)
                if _are_all(self.found, survives):
                    return
        whole = few if lossless else premises.relevant(goal, certain=certain)
        first, whole = derived(whole, self._statement or (), goal, premises.policy)
        self.partial = not lossless and premises.detached(goal) is not None
        subjects = {each for each in m.signature(goal) if isinstance(each, m.NamedIndividual)}
        stages: Iterable[list[Premise]] = _ever_wider(whole, subjects) if subjects else [first, few]
        simple = [each for each in whole if not _is_chain(each.axiom)]
        if subjects and len(whole) - len(simple) > premises.policy.chains:
            stages = chain(_ever_wider(simple, subjects), stages)
        for relevant in chain((each for each in stages if 0 < 2 * len(each) < len(whole)), [whole]):
            yield from self._search(relevant, ways, survives)

    def _search(self, among: list[Premise], ways: Ways, survives: Survives | None = None) -> "_Search":
        entailment = Entailment(among, ways, policy=self._all.policy)
        self._searches.append(_Search(self._all, self._statement or (), entailment, self.found, survives))
        return self._searches[-1]

    @property
    def inexact(self) -> list[Cited]:
        """Why a justification may have been missed, or not be minimal."""
        return list(dict.fromkeys(chain(self._all.doubts, *(search.inexact for search in self._searches))))


class _Search:
    """The justifications among some premises. Those that need nothing uncertain come first."""

    def __init__(
        self,
        premises: Premises,
        statement: Sequence[m.Axiom],
        entailment: Entailment,
        known: list[list[Premise]],
        survives: Survives | None,
    ) -> None:
        """Those that are `known` are passed over, and new ones join them."""
        self._all, self._statement, self._entailment, self._known = premises, statement, entailment, known
        self._goal, self._survives = list(chain(*entailment.ways)), survives
        self._premises = entailment.premises
        self._unexplored = Unexplored(len(self._premises))
        self._facts: Facts | None = None
        self._inexact: list[Cited] = []
        self._cite = cache(premises.cite)
        positions = {id(each): position for position, each in enumerate(self._premises)}
        self._suspects = {position for position, each in enumerate(self._premises) if each.probability < 1}
        for found in known:
            if all(id(each) in positions for each in found):
                self._record([positions[id(each)] for each in found])

    def _record(self, justification: list[int]) -> None:
        self._unexplored.suffices(justification)
        self._suspects.update(justification)

    def __iter__(self) -> Iterator[Justification]:
        uncertain = [position for position, each in enumerate(self._premises) if each.probability < 1]
        while (seed := self._unexplored.seed([-position - 1 for position in uncertain])) is not None:
            yield from self._explore(seed)
        if not uncertain or self._unexplored.seed() is None:
            return
        scores = [position for position in uncertain if self._premises[position].kind == "score"]
        for world in self._keep_to_permitted_worlds(bool(scores)):
            while (seed := self._unexplored.seed(world)) is not None and (found := list(self._explore(seed))):
                yield from found
        axioms = frozenset(range(len(self._premises))).difference(scores)
        failures: Counter[frozenset[int]] = Counter()
        while (seed := self._unexplored.seed()) is not None:
            found = list(self._explore(seed))
            yield from found
            if scores and not found:
                failures[chosen := axioms.intersection(seed)] += 1
                if failures[chosen] == self._all.policy.failures:
                    self._rule_out_worlds(chosen, axioms - chosen, scores)

    @property
    def inexact(self) -> list[Cited]:
        return self._all.inexact(self._entailment.gaps, self._premises, self._inexact)

    def _explore(self, seed: list[int]) -> Iterator[Justification]:
        report("Finding justifications", len(self._known))
        unexplored, proof = self._unexplored, self._entailment.proof
        absent = (self._premises[position] for position in set(range(len(self._premises))).difference(seed))
        refuted = self._survives and self._survives(absent)
        core = None if refuted else self._entailment.proof_among_most(seed, self._suspects)
        if core is None:
            unexplored.falls_short(seed)
            return
        core = minimised(core, lambda rest: None if unexplored.is_short(rest) else proof(rest))
        self._record(core)
        self._known.append([self._premises[position] for position in core])
        premises = _in_reading_order(self._entailment.spelled_out(core), self._goal)
        probability = self._facts.probability(premises) if self._facts else 1.0 if self._all.consistent else None
        yield Justification(list(map(self._cite, premises)), probability)

    def _keep_to_permitted_worlds(self, scored: bool) -> list[list[int]]:
        """Facts that cannot hold together explain nothing. With scores, this gives the worlds to look in first."""
        named = chain.from_iterable(map(individuals_in, self._goal))
        self._facts = facts = Facts(self._all.part(named, self._goal), self._statement if scored else None)
        self._inexact += facts.inexact
        world = facts.some_world(self._unexplored, facts.ENTAILING if scored and not facts.inexact else facts.PERMITTED)
        for position, premise in enumerate(self._premises):
            if premise.fact:
                literal = facts.literal(premise)
                self._unexplored.sat.add_clause([-position - 1, world[abs(literal) - 1] * (1 if literal > 0 else -1)])
        best = islice(facts.likeliest(facts.ENTAILING), LIKELIEST) if scored else ()
        return [[each if true else -each for each, true in zip(world, values, strict=True)] for values in best]

    def _rule_out_worlds(self, axioms: frozenset[int], others: frozenset[int], scores: list[int]) -> None:
        """With no more than these axioms, the scores in a set must deny every world in which the statement can fail."""
        stated: dict[m.Atom, list[int]] = {}
        for position in scores:
            premise = self._premises[position]
            assert isinstance(premise.fact, m.Atom)
            stated.setdefault(premise.fact, [0, 0])[premise.denies] = position + 1
        held = [each.statement for each in self._entailment.spelled_out(sorted(axioms))]
        kb = replace(self._all.kb, uncertain=[], scores=Scores(), assumptions=Assumptions(), individuals=[])
        for way in self._entailment.ways:
            failing = compile_atoms(replace(kb, certain=[*held, *map(Statement, way)]), list(stated))
            if failing.result.exact:
                pairs = [(true, false) for true, false in stated.values()]
                self._unexplored.exclude(failing.circuit, 0, pairs, unless=[position + 1 for position in others])


def _of_one_element(ways: Ways) -> list[list[m.ClassExpression]]:
    """The classes in each way, if each only puts one new individual in some."""
    members = [[each for each in way if isinstance(each, m.ClassAssertion)] for way in ways]
    subjects = [{each.individual for each in way} for way in members]
    if members != ways or not all(len(each) == 1 and is_new(*each) for each in subjects):
        return []
    return [[each.expression for each in way] for way in members]


def _survives(exemption: Exemption, ways: list[list[m.ClassExpression]], absent: Iterable[Premise]) -> bool:
    without = [each.axiom for each in absent]
    return any(exemption.allows(way, without) for way in ways)


def _are_all(known: list[list[Premise]], survives: Survives) -> bool:
    """True only if every set of premises that has none of these justifications falls short."""
    members = list({id(each): each for each in chain(*known)}.values())
    positions, unexplored = {id(each): at for at, each in enumerate(members)}, Unexplored(len(members))
    for found in known:
        unexplored.suffices(positions[id(each)] for each in found)
    while (seed := unexplored.seed()) is not None:
        report("Finding justifications", len(known))
        if not survives(each for at, each in enumerate(members) if at not in seed):
            return False
        unexplored.falls_short(seed)
    return True


def _ever_wider(premises: list[Premise], subjects: Set[m.Individual]) -> Iterator[list[Premise]]:
    """The certain premises, less the assertions that are more than some links away. Each step doubles the rest."""
    certain = [(each, individuals_in(each.axiom)) for each in premises if each.probability == 1]
    near, facts = set(subjects), 0
    for _ in until_stable(lambda: len(near)):
        stage = [each for each, named in certain if not (isinstance(each.axiom, Assertion) and near.isdisjoint(named))]
        assertions = [each.axiom for each in stage if isinstance(each.axiom, Assertion)]
        if len(assertions) >= 2 * facts:
            facts = len(assertions)
            yield stage
        if 2 * len(stage) > len(premises):
            return
        near.update(*(individuals_in(each) for each in assertions if not isinstance(each, m.DifferentIndividuals)))


def _is_chain(axiom: m.Axiom) -> bool:
    return isinstance(axiom, m.SubObjectPropertyOf) and isinstance(axiom.sub, m.ObjectPropertyChain)


def _in_reading_order(premises: list[Premise], goal: Sequence[m.Axiom]) -> list[Premise]:
    """From the statement's subject outwards, so that each axiom takes up a name from an earlier one."""
    names = [_names(each.axiom) for each in premises]
    start = chain.from_iterable(_names(axiom)[:1] for axiom in goal[:1])
    facts = (each for each, premise in zip(names, premises, strict=True) if individuals_in(premise.axiom))
    rank = {name: rank for rank, name in enumerate(reach(list(start) or next(facts, []), neighbours(names)))}
    keys = [sorted(rank.get(name, len(rank)) for name in each) for each in names]
    return [premises[position] for position in sorted(range(len(premises)), key=keys.__getitem__)]


def _names(axiom: m.Axiom) -> list[m.Entity]:
    """Individuals first."""
    found = [node for node in m.walk(axiom) if isinstance(node, m.Entity) and node != m.THING]
    return sorted(dict.fromkeys(reversed(found)), key=lambda entity: not isinstance(entity, m.NamedIndividual))
