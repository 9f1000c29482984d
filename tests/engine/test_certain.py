"""What the Horn core answers of parts without uncertain facts is what grounding and the search do."""

import random
from unittest.mock import Mock

import pytest
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.workload import Workload
from baobab_owl.logic.horn import realisation
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load
from baobab_owl.owl.ontology import Ontology, Statement
from baobab_owl.questions.query import query
from horn_examples import CLASSES, COMPOSITE, INDIVIDUALS, SIMPLE, any_logic, mostly_horn

GROUNDED = Policy(horn=False)
PEOPLE = [*INDIVIDUALS, *(m.NamedIndividual(f"urn:horn#p{number}") for number in range(5))]


def with_assertions(seed):
    rng = random.Random(seed)
    people = PEOPLE[: rng.randint(2, 8)]
    memberships = [m.ClassAssertion(rng.choice(CLASSES), rng.choice(people)) for _ in range(rng.randint(1, 5))]
    edges = [m.ObjectPropertyAssertion(rng.choice(SIMPLE + COMPOSITE), *rng.choices(people, k=2)) for _ in people[1:]]
    return [*mostly_horn(seed), *memberships, *edges]


def answer(result):
    rows = {(row.individual, row.class_): (round(row.lower, 9), round(row.upper, 9)) for row in result.results}
    return result.consistent, rows, round(result.log_mass or 0, 9), result.notes


def compare(axioms, seed):
    """A scored individual stands beside the others in every third case."""
    rng, (first, second) = random.Random(seed), CLASSES[:2]
    axioms = [*axioms, m.Declaration(first)]
    scores = [Text("s.csv", f"individual,class,probability\n<urn:horn#z>,<{first.iri}>,0.3")] * (seed % 3 == 0)
    ontology = Ontology(list(map(Statement, axioms)))
    kb = knowledge_base(ontology, scores, independent=True, unique_names=rng.random() < 0.3)
    expressions = {
        "some": m.ObjectSomeValuesFrom(rng.choice(SIMPLE + COMPOSITE), first),
        "other": rng.choice([m.THING, m.NOTHING, m.ObjectUnionOf((first, second)), m.ObjectComplementOf(first)]),
    }
    for classes, at_least in ((None, 0), (None, 0.1), (expressions, 0.1), ({"first": first}, 0)):
        found, expected = (query(kb, None, classes, at_least, policy) for policy in (Policy(), GROUNDED))
        assert answer(found) == answer(expected) or not expected.exact
        assert found.exact >= expected.exact


@pytest.mark.parametrize(("make", "least"), [(with_assertions, 40), (any_logic, 3)])
def test_the_core_gives_the_answers_of_the_search(make, least, monkeypatch):
    realised, realise = [], realisation.realise

    def watched(*arguments, **options):
        realised.append((found := realise(*arguments, **options), options["all_possible"]))
        return found

    monkeypatch.setattr(realisation, "realise", watched)
    for seed in range(40):
        compare(make(seed), seed)
    assert sum(bool(found and found.consistent) for found, _ in realised) >= least
    assert any(found and found.consistent and all_possible for found, all_possible in realised)


def test_a_count_of_named_fillers_keeps_its_note():
    edges = [m.ObjectPropertyAssertion(SIMPLE[0], PEOPLE[0], each) for each in PEOPLE[1:3]]
    axioms = [m.ClassAssertion(m.ObjectMaxCardinality(1, SIMPLE[0], CLASSES[1]), PEOPLE[0]), *edges]
    assert "different individuals" in query(knowledge_base(Ontology(list(map(Statement, axioms)))), at_least=1).notes[0]


@pytest.mark.parametrize("at_least", [0, 1])
def test_a_department_of_lubm_is_not_grounded(shared, monkeypatch, at_least):
    monkeypatch.delattr(Workload, "compile")
    result = query(knowledge_base(load(shared / "ontologies/lubm/university0-0.owl", lean=True)), at_least=at_least)
    assert result.exact and [(row.lower, row.upper) for row in result.results] == [(1, 1)] * 3619


def test_unique_names_hold_of_an_individual_of_which_nothing_is_said_or_asked():
    one, other = PEOPLE[:2]
    axioms = [m.SubClassOf(m.THING, m.ObjectOneOf((one,))), m.ClassAssertion(CLASSES[0], one), m.Declaration(other)]
    kb = knowledge_base(Ontology(list(map(Statement, axioms))), unique_names=True)
    assert not query(kb, [one], at_least=1).consistent


def test_a_blank_row_that_is_answered_apart_knows_what_is_said_of_the_nominals(monkeypatch):
    """It first shares a shape with the scored rows, which is given up."""
    (rooted, found, root, *scored), (nominal, blank, *others) = CLASSES, PEOPLE
    axioms = [m.SubClassOf(rooted, m.ObjectHasValue(SIMPLE[0], nominal)), m.ClassAssertion(root, nominal)]
    axioms += [m.SubClassOf(m.ObjectSomeValuesFrom(SIMPLE[0], root), found), *map(m.Declaration, scored)]
    axioms += [m.ClassAssertion(rooted, each) for each in (blank, *others)]
    rows = [f"<{who.iri}>,<{name.iri}>,0.3" for who, name in zip(others, scored, strict=False)]
    scores = Text("s.csv", "\n".join(["individual,class,probability", *rows]))
    kb = knowledge_base(Ontology(list(map(Statement, axioms))), [scores], independent=True)
    monkeypatch.setattr(realisation, "realise", realise := Mock(wraps=realisation.realise))
    result = query(kb, None, {"found": found}, policy=Policy(patience=0.0001))
    lower = {row.individual: row.lower for row in result.results}
    assert realise.call_args.args[2] == [blank]
    assert [lower[each.iri] for each in (blank, *others)] == [1] * 7
