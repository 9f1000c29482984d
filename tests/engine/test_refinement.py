"""The loop closes what projection leaves open, and neither its route nor idle changes of the input alter an answer."""

import math
import random
from itertools import product
from pathlib import Path

import pytest
from baobab_owl.circuit.counts import model_counts
from baobab_owl.effort import spend, spent, within
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.refinement import GRACE, TURNS, Refinement
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import Text, load
from baobab_owl.owl.tables import Rows
from baobab_owl.questions import atoms
from baobab_owl.questions.compile import compile_atoms
from baobab_owl.questions.query import query
from reference.cases import NAMESPACE, parse
from reference.comparison import POLICIES
from reference.crowds import crowd
from reference.generator import generate
from reference.trials import Trial, judge
from scale_examples import assert_same_bounds

FAULTS = Path(__file__).parent.parent / "faults"
PROJECTED = Policy(search=False)


def independent(case):
    return (parse("\n".join(case)) if isinstance(case, list) else case).knowledge_base().with_(independent=True)


def bounds(result, individual, name):
    rows = (row for row in result.results if (row.individual, row.class_) == (NAMESPACE + individual, NAMESPACE + name))
    return next(((row.lower, row.upper) for row in rows), (0, 1))


def unlike_fillers(count, *lines):
    each = "ObjectPropertyAssertion(:r :hub :f{0})", "ClassAssertion(:L{0} :f{0})", "score 0.5 ClassAssertion(:A :f{0})"
    return independent([*lines, *(line.format(number) for number in range(count) for line in each)])


@pytest.mark.parametrize("sharing", [1, 6])
def test_a_key_settles_one_of_many_disjoint_classes(sharing):
    lines = ["HasKey(owl:Thing () (:k))", "ClassAssertion(:C0x0 :b0)"]
    lines += (f'DataPropertyAssertion(:k :{name} "1")' for name in ("a", *(f"b{n}" for n in range(sharing))))
    for group in range(4):
        lines.append(f"DisjointClasses({' '.join(f':C{group}x{n}' for n in range(8))})")
        lines += (f"score 0.3 ClassAssertion(:C{group}x{n} :a)" for n in range(8))
    result = query(independent(lines), [m.NamedIndividual(NAMESPACE + "a")])
    assert result.exact and bounds(result, "a", "C0x0") == (1, 1)


def test_a_model_stands_for_all_worlds_that_need_no_other_equalities():
    """Two of the scored fillers are surely different, and any others can be made equal to one of those."""
    kb = unlike_fillers(14, "EquivalentClasses(:Many ObjectMinCardinality(12 :r :A))", "DifferentIndividuals(:f0 :f1)")
    hub = [m.NamedIndividual(NAMESPACE + "hub")]
    assert not query(kb, hub, policy=PROJECTED).exact
    result = query(kb, hub)
    assert result.exact and bounds(result, "hub", "Many") == (0, 1)


def test_thirty_unlike_toppings_are_exact(shared):
    path, rng = shared / "ontologies/pizzaiolo.owl", random.Random(2)
    kinds = rng.sample(sorted(each.iri for each in load(path).entities(m.Class) if each.iri.endswith("Topping")), 16)
    edges = (f"ObjectPropertyAssertion(<{kinds[0].partition('#')[0]}#hasTopping> :pizza :t{n})" for n in range(30))
    ontology = load(path, Text("pizza", f"Prefix(:=<{NAMESPACE}>) Ontology({' '.join(edges)})"))
    rows = [[f"{NAMESPACE}t{n}", kind, 0.5] for n in range(30) for kind in rng.sample(kinds, 2)]
    kb = knowledge_base(ontology, [Rows("scores", [["individual", "class", "probability"], *rows])], independent=True)
    assert query(kb, [m.NamedIndividual(NAMESPACE + "pizza")]).exact


def test_a_core_shrinks_the_outer_set():
    kb = unlike_fillers(
        14, "EquivalentClasses(:Many ObjectMinCardinality(3 :r :A))", "DifferentIndividuals(:f0 :f1 :f2)"
    )
    kb = kb.with_(scores=kb.scores.only(kb.scores.subject < 6))
    result = query(kb, [m.NamedIndividual(NAMESPACE + "hub")], policy=Policy(listable=0))
    assert result.exact and bounds(result, "hub", "Many") == pytest.approx((1 / 8, 1))


def test_an_individual_that_may_be_any_of_an_enumeration():
    """A Record may be in any of the 16 other classes but Topic. Anything else may be a Topic or a Form14."""
    kb = knowledge_base(load(FAULTS / "enumeration-inexact/records.ofn"))
    chosen = atoms.choose(kb, "classes", [m.NamedIndividual("urn:x")])
    kb = kb.with_(individuals=[*kb.individuals, m.NamedIndividual("urn:x")])
    result = compile_atoms(kb, chosen).result
    assert result.exact and int(result.models) == 2**16 + 4


