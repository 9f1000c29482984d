"""Leaving out the classes that no fact affects changes no row."""

import random

import pytest
from baobab_owl.engine.affected import affected
from baobab_owl.engine.policy import Policy
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load
from baobab_owl.owl.ontology import Ontology, Statement
from baobab_owl.questions.query import Plan, query
from horn_examples import CLASSES, SIMPLE, mostly_horn
from scale_examples import assert_same_bounds

ALL = Policy(affected=False)
MORE = [m.Class(f"urn:horn#K{number}") for number in range(30)]


def sparse(seed):
    """A few axioms of any kind, and a forest of further classes beside and under theirs."""
    rng = random.Random(seed)
    axioms = [*mostly_horn(seed)[: rng.randint(0, 6)], *map(m.Declaration, CLASSES + MORE + SIMPLE)]
    axioms += (m.SubClassOf(name, rng.choice(CLASSES + MORE[:at])) for at, name in enumerate(MORE) if at % 3)
    axioms += [m.DisjointClasses(tuple(rng.sample(MORE, 2)))] * (seed % 4 == 0)
    rows = (
        f"<urn:horn#{who}>,<{name.iri}>,{rng.uniform(0.1, 0.9):.2f}"
        for who in "az"
        for name in rng.sample(CLASSES + MORE, rng.randint(1, 3))
    )
    return knowledge_base(
        Ontology(list(map(Statement, axioms))),
        [Text("s.csv", "\n".join(["individual,class,probability", *rows]))],
        independent=rng.random() < 0.5,
        closed=SIMPLE[:1] * (seed % 5 == 0),
        closed_domain=seed % 7 == 0,
    )


def compare(seed):
    """Whether some class was left out."""
    kb = sparse(seed)
    for individuals in (None, kb.individuals[-1:]):
        found, expected = query(kb, individuals), query(kb, individuals, policy=ALL)
        assert found.exact >= expected.exact
        if expected.exact:
            assert_same_bounds(found, expected, 1e-5)
            assert [(r.individual, r.class_) for r in found.results] == [
                (r.individual, r.class_) for r in expected.results
            ]
    return len(affected(kb, CLASSES + MORE)) < len(CLASSES + MORE)


def test_random_ontologies_give_the_same_rows_in_the_same_order():
    assert sum(map(compare, range(80))) > 60


def tree(*more, size=100):
    axioms = " ".join(f"SubClassOf(:C{number} :C{number // 10})" for number in range(1, size))
    ontology = load(Text("o.ofn", f"Prefix(:=<urn:x#>) Ontology({axioms} {' '.join(more)})"))
    return knowledge_base(ontology, [Text("s.csv", "individual,class,probability\na,C12,0.3")], independent=True)


def numbers(kb):
    return {int(name.iri.removeprefix("urn:x#C")) for name in affected(kb, kb.ontology.entities(m.Class))}


def test_a_score_affects_the_classes_above_and_below_it():
    assert numbers(tree(size=1000)) == {0, 1, 12, *range(120, 130)}


@pytest.mark.parametrize("axiom", ["DisjointClasses(:C1 :C2)", "SubClassOf(:C2 owl:Nothing)"])
def test_a_class_that_may_be_impossible_is_affected(axiom):
    assert set(range(20, 30)) <= numbers(tree(axiom))


def test_a_part_without_a_circuit_has_closed_ranges_for_the_other_classes():
    kb = tree()
    rows = Plan(kb, kb.individuals, schedule=lambda work: [{} for _ in work.jobs]).evaluate(kb).results
    ranges = {row.class_: (row.lower_min, row.lower_max, row.upper_min, row.upper_max, row.error) for row in rows}
    assert len(ranges) == 100
    assert (ranges["urn:x#C1"], ranges["urn:x#C2"]) == ((0, 1, 0, 1, None), (0, 0, 1, 1, 0))
