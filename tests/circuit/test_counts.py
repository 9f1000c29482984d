import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from baobab_owl.circuit import counts, kernel
from baobab_owl.circuit.flat import Builder, first_root, leaf
from baobab_owl.circuit.smoothing import Scopes, smooth
from circuit_examples import assignments, exclusive_pairs, random_circuit, random_probabilities, world_weights


@pytest.fixture(params=["numpy", "numba"])
def either_path(request):
    """Repeats a table's rows until NumPy takes them in several chunks, or leaves them to the kernel."""

    def repeated(circuit, rows):
        cells = counts._CHUNK if request.param == "numpy" else counts._SMALL
        return np.tile(rows, (cells // (max(len(rows), 1) * (circuit.size + circuit.leaves)) + 1, 1))

    return repeated


@pytest.mark.parametrize("batch", [0, 1, 19])
@pytest.mark.parametrize("seed", range(12))
def test_counts_and_marginals_equal_brute_force(either_path, seed, batch):
    circuit, table = random_circuit(seed, roots=3)
    weights = world_weights(some := random_probabilities(seed, batch, 7))
    p, signs = either_path(circuit, some), np.hstack([assignments(7), ~assignments(7)])
    rows = np.arange(len(p)) % max(batch, 1)
    expected, (true, false) = (weights @ table.T)[rows], np.hsplit(((weights * table[0]) @ signs)[rows], 2)
    np.testing.assert_allclose(np.exp(counts.log_counts(circuit, p)), expected, rtol=1e-12)
    few = kernel.sweep(circuit, counts.to_logits(circuit, some)).counts
    np.testing.assert_allclose(np.exp(few), weights @ table.T, rtol=1e-12)
    log_count, posteriors = counts.marginals(circuit, p)
    np.testing.assert_allclose(np.exp(log_count), expected[:, 0], rtol=1e-12)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(posteriors, true / (true + false), rtol=1e-12)
    assert np.all(posteriors[(false == 0) & (true > 0)] == 1)
    rough, weighs = counts.rough_marginals(first_root(circuit), counts.to_logits(circuit, p)), log_count > -np.inf
    np.testing.assert_allclose(rough[weighs], posteriors[weighs], atol=1e-12)


def test_ten_thousand_atoms_do_not_underflow(either_path):
    circuit = exclusive_pairs(5000)
    log_count, posteriors = counts.marginals(circuit, either_path(circuit, np.tile([1e-200, 3e-200], 5000)[None]))
    np.testing.assert_allclose(log_count, 5000 * np.log(4e-200), rtol=1e-13)
    np.testing.assert_allclose(posteriors, np.tile([0.25, 0.75], (len(posteriors), 5000)), rtol=1e-8)


def test_model_counts_pass_64_bits():
    assert counts.model_counts(exclusive_pairs(5000)) == [2**5000]


def test_depth_needs_no_recursion(either_path):
    builder, node = Builder(3000), leaf(1)
    for v in range(2, 3001):
        node = builder.decision([(leaf(v), node)])
    circuit = builder.circuit([node])
    assert counts.model_counts(circuit) == [1]
    assert np.all(counts.marginals(circuit, either_path(circuit, np.full((1, 3000), 0.1)))[1] == 1)


@pytest.mark.parametrize("bad", [[[0.5, 1.5]], [[0.5, np.nan]], [0.5, 0.5], [[0.5]]])
def test_bad_probabilities_are_refused(bad):
    with pytest.raises(ValueError, match="probabilit"):
        counts.log_counts(exclusive_pairs(1), bad)


@pytest.mark.parametrize("seed", range(12))
def test_no_branch_of_a_smooth_circuit_omits_a_variable(seed):
    circuit, table = random_circuit(seed)
    smoothed = smooth(circuit)
    scopes = Scopes(smoothed)
    assert scopes.of_element == np.repeat(scopes.of_node[smoothed.leaves :], np.diff(smoothed.starts)).tolist()
    assert scopes.sizes[scopes.of_node[smoothed.roots[0]]] == (7 if table.any() else 0)


def test_threads_give_the_same_numbers():
    circuit, _ = random_circuit(1, roots=2)
    rows = 3 * kernel._THREAD_WORK // (circuit.size + circuit.leaves) + 61
    logits, seeds = np.random.default_rng(0).normal(size=(rows, 7)), np.ones((rows, 2))
    alone, together = (kernel.sweep(circuit, logits, seeds, flows=True, threads=n) for n in (1, 3))
    assert all(np.array_equal(a, b) for a, b in zip(alone, together, strict=True))


def test_a_small_job_does_not_load_numba():
    script = (
        "import sys; from baobab_owl.circuit import counts, flat, saved, worlds;"
        "circuit = flat.conjoin([], 1); counts.marginals(circuit, [[0.5]]); counts.log_counts(circuit, [[0.5]]);"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder by XDG_CACHE_HOME")
def test_the_kernel_is_cached_where_the_package_folder_cannot_be_written(tmp_path):
    package = shutil.copytree(
        Path(kernel.__file__).parents[1], tmp_path / "baobab_owl", ignore=shutil.ignore_patterns("__pycache__")
    )
    # File modes do not stop root, but a file in the place of the folder does.
    (package / "circuit" / "__pycache__").touch()
    script = (
        "import numpy; from baobab_owl.circuit import flat, kernel; kernel.sweep(flat.conjoin([], 1), numpy.eye(1))"
    )
    environment = {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)
    assert list((tmp_path / "cache").rglob("kernel*.nbc"))
