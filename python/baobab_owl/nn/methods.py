"""Ways to learn from partial labels through an ontology: the five of the Baobab paper, and `Conditional`.

A method wraps networks that map a batch of inputs to logits of the shape (batch, atoms). In the formulas, e is an
example's labels, Θ the circuit and μ the network's probabilities; in WMC(Θ ∧ e | μ) labelled atoms weigh 1 or 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from baobab_owl.errors import InputError
from baobab_owl.nn.beliefs import UNKNOWN, Belief, Conditioned, Mixture, clamp, log_likelihood
from baobab_owl.nn.layer import WmcLayer

MOST_ANCHORS = 256


class Method(nn.Module, ABC):
    """Calling a method on inputs gives its belief."""

    turns = 1
    """How many times training runs from start to end. Only an ensemble has more than one turn."""

    @abstractmethod
    def forward(self, inputs: Tensor) -> Belief: ...

    @abstractmethod
    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        """The loss of each example, with the shape (batch,)."""

    def begin(self, turn: int) -> nn.Module:
        """Start a turn of training, and return the part that learns in it."""
        return self


class Independent(Method):
    """BCE(e). The ontology plays no part."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Tensor) -> Mixture:
        return Mixture.uniform(self.network(inputs))

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        return -log_likelihood(self.network(inputs), labels)


class Wmc(Independent):
    """BCE(e) − λ log WMC(Θ ∧ e | μ), with λ the `weight`. It predicts μ, without the circuit."""

    def __init__(self, network: nn.Module, layer: WmcLayer, weight: float = 0.5) -> None:
        super().__init__(network)
        self.layer, self.weight = layer, weight

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        return _wmc_loss(self.layer, self.weight, self.network(inputs), labels)


class Conditional(Method):
    """−log P(e | Θ, μ). It predicts with that same distribution, so it never believes in a forbidden world.

    Where the labels leave several worlds open, it has no reason to prefer one, and needs no list of them.
    Many μ give the same distribution. A small `weight` λ adds − λ log WMC(Θ | μ), which picks one that also reads
    sensibly without the circuit.
    """

    def __init__(self, network: nn.Module, layer: WmcLayer, weight: float = 0.0) -> None:
        super().__init__()
        self.network, self.layer, self.weight = network, layer, weight

    def forward(self, inputs: Tensor) -> Conditioned:
        return Conditioned(self.layer, self.network(inputs))

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        belief = self.forward(inputs)
        loss = -belief.log_probability(labels)
        return loss - self.weight * self.layer(belief.logits) if self.weight else loss


class JustWmc(Method):
    """Σ_k π_k BCE_k(e) − λ log Σ_k π_k WMC(Θ ∧ e | μ_k) − κ mean_k KL(μ_k ‖ stopgrad(mean μ)).

    The heads and the selector all read what `body` returns. The selector gives the logits of π, one per head.
    λ is the `weight` and κ the `diversity`; KL is averaged over the atoms.
    """

    def __init__(
        self,
        body: nn.Module,
        heads: Sequence[nn.Module],
        selector: nn.Module,
        layer: WmcLayer,
        weight: float = 0.5,
        diversity: float = 2.0,
    ) -> None:
        super().__init__()
        self.body, self.heads, self.selector, self.layer = body, nn.ModuleList(heads), selector, layer
        self.weight, self.diversity = weight, diversity

    def forward(self, inputs: Tensor) -> Mixture:
        features = self.body(inputs)
        return Mixture(self.selector(features).log_softmax(-1).T, torch.stack([head(features) for head in self.heads]))

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        mixture = self.forward(inputs)
        entropy = -(mixture.log_weights.exp() * log_likelihood(mixture.logits, labels)).sum(0)
        log_count: Tensor = (mixture.log_weights + self.layer(mixture.logits, labels)).logsumexp(0)
        spread = _divergence(mixture.logits, _mean_logits(mixture.logits.detach())).mean((0, 2))
        return entropy - self.weight * log_count - self.diversity * spread


