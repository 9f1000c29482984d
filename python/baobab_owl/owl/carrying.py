"""The true-path rule: chosen properties carry membership upward, as a superclass does.

A SubClassOf P some B
---------------------  P is chosen, or is below a chosen property
   A SubClassOf B
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from baobab_owl import codes
from baobab_owl.graphs import reached
from baobab_owl.owl import model as m
from baobab_owl.owl import told
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.owl.ontology import Statement
from baobab_owl.words import some

OPTION = codes.place("carry")

Edge = tuple[m.Class, m.Class]


def carry(kb: KnowledgeBase, chosen: Sequence[m.ObjectProperty]) -> None:
    """Add the rule's conclusions to the certain axioms, but for those that would leave a class without members."""
    axioms = [statement.axiom for statement in kb.certain]
    roles, hierarchy, short = _with_subproperties(chosen, axioms), told.Hierarchy(axioms), kb.names.short
    edges = _edges(axioms, roles)
    refused = []
    for sub, sup in edges:
        if sup in hierarchy.parents[sub]:
            continue
        if hierarchy.add(sub, sup):
            kb.certain.append(Statement(m.SubClassOf(sub, sup), (), OPTION))
        else:
            refused.append((sub, sup))

    def listed(pairs: list[Edge]) -> str:
        return some(pairs, lambda pair: f"{short(pair[0])} to {short(pair[1])}", most=3)

    if refused:
        kb.notes.append(f"Not carried, since that would put a class under two disjoint ones: {listed(refused)}.")
    if doubtful := _edges([each.statement.axiom for each in kb.uncertain], roles):
        kb.notes.append(f"Not carried, since the axiom is uncertain: {listed(doubtful)}.")
    if not edges:
        kb.notes.append(f"Nothing is carried: no class is stated to have some value of {kb.names.listed(chosen)}.")
    elif not told.shows_every_clash([*axioms, *(each.statement.axiom for each in kb.uncertain)]):
        kb.notes.append(
            "Carrying heeds only stated superclasses and disjointness, and this ontology says more; "
            f"{codes.operation('check')} with the same {codes.option('carry')} lists any class "
            f"that has become unsatisfiable."
        )


def _with_subproperties(chosen: Iterable[m.ObjectProperty], axioms: Iterable[m.Axiom]) -> set[m.Node]:
    below: defaultdict[m.Node, list[m.Node]] = defaultdict(list)

    def include(sub: m.ObjectPropertyExpression, sup: m.ObjectPropertyExpression) -> None:
        below[sup].append(sub)
        below[m.inverse(sup)].append(m.inverse(sub))

    for axiom in axioms:
        match axiom:
            case m.SubObjectPropertyOf(sub, sup) if not isinstance(sub, m.ObjectPropertyChain):
                include(sub, sup)
            case m.EquivalentObjectProperties((first, *others)):
                for other in others:
                    include(first, other)
                    include(other, first)
            case m.InverseObjectProperties(one, other):
                include(one, m.inverse(other))
                include(m.inverse(other), one)
    return set(reached(chosen, below))


def _edges(axioms: Iterable[m.Axiom], roles: set[m.Node]) -> list[Edge]:
    """By IRI, so that which of two clashing edges is carried does not depend on the order of a file."""
    found = {
        (sub, target)
        for sub, sup in told.inclusions(axioms)
        if isinstance(sub, m.Class) and not isinstance(sup, m.Class)
        for target in _targets(sup, roles)
        if target not in (sub, m.THING)
    }
    return sorted(found, key=lambda edge: (edge[0].iri, edge[1].iri))


def _targets(expression: m.ClassExpression, roles: set[m.Node]) -> Iterator[m.Class]:
    """The named classes that a restriction reaches by one or more steps along the roles."""
    match expression:
        case m.ObjectMinCardinality(0) | m.ObjectExactCardinality(0):
            return
        case (
            m.ObjectSomeValuesFrom(role, filler)
            | m.ObjectMinCardinality(_, role, filler)
            | m.ObjectExactCardinality(_, role, filler)
        ) if role in roles:
            for part in told.conjuncts(filler):
                yield from [part] if isinstance(part, m.Class) else _targets(part, roles)
