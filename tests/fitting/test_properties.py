"""What docs/semantics.md promises of the fit, on ontologies whose worlds can be listed."""

import numpy as np
import pytest
from baobab_owl.engine.fitting.groups import grouped
from baobab_owl.engine.fitting.weights import Fit
from baobab_owl.engine.labels import without_labels
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.owl import model as m
from baobab_owl.questions.query import Plan, query
from fit_examples import NS, base, bounds, logit, propositional, shortfall, table

PLAIN = Policy(labels=False, quick_fit=False)
CLASSES = [f"C{i}" for i in range(7)]
every_kind = pytest.mark.parametrize(
    ("kinds", "seed"), [(kinds, seed) for kinds in ("tree", "graph", "cycles", "mixed") for seed in range(6)]
)


def rows_of(result, scores):
    """For each individual: which classes are scored, their scores, and their posteriors."""
    found = bounds(result)
    for who, row in scores.items():
        assert all(found[who, name][0] == found[who, name][1] for name in row)
        yield who, [*map(CLASSES.index, row)], np.array([*row.values()]), np.array([found[who, c][0] for c in row])


def log_losses(worlds, p):
    with np.errstate(divide="ignore"):
        return -np.log(np.where(worlds, p, 1 - p)).sum(axis=1)


@every_kind
def test_scores_that_the_ontology_allows_come_back_unchanged(kinds, seed):
    rng = np.random.default_rng(seed)
    axioms, worlds = propositional(rng, 7, kinds)
    mixtures = [rng.dirichlet(np.ones(size)) @ worlds[rng.choice(len(worlds), size)] for size in (1, 2, 3, 9, 30, 30)]
    scores = {f"i{row}": dict(zip(CLASSES, p.round(14), strict=True)) for row, p in enumerate(mixtures)}
    kb = base(axioms, scores)
    for way in (DEFAULT, PLAIN):
        result = Plan(kb, policy=way).evaluate(kb)
        assert (result.exact, result.log_mass, result.conflicts) == (True, pytest.approx(0, abs=1e-7), [])
        for _, _, p, posteriors in rows_of(result, scores):
            np.testing.assert_allclose(posteriors, p, atol=1e-6)


@pytest.mark.parametrize("blanks", [0, 0.3])
@every_kind
def test_others_move_least_and_no_truth_is_harmed(kinds, seed, blanks):
    rng = np.random.default_rng(seed)
    (axioms, worlds), scores = propositional(rng, 7, kinds), table(rng, 12, 7, blanks)
    result = query(base(axioms, scores, CLASSES))
    conflicts = {each.individual.removeprefix(NS): each.conflict for each in result.conflicts}
    assert (result.exact, result.log_mass) == (True, 0)
    assert [*conflicts.values()] == sorted(conflicts.values(), reverse=True)
    for who, columns, p, posteriors in rows_of(result, scores):
        permitted = worlds[:, columns]
        free = permitted.any(axis=0) & ~permitted.all(axis=0)
        assert np.array_equal((posteriors > 0) & (posteriors < 1), free)
        assert shortfall(permitted[:, free], logit(posteriors[free]) - logit(p[free]), posteriors[free]) < 1e-4
        # The least that any truth gains is the divergence, which is the conflict.
        gains = log_losses(permitted, p) - log_losses(permitted, posteriors)
        assert gains.min() == pytest.approx(conflicts.get(who, 0), abs=1e-4)
        assert gains.min() > -1e-6


