"""What explanations are made of: axioms, assumptions and uncertain facts, and which of them bear on a statement."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import cached_property
from itertools import chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from baobab_owl import codes
from baobab_owl.circuit.counts import log_counts
from baobab_owl.engine.cited import Cited, texts
from baobab_owl.engine.exemption import Exemption
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import individuals_in
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.errors import Location
from baobab_owl.graphs import neighbours, reach
from baobab_owl.logic import assumptions
from baobab_owl.logic.abbreviations import abbreviations
from baobab_owl.logic.abox import Assertion, only_separates
from baobab_owl.logic.horn.tracing import traced
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.logic.separation import entangles, is_universal
from baobab_owl.logic.theory import Gap, Unknown
from baobab_owl.logic.unread import unread
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Assumptions, KnowledgeBase, Scores, UncertainAxiom, circuit_weights
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report
from baobab_owl.questions.compile import exactly_one
from baobab_owl.questions.explain.results import CitedPremise, Kind

LARGE_TABLE = 500
_ALMOST_ONE = math.nextafter(1, 0)


class Premise(msgspec.Struct, frozen=True, gc=False):
    statement: Statement
    kind: Kind
    probability: float = 1.0
    fact: m.Atom | UncertainAxiom | None = None
    """The uncertain fact that it states, or denies."""

    @property
    def axiom(self) -> m.Axiom:
        return self.statement.axiom

    @property
    def denies(self) -> bool:
        return self.kind == "score" and self.axiom != self.fact


class Premises:
    """A knowledge base, prepared for any number of explanations."""

    def __init__(self, kb: KnowledgeBase, policy: Policy = DEFAULT) -> None:
        self.kb, self.policy = kb, policy
        stated = [
            *(Premise(each, "given" if each.location == codes.GIVEN else "axiom") for each in kb.certain),
            *(Premise(each, "assumption") for each in assumptions.axioms(kb)),
            *(Premise(each.statement, "uncertain", each.probability, each) for each in kb.uncertain),
            *(Premise(each, "axiom") for each in unread(kb)),
        ]
        self._general = [each for each in stated if not isinstance(each.axiom, Assertion)]
        self._assertions = [each for each in stated if isinstance(each.axiom, Assertion)]
        self._index = ModuleIndex([each.axiom for each in self._general])
        self._universal = m.TOP_OBJECT_PROPERTY in m.signature(each.axiom for each in stated)
        self._entangled = self._universal or any(entangles(each.axiom) for each in self._general)
        self._detached: dict[tuple[m.ClassExpression, ...], list[m.Individual] | None] = {}
        self._exemption: Exemption | None = None
        self._covered: set[m.Entity] = set()
        """The signature of the module that it has."""
        scores, edges = kb.scores, np.flatnonzero(kb.scores.object >= 0)
        ends = zip(scores.subject[edges].tolist(), scores.object[edges].tolist(), strict=True)
        scored = ((scores.individuals[subject], scores.individuals[target]) for subject, target in ends)
        self.links = neighbours(chain(_links(self._assertions), scored))
        """For each individual, the groups that an assertion or a scored edge puts it in."""

    @cached_property
    def _consistency(self) -> tuple[list[m.Individual], list[Cited]]:
        """Some world has weight exactly if what is certain is consistent: a model settles every other score."""
        sure = assumptions.certainties(self.kb)
        compiler = Compiler(sure, sure.scores, ())
        clashing: list[m.Individual] = []
        for part in compiler.parts():
            solved = compiler.solve(part)
            weights = circuit_weights(sure.scores.probability[np.stack(part.rows)], part.families)
            masses = log_counts(solved.circuit(), weights)
            clashing += chain.from_iterable(part.copies[copy] for copy in np.flatnonzero(np.isneginf(masses)))
        return clashing, compiler.inexact()

    @property
    def consistent(self) -> bool:
        return not self._consistency[0]

    @property
    def doubts(self) -> list[Cited]:
        """The axioms that may hide an inconsistency."""
        return self._consistency[1]

    @property
    def certain(self) -> list[Premise]:
        """The axioms, given facts and assumptions that surely hold."""
        return _possible(_known(*self._general, *self._assertions), certain=True)

    def relevant(self, goal: Sequence[m.Axiom], *, certain: bool = False, everyone: bool = False) -> list[Premise]:
        """A superset of every minimal set of premises that is possible and contradicts the goal.

        That is the goal's locality module, less the assertions about individuals that nothing links to the goal or to
        an inconsistency: consistent parts that share no individual have models that can stand side by side.
        """
        seeds = [*self._consistency[0], *chain.from_iterable(map(individuals_in, goal))]
        everyone = everyone or any(map(is_universal, goal))
        report("Finding the relevant axioms")
        members = None if everyone else self._members(seeds, goal)
        found = [*_about(self._assertions, members), *self._scored(members, families=certain)]
        bottom = self._index.bottom(m.signature([*goal, *(each.axiom for each in found)]))
        found = _module(_possible([*(self._general[position] for position in bottom), *found], certain), goal)
        if not everyone and self._entangled and not any(entangles(each.axiom) for each in found):
            found = _module(list(_about(found, set(reach(seeds, neighbours(_links(found)))))), goal)
        if any(isinstance(each.axiom, m.DLSafeRule) for each in found):
            # A rule may need only that someone is named. One name will do, since any other may be made equal to it.
            found += (Premise(Statement(m.ClassAssertion(m.THING, each)), "axiom") for each in self.kb.individuals[:1])
            return _distinct(found)
        return found

    def nameless(self, goal: Sequence[m.Axiom], *, certain: bool = False) -> tuple[list[Premise], bool] | None:
        """For a goal that names nobody: the module if each nominal were a class, and whether that loses nothing.

        If the module has no nominal, its model can stand beside a model of the whole, consistent ontology.
        """
        if not self._entangled or not self.consistent or self._universal or any(map(is_universal, goal)):
            return None
        if any(isinstance(entity, m.NamedIndividual) for entity in m.signature(goal)):
            return None
        axioms, index, entangling = self._without_nominals
        near = index.bottom(m.signature(goal))
        if not entangling.isdisjoint(near):
            kept = ModuleIndex([*(axioms[position] for position in near), *goal]).bottom(())
            near = [near[position] for position in kept if position < len(near)]
        lossless = not _possible([self._general[position] for position in entangling.intersection(near)], certain)
        return _module(_possible([self._general[position] for position in near], certain), goal), lossless

    def has_more_assertions(self, than: Sized) -> bool:
        return len(self._assertions) > len(than)

    def exemption(self, goal: Sequence[m.Axiom]) -> Exemption | None:
        """Where all is certain and a goal's module has most of the ABox: one reasoner for this goal and later ones."""
        if not self.policy.exemption or self.kb.uncertain or len(self.kb.scores):
            return None
        if not (self._exemption and self._exemption.intact and self._covered >= m.signature(goal)):
            if 2 * sum(isinstance(each.axiom, Assertion) for each in self.relevant(goal)) < len(self._assertions):
                return None
            facts = [each.axiom for each in _distinct(self._assertions)]
            names = self._covered | m.signature([*goal, *facts])
            general = [each.axiom for each in _distinct([self._general[at] for at in self._index.bottom(names)])]
            self._exemption = Exemption([*general, *facts], reuse=self.policy.reuse)
            self._covered = names | m.signature(general)
        return self._exemption

    @cached_property
    def _without_nominals(self) -> tuple[list[m.Axiom], ModuleIndex, set[int]]:
        """The class and property axioms with classes for nominals, and the positions of those that entangle."""
        axioms = [m.rewritten(each.axiom, _nominals_as_classes) for each in self._general]
        return axioms, ModuleIndex(axioms), {at for at, each in enumerate(self._general) if entangles(each.axiom)}

    def part(self, individuals: Iterable[m.Individual], goal: Sequence[m.Axiom] = ()) -> KnowledgeBase:
        """The knowledge base without the assertions and scores that are independent of these individuals.

        Whether a class or property axiom can hold depends on everyone.
        """
        kb = self.kb
        coupled = any(not isinstance(axiom, Assertion) or is_universal(axiom) for axiom in goal)
        coupled = coupled or any(each.fact for each in self._general)
        if coupled or (members := self._members(individuals, goal)) is None:
            return kb
        kept = _known(*self._general, *_about(self._assertions, members))
        return replace(
            kb,
            certain=[each.statement for each in kept if not each.fact],
            uncertain=[each.fact for each in kept if isinstance(each.fact, UncertainAxiom)],
            scores=kb.scores.only(self._scores_about(members)),
            assumptions=Assumptions(),
            individuals=[each for each in kb.individuals if each in members],
        )

    def _members(self, seeds: Iterable[m.Individual], goal: Sequence[m.Axiom]) -> set[m.Individual] | None:
        """The individuals that bear on these. None stands for all."""
        if not self._entangled:
            return set(reach(seeds, self.links))
        nominals = self.detached(goal)
        return None if nominals is None else set(reach([*seeds, *nominals], self.links))

    def detached(self, goal: Sequence[m.Axiom]) -> list[m.Individual] | None:
        """The nominals and the rows that bear on them, if the compiler keeps a large table's other rows apart.

        Leaving other rows out then changes no probability. It may hide a justification, in which one of them is a
        second reason for what is known of a nominal.
        """
        expressions = tuple(axiom.expression for axiom in goal if isinstance(axiom, m.ClassAssertion))
        if not self._entangled or len(self.kb.scores) < LARGE_TABLE or len(expressions) < len(goal):
            return None
        if expressions not in self._detached:
            compiler = Compiler(self.kb, self.kb.scores, expressions or None)
            apart = len(compiler.components) > 1 and not (compiler.spanned or compiler.left_out)
            core = compiler.components[0] if compiler.shared else []
            self._detached[expressions] = core if apart else None
        return self._detached[expressions]

    def _scores_about(self, members: Collection[m.Individual] | None) -> NDArray[np.bool_]:
        scores = self.kb.scores
        return np.array([members is None or each in members for each in scores.individuals], np.bool_)[scores.subject]

    def _scored(self, members: Collection[m.Individual] | None, families: bool) -> Iterator[Premise]:
        """Both values of each scored atom. A world states every atom, so only what is certain needs the families."""
        scores = self.kb.scores
        groups: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for row in np.flatnonzero(self._scores_about(members)).tolist():
            yield from (scored(scores, row, value) for value in (True, False))
            if families and scores.family[row] >= 0:
                groups[scores.subject[row], scores.family[row]].append(row)
        for (subject, _), rows in groups.items():
            classes = [each for row in rows if isinstance(each := scores.predicates[scores.predicate[row]], m.Class)]
            place = scores.locate(rows[0])
            for each in exactly_one(classes, scores.individuals[subject]):
                yield Premise(Statement(each.axiom, (), place and Location(place.source, place.line)), "family")

    def cite(self, premise: Premise) -> CitedPremise:
        place = premise.statement.location or Location("")
        short, full = texts(premise.axiom, self.kb)
        return CitedPremise(
            axiom=short,
            functional=full,
            source=place.source,
            line=place.line,
            column=place.column if premise.kind == "score" else None,
            ontology=next((each.iri for each in self.kb.ontology.documents if each.source == place.source), None),
            kind=premise.kind,
            probability=premise.probability if premise.fact else None,
        )

    def inexact(self, gaps: Iterable[Gap], among: Iterable[Premise], others: Iterable[Cited] = ()) -> list[Cited]:
        """The axioms that an oracle, the compiler or the test of consistency could not use in full."""
        found = {each.functional: each for each in (*self.doubts, *others)}
        for axiom, reason in {gap.statement.axiom: gap.reason for gap in gaps}.items():
            cited = self.cite(next((each for each in among if each.axiom == axiom), Premise(Statement(axiom), "axiom")))
            found[cited.functional] = Cited(cited.axiom, cited.functional, cited.source, cited.line, reason)
        return list(found.values())


