"""The intervals of sampled estimates must hold the bounds that the circuits give."""

from dataclasses import replace

import numpy as np
import pytest
from baobab_owl.engine import workload
from baobab_owl.engine.anytime import UNKNOWN
from baobab_owl.engine.heaviest import heaviest_worlds
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.sampling import population
from baobab_owl.engine.sampling.clauses import about_facts
from baobab_owl.engine.sampling.mixing import mix
from baobab_owl.engine.sampling.propagation import packed, vivified
from baobab_owl.engine.sampling.reduction import blocks, renamed
from baobab_owl.questions.query import Plan
from baobab_owl.questions.world import most_probable_world
from circuit_examples import assignments
from fit_examples import base, logit, propositional, table
from reference.crowds import large_case


def sampled(work):
    """A schedule that gives every circuit up, the fit's too."""
    if not work.weigh:
        return [workload.Finished(None, [], None, given_up=not job.part.has_blanks) for job in work.jobs]
    work.precision, outcomes = 0.03, [{} for _ in work.jobs]
    for job in work.jobs:
        job.has_weights = False  # so that no certified range helps
    for index, copy, estimate in work.narrow(range(len(work.jobs))):
        outcomes[index][copy] = estimate.with_all_of(outcomes[index].get(copy, estimate))
    return outcomes


def compared(kb, schedule=sampled):
    """For each row, how far its estimates are off, and its error."""
    exact, answer = Plan(kb, kb.individuals).evaluate(kb), Plan(kb, kb.individuals, schedule=schedule).evaluate(kb)
    assert exact.exact and not answer.exact and not answer.complete
    true = {(row.individual, row.class_): (row.lower, row.upper) for row in exact.results}
    assert all((row.lower, row.upper) == (0, 1) for row in answer.results)
    found = np.array([(row.lower_estimate, row.upper_estimate, row.error) for row in answer.results])
    return abs(found[:, :2] - [true[row.individual, row.class_] for row in answer.results]).max(axis=1), found[:, 2]


def labelled(kinds, independent, seed):
    rng = np.random.default_rng(seed)
    axioms, worlds = propositional(rng, 14, kinds)
    for who in range(5):
        world = worlds[rng.integers(len(worlds))]
        for each in rng.choice(14, 2, replace=False):
            said = f":C{each}" if world[each] else f"ObjectComplementOf(:C{each})"
            axioms.append(f"ClassAssertion({said} :i{who})")
    return base(axioms, table(rng, 5, 14, spread=1.0), independent=independent)


@pytest.mark.parametrize("independent", [False, True])
@pytest.mark.parametrize("kinds", ["graph", "mixed"])
def test_intervals_hold_the_exact_bounds(kinds, independent):
    off, errors = np.hstack([compared(labelled(kinds, independent, seed)) for seed in range(4)])
    assert (off <= errors)[off > 0].mean() >= 0.9
    assert np.median(errors[off > 0]) < (0.03 if independent or kinds == "graph" else 0.06)


def test_the_reduction_changes_no_estimate_beyond_its_error():
    """A tree with noisy scores has tied classes, and branches that no label touches."""
    rng = np.random.default_rng(0)
    axioms = [*(f"SubClassOf(:C{n} :C{(n - 1) // 2})" for n in range(1, 100)), "ClassAssertion(:C3 :i0)"]
    kb = base(axioms, table(rng, 1, 100, spread=1.0))
    plans = (Plan(kb, kb.individuals, schedule=sampled, policy=Policy(reduction=each)) for each in (True, False))
    reduced, plain = (
        np.array([(row.lower_estimate, row.error) for row in each.evaluate(kb).results]) for each in plans
    )
    apart = abs(reduced[:, 0] - plain[:, 0])
    assert apart.any() and (apart <= reduced[:, 1] + plain[:, 1]).all() and reduced[:, 1].max() < 0.05


def given_up(work):
    """A schedule that gives up all but the fit's circuits."""
    if not work.weigh:
        return workload.in_turn(work)
    work.precision, outcomes = 0.03, [{} for _ in work.jobs]
    for index, copy, estimate in work.narrow(range(len(work.jobs))):
        blurred = replace(estimate, ranges=np.tile(UNKNOWN, (len(estimate.ranges), 1)))
        outcomes[index][copy] = blurred.with_all_of(outcomes[index].get(copy, blurred))
    return outcomes


