"""What a trained network believes: for each example, a distribution over assignments to the atoms.

Labels and evidence are tensors of the shape (batch, atoms) that hold 1 for true, 0 for false and -1 for unknown.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from baobab_owl.nn.layer import WmcLayer

UNKNOWN = -1.0


def log_likelihood(logits: Tensor, labels: Tensor) -> Tensor:
    """log P(labels) for independent atoms, which is minus the binary cross-entropy summed over the labelled ones."""
    return torch.where(labels >= 0, logsigmoid(torch.where(labels > 0, logits, -logits)), 0).sum(-1)


def clamp(values: Tensor, evidence: Tensor) -> Tensor:
    return torch.where(evidence >= 0, evidence, values)


@dataclass(frozen=True)
class Mixture:
    """P(world) = Σ_k π_k Π_atom μ_k(atom). It knows no ontology, so it may believe in a forbidden world."""

    log_weights: Tensor
    """log π, of the shape (heads, batch)."""
    logits: Tensor
    """The logits of μ, of the shape (heads, batch, atoms)."""

    @classmethod
    def uniform(cls, *logits: Tensor) -> Self:
        stacked = torch.stack(logits)
        return cls(stacked.new_zeros(stacked.shape[:2]).log_softmax(0), stacked)

    def marginals(self) -> Tensor:
        return (self.log_weights.exp()[..., None] * self.logits.sigmoid()).sum(0)

    def log_probability(self, labels: Tensor) -> Tensor:
        return (self.log_weights + log_likelihood(self.logits, labels)).logsumexp(0)

    def decode(self, evidence: Tensor | None = None) -> Tensor:
        """Each atom is true if its marginal is above one half, unless the evidence says otherwise."""
        world = (self.marginals() > 0.5).to(self.logits.dtype)
        return world if evidence is None else clamp(world, evidence)


@dataclass(frozen=True)
class Conditioned:
    """P(world) = Π_atom μ(atom) / WMC(Θ | μ) for the worlds that the circuit Θ permits, and 0 for all others."""

    layer: WmcLayer
    logits: Tensor
    """The logits of μ, of the shape (batch, atoms)."""

    def marginals(self) -> Tensor:
        return self.layer.posteriors(self.logits)

    def log_probability(self, labels: Tensor) -> Tensor:
        return self.layer.log_likelihood(self.logits, labels)

    def decode(self, evidence: Tensor | None = None) -> Tensor:
        """The most probable permitted world that agrees with the evidence."""
        return self.layer.most_probable(self.logits, evidence)


Belief = Mixture | Conditioned
