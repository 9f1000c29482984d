"""The OWL 2 structural specification as immutable values.

Types carry the W3C's names, and fields follow the order of the functional syntax. An axiom holds only its logical
content; its annotations and origin are in the `Statement` around it. Readers always fill a cardinality's filler.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"


class Node(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """Any OWL 2 structure."""


class Entity(Node, frozen=True):
    iri: str


class Axiom(Node, frozen=True):
    """Any axiom, logical or not."""


# Entities and literals


class Class(Entity, frozen=True):
    pass


class Datatype(Entity, frozen=True):
    pass


class ObjectProperty(Entity, frozen=True):
    pass


class DataProperty(Entity, frozen=True):
    pass


class AnnotationProperty(Entity, frozen=True):
    pass


class NamedIndividual(Entity, frozen=True):
    pass


class AnonymousIndividual(Node, frozen=True):
    """A blank node. Its id is unique over all the documents that were loaded together."""

    id: str


class IRI(Node, frozen=True):
    """An IRI of no particular kind, as the subject or value of an annotation."""

    iri: str


class Literal(Node, frozen=True):
    """A plain literal is an `xsd:string`; one with a language tag, kept in lower case, is an `rdf:langString`."""

    text: str
    datatype: str = XSD + "string"
    language: str = ""


class Annotation(Node, frozen=True):
    property: AnnotationProperty
    value: AnnotationValue
    annotations: tuple[Annotation, ...] = ()


# Property expressions


class ObjectInverseOf(Node, frozen=True):
    property: ObjectProperty


class ObjectPropertyChain(Node, frozen=True):
    properties: tuple[ObjectPropertyExpression, ...]


# Data ranges


class DataIntersectionOf(Node, frozen=True):
    operands: tuple[DataRange, ...]


class DataUnionOf(Node, frozen=True):
    operands: tuple[DataRange, ...]


class DataComplementOf(Node, frozen=True):
    operand: DataRange


class DataOneOf(Node, frozen=True):
    literals: tuple[Literal, ...]


class FacetRestriction(Node, frozen=True):
    facet: str
    value: Literal


class DatatypeRestriction(Node, frozen=True):
    datatype: Datatype
    facets: tuple[FacetRestriction, ...]


# Class expressions


class ObjectIntersectionOf(Node, frozen=True):
    operands: tuple[ClassExpression, ...]


class ObjectUnionOf(Node, frozen=True):
    operands: tuple[ClassExpression, ...]


class ObjectComplementOf(Node, frozen=True):
    operand: ClassExpression


class ObjectOneOf(Node, frozen=True):
    individuals: tuple[Individual, ...]


class ObjectSomeValuesFrom(Node, frozen=True):
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectAllValuesFrom(Node, frozen=True):
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectHasValue(Node, frozen=True):
    property: ObjectPropertyExpression
    value: Individual


class ObjectHasSelf(Node, frozen=True):
    property: ObjectPropertyExpression


class ObjectMinCardinality(Node, frozen=True):
    cardinality: int
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectMaxCardinality(Node, frozen=True):
    cardinality: int
    property: ObjectPropertyExpression
    filler: ClassExpression


class ObjectExactCardinality(Node, frozen=True):
    cardinality: int
    property: ObjectPropertyExpression
    filler: ClassExpression


class DataSomeValuesFrom(Node, frozen=True):
    property: DataProperty
    filler: DataRange


class DataAllValuesFrom(Node, frozen=True):
    property: DataProperty
    filler: DataRange


class DataHasValue(Node, frozen=True):
    property: DataProperty
    value: Literal


class DataMinCardinality(Node, frozen=True):
    cardinality: int
    property: DataProperty
    filler: DataRange


class DataMaxCardinality(Node, frozen=True):
    cardinality: int
    property: DataProperty
    filler: DataRange


class DataExactCardinality(Node, frozen=True):
    cardinality: int
    property: DataProperty
    filler: DataRange


# Class axioms


class Declaration(Axiom, frozen=True):
    entity: Entity


class SubClassOf(Axiom, frozen=True):
    sub: ClassExpression
    sup: ClassExpression


class EquivalentClasses(Axiom, frozen=True):
    operands: tuple[ClassExpression, ...]


class DisjointClasses(Axiom, frozen=True):
    operands: tuple[ClassExpression, ...]


class DisjointUnion(Axiom, frozen=True):
    union: Class
    operands: tuple[ClassExpression, ...]


# Property axioms


class SubObjectPropertyOf(Axiom, frozen=True):
    sub: ObjectPropertyExpression | ObjectPropertyChain
    sup: ObjectPropertyExpression


class EquivalentObjectProperties(Axiom, frozen=True):
    operands: tuple[ObjectPropertyExpression, ...]


class DisjointObjectProperties(Axiom, frozen=True):
    operands: tuple[ObjectPropertyExpression, ...]


class InverseObjectProperties(Axiom, frozen=True):
    first: ObjectPropertyExpression
    second: ObjectPropertyExpression


class ObjectPropertyDomain(Axiom, frozen=True):
    property: ObjectPropertyExpression
    domain: ClassExpression


class ObjectPropertyRange(Axiom, frozen=True):
    property: ObjectPropertyExpression
    range: ClassExpression


class FunctionalObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class InverseFunctionalObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class ReflexiveObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class IrreflexiveObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class SymmetricObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class AsymmetricObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class TransitiveObjectProperty(Axiom, frozen=True):
    property: ObjectPropertyExpression


class SubDataPropertyOf(Axiom, frozen=True):
    sub: DataProperty
    sup: DataProperty


class EquivalentDataProperties(Axiom, frozen=True):
    operands: tuple[DataProperty, ...]


class DisjointDataProperties(Axiom, frozen=True):
    operands: tuple[DataProperty, ...]


class DataPropertyDomain(Axiom, frozen=True):
    property: DataProperty
    domain: ClassExpression


class DataPropertyRange(Axiom, frozen=True):
    property: DataProperty
    range: DataRange


class FunctionalDataProperty(Axiom, frozen=True):
    property: DataProperty


class DatatypeDefinition(Axiom, frozen=True):
    datatype: Datatype
    range: DataRange


class HasKey(Axiom, frozen=True):
    keyed: ClassExpression
    object_properties: tuple[ObjectPropertyExpression, ...]
    data_properties: tuple[DataProperty, ...]


# Assertions


class SameIndividual(Axiom, frozen=True):
    individuals: tuple[Individual, ...]


class DifferentIndividuals(Axiom, frozen=True):
    individuals: tuple[Individual, ...]


class ClassAssertion(Axiom, frozen=True):
    expression: ClassExpression
    individual: Individual


class ObjectPropertyAssertion(Axiom, frozen=True):
    property: ObjectPropertyExpression
    subject: Individual
    object: Individual


class NegativeObjectPropertyAssertion(Axiom, frozen=True):
    property: ObjectPropertyExpression
    subject: Individual
    object: Individual


class DataPropertyAssertion(Axiom, frozen=True):
    property: DataProperty
    subject: Individual
    value: Literal


class NegativeDataPropertyAssertion(Axiom, frozen=True):
    property: DataProperty
    subject: Individual
    value: Literal


# Annotation axioms


class AnnotationAssertion(Axiom, frozen=True):
    property: AnnotationProperty
    subject: IRI | AnonymousIndividual
    value: AnnotationValue


class SubAnnotationPropertyOf(Axiom, frozen=True):
    sub: AnnotationProperty
    sup: AnnotationProperty


class AnnotationPropertyDomain(Axiom, frozen=True):
    property: AnnotationProperty
    domain: IRI


class AnnotationPropertyRange(Axiom, frozen=True):
    property: AnnotationProperty
    range: IRI


# SWRL


class Variable(Node, frozen=True):
    iri: str


class RuleAtom(Node, frozen=True):
    """`kind` is the name in functional syntax, such as ClassAtom. Same and different have no predicate."""

    kind: str
    predicate: Node | None
    arguments: tuple[Variable | Individual | Literal, ...]


class DLSafeRule(Axiom, frozen=True):
    body: tuple[RuleAtom, ...]
    head: tuple[RuleAtom, ...]


Individual = NamedIndividual | AnonymousIndividual
AnnotationValue = IRI | AnonymousIndividual | Literal
ObjectPropertyExpression = ObjectProperty | ObjectInverseOf
DataRange = Datatype | DataIntersectionOf | DataUnionOf | DataComplementOf | DataOneOf | DatatypeRestriction
ClassExpression = (
    Class
    | ObjectIntersectionOf
    | ObjectUnionOf
    | ObjectComplementOf
    | ObjectOneOf
    | ObjectSomeValuesFrom
    | ObjectAllValuesFrom
    | ObjectHasValue
    | ObjectHasSelf
    | ObjectMinCardinality
    | ObjectMaxCardinality
    | ObjectExactCardinality
    | DataSomeValuesFrom
    | DataAllValuesFrom
    | DataHasValue
    | DataMinCardinality
    | DataMaxCardinality
    | DataExactCardinality
)
Atom = ClassAssertion | ObjectPropertyAssertion
"""`C(a)` or `R(a, b)`: what a score is about."""

NON_LOGICAL = (
    Declaration,
    AnnotationAssertion,
    SubAnnotationPropertyOf,
    AnnotationPropertyDomain,
    AnnotationPropertyRange,
)

THING = Class(OWL + "Thing")
NOTHING = Class(OWL + "Nothing")
TOP_OBJECT_PROPERTY = ObjectProperty(OWL + "topObjectProperty")
BOTTOM_OBJECT_PROPERTY = ObjectProperty(OWL + "bottomObjectProperty")
TOP_DATA_PROPERTY = DataProperty(OWL + "topDataProperty")
BOTTOM_DATA_PROPERTY = DataProperty(OWL + "bottomDataProperty")
TOP_AND_BOTTOM = frozenset(
    {THING, NOTHING, TOP_OBJECT_PROPERTY, BOTTOM_OBJECT_PROPERTY, TOP_DATA_PROPERTY, BOTTOM_DATA_PROPERTY}
)
RDFS_LITERAL = Datatype(RDFS + "Literal")


def negation(atom: Atom) -> Axiom:
    if isinstance(atom, ClassAssertion):
        return ClassAssertion(ObjectComplementOf(atom.expression), atom.individual)
    return NegativeObjectPropertyAssertion(atom.property, atom.subject, atom.object)


def inverse(property: ObjectPropertyExpression) -> ObjectPropertyExpression:
    return property.property if isinstance(property, ObjectInverseOf) else ObjectInverseOf(property)


def walk(root: Node) -> Iterator[Node]:
    """Yield `root` and every structure inside it."""
    stack: list[Any] = [root]
    fields = msgspec.structs.astuple
    while stack:
        if type(type(item := stack.pop())) is _STRUCTURE:
            yield item
            stack += fields(item)
        elif isinstance(item, tuple):
            stack += item


def rewritten(item: Any, change: Callable[[Node], Node]) -> Any:
    """A structure in which `change` has had its say on every part, from the inside out."""
    if isinstance(item, tuple):
        return tuple([rewritten(each, change) for each in item])
    if not isinstance(item, Node):
        return item
    if isinstance(item, Entity | IRI | Literal):
        return change(item)
    return change(type(item)(*rewritten(msgspec.structs.astuple(item), change)))


_ENTITIES = frozenset(Entity.__subclasses__())
_STRUCTURE = type(Node)
"""`isinstance` is several times slower than these tests, because of this metaclass."""


def signature(nodes: Iterable[Node]) -> set[Entity]:
    """The entities that occur in the structures."""
    found: set[Entity] = set()
    stack: list[Any] = list(nodes)
    fields = msgspec.structs.astuple
    while stack:
        kind = type(item := stack.pop())
        if kind in _ENTITIES:
            found.add(item)
        elif kind is tuple:
            stack += item
        elif type(kind) is _STRUCTURE:
            stack += fields(item)
        elif isinstance(item, tuple):
            stack += item
    return found


_WITHOUT_OPERANDS = (Entity, Literal, ObjectPropertyChain, RuleAtom)


def unordered(item: object) -> object:
    """A value that is equal for structures that differ only in the order of their operands."""
    if isinstance(item, tuple):
        return frozenset(map(unordered, item))
    if not isinstance(item, Node) or isinstance(item, _WITHOUT_OPERANDS):
        return item
    return type(item), *map(unordered, msgspec.structs.astuple(item))
