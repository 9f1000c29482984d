"""Trains each method of a task on each seed, and keeps what the tables and the plots need."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from baobab_owl.experiments import task as names
from baobab_owl.experiments.task import Examples, Task, quiet_linear
from baobab_owl.nn import methods, metrics
from baobab_owl.nn.beliefs import Belief, Mixture
from baobab_owl.nn.training import fit
from baobab_owl.progress import report

HEADS = 4
"""K, for JustWMC and BEARS."""


@dataclass
class Run:
    """One method on one seed, measured on the test examples."""

    regime: str
    method: str
    metrics: dict[str, float]
    curve: list[float] = field(default_factory=list)
    """The task's headline metric after each epoch, if it was followed."""
    reliability: Tensor | None = None
    modes: Tensor | None = None
    """The mean mass of each example's most favoured mode, of its second, and so on."""


def run_seed(task: Task, seed: int, follow: bool = False) -> Iterator[Run]:
    """The all-false baseline, the task's methods and its optimum. All see the same examples."""
    torch.manual_seed(seed)
    train, test = task.draw()
    start = torch.get_rng_state()
    denial = Mixture.uniform(torch.full_like(test.truth, -torch.inf))
    yield Run(task.regime, names.ALL_FALSE, _measure(task, denial, test))
    for name in task.methods:
        torch.set_rng_state(start)
        yield _train(task, name, train, test, seed, follow)
    if optimum := task.optimum(test):
        yield Run(task.regime, names.OPTIMAL, _measure(task, optimum, test))


def build(task: Task, name: str) -> methods.Method:
    def network() -> nn.Module:
        return nn.Sequential(task.body(), task.head())

    match name:
        case names.INDEPENDENT:
            return methods.Independent(network())
        case names.WMC:
            return methods.Wmc(network(), task.layer, task.weight)
        case names.JUST_WMC:
            body, heads = task.body(), [task.head() for _ in range(HEADS)]
            return methods.JustWmc(body, heads, _selector(task, HEADS), task.layer, task.weight)
        case names.BEARS:
            return methods.Bears([network() for _ in range(HEADS)], task.layer, task.weight)
        case names.ANCHORED:
            anchors = methods.completions(task.layer, task.latent)
            body, head, selector = task.body(), task.head(), _selector(task, len(anchors))
            return methods.AnchoredJustWmc(body, head, selector, task.layer, anchors, task.weight)
        case names.CONDITIONAL | names.UNTRAINED:
            return methods.Conditional(network(), task.layer)
    raise ValueError(f"there is no method {name!r}")


def _selector(task: Task, heads: int) -> nn.Module:
    """π starts uniform."""
    return quiet_linear(task.features, heads, noise=0)


def _train(task: Task, name: str, train: Examples, test: Examples, seed: int, follow: bool) -> Run:
    method = build(task, name).eval()
    curve = []
    epochs = () if name == names.UNTRAINED else fit(method, train.inputs, train.labels, task.schedule)
    for epoch, _ in enumerate(epochs, 1):
        report(f"Seed {seed}, {task.regime}, {name}: epoch", epoch, method.turns * task.schedule.epochs)
        if follow:
            with torch.no_grad():
                curve.append(_measure(task, method(test.inputs), test)[task.headline])
    with torch.no_grad():
        belief: Belief = method(test.inputs)
        reliability = metrics.reliability(belief.marginals()[:, task.latent], test.truth[:, task.latent])
        run = Run(task.regime, name, _measure(task, belief, test), curve, reliability)
        if task.modes is not None:
            run.modes = metrics.mode_masses(belief, task.modes).sort(descending=True).values.mean(0)
    return run


def _measure(task: Task, belief: Belief, test: Examples) -> dict[str, float]:
    return task.measure(belief, test) | {"joint NLL": metrics.joint_nll(belief, test.truth, task.latent)}