def derived(
    premises: list[Premise], statement: Sequence[m.Axiom], goal: Sequence[m.Axiom], policy: Policy
) -> tuple[list[Premise], list[Premise]]:
    """The premises of the Horn core's first derivation of a subsumption, and all that a justification may have."""
    axioms = [each.axiom for each in premises]
    match statement:
        case [m.SubClassOf(sub, m.Class() as sup)] if len(axioms) >= policy.traced:
            if not any(isinstance(each, Assertion) for each in axioms):
                first, every = traced(axioms, sub, sup)
                narrow = premises if every is None else _module([premises[position] for position in every], goal)
                return [premises[position] for position in first], narrow
    return [], premises


def scored(scores: Scores, row: int, value: bool) -> Premise:
    """The premise that a scored atom has this value. Rounding does not make it certain, or impossible."""
    atom, probability = scores.atom(row), float(scores.probability[row])
    statement = Statement(atom if value else m.negation(atom), (), scores.locate(row))
    rest = 1 - probability
    if not rest and scores.family[row] >= 0:
        others = (scores.subject == scores.subject[row]) & (scores.family == scores.family[row])
        others[row] = False
        rest = float(scores.probability[others].sum())
    own, opposite = (probability, rest) if value else (rest, probability)
    return Premise(statement, "score", min(own, _ALMOST_ONE) if opposite else own, atom)