@every_kind
def test_the_distribution_is_the_one_of_greatest_entropy(kinds, seed):
    """Iterative proportional fitting finds it too, and the bounds of unscored classes and the mass then follow."""
    rng = np.random.default_rng(seed)
    axioms, worlds = propositional(rng, 7, kinds)
    seen, of_world = np.unique(worlds[:, :5], axis=0, return_inverse=True)
    p, weights = (rng.dirichlet(np.ones(len(seen))) @ seen).round(14), np.full(len(seen), 1 / len(seen))
    for column in [*range(5)] * 400:
        now = weights @ seen[:, column]
        if 0 < p[column] < 1:
            weights *= np.where(seen[:, column], p[column] / now, (1 - p[column]) / (1 - now))
    told = int(rng.choice(np.flatnonzero(worlds.any(axis=0))))
    weights *= np.bincount(of_world, worlds[:, told]) > 0
    result = query(base(axioms, {"a": dict(zip(CLASSES, p, strict=False))}, CLASSES, given=[f"a Type C{told}"]))
    assert np.exp(result.log_mass) == pytest.approx(weights.sum(), abs=1e-5)
    assert sum(each.conflict for each in result.conflicts) == pytest.approx(-result.log_mass, abs=1e-5)
    for column, name in enumerate(CLASSES):
        can, can_fail = (np.bincount(of_world, worlds[:, told] & (worlds[:, column] == v)) > 0 for v in (True, False))
        expected = weights @ ~can_fail / weights.sum(), weights @ can / weights.sum()
        assert bounds(result).get(("a", name), (0, 1)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("spread", [2, 12])
@every_kind
def test_the_shortcuts_change_nothing_and_only_logic_is_certain(kinds, seed, spread):
    rng = np.random.default_rng(seed)
    (axioms, _), scores = propositional(rng, 8, kinds), table(rng, 30, 7, 0.2 * (seed % 2), spread)
    kb = base([*axioms, "ClassAssertion(:Other :i0)", "ObjectPropertyAssertion(:r :i1 :i2)"], scores, [*CLASSES, "C7"])
    for classes in (None, {NS + "C0": m.Class(NS + "C0")}):
        quick, plain = (Plan(kb, classes=classes, policy=way).evaluate(kb) for way in (DEFAULT, PLAIN))
        multiplied = bounds(query(kb.with_(independent=True), classes=classes))
        assert quick.exact and plain.exact
        for key, (lower, upper) in bounds(plain).items():
            found = bounds(quick).get(key, (0, 1))
            assert found == pytest.approx((lower, upper), abs=3e-5)
            before = multiplied.get(key, (0, 1))
            assert (lower == 1, upper == 0) == (found[0] == 1, found[1] == 0) == (before[0] == 1, before[1] == 0)


@every_kind
def test_evidence_against_the_fit_is_never_inconsistent(kinds, seed):
    rng = np.random.default_rng(seed)
    (axioms, worlds), scores = propositional(rng, 7, kinds), table(rng, 8, 7, spread=6)
    truths = dict(zip(scores, worlds[rng.choice(len(worlds), 8)], strict=True))
    given = [f"{who} Type {'not ' * (not v)}C{i}" for who, truth in truths.items() for i, v in enumerate(truth)]
    result = query(base(axioms, scores, given=given))
    assert result.consistent and result.exact and result.log_mass > -8 * 200
    assert all(np.array_equal(posteriors, truths[who]) for who, _, _, posteriors in rows_of(result, scores))


def test_many_rows_are_fitted_as_few_are():
    rng = np.random.default_rng(1)
    for kinds in ("graph", "mixed"):
        (axioms, _), scores = propositional(rng, 7, kinds), table(rng, 12_000, 7, 0.1)
        few = dict([*scores.items()][::400])
        whole, some = (
            bounds(query(base(axioms, each), classes={NS + "C0": m.Class(NS + "C0")})) for each in (scores, few)
        )
        assert [whole[key][0] for key in some] == pytest.approx([lower for lower, _ in some.values()], abs=1e-5)


@pytest.mark.parametrize("independent", [False, True])
@every_kind
def test_labels_as_values_are_labels_as_axioms(kinds, seed, independent):
    rng = np.random.default_rng(seed)
    axioms, worlds = propositional(rng, 7, kinds)
    scores = {
        f"i{row}": dict(
            zip(CLASSES, rng.dirichlet(np.ones(99)) @ worlds[rng.choice(len(worlds), 99)] * 0.98 + 0.01, strict=True)
        )
        for row in range(12)
    }
    del scores["i0"]["C3"]
    likely = worlds[rng.choice(len(worlds), 12)]
    given = [f"i{row} Type {'not ' * (not likely[row][i])}C{i}" for row in range(12) for i in rng.choice(7, 2)]
    kb = base(axioms, scores, given=given, independent=independent)
    assert len(without_labels(kb)[1].rows) > 12
    quick, plain = (Plan(kb, policy=way).evaluate(kb) for way in (DEFAULT, PLAIN))
    assert quick.log_mass == pytest.approx(plain.log_mass, abs=1e-4)
    assert bounds(quick) == {key: pytest.approx(found, abs=1e-4) for key, found in bounds(plain).items()}
    for contradiction in (["i1 Type C0", "i1 Type not C0"], ["i2 Type C6"]):
        scores["i2"]["C6"] = 0 if len(contradiction) == 1 else 0.5
        assert not query(base(axioms, scores, given=given + contradiction, independent=independent)).consistent


@pytest.mark.parametrize("spread", [1, 8])
def test_a_graph_of_many_classes_is_weighed_without_newton(spread, monkeypatch):
    rng = np.random.default_rng(spread)
    axioms = [f"SubClassOf(:C{i} :C{parent})" for i in range(1, 60) for parent in rng.integers(max(0, i - 9), i, 2)]
    axioms += ["EquivalentClasses(:C20 :C21)", *(f"ClassAssertion(:C0 :i{row})" for row in range(3))]
    kb = base(axioms, table(rng, 6, 60, 0.05, spread))
    plain = Plan(kb, policy=PLAIN).evaluate(kb)
    monkeypatch.setattr("baobab_owl.engine.fitting.tables.Newton", None)
    quick = query(kb)
    assert quick.exact and quick.log_mass == pytest.approx(plain.log_mass, abs=1e-4)
    assert bounds(quick) == {key: pytest.approx(found, abs=3e-5) for key, found in bounds(plain).items()}


@pytest.mark.parametrize(
    ("more", "is_plain"),
    [
        ("", True),
        ("ObjectPropertyDomain(:r :C6)", False),
        ("ObjectPropertyRange(:r ObjectComplementOf(:C0))", False),
        ("SubClassOf(ObjectSomeValuesFrom(:s :C0) :C6)", False),
        ("SubObjectPropertyOf(:r owl:bottomObjectProperty)", False),
        ("SubClassOf(owl:Thing ObjectOneOf(:o))", False),
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_relations_leave_a_hierarchy_plain_unless_something_looks_at_them(seed, more, is_plain):
    rng = np.random.default_rng(seed)
    axioms = [*propositional(rng, 7, "graph")[0], more, "TransitiveObjectProperty(:r) SubObjectPropertyOf(:r :s)"]
    axioms += (f"SubClassOf(:C{a} ObjectSomeValuesFrom(:r :C{b}))" for a, b in rng.integers(1, 6, size=(4, 2)))
    kb = base(axioms, table(rng, 5, 7))
    assert grouped(kb, kb.scores.predicates).is_plain.all() == is_plain
    quick, plain = (bounds(Plan(kb, policy=way).evaluate(kb)) for way in (DEFAULT, PLAIN))
    assert quick == {key: pytest.approx(found, abs=3e-5) for key, found in plain.items()}


@pytest.mark.parametrize("blanks", [0, 0.3])
@pytest.mark.parametrize("spread", [0.5, 3, 12])
@pytest.mark.parametrize("count", [2, 3, 30])
def test_classes_that_exclude_each_other_have_a_closed_form(count, spread, blanks):
    rng, names = np.random.default_rng(count), [f"C{i}" for i in range(count)]
    scores = table(rng, 30, count, blanks, spread)
    scores["i0"]["C0"], scores["i1"]["C0"], scores["i2"] = 1, 0, dict.fromkeys(names, 0)
    scores["i3"], scores["i4"] = dict.fromkeys(names, 1 / count), dict.fromkeys(names, 0.5 / count)
    axioms = [f"DisjointClasses(:{' :'.join(names)})", "SubClassOf(:C0 :Above)", "DisjointClasses(:C1 :Other)"]
    kb = base([*axioms, *(f"ClassAssertion(:Other :i{row})" for row in range(8) if row != 6)], scores)
    assert all(each.is_exclusive for each in Fit(kb)._tables)
    quick, plain = (Plan(kb, policy=way).evaluate(kb) for way in (DEFAULT, PLAIN))
    assert quick.exact and bounds(quick) == {k: pytest.approx(found, abs=3e-5) for k, found in bounds(plain).items()}
    if spread < 12:  # beyond that, the evidence leaves only worlds of vanishing weight
        assert quick.log_mass == pytest.approx(plain.log_mass, abs=1e-4)
    scores["i0"]["C1"] = 1
    assert not query(base(axioms, scores)).consistent


@pytest.mark.parametrize(
    "axioms",
    [
        "DisjointUnion(owl:Thing :C0 :C1 :C2)",
        "DisjointClasses(:C0 :C1) SubClassOf(:C2 :C0)",
        "DisjointClasses(:C0 :C1) DisjointClasses(:C1 :C2)",
        "DisjointClasses(:C0 :C1 :C2) SubClassOf(:C2 owl:Nothing)",
    ],
)
def test_what_is_nearly_that_has_none(axioms):
    assert [each.is_exclusive for each in Fit(base([axioms], table(np.random.default_rng(0), 3, 3)))._tables] == [False]