@pytest.mark.parametrize(
    "name", ["slow-2-axioms", "slow-4-axioms-4-scores", "slow-nominal-counting", "slow-reflexive-nominal"]
)
def test_small_inputs_with_nominals_take_little_effort(name):
    kb = knowledge_base(load(FAULTS / name / "o.ofn"), sorted((FAULTS / name).glob("*.csv")), independent=True)
    assert within(300_000, lambda: query(kb)).exact


@pytest.mark.parametrize(
    "axiom",
    [
        "ClassAssertion(ObjectOneOf(:b :c) :a)",
        "ClassAssertion(ObjectUnionOf(:D ObjectOneOf(:b)) :a)",
        "ClassAssertion(ObjectAllValuesFrom(:r :D) :b)",
        "uncertain 0.5 ClassAssertion(:D :a)",
        "SameIndividual(:a :b)",
        "HasKey(:D (:r) ())",
    ],
)
def test_a_class_is_inert_only_where_nothing_looks_at_it(axiom):
    lines = [axiom, "ObjectPropertyAssertion(:r :b :a)", "ObjectPropertyAssertion(:r :c :a)", "ClassAssertion(:E :c)"]
    kb = independent(
        [*lines, "score 0.2 ClassAssertion(:E :b)", *(f"score 0.3 ClassAssertion(:D :{x})" for x in "abc")]
    )
    assert_same_bounds(query(kb), query(kb, policy=Policy(inert=False)))


def test_the_same_input_takes_the_same_effort():
    efforts = set()
    for _ in range(2):
        kb, started = independent(crowd(16)), spent()
        query(kb)
        efforts.add(spent() - started)
    assert len(efforts) == 1 and min(efforts) > 0


def test_a_membership_that_follows_does_not_tell_twins_apart():
    lines = ["ClassAssertion(ObjectMaxCardinality(2 :r) :hub)", "ObjectPropertyRange(:r :Filler)"]
    for number in range(12):
        lines += f"ObjectPropertyAssertion(:r :hub :f{number})", f"score 0.5 ClassAssertion(:A :f{number})"
    told = [f"ClassAssertion(:Filler :f{number})" for number in range(0, 12, 2)]
    found, expected = (query(independent(each), policy=PROJECTED) for each in (lines + told, lines))
    assert found.exact
    assert_same_bounds(found, expected)


def test_classes_that_exclude_each_other_are_decided_without_lemmas():
    lines = [f"DisjointClasses({' '.join(f':C{n}' for n in range(16))})"]
    lines += (f"SubClassOf(:C{n} ObjectSomeValuesFrom(:r :C{n + 1}))" for n in range(15))
    lines += "SubClassOf(:C3 ObjectAllValuesFrom(:r :C0))", "ClassAssertion(owl:Thing :a)"
    kb = independent(lines)
    results = [compile_atoms(kb, atoms.choose(kb, "classes"), policy=Policy(patience=p)).result for p in (0, 1)]
    assert [(each.models, each.exact) for each in results] == [("13", True)] * 2


@pytest.mark.parametrize("name", ["pizza.owl", "pizzaiolo.owl", "PizzaTutorialWithDataV2.owl"])
def test_few_permitted_worlds_are_decided_however_many_classes_are_scored(shared, name):
    ontology, rng = load(shared / "ontologies" / name), random.Random(1)
    classes = rng.sample(sorted(each.iri for each in ontology.entities(m.Class)), 20)
    rows = [["individual", "class", "probability"], *([NAMESPACE + "x", each, rng.random()] for each in classes)]
    kb, asked = knowledge_base(ontology, [Rows("scores", rows)], independent=True), [m.NamedIndividual(NAMESPACE + "x")]
    assert within(250_000, lambda: query(kb, asked)).exact


def test_projection_gets_another_turn_where_the_search_takes_too_long():
    """No model of the search speaks for another world here, and it is told that there are far fewer."""
    lines = [f"SubClassOf(:C{n} ObjectSomeValuesFrom(:r :D{n}))" for n in range(20)]
    kb = independent([*lines, *(f"score 0.5 ClassAssertion(:C{n} :a)" for n in range(20))])
    compiler = Compiler(kb, kb.scores, None, policy=Policy(listable=0, replay=math.inf))
    loop, turns = Refinement(compiler.grounder, *compiler.parts()), []

    def project():
        turns.append(spent())
        spend(2 * GRACE)
        return loop.projection()

    assert loop.in_turns(project, 1).count() == 2**20
    assert len(turns) == 2 and turns[1] - turns[0] > TURNS * GRACE