@pytest.mark.parametrize("independent", [False, True])
def test_worlds_are_decided_where_forward_chaining_leaves_doubts(independent):
    """Any of the individuals may be o, and whoever is not is Far by cases."""
    axioms = [
        "EquivalentClasses(:Here ObjectOneOf(:o)) SubClassOf(:Cat ObjectUnionOf(:Here :Left :Right))",
        "SubClassOf(:Left :Far) SubClassOf(:Right :Far) DisjointClasses(:Cat :Dog) DisjointClasses(:Here :Far)",
    ]
    rng = np.random.default_rng(0)
    scores = {f"i{n}": {name: rng.uniform(0.1, 0.6) for name in ("Cat", "Dog", "Here")} for n in range(5)}
    kb = base(axioms, scores, independent=independent)
    assert compared(kb)[1].max() > 0.1
    off, errors = compared(kb, given_up)
    assert errors.max() <= 0.03 and (off <= errors)[off > 0].mean() >= 0.9 and off.max() < 0.05


def test_a_part_with_few_facts_is_given_up_in_the_end():
    kb = large_case(88).knowledge_base()

    def hoping_little(work):
        work.hope, work.precision = 1000, 0.05
        outcomes = workload.in_turn(work)
        assert all(each.given_up for each in outcomes)
        return given_up(work)

    answer = Plan(kb, kb.individuals[:1], schedule=hoping_little).evaluate(kb)
    assert not answer.complete and max(row.error for row in answer.results) <= 0.03


def test_links_families_and_unscored_classes():
    axioms = [
        "SubClassOf(:Cat :Pet) DisjointClasses(:Cat :Dog) SubClassOf(:Pet ObjectAllValuesFrom(:knows :Dog))",
        "SubClassOf(ObjectSomeValuesFrom(:knows :Dog) :Brave) DisjointClasses(:Dog :Shy)",
        "ObjectPropertyAssertion(:knows :a :b)",
    ]
    scores = {"a": {"Cat": 0.3, "Dog": 0.6, "Pet": 0.5}, "b": {"Cat": 0.3, "Dog": 0.2, "Pet": 0.9}}
    for families in ([], [["Cat", "Dog"]]):
        off, errors = compared(base(axioms, scores, families=families, independent=True))
        assert off.max() < 0.03 and errors.max() <= 0.03


@pytest.mark.parametrize("independent", [False, True])
@pytest.mark.parametrize("kinds", ["graph", "mixed"])
def test_conflicts_are_estimated_too(kinds, independent):
    kb = labelled(kinds, independent, 1)
    exact, found = (
        {each.individual: each.conflict for each in Plan(kb, schedule=schedule).evaluate(kb).conflicts}
        for schedule in (workload.in_turn, sampled)
    )
    likely = {who: conflict for who, conflict in exact.items() if conflict < 10}
    assert len(likely) >= 3 and {who: found[who] for who in likely} == pytest.approx(likely, rel=0.1, abs=0.05)


@pytest.mark.parametrize("independent", [False, True])
def test_individuals_that_share_a_circuit_with_blanks(independent):
    axioms, _ = propositional(rng := np.random.default_rng(0), 12, "mixed")
    kb, with_blanks = base(axioms, table(rng, 8, 12, blanks=0.3, spread=1.0), independent=independent), []

    def out_of_time(work):
        with_blanks.extend(job for job in work.jobs if work.weigh and job.part.has_blanks)
        return sampled(work) if work.weigh else workload.in_turn(work)

    off, errors = compared(kb, out_of_time)
    assert with_blanks and (off <= errors).mean() >= 0.9 and np.median(errors) < 0.02


def test_the_same_input_gives_the_same_estimates():
    kb = labelled("graph", False, 0)
    assert np.array_equal(compared(kb), compared(kb))


