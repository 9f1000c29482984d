"""Classification against one search for each pair, and against the counts of HermiT and Konclude."""

import json
import math
import random
from itertools import product

import pytest
from baobab_owl.engine.classification import Earlier
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.subsumers import Subsumers
from baobab_owl.logic.horn.core import Horn
from baobab_owl.logic.horn.editing import Edited
from baobab_owl.logic.horn.saturation import Saturation
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load
from baobab_owl.owl.ontology import Ontology, Statement
from baobab_owl.questions.classify import classify
from horn_examples import CLASSES, INDIVIDUALS, Judge, any_logic, entities, mostly_horn

A, B, C, D, E, F, G = CLASSES


def classified(axioms, policy=Policy(), earlier=None):  # noqa: B008
    return list(classify(knowledge_base(Ontology(list(map(Statement, axioms)))), policy, earlier))


def of_text(axioms):
    text = f"Prefix(:=<urn:x#>) Prefix(baobab:=<https://w3id.org/baobab#>) Ontology({axioms})"
    return list(classify(knowledge_base(load(Text("x.ofn", text.encode())))))[-1]


def closure(nodes, key):
    steps = {getattr(node, key): {*node.equivalents, *node.parents} - {m.THING.iri} for node in nodes}
    pairs = set()
    for start in steps:
        pending = [start]
        for each in pending:
            pending += steps[each] - set(pending)
        pairs.update(product([start], pending))
    return pairs


def compare(axioms):
    judge = Judge(axioms)
    plain, by_small_models = Policy(horn=False, patience=math.inf), Policy(horn=False, patience=0)
    policies = Policy(), Policy(few_open=0), Policy(patience=0.002), plain, by_small_models
    runs = [classified(axioms, policy) for policy in policies]
    if not judge.consistent:
        assert all(run[-1].consistent is False or not run[-1].exact for run in runs)
        return 0
    kinds = [
        ("hierarchy", "class_", m.Class, m.SubClassOf, m.NOTHING),
        ("object_properties", "property", m.ObjectProperty, m.SubObjectPropertyOf, m.BOTTOM_OBJECT_PROPERTY),
        ("data_properties", "property", m.DataProperty, m.SubDataPropertyOf, m.BOTTOM_DATA_PROPERTY),
    ]
    for field, key, kind, under, bottom in kinds:
        named = entities(axioms, kind)
        empty = [each for each in named if judge.entails(under(each, bottom))]
        named = [each for each in named if each not in empty]
        pairs = {(a.iri, b.iri) for a, b in product(named, named) if a == b or judge.entails(under(a, b))}
        for run in runs if judge.exact else ():
            assert closure(getattr(run[0], field), key) >= {(each.iri, each.iri) for each in named}
            sure = closure(getattr(run[0], field), key)
            assert {pair for pair in sure if kind(pair[0]) in named} <= pairs
            if run[-1].exact:
                assert closure(getattr(run[-1], field), key) == pairs
                assert {each.iri for each in empty} <= {
                    *run[-1].unsatisfiable_classes,
                    *run[-1].unsatisfiable_properties,
                }
                for node in getattr(run[-1], field):
                    strict = {b for a, b in pairs if a == getattr(node, key) and (b, a) not in pairs}
                    indirect = {b for a, b in pairs if a in strict and (b, a) not in pairs}
                    assert node.parents == sorted(strict - indirect)
    return runs[0][-1].exact


@pytest.mark.parametrize("make", [mostly_horn, any_logic])
def test_every_policy_gives_the_hierarchy_of_the_plain_search(make):
    assert sum(compare(make(seed)) for seed in range(32)) > 12


def test_the_real_ontologies_have_their_known_counts(shared):
    for path in sorted((shared / "conformance/real").glob("*.json")):
        known = json.loads(path.read_text())
        [file] = (shared / "ontologies").rglob(path.name.removesuffix(".json"))
        *_, result = classify(knowledge_base(load(file, lean=True)))
        assert (path.name, result.subsumptions) == (path.name, known["subsumptions"])
        assert result.unsatisfiable_classes == sorted(known["unsatisfiable_classes"])


def test_a_class_that_holds_of_everything_is_equivalent_to_thing():
    result = of_text("SubClassOf(:A :B) SubClassOf(ObjectComplementOf(:A) :B)")
    assert [(each.equivalents, each.parents) for each in result.hierarchy] == [([], ["urn:x#B"]), ([m.THING.iri], [])]


def test_a_data_property_is_under_another_that_must_have_its_only_value():
    result = of_text(
        'DataPropertyRange(:p DataOneOf("1")) DataPropertyDomain(:p DataHasValue(:q "1"))'
        'DataPropertyDomain(:r DataHasValue(:q "1"))'
    )
    assert [each.parents for each in result.data_properties] == [["urn:x#q"], [], []]


def test_an_edit_searches_only_for_the_classes_whose_module_it_touches(monkeypatch):
    def by_cases(whole, one, other, both):
        return [m.SubClassOf(whole, m.ObjectUnionOf((one, other))), m.SubClassOf(one, both), m.SubClassOf(other, both)]

    searched, among, earlier = [], Subsumers.among, Earlier()
    monkeypatch.setattr(Subsumers, "among", lambda *given, **named: searched.append(given[1]) or among(*given, **named))
    first, second = by_cases(A, B, C, D), by_cases(E, F, G, D)
    assert classified(first, earlier=earlier)[-1].subsumptions == 3
    assert classified(first + second, earlier=earlier)[-1].subsumptions == 6
    assert searched == [A, E]
    assert classified(first[:2] + second, earlier=earlier)[-1].subsumptions == 4