class AnchoredJustWmc(Method):
    """JustWMC in which head k's latent atoms are fixed to completion k, so that only π is learned about them.

    `anchors` comes from `completions`. One head serves every k for the other atoms.
    """

    anchors: Tensor

    def __init__(
        self,
        body: nn.Module,
        head: nn.Module,
        selector: nn.Module,
        layer: WmcLayer,
        anchors: Tensor,
        weight: float = 0.5,
    ) -> None:
        super().__init__()
        self.body, self.head, self.selector, self.layer, self.weight = body, head, selector, layer, weight
        self.register_buffer("anchors", anchors[:, None])

    def forward(self, inputs: Tensor) -> Mixture:
        log_weights, logits = self._read(inputs)
        return Mixture(log_weights, torch.where(self.anchors >= 0, (self.anchors - 0.5) * torch.inf, logits))

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        log_weights, logits = self._read(inputs)
        evidence = clamp(labels, self.anchors)
        refuted = ((labels >= 0) & (labels != evidence)).any(-1)
        log_counts: Tensor = self.layer(logits.expand_as(evidence), evidence).masked_fill(refuted, -torch.inf)
        entropy = -log_likelihood(logits, labels.masked_fill(self.anchors[0] >= 0, UNKNOWN))
        return entropy - self.weight * (log_weights + log_counts).logsumexp(0)

    def _read(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(inputs)
        return self.selector(features).log_softmax(-1).T, self.head(features)


class Bears(Method):
    """An ensemble, trained in turn. Member t minimises the WMC loss − γ KL(μ_t ‖ mean(μ_1..μ_t)) − η H(μ_t).

    γ is the `diversity` and η the `entropy`; both terms are averaged over the unlabelled atoms.
    """

    def __init__(
        self,
        networks: Sequence[nn.Module],
        layer: WmcLayer,
        weight: float = 0.5,
        diversity: float = 2.0,
        entropy: float = 0.1,
    ) -> None:
        super().__init__()
        self.networks, self.layer = nn.ModuleList(networks), layer
        self.weight, self.diversity, self.entropy = weight, diversity, entropy
        self.turns, self.turn = len(networks), 0

    def begin(self, turn: int) -> nn.Module:
        self.turn = turn
        return self.networks[turn]

    def forward(self, inputs: Tensor) -> Mixture:
        return Mixture.uniform(*(network(inputs) for network in self.networks[: self.turn + 1]))

    def loss(self, inputs: Tensor, labels: Tensor) -> Tensor:
        logits = self.networks[self.turn](inputs)
        with torch.no_grad():
            earlier = [network(inputs) for network in self.networks[: self.turn]]
        spread = _divergence(logits, _mean_logits(torch.stack([*earlier, logits])))
        reward = self.diversity * spread + self.entropy * _cross_entropy(logits, logits)
        hidden = ~(labels >= 0)
        mean_reward = (reward * hidden).sum(-1) / hidden.sum(-1).clamp(min=1)
        return _wmc_loss(self.layer, self.weight, logits, labels) - mean_reward


def completions(layer: WmcLayer, latent: Sequence[int]) -> Tensor:
    """The permitted assignments to the `latent` columns, with the shape (completions, atoms) and unknown elsewhere."""
    found = torch.full((1, len(layer.atoms)), UNKNOWN)
    for column in latent:
        found = found.repeat_interleave(2, 0)
        found[:, column] = torch.arange(len(found)) % 2
        found = found[layer(torch.zeros_like(found), found) > -torch.inf]
        if len(found) > MOST_ANCHORS:
            raise InputError(
                f"the latent atoms have over {MOST_ANCHORS} completions; use Conditional, which lists none"
            )
    return found


def _wmc_loss(layer: WmcLayer, weight: float, logits: Tensor, labels: Tensor) -> Tensor:
    log_count: Tensor = layer(logits, labels)
    return -log_likelihood(logits, labels) - weight * log_count


def _mean_logits(logits: Tensor) -> Tensor:
    """The logit of the mean probability over the first dimension."""
    return logsigmoid(logits).logsumexp(0) - logsigmoid(-logits).logsumexp(0)


def _cross_entropy(p: Tensor, q: Tensor) -> Tensor:
    """H(p, q) for each atom, from logits."""
    return -p.sigmoid() * logsigmoid(q) - (-p).sigmoid() * logsigmoid(-q)


def _divergence(p: Tensor, q: Tensor) -> Tensor:
    """KL(p ‖ q) for each atom, from logits."""
    return _cross_entropy(p, q) - _cross_entropy(p, p)
