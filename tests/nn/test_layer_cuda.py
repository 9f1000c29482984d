"""The Triton kernel runs on a GPU where there is one, and in Triton's interpreter otherwise."""

import importlib.util

import numpy as np
import pytest
from baobab_owl.circuit import kernel
from baobab_owl.circuit.counts import to_logits
from baobab_owl.circuit.flat import Builder, conjoin
from baobab_owl.circuit.saved import SavedAtom, SavedCircuit
from circuit_examples import exactly_one, exclusive_pairs, random_circuit, random_probabilities

torch = pytest.importorskip("torch")
triton = pytest.importorskip("triton")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def fresh_module():
    """Triton decides between compiling and interpreting when a kernel is defined."""
    specification = importlib.util.find_spec("baobab_owl.nn.layer_cuda")
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setenv("TRITON_INTERPRET", "1" if DEVICE == "cpu" else "0")
    module = fresh_module()
    if DEVICE == "cpu":
        module._TILES = 4, 4
    return module


def compare(gpu, circuit, logits, order, dtype=torch.float64):
    rng = np.random.default_rng(0)
    seeds = rng.normal(size=(len(logits), len(circuit.roots))) if order else None
    direction = rng.normal(size=(*logits.shape, 2)) if order == 2 else None
    tensors = (None if a is None else torch.tensor(a, dtype=dtype, device=DEVICE) for a in (logits, seeds, direction))
    expected = kernel.sweep(circuit, logits, seeds, direction, flows=order > 0)
    for found, wanted in zip(gpu.sweep(circuit, *tensors, order > 0), expected, strict=True):
        torch.testing.assert_close(found.cpu(), torch.tensor(wanted, dtype=dtype))


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_it_equals_the_cpu_kernel_with_zero_weights_and_many_roots(gpu, seed, order):
    circuit, _ = random_circuit(seed, roots=5)
    gpu._SCRATCH = 2 * (circuit.leaves + circuit.nodes)
    compare(gpu, circuit, to_logits(circuit, random_probabilities(seed, 3, 7)), order)


def test_a_node_wider_than_a_tile(gpu):
    builder, width = Builder(gpu._TILES[0] * 2 + 3), gpu._TILES[0] * 2 + 3
    circuit = builder.circuit([exactly_one(builder, range(1, width + 1))])
    logits = np.random.default_rng(0).normal(size=(3, width))
    logits[1, :5], logits[2, :2] = -np.inf, np.inf
    compare(gpu, circuit, logits, 2)


def test_float32_stays_accurate_under_a_tiny_count(gpu):
    logits = np.float32(np.random.default_rng(0).normal(-1e4, 1, (1, 16))).astype(float)
    compare(gpu, exclusive_pairs(8), logits, 1, torch.float32)


@pytest.mark.parametrize("batch", [0, 1])
def test_a_circuit_without_nodes(gpu, batch):
    compare(gpu, conjoin([], 2), np.zeros((batch, 2)), 2)


def test_the_layer_gives_the_same_values_and_gradients_through_it(gpu, monkeypatch):
    from baobab_owl import nn

    def results(device):
        logits = torch.linspace(-2, 3, 8).view(4, 2).T.to(device).requires_grad_()
        values = layer.to(device)(logits, {"D": True}), layer.posteriors(logits)[:, 0]
        return [tensor.cpu() for value in values for tensor in (value, *torch.autograd.grad(value.sum(), logits))]

    layer = nn.WmcLayer(SavedCircuit(exclusive_pairs(2), [SavedAtom(name) for name in "ABCD"], [[0, 1]]))
    expected = results("cpu")
    monkeypatch.setattr(nn, "layer_cuda", gpu, raising=False)
    monkeypatch.setattr(nn.layer_autograd, "_has_triton", lambda device: True)
    torch.testing.assert_close(results(DEVICE), expected)
    assert layer.circuit in gpu._layouts


@pytest.mark.parametrize(("real", "absent"), [("fp32", ["direction"]), ("fp32", ["seeds", "direction"]), ("fp64", [])])
def test_it_compiles_to_gpu_code(monkeypatch, tmp_path, real, absent):
    monkeypatch.setenv("TRITON_INTERPRET", "0")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    rows = fresh_module().rows
    constants = {"TILE": 256, "FLOWS": True, **dict.fromkeys(absent)}
    kinds = ["*i32"] * 5 + [f"*{real}"] * 6 + ["*fp64", f"*{real}"] + ["i32"] * 5 + ["constexpr"] * 2
    signature = dict(zip(rows.arg_names, kinds, strict=True)) | dict.fromkeys(absent, "constexpr")
    source = triton.compiler.ASTSource(rows, signature, constants)
    target = triton.backends.compiler.GPUTarget("cuda", 90, 32)
    assert triton.compile(source, target, {"num_warps": 8, "enable_fp_fusion": True}).asm["cubin"]