def edited(make, seed):
    """Versions of some axioms. An edit adds and removes up to two, and seldom one about properties."""
    rng, axioms = random.Random(seed), make(seed)
    pool = [each for other in (1, 2) for each in make(seed + 16 * other)]
    for _ in range(6):
        yield axioms
        usual = [each for each in (*axioms, *pool) if "Class" in (name := type(each).__name__) or "Assertion" in name]
        among = usual if usual and rng.random() < 0.9 else [*axioms, *pool]
        chosen = rng.choices(among, [3 if each in axioms else 1 for each in among], k=rng.randint(1, 2))
        axioms = [each for each in axioms if each not in chosen] + [each for each in chosen if each not in axioms]


def compare_edits(make, seed):
    earlier, policy = Earlier(), Policy(few_open=seed % 3 * 100)
    for axioms in edited(make, seed):
        found, expected = classified(axioms, policy, earlier)[-1], classified(axioms)[-1]
        assert found == expected or not (found.exact and expected.exact)


@pytest.mark.parametrize("make", [mostly_horn, any_logic])
def test_after_edits_the_hierarchy_is_that_of_classifying_afresh(make, monkeypatch):
    removals, revise = [], Saturation.revise
    monkeypatch.setattr(Saturation, "revise", lambda *given: removals.append(bool(given[1])) or revise(*given))
    for seed in range(16):
        compare_edits(make, seed)
    assert min(removals.count(True), removals.count(False)) >= 5


def test_a_choice_may_put_a_class_under_one_outside_its_module():
    """Both are chosen to be the same individual."""
    closure = m.SubClassOf(m.THING, m.ObjectOneOf(tuple(INDIVIDUALS[:2])))
    result = classified([closure, m.SubClassOf(A, B)], Policy(few_open=0))[-1]
    assert result.exact and result.subsumptions == 1


def test_an_edit_saturates_only_the_contexts_that_it_touches(monkeypatch):
    names, part = [m.Class(f"urn:x#C{number}") for number in range(400)], m.ObjectProperty("urn:x#part")
    axioms = [m.SubClassOf(name, names[number // 2]) for number, name in enumerate(names[1:], 1)]
    axioms += [m.SubClassOf(A, m.ObjectSomeValuesFrom(part, names[399])), m.SubClassOf(B, C)]
    axioms.append(m.SubClassOf(m.ObjectSomeValuesFrom(part, names[99]), D))
    horns, earlier, resume = [], Earlier(), Horn.resume
    monkeypatch.setattr(Horn, "resume", lambda horn: horns.append(horn) or resume(horn))
    classified(axioms, earlier=earlier)
    first, rest = horns[0].saturation.work, [each for each in axioms if getattr(each, "sub", A) not in (B, names[199])]
    parents = {each.class_: each.parents for each in classified(rest, earlier=earlier)[-1].hierarchy}
    assert parents[A.iri] == [] and B.iri not in parents
    assert classified(axioms, earlier=earlier)[-1] == classified(axioms)[-1]
    assert horns[0] is horns[2] and horns[0].saturation.work < 1.05 * first


def test_a_range_is_stated_in_full_once_an_edit_removes_what_made_that_needless():
    part, step = m.ObjectProperty("urn:x#part"), m.ObjectProperty("urn:x#step")
    far = m.ObjectSomeValuesFrom(part, m.ObjectSomeValuesFrom(step, m.THING))
    axioms = [m.SubObjectPropertyOf(m.ObjectPropertyChain((part, step)), part), m.ObjectPropertyRange(part, B)]
    axioms += [m.ObjectPropertyRange(step, A), m.SubClassOf(C, far), m.SubClassOf(m.ObjectSomeValuesFrom(step, B), D)]
    axioms.append(m.SubClassOf(m.ObjectSomeValuesFrom(part, D), E))
    classified([*axioms, m.SubClassOf(A, B)], earlier=(earlier := Earlier()))
    assert classified(axioms, earlier=earlier)[-1].hierarchy[2].parents == [E.iri]


def test_properties_get_the_same_hierarchy_module_by_module():
    cases = [make(seed) for make in (mostly_horn, any_logic) for seed in range(16)]
    expected = [classified(axioms)[-1] for axioms in cases]
    found = [classified(axioms, Policy(properties=False))[-1] for axioms in cases]
    assert [each for each in found if each.exact] == [each for each in expected if each.exact]


def test_the_relation_ontology_has_an_exact_hierarchy_of_properties(shared):
    *_, result = classify(knowledge_base(load(shared / "ontologies/ro-imports/ro-edit.owl", lean=True)))
    assert result.exact and len(result.object_properties) == 710


def test_properties_that_take_too_much_effort_keep_their_inclusions_and_say_so():
    part, whole, more = (m.ObjectProperty(f"urn:x#{name}") for name in ("part", "whole", "zmore"))
    axioms = [m.SubObjectPropertyOf(part, whole), m.SubObjectPropertyOf(whole, more), m.SubClassOf(A, B)]
    result = classified(axioms, Policy(patience=-1))[-1]
    assert [each.parents for each in result.object_properties] == [[whole.iri], [more.iri], []]
    assert (result.exact, result.subsumptions, len(result.notes)) == (False, 1, 1)


def test_an_edit_may_have_more_consequences_than_the_heap_has_room_for():
    above, below, new = ([m.Class(f"urn:x#{letter}{n}") for n in range(4000)] for letter in "ABN")
    axioms = [*map(m.SubClassOf, above[:60], above[1:]), *(m.SubClassOf(each, above[0]) for each in below)]
    core = Edited()
    (horn := core.take(axioms, [])).subsumers(below)
    core.keep(horn)
    assert core.take([*axioms, *(m.SubClassOf(*pair) for pair in product(above[:60], new[:40]))], []) is horn
    assert all(set(each.expressions) >= set(new[:40]) for each in horn.subsumers(below[::400]))
