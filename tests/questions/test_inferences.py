"""An editor's questions, against one search for each answer."""

import random
from itertools import product

import pytest
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load
from baobab_owl.owl.ontology import Ontology, Statement
from baobab_owl.questions.inferences import entailments, members, place, taxonomy, values
from horn_examples import CLASSES, Judge, any_logic, entities, mostly_horn
from reference.cases import parse, parse_axiom

RESTRICTIONS = m.ObjectSomeValuesFrom, m.ObjectAllValuesFrom, m.ObjectUnionOf, m.ObjectIntersectionOf


def cases(make, seeds):
    for seed in range(seeds):
        axioms = make(seed)
        if (judge := Judge(axioms)).consistent:
            yield random.Random(seed), axioms, judge, knowledge_base(Ontology(list(map(Statement, axioms))))


@pytest.mark.parametrize("make", [mostly_horn, any_logic])
def test_an_expression_is_placed_as_the_plain_search_has_it(make):
    compared = 0
    for chance, axioms, judge, kb in cases(make, 40):
        named = [m.THING, *entities(axioms, m.Class)]
        found = [node for each in axioms for node in m.walk(each) if isinstance(node, RESTRICTIONS)]
        asked = chance.choice(found or named)
        asked = chance.choice([asked, m.ObjectComplementOf(asked), m.ObjectUnionOf((asked, named[-1]))])
        both, upward = place(kb, asked, below=True), place(kb, asked, below=False)
        satisfiable = not judge.entails(m.SubClassOf(asked, m.NOTHING))
        above = {each.iri for each in named[1:] if judge.entails(m.SubClassOf(asked, each))}
        below = {each.iri for each in named if judge.entails(m.SubClassOf(each, asked))}
        empty = {each.iri for each in named if judge.entails(m.SubClassOf(each, m.NOTHING))}
        if judge.exact and both.exact and upward.exact:
            assert both.satisfiable == upward.satisfiable == satisfiable
            if satisfiable:
                assert set(both.above) == set(upward.above) == above
                assert set(both.below) - empty == below - empty
                compared += 1
    assert compared >= 10


def test_an_expression_is_placed_beside_open_classes_that_have_nothing_to_do_with_it():
    whole, same, one, other, sub, sup = CLASSES[:6]
    axioms = [m.SubClassOf(whole, m.ObjectUnionOf((one, other))), m.EquivalentClasses((whole, same))]
    kb = knowledge_base(Ontology(list(map(Statement, [*axioms, m.SubClassOf(sub, sup)]))))
    assert place(kb, sup, below=True).below == [sub.iri, sup.iri]


def test_inverses_have_their_place_among_the_properties():
    crossing = 0
    for _, axioms, judge, kb in cases(mostly_horn, 20):
        result, named = taxonomy(kb), entities(axioms, m.ObjectProperty)
        roles = {each.iri: each for each in named} | {f"^{each.iri}": m.ObjectInverseOf(each) for each in named}
        steps = {node.property: {*node.equivalents, *node.parents} for node in result.object_properties}
        for _ in steps:
            steps = {name: near.union([name], *map(steps.get, near)) for name, near in steps.items()}
        for sub, sup in product(steps, steps) if result.exact else ():
            entailed = judge.entails(m.SubObjectPropertyOf(roles[sub], roles[sup]))
            assert entailed == (sup in steps[sub]) or not judge.exact
            crossing += entailed and sub.startswith("^") != sup.startswith("^")
    assert crossing


def ward(scores, **options):
    text = """Prefix(:=<urn:x#>) Ontology(SubClassOf(:Flu :Ill) SubClassOf(:Cold :Ill) SubClassOf(:Ill :Patient)
        SubClassOf(:Flu ObjectHasValue(:takes :rest)) Declaration(Class(:Old)) Declaration(NamedIndividual(:ann)))"""
    return knowledge_base(load(Text("x.ofn", text.encode())), [Text("s.csv", scores.encode())], **options)


def types(kb, at_least):
    return {row.class_.removeprefix("urn:x#") for row in members(kb, None, at_least).results}


def test_only_a_threshold_below_one_lets_scores_count():
    kb = ward("individual,Flu,Old\nann,0.999,1\n")
    assert types(kb, 1.0) == {"Old"}
    assert types(kb, 0.99) == {"Old", "Flu", "Ill", "Patient"}
    assert values(kb, 1.0).results == []
    assert [(row.object, row.lower) for row in values(kb, 0.99).results] == [("urn:x#rest", pytest.approx(0.999))]
    ill = m.ClassAssertion(m.Class("urn:x#Ill"), m.NamedIndividual("urn:x#ann"))
    asked = [ill, m.SubClassOf(m.Class("urn:x#Flu"), m.Class("urn:x#Patient"))]
    assert [entailments(kb, asked, least).entailed for least in (1.0, 0.99)] == [[False, True], [True, True]]


def test_what_every_class_of_a_family_implies_is_certain():
    assert types(ward("individual,Flu,Cold\nann,0.4,0.6\n", families=[["Flu", "Cold"]]), 1.0) == {"Ill", "Patient"}


def test_the_hierarchy_holds_under_the_assumptions():
    axioms = [m.ClassAssertion(m.Class("urn:x#A"), m.NamedIndividual("urn:x#a"))]
    kb = knowledge_base(Ontology(list(map(Statement, axioms))), closed_domain=True)
    assert taxonomy(kb).hierarchy[0].equivalents == [m.THING.iri]


def test_a_closed_property_keeps_room_for_its_scored_values_in_what_is_certain():
    lines = ["EquivalentClasses(:Alone ObjectAllValuesFrom(:r owl:Nothing))", "assume closed :r"]
    kb = parse("\n".join([*lines, "score 0.5 ObjectPropertyAssertion(:r :a :b)"])).knowledge_base()
    assert [row.individual[-1] for row in members(kb, None, 1).results] == ["b"]
    asked = [parse_axiom(f"ClassAssertion(:Alone :{each})") for each in "ab"]
    assert entailments(kb, asked, 1).entailed == [False, True]