@pytest.mark.parametrize("seed", range(7))
def test_an_attempt_may_be_given_up_anywhere(seed):
    """The same compiler then answers as a new one does."""
    kb = generate(seed, logic="shiq", style="deep").knowledge_base()
    goals = [m.ClassAssertion(name, kb.individuals[0]) for name in kb.ontology.entities(m.Class)]
    used, new = (Compiler(kb, kb.scores, None, goals, policy=PROJECTED) for _ in range(2))
    for compiler in (used, new):
        compiler.join_parts()
    (part,) = new.parts()
    attempts = [used.unnamed.within(effort, lambda: used.solve(part, goals)) for effort in range(0, 400, 35)]
    assert attempts[0] is None
    first, second = (model_counts(each.solve(part, goals).circuit("possible", "doubting")) for each in (used, new))
    assert first == second


@pytest.mark.parametrize(("seed", "policy"), list(product(range(6), POLICIES)))
def test_every_policy_gives_the_same_answer(seed, policy):
    kb = independent(generate(seed, logic="shiq", style="counting"))
    assert_same_bounds(query(kb, policy=POLICIES[policy]), query(kb))


def test_equalities_past_the_limit_are_projected_where_the_search_cannot_close_the_gap():
    """Seven pairs of fillers may be equal, and they are too unlike for symmetry."""
    lines = ["ClassAssertion(ObjectMaxCardinality(2 :r) :hub)", "DifferentIndividuals(:f0 :f1 :f2)"]
    lines += ["SubClassOf(ObjectAllValuesFrom(:r :B) :Pure)"]
    for number in range(5):
        lines += (f"score 0.5 ClassAssertion(:{name} :f{number})" for name in "AB")
        lines.append(f"score 0.5 ObjectPropertyAssertion(:r :hub :f{number})")
    lines += (f"score 0.5 ClassAssertion(:Other{number} :hub)" for number in range(5))
    case = parse("\n".join([*lines, "ask ClassAssertion(:Pure :hub)"]))
    assert judge(case, Trial(0, DEFAULT, "all classes", samples=10, effort=200_000)).kind == "right"


@pytest.mark.parametrize("toppings", [3, 10])
def test_a_gap_that_cannot_be_closed_is_soon_left(shared, toppings):
    """Any topping may be one of five countries, and so equal to another."""
    path = shared / "ontologies/pizza-2.0.0.owl"
    has = load(path).entities(m.Class)[0].iri.partition("#")[0] + "#hasTopping"
    edges = " ".join(f"ObjectPropertyAssertion(<{has}> :pizza :t{n})" for n in range(toppings))
    kb = knowledge_base(load(path, Text("pizza", f"Prefix(:=<{NAMESPACE}>) Ontology({edges})")))
    chosen = atoms.choose(kb, "classes", [each for each in kb.individuals if each.iri.startswith(NAMESPACE)])
    started = spent()
    projected = compile_atoms(kb, chosen, policy=PROJECTED).result
    found = within(2.5 * (spent() - started), lambda: compile_atoms(kb, chosen).result)
    assert not found.exact and found.models == projected.models


def test_individuals_that_may_all_be_one_nominal_take_little_effort():
    """A B may be pointed at by p alone, yet few worlds need an equality. Projecting them all is exponential."""
    lines = ["SubClassOf(:A ObjectHasValue(:r :o))", "SubClassOf(:B ObjectHasValue(:r :p))"]
    lines.append("EquivalentClasses(:B ObjectUnionOf(:D ObjectAllValuesFrom(ObjectInverseOf(:r) ObjectOneOf(:p))))")
    lines += (f"score 0.5 ClassAssertion(:{name} :s{number})" for number in range(8) for name in "ABC")
    case = parse("\n".join([*lines, "ask ClassAssertion(:D :s0)"]))
    assert judge(case, Trial(0, DEFAULT, "all classes", samples=6)).kind == "right"
    assert judge(case, Trial(0, Policy(lazy=False), "all classes")).kind == "too costly"


def test_no_type_is_proposed_whose_equalities_are_not_transitive():
    lines = ["EquivalentClasses(:F ObjectMaxCardinality(1 :r))", "SymmetricObjectProperty(:r)"]
    lines.append("SubClassOf(:D ObjectSomeValuesFrom(:r ObjectMinCardinality(2 :r ObjectOneOf(:o :p :q))))")
    kb = independent([*lines, "score 0.5 ClassAssertion(:D :s)", "score 0.5 ClassAssertion(:F :s)"])
    found = within(200_000, lambda: query(kb, policy=Policy(search=False, pairs=100, merging=10**6)))
    assert found.exact
    assert_same_bounds(found, query(kb))
