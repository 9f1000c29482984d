"""What holds in every world of any weight: whether it is consistent, and what it leaves empty."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from baobab_owl.engine.cited import Cited
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import individuals_in
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.refutations import new_individual
from baobab_owl.engine.workload import Schedule
from baobab_owl.logic import assumptions
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.horn.choices import Choices
from baobab_owl.logic.horn.core import Horn
from baobab_owl.logic.separation import joins_elements
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report
from baobab_owl.questions.classify import certain, classify
from baobab_owl.questions.compile import exactly_one
from baobab_owl.questions.query import Plan

_ASSERTIONS = frozenset(Assertion.__args__)
_OF_ONE_ELEMENT = frozenset(
    {m.Class, m.ObjectProperty, m.NamedIndividual, m.ObjectInverseOf, m.ObjectPropertyChain, m.ObjectHasValue}
    | {m.ObjectIntersectionOf, m.ObjectUnionOf, m.ObjectSomeValuesFrom, m.ObjectAllValuesFrom, m.ObjectHasSelf}
    | {m.SubClassOf, m.EquivalentClasses, m.ObjectPropertyDomain, m.ObjectPropertyRange}
    | {m.SubObjectPropertyOf, m.EquivalentObjectProperties, m.InverseObjectProperties, m.TransitiveObjectProperty}
    | {m.SymmetricObjectProperty, m.ReflexiveObjectProperty, m.FunctionalObjectProperty}
    | {m.InverseFunctionalObjectProperty, m.ClassAssertion, m.ObjectPropertyAssertion, m.SameIndividual}
)
_EMPTY = m.NOTHING, m.BOTTOM_OBJECT_PROPERTY, m.ObjectUnionOf(())


class Verdict(NamedTuple):
    consistent: bool | None
    inexact: list[Cited]
    classes: Sequence[str] = ()
    """The unsatisfiable ones."""
    properties: Sequence[str] = ()
    complete: bool = True


def _stated(sure: KnowledgeBase) -> KnowledgeBase:
    """With assertions in place of the scores."""
    scores, statements = sure.scores, certain(sure)
    filled = scores.family >= 0
    for subject, family in sorted({*zip(scores.subject[filled].tolist(), scores.family[filled].tolist(), strict=True)}):
        statements += exactly_one(sure.families[family], scores.individuals[subject])
    return sure.with_(certain=statements, scores=Scores())


def _with_names_apart(sure: KnowledgeBase) -> KnowledgeBase:
    return sure.with_(certain=[*sure.certain, *assumptions.axioms(sure)])


def nominals_in(forms: Sequence[Statement]) -> list[m.Individual]:
    general = (each.axiom for each in forms if type(each.axiom) not in _ASSERTIONS)
    return list(dict.fromkeys(individual for axiom in general for individual in individuals_in(axiom)))


def about(kb: KnowledgeBase, members: Sequence[m.Individual]) -> KnowledgeBase:
    """The class and property axioms, and what is known of these individuals alone."""
    kept, scores = set(members), kb.scores
    inside = np.array([*(each in kept for each in scores.individuals), True])
    return kb.with_(
        certain=[
            each
            for each in kb.certain
            if type(each.axiom) not in _ASSERTIONS or (kept and kept.issuperset(individuals_in(each.axiom)))
        ],
        scores=scores.only(inside[scores.subject] & inside[scores.object]),
        individuals=[each for each in members if isinstance(each, m.NamedIndividual)],
    )


def bearing_on_classes(sure: KnowledgeBase, forms: Sequence[Statement]) -> tuple[KnowledgeBase, bool]:
    """The statements that can leave a class empty if all are consistent, and whether they are all.

    Assertions can do so only through the top property, or in the part that a new member shares with the nominals.
    """
    members: list[m.Individual] = []
    if sure.individuals or any(type(each.axiom) in _ASSERTIONS for each in forms):
        if any(joins_elements(each.axiom) for each in forms):
            if set(nominals_in(forms)).issuperset(sure.individuals):
                return _with_names_apart(_stated(sure)), True
            someone = new_individual()
            goals = [m.ClassAssertion(name, someone) for name in sure.ontology.entities(m.Class)]
            compiler = Compiler(sure, sure.scores, None, goals)
            linked = {someone, *compiler.shared}
            members = [each for part in compiler.components if not linked.isdisjoint(part) for each in part]
    else:
        members = nominals_in(forms)
    core = about(sure, members)
    is_all = len(core.certain) == len(sure.certain) and len(core.scores) == len(sure.scores)
    return _with_names_apart(_stated(core)), is_all and len(core.individuals) >= len(sure.individuals)


def _fit_one_element(axioms: Sequence[m.Axiom]) -> bool:
    """True only if they hold of a single element that is in every class, is related to itself and has every name."""
    return _OF_ONE_ELEMENT.issuperset(map(type, axioms)) and all(
        type(node) in _OF_ONE_ELEMENT and node not in _EMPTY for axiom in axioms for node in m.walk(axiom)
    )


def emptiness(core: KnowledgeBase, policy: Policy) -> Iterator[tuple[Verdict, bool]]:
    """Ever fuller verdicts, and whether each is the last. Subsumptions between satisfiable classes are left open."""
    if policy.one_element and not core.ontology.unread and _fit_one_element([each.axiom for each in certain(core)]):
        yield Verdict(True, []), True
        return
    for found in classify(core, policy):
        last = found.finished or found.unsatisfiable_exact
        empty = found.unsatisfiable_classes, found.unsatisfiable_properties
        yield Verdict(found.consistent, found.inexact_axioms, *empty, found.unsatisfiable_exact), last
        if last:
            return


def consistency(sure: KnowledgeBase, schedule: Schedule) -> Verdict:
    """By the Horn core or, where that cannot tell, part by part."""
    report("Deciding consistency")
    stated = _stated(sure)
    horn = Horn([each.axiom for each in _with_names_apart(stated).certain])
    if horn.consistent is False:
        return Verdict(False, [])
    if horn.consistent or Choices(horn, [], has_model=False).has_model:
        return Verdict(True, [])
    answer, _ = Plan(stated, scope="scored atoms", schedule=schedule).stream(stated)
    return Verdict(answer.consistent, answer.inexact_axioms)
