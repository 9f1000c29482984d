"""WmcLayer against KLay: log Z and its gradient from float32 logits, on the same SDDs.

    python -m benchmarks.layer [--device cuda] [--eager]

KLay runs in its log semiring on a 2-D batch, compiled and not, and the faster of the two counts.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable

import klay
import torch
from baobab_owl.circuit.flat import from_sdd
from baobab_owl.circuit.saved import SavedAtom, SavedCircuit
from baobab_owl.nn import WmcLayer
from pysdd.sdd import SddManager, SddNode, Vtree
from torch import Tensor
from torch.nn.functional import logsigmoid

CIRCUITS = (50, 7), (100, 10), (200, 14)
"""The number of variables, and how far apart those of a clause may lie."""
BATCHES = 1, 64, 1024
ROUNDS = 5
ROUND_SECONDS = 0.1

LogCount = Callable[[Tensor], Tensor]


def banded_sdd(variables: int, band: int) -> SddNode:
    """As many random clauses as variables, each over three variables that lie close together."""
    rng, manager = random.Random(0), SddManager.from_vtree(Vtree(variables, vtree_type="balanced"))
    parts = []
    for position in range(variables):
        first = min(position, variables - band) + 1
        a, b, c = (manager.literal(v * rng.choice([1, -1])) for v in rng.sample(range(first, first + band), 3))
        parts.append(a | b | c)
    while len(parts) > 1:
        parts = [parts[i] & parts[i + 1] if i + 1 < len(parts) else parts[i] for i in range(0, len(parts), 2)]
    return parts[0]


def klay_count(sdd: SddNode, device: str, compiled: bool) -> LogCount:
    circuit = klay.Circuit()
    circuit.add_sdd(sdd)
    module = circuit.to_torch_module("log", compile=compiled).to(device)
    return lambda logits: module(logsigmoid(logits), logsigmoid(-logits))[:, 0]


def step(count: LogCount, logits: Tensor) -> tuple[Tensor, Tensor]:
    log_z = count(logits)
    return log_z.detach(), torch.autograd.grad(log_z.sum(), logits)[0]


def seconds(count: LogCount, logits: Tensor) -> float:
    """The mean time of a step over one round."""
    steps, start = 0, time.perf_counter()
    while not steps or time.perf_counter() - start < ROUND_SECONDS:
        step(count, logits)
        steps += 1
    if logits.is_cuda:
        torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--eager", action="store_true", help="skip KLay's compiled form, which takes minutes to build")
    options = parser.parse_args()
    torch.manual_seed(0)
    print("| Elements | Atoms | Depth | Batch | KLay, ms | Baobab, ms | Ratio |\n|--:|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for variables, band in CIRCUITS:
        sdd = banded_sdd(variables, band)
        circuit = from_sdd([sdd])
        layer = WmcLayer(SavedCircuit(circuit, [SavedAtom(f"x{v}") for v in range(variables)])).to(options.device)
        for batch in BATCHES:
            # Past eight recompilations KLay would fall back to a slower path.
            torch.compiler.reset()
            peers = [klay_count(sdd, options.device, compiled) for compiled in [False, True][: 2 - options.eager]]
            logits = torch.randn(batch, variables, device=options.device, requires_grad=True)
            for peer in peers * 2:
                torch.testing.assert_close(step(layer, logits), step(peer, logits), atol=1e-3, rtol=1e-4)
            rounds = [[seconds(count, logits) for count in (layer, *peers)] for _ in range(ROUNDS)]
            ours, *theirs = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
            ratios.append(min(theirs) / ours)
            case = f"{circuit.size:,} | {variables} | {circuit.depth} | {batch:,}"
            print(f"| {case} | {min(theirs):,.2f} | {ours:,.2f} | {ratios[-1]:.1f}x |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x", end=", ")
    print(f"on {options.device} with {torch.get_num_threads()} threads.")


if __name__ == "__main__":
    main()