@pytest.mark.parametrize("kinds", ["graph", "mixed"])
def test_the_heaviest_world_without_a_circuit(kinds):
    for seed in range(10):
        axioms, worlds = propositional(rng := np.random.default_rng(seed), 12, kinds)
        kb = base(axioms, table(rng, 3, 12), independent=True)
        compiler = Compiler(kb, kb.scores, ())
        (part,) = compiler.parts()
        logits = logit(kb.scores.probability)[np.stack(part.rows)]
        found, gaps = heaviest_worlds(compiler, part, logits)
        columns = [int(fact.expression.iri.rpartition("C")[2]) for fact in part.facts]
        assert not gaps
        assert np.array_equal(found, worlds[:, columns][(worlds[:, columns] @ logits.T).argmax(axis=0)])


def test_no_world_is_most_probable_where_a_label_has_the_score_0():
    labels = [f"ClassAssertion(:A :i{who})" for who in range(6)]
    scores = {f"i{who}": {"A": who / 10, "B": 0.2} for who in range(6)}
    assert not most_probable_world(base(labels, scores))[0].consistent
    scores["i0"]["A"] = 0.1
    assert len(most_probable_world(base(labels, scores))[1]) == 6


def test_a_rule_is_evidence_and_no_part_of_the_fit():
    rule = "DLSafeRule(Body(ClassAtom(:A Variable(:x))) Head(ClassAtom(:B Variable(:x))))"
    off, errors = compared(base([rule, "SubClassOf(:C :A)"], {"a": {"A": 0.8, "B": 0.3, "C": 0.4}}))
    assert off.max() < 0.03 and errors.max() <= 0.03


def test_definitions_move_the_marginals_as_in_the_exact_fit():
    axioms = ["SubClassOf(:B :P) SubClassOf(:C :P) EquivalentClasses(:A ObjectIntersectionOf(:B :C))"]
    axioms += ["SubClassOf(:D :P) DisjointClasses(:D :B) ClassAssertion(:P :a)"]
    off, errors = compared(base(axioms, {"a": {"P": 0.7, "B": 0.6, "C": 0.6, "A": 0.1, "D": 0.5}}))
    assert (off <= errors).all() and off.max() < 0.015


@pytest.mark.parametrize("parent", [0.3, 1e-4])
def test_a_family_gives_way_to_the_axioms(parent):
    axioms = ["SubClassOf(:Cat :Pet) DisjointClasses(:Dog :Shy) ClassAssertion(:Shy :b)"]
    scores = {"Cat": 0.9, "Dog": 0.0999, "Fox": 0.0001, "Pet": parent, "Shy": 0.8}
    scores |= {"Cat": 0.9999, "Dog": 0.00005, "Fox": 0.00005} if parent < 0.1 else {}
    off, errors = compared(base(axioms, {"a": scores, "b": scores}, families=[["Cat", "Dog", "Fox"]]))
    assert off.max() < 0.03 and errors.max() <= 0.03


def test_disjoint_branches_share_the_worlds_as_in_the_exact_fit():
    axioms = ["DisjointClasses(:C0 :C1 :C2)", *(f"SubClassOf(:C{i} :C{i // 3 - 1})" for i in range(3, 39))]
    off, errors = compared(base(axioms, table(np.random.default_rng(0), 5, 39, spread=1.5)))
    assert off.max() < 0.01 and errors.max() < 0.015


def test_clauses_that_are_too_many_to_list_are_learnt():
    kinds = " ".join(f":K{kind}" for kind in range(4))
    axioms = [f"SubClassOf(ObjectIntersectionOf({kinds}) :C40)"]
    axioms += [f"SubClassOf(:C{each} :K{each % 4})" for each in range(40)]
    scores = {f"C{each}": 0.5 if each < 8 else 1e-4 for each in range(41)}
    kb = base(axioms, {"a": scores})
    exact = Plan(kb, scope="scored classes").evaluate(kb).results
    rows = Plan(kb, scope="scored classes", schedule=sampled).evaluate(kb).results
    assert max(abs(row.lower_estimate - true.lower) for row, true in zip(rows, exact, strict=True)) < 0.02
    assert max(row.error for row in rows) <= 0.03


