"""One figure per experiment: for each regime the learning curves, the reliability diagram and the mode coverage."""

from pathlib import Path

import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from baobab_owl.errors import InputError, Location
from baobab_owl.experiments import task as names
from baobab_owl.experiments.runs import Run
from baobab_owl.experiments.task import Task
from baobab_owl.files import replacing

_STYLES = {
    names.INDEPENDENT: ("#7f7f7f", "o"),
    names.WMC: ("#e69f00", "s"),
    names.JUST_WMC: ("#cc79a7", "^"),
    names.BEARS: ("#d55e00", "v"),
    names.ANCHORED: ("#009e73", "D"),
    names.CONDITIONAL: ("#0072b2", "o"),
}
_SMALLEST_BIN = 20


def prepare(folder: Path) -> None:
    """Make the folder before the long work, so that a wrong name costs nothing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", Location(str(folder))) from None


def draw(experiment: str, tasks: list[Task], groups: list[list[Run]], folder: Path) -> Path:
    """Each group is one method in one regime, over the seeds."""
    trained = [group for group in groups if group[0].method in _STYLES]
    columns = 3 if any(task.modes is not None for task in tasks) else 2
    figure = Figure(figsize=(4.6 * columns, 3.6 * len(tasks) + 0.7), layout="constrained")
    for task, row in zip(tasks, figure.subplots(len(tasks), columns, squeeze=False), strict=True):
        chosen = [group for group in trained if group[0].regime == task.regime]
        _curves(row[0], task, chosen)
        for group in groups:
            if (group[0].regime, group[0].method) == (task.regime, names.OPTIMAL):
                best = sum(run.metrics[task.headline] for run in group) / len(group)
                row[0].axhline(best, color="black", linestyle=":", linewidth=1)
        _reliability(row[1], task, chosen)
        if task.modes is not None:
            _modes(row[2], task, chosen)
        elif columns == 3:
            row[2].remove()
    shown = dict.fromkeys(group[0].method for group in trained)
    handles = [Line2D([], [], color=_STYLES[name][0], marker=_STYLES[name][1], label=name) for name in shown]
    handles.append(Line2D([], [], color="black", linestyle=":", linewidth=1, label="ideal"))
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    figure.suptitle(f"{experiment}, on test examples, seeds: {len(trained[0])}")
    path = folder / f"{experiment}.png"
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100)
    return path


def _curves(axes: Axes, task: Task, groups: list[list[Run]]) -> None:
    """The mean, in a band from the least to the greatest. An ensemble's turns share the axis."""
    for group in groups:
        curves = torch.tensor([run.curve for run in group])
        epochs = torch.arange(1, curves.shape[1] + 1) * task.schedule.epochs / curves.shape[1]
        colour = _STYLES[group[0].method][0]
        axes.plot(epochs, curves.mean(0), color=colour)
        axes.fill_between(epochs, curves.amin(0), curves.amax(0), color=colour, alpha=0.15, linewidth=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title=f"{task.regime}: learning", xlabel="epoch", ylabel=task.headline)


def _reliability(axes: Axes, task: Task, groups: list[list[Run]]) -> None:
    axes.plot((0, 1), (0, 1), color="black", linestyle=":", linewidth=1)
    for group in groups:
        bins = torch.stack([run.reliability for run in group if run.reliability is not None]).sum(0)
        sizes, expected, observed = bins[:, bins[0] >= _SMALLEST_BIN]
        colour, marker = _STYLES[group[0].method]
        axes.plot(expected / sizes, observed / sizes, color=colour, marker=marker, markersize=4, linewidth=1)
    axes.set(title=f"{task.regime}: reliability", xlabel="probability given to a latent atom", ylabel="share true")


def _modes(axes: Axes, task: Task, groups: list[list[Run]]) -> None:
    width = 0.8 / len(groups)
    for i, group in enumerate(groups):
        masses = torch.stack([run.modes for run in group if run.modes is not None]).mean(0)
        ranks = torch.arange(1, len(masses) + 1)
        axes.bar(ranks - 0.4 + (i + 0.5) * width, masses, width, color=_STYLES[group[0].method][0])
    axes.axhline(1 / len(masses), color="black", linestyle=":", linewidth=1)
    axes.set_xticks(ranks.tolist())
    axes.set(title=f"{task.regime}: mode coverage", xlabel="mode, from each example's favourite", ylabel="mass")
