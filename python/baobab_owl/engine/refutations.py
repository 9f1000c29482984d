"""Entailment as inconsistency: the ways in which an axiom can fail, each as assertions about new individuals."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise, permutations

from baobab_owl.errors import InputError
from baobab_owl.logic.pairs import distinct_pairs
from baobab_owl.logic.theory import NEW
from baobab_owl.owl import model as m

_numbers = count()


def new_individual() -> m.AnonymousIndividual:
    return m.AnonymousIndividual(f"{NEW}{next(_numbers)}")


def is_new(individual: m.Individual) -> bool:
    return isinstance(individual, m.AnonymousIndividual) and individual.id.startswith(NEW)


def _new_name() -> m.NamedIndividual:
    return m.NamedIndividual(f"{NEW}{next(_numbers)}")


def refutations(axiom: m.Axiom) -> list[list[m.Axiom]]:
    """An ontology entails the axiom exactly if it is inconsistent with each of these lists.

    What a list holds beside assertions is about new properties only, and changes nothing by itself.
    """
    return list(_refutations(axiom))


def _someone(*expressions: m.ClassExpression) -> list[m.Axiom]:
    individual = new_individual()
    return [m.ClassAssertion(expression, individual) for expression in expressions]


def _refutations(axiom: m.Axiom) -> Iterator[list[m.Axiom]]:
    a, b, no = new_individual(), new_individual(), m.ObjectComplementOf
    edge, no_edge = m.ObjectPropertyAssertion, m.NegativeObjectPropertyAssertion
    same: Sequence[m.Axiom] = ()
    match axiom:
        case m.SubClassOf(sub, sup):
            yield _someone(sub, no(sup))
        case m.EquivalentClasses(operands):
            same = [m.SubClassOf(*pair) for pair in pairwise(operands + operands[:1])]
        case m.DisjointClasses(operands):
            yield from (_someone(*pair) for pair in distinct_pairs(operands))
        case m.DisjointUnion(union, operands):
            same = m.EquivalentClasses((union, m.ObjectUnionOf(operands))), m.DisjointClasses(operands)
        case m.SubObjectPropertyOf(links, whole):
            chain = links.properties if isinstance(links, m.ObjectPropertyChain) else (links,)
            path = [a, *(new_individual() for _ in chain[1:]), b]
            yield [*(edge(link, *ends) for link, ends in zip(chain, pairwise(path), strict=True)), no_edge(whole, a, b)]
        case m.EquivalentObjectProperties(properties):
            same = [m.SubObjectPropertyOf(*pair) for pair in pairwise(properties + properties[:1])]
        case m.DisjointObjectProperties(properties):
            pairs = distinct_pairs(properties)
            yield from _of_new_ends([[one, other] for one, other in pairs])
        case m.InverseObjectProperties(first, second):
            for one, other in permutations((first, second)):
                a, b = new_individual(), new_individual()
                yield [edge(one, a, b), no_edge(other, b, a)]
        case m.ObjectPropertyDomain(property, domain):
            yield _someone(m.ObjectSomeValuesFrom(property, m.THING), no(domain))
        case m.ObjectPropertyRange(property, expression):
            yield _someone(m.ObjectSomeValuesFrom(property, no(expression)))
        case m.FunctionalObjectProperty(property):
            yield _someone(m.ObjectMinCardinality(2, property, m.THING))
        case m.InverseFunctionalObjectProperty(property):
            same = [m.FunctionalObjectProperty(m.inverse(property))]
        case m.ReflexiveObjectProperty(property):
            yield [no_edge(property, a, a)]
        case m.IrreflexiveObjectProperty(property):
            yield [edge(property, a, a)]
        case m.SymmetricObjectProperty(property):
            yield [edge(property, a, b), no_edge(property, b, a)]
        case m.AsymmetricObjectProperty(property):
            yield [edge(property, a, b), edge(property, b, a)]
        case m.TransitiveObjectProperty(property):
            same = [m.SubObjectPropertyOf(m.ObjectPropertyChain((property, property)), property)]
        case m.SameIndividual(individuals):
            for ends in pairwise(dict.fromkeys(individuals)):
                yield [m.DifferentIndividuals(ends)]
        case m.DifferentIndividuals(individuals):
            for ends in distinct_pairs(individuals):
                yield [m.SameIndividual(ends)]
        case m.ClassAssertion(expression, individual):
            yield [m.ClassAssertion(no(expression), individual)]
        case m.ObjectPropertyAssertion(property, subject, target):
            yield [no_edge(property, subject, target)]
        case m.NegativeObjectPropertyAssertion(property, subject, target):
            yield [edge(property, subject, target)]
        case m.DLSafeRule():
            raise InputError(
                "Baobab applies SWRL rules, but cannot say whether one is entailed; ask about one of its consequences"
            )
        case _:
            yield from _data_refutations(axiom)
    for part in same:
        yield from _refutations(part)


def _of_new_ends(groups: list[list[m.ObjectPropertyExpression]]) -> Iterator[list[m.Axiom]]:
    for properties in groups:
        a, b = new_individual(), new_individual()
        yield [m.ObjectPropertyAssertion(property, a, b) for property in properties]


def _a_value(
    *, of: Sequence[m.DataProperty] = (), not_of: Sequence[m.DataProperty] = (), within: m.DataRange = m.RDFS_LITERAL
) -> list[m.Axiom]:
    """Some individual has one value that is of these properties and not of those."""
    new = m.DataProperty(f"{NEW}{next(_numbers)}")
    return [
        *(m.SubDataPropertyOf(new, property) for property in of),
        *(m.DisjointDataProperties((new, property)) for property in not_of),
        *_someone(m.DataSomeValuesFrom(new, within)),
    ]


def _data_refutations(axiom: m.Axiom) -> Iterator[list[m.Axiom]]:
    match axiom:
        case m.SubDataPropertyOf(sub, sup) if sup != m.TOP_DATA_PROPERTY:
            yield _a_value(of=[sub], not_of=[sup])
        case m.EquivalentDataProperties(operands):
            yield from (_a_value(of=[sub], not_of=[sup]) for sub, sup in pairwise(operands + operands[:1]))
        case m.DisjointDataProperties(operands):
            yield from (_a_value(of=pair) for pair in distinct_pairs(operands))
        case m.DataPropertyDomain(property, domain):
            yield _someone(m.DataSomeValuesFrom(property, m.RDFS_LITERAL), m.ObjectComplementOf(domain))
        case m.DataPropertyRange(property, data_range):
            yield _someone(m.DataSomeValuesFrom(property, m.DataComplementOf(data_range)))
        case m.FunctionalDataProperty(property):
            yield _someone(m.DataMinCardinality(2, property, m.RDFS_LITERAL))
        case m.DatatypeDefinition(datatype, data_range):
            for inside, outside in permutations((datatype, data_range)):
                yield _a_value(within=m.DataIntersectionOf((inside, m.DataComplementOf(outside))))
        case m.DataPropertyAssertion(property, subject, value):
            yield [m.NegativeDataPropertyAssertion(property, subject, value)]
        case m.NegativeDataPropertyAssertion(property, subject, value):
            yield [m.DataPropertyAssertion(property, subject, value)]
        case m.HasKey(keyed, object_properties, data_properties):
            pair = _new_name(), _new_name()
            facts: list[m.Axiom] = [m.DifferentIndividuals(pair), *(m.ClassAssertion(keyed, each) for each in pair)]
            for link, filler in ((link, _new_name()) for link in object_properties):
                facts += (m.ObjectPropertyAssertion(link, each, filler) for each in pair)
            for property, new in ((property, m.DataProperty(_new_name().iri)) for property in data_properties):
                facts.append(m.SubDataPropertyOf(new, property))
                facts += (m.ClassAssertion(m.DataSomeValuesFrom(new, m.RDFS_LITERAL), each) for each in pair)
            yield facts


def rolled_up(axioms: Sequence[m.Axiom]) -> list[m.Axiom]:
    """Assertions about anonymous individuals say that such individuals exist. Say the same with class expressions."""
    types: dict[m.Individual, list[m.ClassExpression]] = {}
    links: dict[m.Individual, list[tuple[m.ObjectPropertyExpression, m.Individual, m.Axiom]]] = {}
    plain = []
    for axiom in axioms:
        match axiom:
            case _ if isinstance(axiom, m.NON_LOGICAL):
                pass
            case m.ClassAssertion(expression, m.AnonymousIndividual() as someone):
                types.setdefault(someone, []).append(expression)
            case m.DataPropertyAssertion(data_property, m.AnonymousIndividual() as someone, value):
                types.setdefault(someone, []).append(m.DataHasValue(data_property, value))
            case m.ObjectPropertyAssertion(property, subject, target) if m.AnonymousIndividual in (
                type(subject),
                type(target),
            ):
                for start, step, end in ((subject, property, target), (target, m.inverse(property), subject)):
                    if isinstance(start, m.AnonymousIndividual):
                        types.setdefault(start, [])
                        links.setdefault(start, []).append((step, end, axiom))
            case _:
                plain.append(axiom)

    def tree(root: m.Individual, arrived_by: m.Axiom | None) -> m.ClassExpression:
        if isinstance(root, m.NamedIndividual):
            return m.ObjectOneOf((root,))
        if root not in types:
            raise InputError("anonymous individuals in a question must not form a cycle")
        own = types.pop(root)
        branches = (
            m.ObjectSomeValuesFrom(step, tree(end, by)) for step, end, by in links.get(root, ()) if by != arrived_by
        )
        return m.ObjectIntersectionOf((m.THING, *own, *branches))

    while types:
        plain.append(
            m.SubClassOf(m.THING, m.ObjectSomeValuesFrom(m.TOP_OBJECT_PROPERTY, tree(next(iter(types)), None)))
        )
    if any(isinstance(node, m.AnonymousIndividual) for axiom in plain for node in m.walk(axiom)):
        raise InputError("in a question, an anonymous individual can only be given classes and property values")
    return plain
