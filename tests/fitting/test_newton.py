import numpy as np
import pytest
from baobab_owl.circuit import counts
from baobab_owl.circuit.covariance import SparseSystem, TooDense
from baobab_owl.circuit.flat import Builder
from baobab_owl.engine.fitting.newton import Newton
from circuit_examples import assignments, exactly_one, exclusive_pairs, random_circuit, world_weights
from fit_examples import shortfall

NO_FAMILY = np.zeros(7, bool)
SEEDS = [seed for seed in range(30) if random_circuit(seed)[1].sum() > 1]


def sigmoid(x):
    return np.exp(counts.log_sigmoid(x))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sparse_system_is_the_covariance_matrix(seed):
    (circuit, (table,)), rng = random_circuit(seed), np.random.default_rng(seed)
    logits, extra, right = rng.normal(size=(11, 7)), rng.random((11, 5)), rng.normal(size=(11, 5))
    found = SparseSystem(circuit, range(2, 7), 10**6).solve(logits, extra, right, rng.random(11) < 0.5)
    for row, weights in enumerate(world_weights(sigmoid(logits)) * table):
        covariance = np.cov(assignments(7)[:, 2:].T, aweights=weights, bias=True)
        np.testing.assert_allclose((covariance + np.diag(extra[row])) @ found[row], right[row], atol=1e-10)


def test_a_narrow_circuit_costs_its_size_and_not_the_cube_of_its_variables():
    builder = Builder(300)
    for circuit in (builder.circuit([exactly_one(builder, range(1, 301))]), exclusive_pairs(150)):
        SparseSystem(circuit, range(300), 60 * 300)
        with pytest.raises(TooDense):
            SparseSystem(circuit, range(300), 300)


@pytest.mark.parametrize("spread", [1.5, 10])
@pytest.mark.parametrize("seed", SEEDS)
def test_both_ways_find_the_nearest_marginals(seed, spread):
    (circuit, (table,)), rng = random_circuit(seed), np.random.default_rng(seed)
    scores = rng.normal(0, spread, (40, 7)).clip(-30, 30)
    dense, sparse = (Newton(circuit, 0, NO_FAMILY, 10**6, sparse=way).fit(scores) for way in (False, True))
    assert dense.settled.all() and sparse.settled.all()
    np.testing.assert_allclose(sigmoid(sparse.marginals), sigmoid(dense.marginals), atol=1e-5)
    gradients = np.nan_to_num(sparse.marginals - scores, posinf=0, neginf=0)
    for gradient, marginals in zip(gradients, sigmoid(sparse.marginals), strict=True):
        assert shortfall(assignments(7)[table], gradient, marginals) < 1e-4


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_second_fit_keeps_the_marginals_and_weighs_every_world(seed, sparse):
    (circuit, (table,)), rng = random_circuit(seed), np.random.default_rng(seed)
    newton = Newton(circuit, 0, NO_FAMILY, 10**6, sparse=sparse)
    first = newton.fit(rng.normal(0, 3, (20, 7)))
    second = newton.fit(first.marginals)
    assert second.settled.all()
    np.testing.assert_allclose(sigmoid(second.marginals), sigmoid(first.marginals), atol=1e-7)
    assert abs(second.logits[np.isfinite(first.marginals)]).max() < 200
    assert (second.log_counts > -np.inf).all() and table.any()


@pytest.mark.parametrize("seed", range(30))
def test_possible_literals_are_those_of_some_world_with_weight(seed):
    (circuit, (table,)), rng = random_circuit(seed), np.random.default_rng(seed)
    logits = rng.choice([-np.inf, np.inf, 1e7, -1e7, 0, 1], (13, 7))
    worlds = assignments(7)[table]
    for row, found in zip(logits, counts.possible_literals(circuit, logits), strict=True):
        kept = worlds[np.where(worlds, row > -np.inf, row < np.inf).all(axis=1)]
        assert np.array_equal(found, np.stack([kept.any(axis=0), (~kept).any(axis=0)], axis=1))
