"""The four experiments, each as a table over seeds with the paper's figures beside ours."""

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from baobab_owl.circuit.counts import model_counts
from baobab_owl.errors import InputError
from baobab_owl.experiments import mnist_disjunction, mnist_sroiq, pizza_synthetic, pizzaiolo
from baobab_owl.experiments.horn import HornShare, horn_share
from baobab_owl.experiments.runs import Run, run_seed
from baobab_owl.experiments.task import Task, ontology_path
from baobab_owl.owl.loading import load
from baobab_owl.progress import report

_MNIST = "The images are 2,500 real MNIST digits; each seed trains on 2,000 of them and tests on the other 500."
_RENDERED = (
    "The images are drawn by Baobab's own renderer. They are not the published Pizzaïolo data set, so the figures "
    "are not comparable with the paper's; pass --data to use the published one."
)


class RegimeCircuit(msgspec.Struct):
    regime: str
    atoms: int
    models: str
    size: int
    exact: bool


class Reproduction(msgspec.Struct, kw_only=True):
    task: str
    seeds: int
    rows: list[dict[str, Any]]
    """`regime`, `method` and each metric's mean, which is None if infinite; then `std` and `paper`, by metric."""
    circuits: list[RegimeCircuit]
    horn_share: list[HornShare]
    plots: list[str]
    notes: list[str]
    seconds: float


def reproduce(
    name: str,
    seeds: Sequence[int] = range(10),
    data: Path | None = None,
    ontology: Path | None = None,
    plots: Path | None = None,
) -> Reproduction:
    """Run an experiment. `data` and `ontology` are for Pizzaïolo; `plots` is a folder to draw in."""
    started = time.monotonic()
    if plots:
        from baobab_owl.experiments import plotting

        plotting.prepare(plots)
    report("Compiling the ontology")
    tasks, notes = _tasks(name, data, ontology)
    runs: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for task in tasks:
        for seed in seeds:
            for run in run_seed(task, seed, follow=plots is not None):
                runs[run.regime, run.method].append(run)
    return Reproduction(
        task=name,
        seeds=len(seeds),
        rows=[_row(group, tasks) for group in runs.values()],
        circuits=[*map(_circuit, tasks)],
        horn_share=horn_share(load(ontology_path("digits.ofn"))) if name == "mnist-sroiq" else [],
        plots=[str(plotting.draw(name, tasks, list(runs.values()), plots))] if plots else [],
        notes=notes,
        seconds=time.monotonic() - started,
    )


def _tasks(name: str, data: Path | None, ontology: Path | None) -> tuple[list[Task], list[str]]:
    """The regimes of an experiment, and what a reader of its table should know."""
    if name == "pizzaiolo":
        regimes: list[Task] = [*pizzaiolo.regimes(pizzaiolo.find_ontology(ontology, data), data)]
        return regimes, [f"The images are those in {data}." if data else _RENDERED]
    if data or ontology:
        raise InputError(f"{name} brings its own data and ontology; --data and --ontology are for pizzaiolo")
    if name == "mnist-sroiq":
        layer, both = mnist_sroiq.compile_layer(), (mnist_sroiq.GROUNDED, mnist_sroiq.UNDER_DETERMINED)
        return [mnist_sroiq.MnistSroiq(layer, regime) for regime in both], [_MNIST]
    if name == "mnist-disjunction":
        return [mnist_disjunction.Trio(), mnist_disjunction.Clan()], [_MNIST]
    if name == "pizza-synthetic":
        return [pizza_synthetic.SyntheticPizza()], []
    raise InputError(f"there is no experiment {name!r}")


def _row(group: list[Run], tasks: list[Task]) -> dict[str, Any]:
    regime, method = group[0].regime, group[0].method
    row: dict[str, Any] = {"regime": regime, "method": method}
    spread = {}
    for metric in group[0].metrics:
        values = [run.metrics[metric] + 0.0 for run in group]  # no negative zero
        finite = all(map(math.isfinite, values))
        row[metric] = statistics.fmean(values) if finite else None
        spread[metric] = statistics.stdev(values) if finite and len(values) > 1 else None
    task = next(task for task in tasks if task.regime == regime)
    return row | {"std": spread, "paper": dict(task.paper.get((regime, method), {}))}


def _circuit(task: Task) -> RegimeCircuit:
    layer = task.layer
    models = str(model_counts(layer.circuit)[0])
    return RegimeCircuit(task.regime, len(layer.atoms), models, layer.circuit.size, layer.exact)
