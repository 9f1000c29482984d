"""MNIST-SROIQ: learn to read two consecutive digits, none of which is ever labelled."""

from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor, nn

from baobab_owl.experiments import mnist
from baobab_owl.experiments.task import INDEPENDENT, WMC, Examples, Task, ontology_path
from baobab_owl.nn import metrics
from baobab_owl.nn.beliefs import UNKNOWN, Belief
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.nn.training import Schedule

PROFILE = ("Even", "Odd", "Prime", "NonPrime")
CLASSES = (*mnist.DIGITS, *PROFILE, "Number")
GROUNDED, UNDER_DETERMINED = "grounded", "under-determined"


def _atoms(classes: tuple[str, ...]) -> list[str]:
    return [f"{name}({individual})" for individual in "ab" for name in classes]


def compile_layer() -> WmcLayer:
    return WmcLayer.from_owl(ontology_path("digits.ofn"), atoms=[*_atoms(CLASSES), "succ(a, b)"])


class MnistSroiq(Task):
    """`succ` and Number are always revealed. Grounded examples add a random half of the parity and primality atoms."""

    features = 2 * mnist.FEATURES
    schedule = Schedule(epochs=12, batch=128, rate=1e-3)
    sizes = (3000, 1000)
    headline = "digit"
    paper: ClassVar[Mapping[tuple[str, str], Mapping[str, float]]] = {
        (GROUNDED, INDEPENDENT): {"digit": 0.25, "latent": 0.49, "violation": 0.80, "ECE": 0.33},
        (GROUNDED, WMC): {"digit": 0.99, "latent": 1.00, "violation": 0.02, "ECE": 0.00},
        (UNDER_DETERMINED, INDEPENDENT): {"digit": 0.20, "latent": 0.46, "violation": 0.93, "ECE": 0.08},
        (UNDER_DETERMINED, WMC): {"digit": 0.18, "latent": 0.67, "violation": 0.78, "ECE": 0.15},
    }

    def __init__(self, layer: WmcLayer, regime: str) -> None:
        self.layer, self.regime = layer, regime
        self.latent = self.columns(_atoms(mnist.DIGITS))
        self.profile = torch.tensor(self.columns(_atoms(PROFILE)))

    def draw(self) -> tuple[Examples, Examples]:
        train, test = map(self._examples, mnist.split_images(), self.sizes)
        return train, test

    def _examples(self, pool: Tensor, count: int) -> Examples:
        truth = self.layer.sample(torch.zeros(1, len(self.layer.atoms)), count)[:, 0]
        labels = truth.clone()
        labels[:, self.latent] = UNKNOWN
        shuffled = self.profile[torch.rand(count, len(self.profile)).argsort(1)]
        labels.scatter_(1, shuffled[:, ::2] if self.regime == GROUNDED else shuffled, UNKNOWN)
        return Examples(mnist.pick_images(pool, self._digits(truth).argmax(-1)), labels, truth)

    def _digits(self, values: Tensor) -> Tensor:
        return values[:, self.latent].view(-1, 2, len(mnist.DIGITS))

    def body(self) -> nn.Module:
        return mnist.DigitReader()

    def head(self) -> nn.Module:
        return mnist.AtomHead(2, len(CLASSES), 1)

    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        """Renaming each digit d to d + k keeps every pair consecutive; "shifted digit" forgives the best such k."""
        read, digits = self._digits(belief.marginals()), self._digits(test.truth)
        by_shift = [metrics.choice_accuracy(read, digits.roll(shift, -1)) for shift in range(len(mnist.DIGITS))]
        hidden = test.labels < 0
        return {
            "digit": by_shift[0],
            "shifted digit": max(by_shift),
            "latent": metrics.accuracy(belief.decode()[hidden], test.truth[hidden]),
            "violation": metrics.violation(self.layer, belief.decode(test.labels)),
            "ECE": metrics.calibration_error(read, digits),
        }
