"""The three opt-in assumptions, each as the OWL axioms that it adds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from baobab_owl import codes
from baobab_owl.logic.roles import Chain, Roles
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.owl.ontology import Statement

Edge = tuple[m.Individual, int, m.Individual]


def axioms(kb: KnowledgeBase) -> list[Statement]:
    different = []
    if has_unique_names(kb) and len(kb.individuals) > 1:
        different = [Statement(m.DifferentIndividuals(tuple(kb.individuals)), (), codes.place("unique_names"))]
    return different + closures(kb)


def has_unique_names(kb: KnowledgeBase) -> bool:
    return kb.assumptions.unique_names or kb.assumptions.closed_domain


def closures(kb: KnowledgeBase) -> list[Statement]:
    """The axioms that close the domain and the closed properties."""
    found = []
    if kb.assumptions.closed_domain:
        found.append(Statement(m.SubClassOf(m.THING, _one_of(kb.individuals)), (), codes.place("closed_domain")))
    if kb.assumptions.closed:
        stated = [statement.axiom for statement in (*kb.certain, *(each.statement for each in kb.uncertain))]
        stated += map(kb.scores.atom, np.flatnonzero(kb.scores.object >= 0).tolist())
        roles = Roles((axiom, 0) for axiom in stated)
        fillers = _entailed_edges(roles, stated, kb)
        for property in kb.assumptions.closed:
            role = roles.number(property)
            for individual in kb.individuals:
                closure = m.ObjectAllValuesFrom(property, _one_of(fillers.get((individual, role), ())))
                found.append(Statement(m.ClassAssertion(closure, individual), (), codes.place("closed")))
    return found


def certainties(kb: KnowledgeBase) -> KnowledgeBase:
    """It is consistent exactly if a world of any weight is permitted. Its scores are the 0s, 1s and families."""
    scores = kb.scores
    sure = (each.statement for each in kb.uncertain if each.probability == 1)
    return kb.with_(
        certain=[*kb.certain, *closures(kb), *sure],
        uncertain=[],
        scores=scores.only((scores.probability == 0) | (scores.probability == 1) | (scores.family >= 0)),
        assumptions=replace(kb.assumptions, closed=(), closed_domain=False, unique_names=has_unique_names(kb)),
    )


def _one_of(individuals: Iterable[m.Individual]) -> m.ClassExpression:
    members = tuple(individuals)
    return m.ObjectOneOf(members) if members else m.NOTHING


def _stated_edges(roles: Roles, axiom: m.Axiom, kb: KnowledgeBase) -> Iterator[Edge]:
    match axiom:
        case (
            m.ObjectPropertyAssertion(property, subject, target)
            | m.ClassAssertion(m.ObjectHasValue(property, target), subject)
            | m.ClassAssertion(m.ObjectSomeValuesFrom(property, m.ObjectOneOf((target,))), subject)
        ):
            yield subject, roles.number(property), target
        case m.ClassAssertion(m.ObjectIntersectionOf(operands), subject):
            for operand in operands:
                yield from _stated_edges(roles, m.ClassAssertion(operand, subject), kb)
        case m.ReflexiveObjectProperty(property):
            yield from ((individual, roles.number(property), individual) for individual in kb.individuals)


def _entailed_edges(
    roles: Roles, stated: list[m.Axiom], kb: KnowledgeBase
) -> dict[tuple[m.Individual, int], dict[m.Individual, None]]:
    """(subject, role) -> objects, for the edges that the property axioms make of the stated ones."""
    chains = [(chain, sup) for sup, found in roles.chains.items() for chain, _ in found]
    chains += [(chain, sup) for chain, sup in roles.irregular.values()]
    wanted = roles.sources(map(roles.number, kb.assumptions.closed))
    links: defaultdict[int, list[tuple[Chain, Chain, int]]] = defaultdict(list)
    for chain, sup in chains:
        for position, link in enumerate(chain):
            links[link].append((tuple(-before for before in reversed(chain[:position])), chain[position + 1 :], sup))
    objects: dict[tuple[m.Individual, int], dict[m.Individual, None]] = {}

    def follow(start: m.Individual, path: Chain) -> list[m.Individual]:
        ends = [start]
        for role in path:
            ends = list({end: None for step in ends for end in objects.get((step, role), ())})
        return ends

    edges = [edge for axiom in stated for edge in _stated_edges(roles, axiom, kb)]
    for subject, role, target in edges:
        if abs(role) in wanted and target not in objects.setdefault((subject, role), {}):
            objects[subject, role][target] = None
            edges += [(target, -role, subject), *((subject, sup, target) for sup in roles.above(role))]
            for back, forth, sup in links[role]:
                edges += [(first, sup, last) for first in follow(subject, back) for last in follow(target, forth)]
    return objects
