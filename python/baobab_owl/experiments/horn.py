"""How much of an ontology a Horn language such as ProbLog's can state.

An axiom counts as Horn if it is a set of function-free clauses without equality, each with at most one positive
literal. That admits constraints such as disjointness, and excludes disjunction, existentials and counting in a head.
"""

from collections import Counter

import msgspec

from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Ontology


class HornShare(msgspec.Struct):
    kind: str
    axioms: int
    horn: int


def horn_share(ontology: Ontology) -> list[HornShare]:
    """By the kind of axiom, as the OWL 2 specification names it."""
    axioms = [statement.axiom for statement in ontology.logical]
    totals = Counter(type(axiom).__name__ for axiom in axioms)
    horn = Counter(type(axiom).__name__ for axiom in axioms if is_horn(axiom))
    return [HornShare(kind, total, horn[kind]) for kind, total in totals.most_common()]


def is_horn(axiom: m.Axiom) -> bool:
    """For axioms about classes, object properties and individuals; those about data values count as outside."""
    match axiom:
        case m.SubClassOf(sub, sup):
            return _fits_body(sub) and _fits_head(sup)
        case m.EquivalentClasses(operands):
            return all(_fits_body(operand) and _fits_head(operand) for operand in operands)
        case m.DisjointClasses(operands):
            return all(map(_fits_body, operands))
        case m.ObjectPropertyDomain(_, head) | m.ObjectPropertyRange(_, head) | m.ClassAssertion(head, _):
            return _fits_head(head)
    return isinstance(
        axiom,
        m.SubObjectPropertyOf
        | m.EquivalentObjectProperties
        | m.DisjointObjectProperties
        | m.InverseObjectProperties
        | m.ReflexiveObjectProperty
        | m.IrreflexiveObjectProperty
        | m.SymmetricObjectProperty
        | m.AsymmetricObjectProperty
        | m.TransitiveObjectProperty
        | m.ObjectPropertyAssertion
        | m.NegativeObjectPropertyAssertion,
    )


def _fits_body(expression: m.ClassExpression) -> bool:
    match expression:
        case m.ObjectIntersectionOf(operands) | m.ObjectUnionOf(operands):
            return all(map(_fits_body, operands))
        case m.ObjectSomeValuesFrom(_, filler) | m.ObjectMinCardinality(1, _, filler):
            return _fits_body(filler)
    return isinstance(expression, m.Class | m.ObjectOneOf | m.ObjectHasValue | m.ObjectHasSelf)


def _fits_head(expression: m.ClassExpression) -> bool:
    match expression:
        case m.ObjectIntersectionOf(operands):
            return all(map(_fits_head, operands))
        case m.ObjectAllValuesFrom(_, filler):
            return _fits_head(filler)
        case m.ObjectComplementOf(denied) | m.ObjectMaxCardinality(0, _, denied):
            return _fits_body(denied)
    return isinstance(expression, m.Class | m.ObjectHasValue | m.ObjectHasSelf)
