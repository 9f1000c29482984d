"""What OWL 2 DL asks beyond the grammar (Structural Specification, sections 3, 5.8.1 and 11.2), declarations aside."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cache

from baobab_owl.graphs import DisjointSets, reached
from baobab_owl.logic.datatypes import data_ranges
from baobab_owl.logic.datatypes.literals import IllFormed, Unsupported
from baobab_owl.owl import model as m
from baobab_owl.owl.grammar import parts
from baobab_owl.owl.kinds import BUILT_IN
from baobab_owl.owl.ontology import Statement

Violation = tuple[Statement, str]
Naming = Callable[[m.Entity], str]

DATATYPE_MAP = data_ranges.BUILT_IN - {m.XSD + "date"}
"""With rdfs:Literal, and with rdf:langString, which stands for the plain literals that have a language."""

_RESERVED = m.OWL, m.RDF, m.RDFS, m.XSD
_KINDS: dict[type[m.Entity], str] = {
    m.Class: "a class",
    m.Datatype: "a datatype",
    m.ObjectProperty: "an object property",
    m.DataProperty: "a data property",
    m.AnnotationProperty: "an annotation property",
    m.NamedIndividual: "an individual",
}
_EXCLUSIVE: dict[type[m.Entity], tuple[type[m.Entity], ...]] = {
    m.Datatype: (m.Class,),
    m.DataProperty: (m.ObjectProperty,),
    m.AnnotationProperty: (m.ObjectProperty, m.DataProperty),
}
_NEED_SIMPLE = {
    *(m.ObjectMinCardinality, m.ObjectMaxCardinality, m.ObjectExactCardinality, m.ObjectHasSelf),
    *(m.FunctionalObjectProperty, m.InverseFunctionalObjectProperty, m.IrreflexiveObjectProperty),
    *(m.AsymmetricObjectProperty, m.DisjointObjectProperties),
}
_NEED_NAMES = {
    *(m.SameIndividual, m.DifferentIndividuals, m.NegativeObjectPropertyAssertion, m.NegativeDataPropertyAssertion),
    *(m.ObjectOneOf, m.ObjectHasValue),
}


def misused(signature: Set[m.Entity], name: Naming) -> dict[m.Entity, str]:
    """The entities whose IRI is reserved, or is also that of a kind which excludes theirs."""
    found, allowed = {}, {*BUILT_IN, *map(m.Datatype, DATATYPE_MAP)}
    for entity in signature:
        kind, iri = type(entity), entity.iri
        if iri.startswith(_RESERVED) and kind is not m.Datatype and entity not in allowed:
            found[entity] = f"{name(entity)} is reserved vocabulary, and cannot be {_KINDS[kind]}"
        for other in _EXCLUSIVE.get(kind, ()):
            if other(iri) in signature:
                found[entity] = f"illegal punning: {name(entity)} is both {_KINDS[other]} and {_KINDS[kind]}"
    return found


def violations(statements: Sequence[Statement], name: Naming) -> Iterator[Violation]:
    """Those of the global restrictions."""
    hierarchy, datatypes = _Hierarchy(statements, name), _Datatypes(statements, name)
    for statement in statements:
        reasons: list[str] = []
        for node in m.walk(statement.axiom):
            if (kind := type(node)) in _NEED_SIMPLE:
                reasons += hierarchy.not_simple(node)
            elif kind in _NEED_NAMES and m.AnonymousIndividual in map(type, parts(node)):
                reasons.append(f"an anonymous individual cannot be in {kind.__name__}")
            elif kind in (m.Literal, m.Datatype, m.DatatypeRestriction, m.DatatypeDefinition):
                reasons += datatypes.faults(node) if type(statement.axiom) is not m.DLSafeRule else ()
            elif kind is m.DataProperty and node == m.TOP_DATA_PROPERTY and not _is_under_top(statement.axiom):
                reasons.append("owl:topDataProperty can only be a superproperty")
        yield from ((statement, reason) for reason in dict.fromkeys(reasons))
    yield from hierarchy.irregular()
    yield from _not_trees(statements)


def _is_under_top(axiom: m.Axiom) -> bool:
    return isinstance(axiom, m.SubDataPropertyOf) and axiom.sub != m.TOP_DATA_PROPERTY


def _named(expression: m.ObjectPropertyExpression) -> m.ObjectProperty:
    return expression.property if isinstance(expression, m.ObjectInverseOf) else expression


class _Hierarchy:
    """A property is simple, or before another in the order of chains, exactly if its inverse is."""

    def __init__(self, statements: Sequence[Statement], name: Naming) -> None:
        self._name = name
        self._supers: defaultdict[m.ObjectProperty, list[m.ObjectProperty]] = defaultdict(list)
        self._chains: list[tuple[Statement, list[m.ObjectProperty], m.ObjectProperty]] = []
        """Each with the links that must come before its result."""
        self._composite = {m.TOP_OBJECT_PROPERTY: "is built in", m.BOTTOM_OBJECT_PROPERTY: "is built in"}
        for statement in statements:
            match axiom := statement.axiom:
                case m.TransitiveObjectProperty(property):
                    self._composite[_named(property)] = "is transitive"
                case m.SubObjectPropertyOf(m.ObjectPropertyChain(links), sup) if len(links) > 1:
                    self._composite.setdefault(_named(sup), "is implied by a chain")
                    if sup != m.TOP_OBJECT_PROPERTY and links != (sup, sup):
                        before = links[1:] if links[0] == sup else links[:-1] if links[-1] == sup else links
                        self._chains.append((statement, [*map(_named, before)], _named(sup)))
                case m.SubObjectPropertyOf(sub, sup):
                    single = sub.properties[0] if isinstance(sub, m.ObjectPropertyChain) else sub
                    self._supers[_named(single)].append(_named(sup))
                case m.EquivalentObjectProperties() | m.InverseObjectProperties():
                    ring = [*map(_named, parts(axiom))]
                    for position, each in enumerate(ring):
                        self._supers[ring[position - 1]].append(each)
        self._causes = reached(self._composite, self._supers)

    def not_simple(self, node: m.Node) -> Iterator[str]:
        for property in (_named(each) for each in parts(node) if isinstance(each, m.ObjectPropertyExpression)):
            if cause := self._causes.get(property):
                subject = "it" if cause == property else f"{self._name(cause)}, from which it follows,"
                why = f"{subject} {self._composite[cause]}"
                yield f"non-simple property: {self._name(property)} must be simple here, but {why}"

    def irregular(self) -> Iterator[Violation]:
        """The order has no cycle, and puts no property before one of its subproperties."""
        after: defaultdict[m.ObjectProperty, list[m.ObjectProperty]] = defaultdict(list)
        for _, links, result in self._chains:
            for link in links:
                after[link].append(result)

        @cache
        def barred(result: m.ObjectProperty) -> Set[m.ObjectProperty]:
            return reached(reached([result], after), self._supers).keys()

        for statement, links, result in self._chains:
            for link in [each for each in links if each in barred(result)][:1]:
                back = "cannot be this link of its own chain" if link == result else f"leads back to {self._name(link)}"
                yield statement, f"irregular chain: {self._name(result)} {back}"


class _Datatypes:
    def __init__(self, statements: Sequence[Statement], name: Naming) -> None:
        definitions = [each.axiom for each in statements if type(each.axiom) is m.DatatypeDefinition]
        self._name, self._defined = name, Counter(each.datatype for each in definitions)
        self._uses: dict[m.Entity, set[m.Entity]] = {each.datatype: m.signature([each.range]) for each in definitions}

    def faults(self, node: m.Node) -> Iterator[str]:
        name = self._name
        match node:
            case m.Datatype(iri) if iri not in DATATYPE_MAP and node not in self._defined:
                yield f"the datatype {name(node)} is not in the OWL 2 datatype map, and has no definition"
            case m.Literal(_, iri) if iri not in DATATYPE_MAP:
                yield f"the datatype {name(m.Datatype(iri))} is not in the OWL 2 datatype map, so it has no literals"
            case m.Literal() if fault := ill_formed(node):
                yield fault
            case m.DatatypeRestriction(datatype) if datatype in self._defined:
                yield f"the datatype {name(datatype)} is a defined one, so it has no facets"
            case m.DatatypeRestriction(datatype, facets) if datatype.iri in DATATYPE_MAP:
                try:
                    data_ranges.values(m.DatatypeRestriction(datatype, tuple(map(_any_pattern, facets))), {})
                except Unsupported as error:
                    yield str(error)
                except IllFormed:  # Its literal is reported.
                    pass
            case m.DatatypeDefinition(datatype) if datatype.iri.startswith(_RESERVED):
                yield f"the datatype {name(datatype)} is reserved vocabulary, and cannot be defined"
            case m.DatatypeDefinition(datatype) if self._defined[datatype] > 1:
                yield f"the datatype {name(datatype)} has several definitions"
            case m.DatatypeDefinition(datatype) if datatype in reached(self._uses[datatype], self._uses):
                yield f"the datatype {name(datatype)} is defined in terms of itself"


def ill_formed(literal: m.Literal) -> str:
    """Why it is no value of its datatype, if that is known."""
    try:
        with suppress(Unsupported):
            data_ranges.value(literal)
    except IllFormed as error:
        return str(error)
    return ""


def _any_pattern(facet: m.FacetRestriction) -> m.FacetRestriction:
    """A pattern that is too much for Baobab is still OWL 2 DL."""
    return m.FacetRestriction(facet.facet, m.Literal("")) if facet.facet == m.XSD + "pattern" else facet


def _not_trees(statements: Sequence[Statement]) -> Iterator[Violation]:
    """Assertions link anonymous individuals into trees, and each has a member with at most one link to a named one."""
    trees = DisjointSets[m.Individual]()
    outward: defaultdict[m.Individual, list[Statement]] = defaultdict(list)
    for statement in statements:
        if type(axiom := statement.axiom) is m.ObjectPropertyAssertion:
            ends = [each for each in (axiom.subject, axiom.object) if type(each) is m.AnonymousIndividual]
            if ends and not trees.unite(ends) and len(ends) == 2:
                yield statement, "anonymous individuals are linked in a cycle, or twice"
            elif len(ends) == 1:
                outward[ends[0]].append(statement)
    for tree in trees.sets():
        if all(len(outward[each]) > 1 for each in tree):
            second = outward[tree[0]][1]
            yield second, "an anonymous individual, and each linked with it, has several links to named ones"