def test_evidence_reaches_past_a_long_clause():
    axioms = ["SubClassOf(ObjectIntersectionOf(:A :B) :C) ClassAssertion(ObjectComplementOf(:C) :a)"]
    off, errors = compared(base(axioms, {"a": {"A": 0.3, "B": 0.3, "C": 0.3}}))
    assert off.max() < 0.03 and errors.max() <= 0.03


def test_what_hangs_under_the_labels_needs_no_sampling():
    """The rare classes are in about ten worlds of a population, and yet their ratios are exact."""
    axioms = ["SubClassOf(:B :A) SubClassOf(:C :B) SubClassOf(:D :B) SubClassOf(:E :D) ClassAssertion(:A :a)"]
    off, _ = compared(base(axioms, {"a": {"A": 0.04, "B": 0.011, "C": 0.003, "D": 0.005, "E": 0.007}}))
    assert off.max() < 1e-6


@pytest.mark.parametrize("top", [0.2, 0.7])
def test_labels_that_part_a_tie_leave_only_the_classes_between_them_in_doubt(top):
    """A, M and B are tied. Either M or B is where the labels part them; C, D and E do not depend on which."""
    pairs = "MA", "BM", "CA", "DA", "EC", "ED", "FM"
    axioms = [*(f"SubClassOf(:{a} :{b})" for a, b in pairs), "ClassAssertion(:A :a)"]
    scores = {"A": top, "M": top + 0.1, "B": top + 0.2, "C": 0.15, "D": 0.15, "E": 0.05, "F": 0.02}
    kb = base([*axioms, "ClassAssertion(ObjectComplementOf(:B) :a)"], {"a": scores})
    off, errors = compared(kb)
    names = [row.class_[-1] for row in Plan(kb, kb.individuals, schedule=sampled).evaluate(kb).results]
    errors_of = dict(zip(names, errors, strict=True))
    assert (off <= 1.5 * errors).all()
    assert errors_of["M"] >= 0.5
    assert max(errors_of[each] for each in "ABCDEF") < 0.05


def test_worlds_mix_under_a_rare_class():
    """They start with the children nested, and 32 sweeps of random pairs would leave them so."""
    clauses = [(-child, 1) for child in range(2, 22)]
    f, rng = packed(clauses, 21), np.random.default_rng(0)
    counts = np.array([160] + 20 * [80])
    x = population.nested(counts, np.argsort(counts), rng.permutation(64 * 256))
    mix(x, f, np.ones(len(clauses), np.bool_), 32, rng)
    assert np.array_equal(population.counted(x), counts) and not population.broken(x, f).any()
    assert population.counted(x[1:-1] & x[2:]).mean() == pytest.approx(40, abs=4)


def test_tied_variables_are_renamed_to_one_with_the_same_worlds():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        clauses = [
            tuple(rng.choice([-1, 1], size) * (rng.choice(9, size, False) + 1)) for size in rng.choice([2, 3], 8)
        ]
        first, places = blocks(rng.choice(9, (2, 4)), 9)
        for world in assignments(len(first)):
            x = np.where(world, population.ALL, population.NONE)[:, np.newaxis]
            whole = population.broken(x[places], f := packed(clauses, 9))
            assert population.broken(x, renamed(f, places)).any() == whole.any()


def test_simplified_clauses_permit_the_same_worlds():
    def permitted(clauses, atoms):
        x = assignments(atoms)
        return x[np.all([np.any([x[:, abs(i) - 1] == (i > 0) for i in each], axis=0) for each in clauses], axis=0)]

    for seed in range(100):
        rng = np.random.default_rng(seed)
        drawn = (rng.choice(10, rng.choice([2, 2, 3, 4]), replace=False) + 1 for _ in range(14))
        clauses = [(*(-each[1:]).tolist(), int(each[0]) * (1 if rng.random() < 0.9 else -1)) for each in drawn]
        shorter = vivified([*about_facts(clauses, 6), (-1, 1)], 6)
        assert np.array_equal(
            np.unique(permitted(shorter, 6), axis=0), np.unique(permitted(clauses, 10)[:, :6], axis=0)
        )
