import random
from itertools import combinations, product

import pytest
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.owl import model as m
from baobab_owl.owl.loading import load
from owl_examples import SAMPLES, T, ofn, short

CLASSES = [m.Class(T + name) for name in "ABCDE"]
ROLES = [m.ObjectProperty(T + name) for name in "rst"]
A = m.NamedIndividual(T + "a")
COUNTS = {m.ObjectMinCardinality: int.__ge__, m.ObjectMaxCardinality: int.__le__, m.ObjectExactCardinality: int.__eq__}


def test_the_three_modules_of_a_hierarchy():
    text = "SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:C :D) SubClassOf(:D :E) DisjointClasses(:B :X :Y)"
    index = ModuleIndex([statement.axiom for statement in load(ofn(text)).statements])
    signature = [CLASSES[1], CLASSES[3]]
    assert (index.bottom(signature), index.top(signature), index.star(signature)) == ([1, 2, 3], [0, 1, 2, 4], [1, 2])


def test_each_axiom_is_in_the_module_of_its_own_signature_and_few_in_that_of_none():
    always = set()
    for statement in load(SAMPLES / "everything.ofn").logical:
        index = ModuleIndex([statement.axiom])
        assert index.star(m.signature([statement.axiom])) == [0], short(statement)
        always |= {type(statement.axiom)} if index.star([]) else set()
    assert always == {m.SameIndividual, m.DifferentIndividuals, m.DatatypeDefinition}


def random_axiom(rng):
    def role():
        return rng.choice([*ROLES, m.ObjectInverseOf(ROLES[0]), m.TOP_OBJECT_PROPERTY, m.BOTTOM_OBJECT_PROPERTY])

    def concept(depth=2):
        if not depth or rng.random() < 0.4:
            return rng.choice([*CLASSES, m.THING, m.NOTHING, m.ObjectOneOf((A,)), m.ObjectHasSelf(role())])
        one, other = concept(depth - 1), concept(depth - 1)
        booleans = [m.ObjectIntersectionOf((one, other)), m.ObjectUnionOf((one, other)), m.ObjectComplementOf(one)]
        quantified = [m.ObjectSomeValuesFrom(role(), one), m.ObjectAllValuesFrom(role(), one)]
        return rng.choice([*booleans, *quantified, *(kind(rng.randrange(3), role(), one) for kind in COUNTS)])

    return rng.choice(
        [
            m.SubClassOf(concept(), concept()),
            m.EquivalentClasses((concept(), concept())),
            m.DisjointClasses((concept(), concept(), concept())),
            m.ClassAssertion(concept(), A),
            m.SubObjectPropertyOf(role(), role()),
            m.ObjectPropertyRange(role(), concept()),
        ]
    )


def meaning(node, world):
    """The extension of an expression, or the truth of an axiom. The individual is the element 0."""
    domain = world[m.THING]

    def count(role, filler):
        pairs, inside = meaning(role, world), meaning(filler, world)
        return {x: sum((x, y) in pairs for y in inside) for x in domain}

    match node:
        case m.Entity():
            return world[node]
        case m.ObjectInverseOf(role):
            return {(y, x) for x, y in world[role]}
        case m.ObjectOneOf():
            return {0}
        case m.ObjectHasSelf(role):
            return {x for x, y in meaning(role, world) if x == y}
        case m.ObjectIntersectionOf((one, other)):
            return meaning(one, world) & meaning(other, world)
        case m.ObjectUnionOf((one, other)):
            return meaning(one, world) | meaning(other, world)
        case m.ObjectComplementOf(operand):
            return domain - meaning(operand, world)
        case m.ObjectSomeValuesFrom(role, filler):
            return {x for x, n in count(role, filler).items() if n}
        case m.ObjectAllValuesFrom(role, filler):
            return {x for x, n in count(role, m.ObjectComplementOf(filler)).items() if not n}
        case m.SubClassOf(sub, sup) | m.SubObjectPropertyOf(sub, sup):
            return meaning(sub, world) <= meaning(sup, world)
        case m.EquivalentClasses((one, other)):
            return meaning(one, world) == meaning(other, world)
        case m.DisjointClasses(operands):
            return not any(meaning(one, world) & meaning(other, world) for one, other in combinations(operands, 2))
        case m.ClassAssertion(expression):
            return 0 in meaning(expression, world)
        case m.ObjectPropertyRange(role, filler):
            return {y for _, y in meaning(role, world)} <= meaning(filler, world)
    return {x for x, n in count(node.property, node.filler).items() if COUNTS[type(node)](n, node.cardinality)}


@pytest.mark.parametrize("kind", ["bottom", "top"])
def test_axioms_outside_a_module_hold_once_other_symbols_are_empty_or_universal(kind):
    rng, left_out = random.Random(0), 0
    for _ in range(1500):
        axioms, signature = [random_axiom(rng) for _ in range(3)], rng.sample(CLASSES + ROLES, rng.randrange(4))
        index = ModuleIndex(axioms)
        module = getattr(index, kind)(signature)
        assert set(index.star(signature)) <= set(index.bottom(signature))
        kept = m.signature(axioms[position] for position in module) | set(signature)
        domain = set(range(rng.randint(1, 3)))
        pairs = set(product(domain, domain))
        world = {m.THING: domain, m.NOTHING: set(), m.TOP_OBJECT_PROPERTY: pairs, m.BOTTOM_OBJECT_PROPERTY: set()}
        for symbol in CLASSES + ROLES:
            everything = domain if symbol in CLASSES else pairs
            world[symbol] = {x for x in everything if (rng.random() < 0.5 if symbol in kept else kind == "top")}
        for position in {0, 1, 2} - set(module):
            left_out += 1
            assert meaning(axioms[position], world), short(axioms[position])
    assert left_out > 500
