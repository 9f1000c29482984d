from itertools import islice

import numpy as np
import pytest
from baobab_owl.circuit import worlds
from baobab_owl.circuit.flat import conjoin
from circuit_examples import assignments, exclusive_pairs, random_circuit, random_probabilities, world_weights

SEEDS = range(15)


def position(world):
    return world @ (1 << np.arange(world.shape[-1])[::-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_enumeration_gives_each_model_once(seed):
    circuit, (table,) = random_circuit(seed)
    assert sorted(position(world) for world in worlds.models(circuit)) == np.flatnonzero(table).tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_most_probable_world_is_the_heaviest(seed):
    circuit, (table,) = random_circuit(seed)
    p = random_probabilities(seed, 30, 7)
    weights = world_weights(p) * table
    best, log_weights = worlds.most_probable(circuit, p)
    np.testing.assert_allclose(np.exp(log_weights), weights.max(1), rtol=1e-12)
    np.testing.assert_allclose(weights[np.arange(30), position(best)], weights.max(1), rtol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_ranking_equals_sorting(seed):
    circuit, (table,) = random_circuit(seed)
    p = random_probabilities(seed, 1, 7)
    (weights,) = world_weights(p) * table
    found = list(worlds.ranked(circuit, p[0]))
    positions, expected = [position(world) for world, _ in found], np.sort(weights[weights > 0])[::-1]
    assert sorted(positions) == np.flatnonzero(weights).tolist()
    np.testing.assert_allclose(weights[positions], expected, rtol=1e-11)
    np.testing.assert_allclose(np.exp([log_weight for _, log_weight in found]), expected, rtol=1e-11)


@pytest.mark.parametrize("seed", range(1, 5))
def test_sample_frequencies_follow_the_weights(seed):
    circuit, (table,) = random_circuit(seed)
    p, count = np.random.default_rng(seed).uniform(0.1, 0.9, (2, 7)), 20_000
    drawn = worlds.sample(circuit, p, count, np.random.default_rng(0))
    for row, weights in enumerate(world_weights(p) * table):
        expected = count * weights / weights.sum()
        seen = np.bincount(position(drawn[:, row]), minlength=len(table))
        assert not seen[~table].any()
        assert np.all(abs(seen - expected) <= 5 * np.sqrt(expected) + 2)
    assert np.array_equal(drawn, worlds.sample(circuit, p, count, np.random.default_rng(0)))


def test_nothing_is_drawn_from_an_impossible_row():
    with pytest.raises(ValueError, match="row 1 permits no world"):
        worlds.sample(exclusive_pairs(1), [[0.5, 0.5], [1, 1]], 1, np.random.default_rng(0))


def test_the_first_ten_of_2_to_the_100():
    circuit = exclusive_pairs(100)
    first = np.array(list(islice(worlds.models(circuit), 10)))
    best = np.array([world for world, _ in islice(worlds.ranked(circuit, np.full(200, 0.5)), 10)])
    for found in first, best:
        assert len(np.unique(found, axis=0)) == 10
        assert np.all(found[:, ::2] != found[:, 1::2])


@pytest.mark.parametrize("variables", [0, 3])
def test_a_true_circuit_has_every_world(variables):
    found = sorted(world.tolist() for world in worlds.models(conjoin([], variables)))
    assert found == assignments(variables).tolist()
