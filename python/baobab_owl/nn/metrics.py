"""How good a belief is. `truth` and `world` hold 0 and 1, with the shape (examples, atoms)."""

import torch
from torch import Tensor

from baobab_owl.nn.beliefs import UNKNOWN, Belief
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.questions import evaluation


def accuracy(world: Tensor, truth: Tensor) -> float:
    return (world == truth).double().mean().item()


def choice_accuracy(marginals: Tensor, truth: Tensor) -> float:
    """How often the most probable atom along the last dimension is the true one."""
    return accuracy(marginals.argmax(-1), truth.argmax(-1))


def macro_f1(world: Tensor, truth: Tensor) -> float:
    """The mean of 2 TP / (2 TP + FP + FN) over the atoms that are true somewhere; NaN if there is none."""
    scores = 2 * (world * truth).sum(0) / (world + truth).sum(0)
    return scores[truth.sum(0) > 0].mean().item()


def forbidden(layer: WmcLayer, labels: Tensor) -> Tensor:
    """For each row of whole or partial assignments, whether the ontology has no model of it."""
    log_counts: Tensor = layer(torch.zeros_like(labels, dtype=torch.float32), labels)
    return log_counts == -torch.inf


def violation(layer: WmcLayer, world: Tensor) -> float:
    return forbidden(layer, world).double().mean().item()


def reliability(marginals: Tensor, truth: Tensor) -> Tensor:
    """Three rows over equal bins of probability: how many atoms fall in each, their summed marginals, and the true."""
    marginals, truth = marginals.flatten().double(), truth.flatten().double()
    bins = torch.from_numpy(evaluation.equal_bins(marginals.numpy(force=True))).to(truth.device)
    return torch.stack([bins.bincount(each, evaluation.BINS) for each in (torch.ones_like(truth), marginals, truth)])


def calibration_error(marginals: Tensor, truth: Tensor) -> float:
    return evaluation.calibration_error(*(each.flatten().double().numpy(force=True) for each in (marginals, truth)))


def marginal_nll(marginals: Tensor, truth: Tensor) -> float:
    """The paper's NLL: −Σ_atom log P(atom's true value). It cannot see whether the atoms fit together."""
    return -torch.where(truth > 0, marginals, 1 - marginals).log().sum(-1).mean().item()


def joint_nll(belief: Belief, truth: Tensor, columns: list[int]) -> float:
    """−log P(the true values of all the columns at once)."""
    labels = torch.full_like(truth, UNKNOWN)
    labels[:, columns] = truth[:, columns]
    return -belief.log_probability(labels).mean().item()


def mode_masses(belief: Belief, modes: Tensor) -> Tensor:
    """P(mode) with the shape (examples, modes), for `modes` as `methods.completions` gives them."""
    examples = belief.logits.shape[-2]
    return torch.stack([belief.log_probability(mode.expand(examples, -1)).exp() for mode in modes], 1)


def total_variation(masses: Tensor) -> float:
    """The mean over examples of the distance from uniform over the modes. Mass on no mode counts against it."""
    outside = (1 - masses.sum(1)).clamp(min=0)
    return ((masses - 1 / masses.shape[1]).abs().sum(1) + outside).mean().item() / 2