def _known(*premises: Premise) -> list[Premise]:
    """A compiler finds what is unread by itself."""
    return [each for each in premises if not isinstance(each.axiom, Unknown)]


def _links(premises: Iterable[Premise]) -> Iterator[list[m.Individual]]:
    """An uncertain difference is one fact, so it links its individuals."""
    return (individuals_in(each.axiom) for each in premises if each.fact or not only_separates(each.axiom))


def _about(premises: Iterable[Premise], members: Collection[m.Individual] | None) -> Iterator[Premise]:
    """The class and property axioms, and the assertions that say something of these individuals."""
    for each in premises:
        axiom = each.axiom
        if members is None or not isinstance(axiom, Assertion):
            yield each
        elif isinstance(axiom, m.DifferentIndividuals):
            if sum(individual in members for individual in axiom.individuals) > 1:
                yield each
        elif individuals_in(axiom)[0] in members:
            yield each


def _possible(premises: list[Premise], certain: bool) -> list[Premise]:
    return [each for each in premises if (each.probability == 1 if certain else each.probability > 0)]


def _module(premises: list[Premise], goal: Sequence[m.Axiom]) -> list[Premise]:
    """Only consistency must be kept, so the goal counts as axioms and no name is held fixed.

    Locality keeps the definition of a class that nothing else mentions, although it can contradict nothing.
    """
    premises, is_module = _distinct(premises), False
    while True:
        unused = {id(statement) for _, _, statement in abbreviations([each.statement for each in premises], goal)}
        if is_module and not unused:
            return premises
        premises = [each for each in premises if id(each.statement) not in unused]
        module = ModuleIndex([*(each.axiom for each in premises), *goal]).star(())
        premises, is_module = [premises[position] for position in module if position < len(premises)], True


def _distinct(premises: list[Premise]) -> list[Premise]:
    """An ontology is a set, but each probability on an axiom is a reason of its own."""
    found: dict[object, Premise] = {}
    for each in premises:
        axiom = each.axiom
        said = m.unordered((axiom.first, axiom.second) if isinstance(axiom, m.InverseObjectProperties) else axiom)
        found.setdefault((said, each.kind == "uncertain" and id(each), each.fact), each)
    return list(found.values())


def _nominals_as_classes(item: m.Node) -> m.Node:
    match item:
        case m.ObjectOneOf(individuals):
            return m.ObjectUnionOf(tuple(m.Class(repr(each)) for each in individuals))
        case m.ObjectHasValue(property, value):
            return m.ObjectSomeValuesFrom(property, m.Class(repr(value)))
    return item
