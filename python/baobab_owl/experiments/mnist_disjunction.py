"""MNIST-Disjunction: relatives who each wear a digit, with genders that the ontology constrains but does not settle."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import torch
from torch import Tensor, nn

from baobab_owl.experiments import mnist
from baobab_owl.experiments.task import (
    ANCHORED,
    BEARS,
    CONDITIONAL,
    INDEPENDENT,
    JUST_WMC,
    UNTRAINED,
    WMC,
    Examples,
    Task,
    ontology_path,
)
from baobab_owl.nn import metrics
from baobab_owl.nn.beliefs import UNKNOWN, Belief, Conditioned
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.nn.methods import completions
from baobab_owl.nn.training import Schedule

GENDERS = ("Male", "Female")


class Relatives(Task):
    """Digits are uniform and labelled. The other atoms follow the circuit's distribution under the true odds."""

    people: Sequence[str]
    traits: Sequence[str]
    roles: Sequence[str] = ()
    odds: Sequence[Sequence[float]]
    """For each digit, the odds of each trait before the ontology has its say."""
    revealed = 0.0
    """The share of people whose traits are labelled."""
    sizes: tuple[int, int]

    def __init__(self, given: Sequence[str] = ()) -> None:
        atoms = [*self.atoms((*mnist.DIGITS, *self.traits)), *self.roles]
        self.layer = WmcLayer.from_owl(ontology_path("family.ofn"), atoms=atoms, given=given)
        self.features = len(self.people) * mnist.FEATURES
        self.digits = torch.tensor(self.columns(self.atoms(mnist.DIGITS))).view(len(self.people), -1)
        self.trait_columns = torch.tensor(self.columns(self.atoms(self.traits))).view(len(self.people), -1)

    def atoms(self, classes: Sequence[str]) -> list[str]:
        return [f"{name}({person})" for person in self.people for name in classes]

    def draw(self) -> tuple[Examples, Examples]:
        train, test = map(self._examples, mnist.split_images(), self.sizes)
        return train, test

    def _examples(self, pool: Tensor, count: int) -> Examples:
        digits = torch.randint(len(mnist.DIGITS), (count, len(self.people)))
        labels = torch.full((count, len(self.layer.atoms)), UNKNOWN)
        labels[:, self.digits] = nn.functional.one_hot(digits, len(mnist.DIGITS)).float()
        truth = self.layer.sample(self._true_logits(digits), 1, labels)[0]
        shown = torch.rand(count, len(self.people), 1) < self.revealed
        labels[:, self.trait_columns] = torch.where(shown, truth[:, self.trait_columns], UNKNOWN)
        return Examples(mnist.pick_images(pool, digits), labels, truth)

    def _true_logits(self, digits: Tensor) -> Tensor:
        logits = torch.zeros(len(digits), len(self.layer.atoms))
        logits[:, self.digits] = 20.0 * nn.functional.one_hot(digits, len(mnist.DIGITS))
        logits[:, self.trait_columns] = torch.tensor(self.odds).log()[digits]
        return logits

    def optimum(self, test: Examples) -> Belief:
        return Conditioned(self.layer, self._true_logits(test.truth[:, self.digits].argmax(-1)))

    def body(self) -> nn.Module:
        return mnist.DigitReader()

    def head(self) -> nn.Module:
        return mnist.AtomHead(len(self.people), len(mnist.DIGITS) + len(self.traits), len(self.roles))

    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        marginals, traits = belief.marginals(), self.trait_columns
        return {
            "digit": metrics.choice_accuracy(marginals[:, self.digits], test.truth[:, self.digits]),
            "NLL": metrics.marginal_nll(marginals[:, self.latent], test.truth[:, self.latent]),
            "ECE": metrics.calibration_error(marginals[:, traits], test.truth[:, traits]),
            "violation": metrics.violation(self.layer, belief.decode(test.labels)),
        }


class Trio(Relatives):
    """The paper's task: a couple and their child. No pixel and no label shows a gender, so four modes remain."""

    regime = "three individuals"
    people = ("a", "b", "c")
    traits = GENDERS
    roles = ("hasParent(c, a)", "hasParent(c, b)", "hasAncestor(c, a)", "hasAncestor(c, b)")
    odds = ((1.0, 1.0),) * len(mnist.DIGITS)
    sizes = (2000, 800)
    schedule = Schedule(epochs=20, batch=128, rate=1e-3)
    methods = (INDEPENDENT, WMC, JUST_WMC, BEARS, ANCHORED, CONDITIONAL)
    headline = "TV"
    modes: Tensor
    paper: ClassVar[Mapping[tuple[str, str], Mapping[str, float]]] = {
        (regime, INDEPENDENT): {"digit": 0.99, "NLL": 6.93, "ECE": 0.00, "TV": 1.00},
        (regime, WMC): {"digit": 0.99, "NLL": 6.13, "ECE": 0.00, "TV": 0.99},
        (regime, JUST_WMC): {"digit": 0.99, "NLL": 6.69, "ECE": 0.11, "TV": 0.99},
        (regime, BEARS): {"NLL": 6.36, "ECE": 0.41, "TV": 0.44},
        (regime, ANCHORED): {"digit": 0.99, "NLL": 4.17, "ECE": 0.00, "TV": 0.02},
    }

    def __init__(self) -> None:
        super().__init__()
        self.latent = self.columns([*self.atoms(GENDERS), *self.roles])
        self.modes = completions(self.layer, self.columns(self.atoms(GENDERS)))

    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        return super().measure(belief, test) | {"TV": metrics.total_variation(metrics.mode_masses(belief, self.modes))}


CLAN = {
    ("p1", "p2"): ("p5", "p7"),
    ("p3", "p4"): ("p6", "p9"),
    ("p5", "p6"): ("p10", "p11"),
    ("p7", "p8"): ("p12",),
}
"""Four couples in three generations, with their children."""


class Clan(Relatives):
    """Twelve linked people, whose gender and colour blindness lean on their digit. One in ten is labelled."""

    regime = "twelve individuals"
    people = tuple(f"p{number}" for number in range(1, 13))
    traits = (*GENDERS, "ColourBlind")
    odds = ((1 / 9, 1.0, 1 / 2), (3.0, 1.0, 1 / 8), (1 / 3, 1.0, 2.0), (9.0, 1.0, 1.0), (1.0, 1.0, 1 / 4))
    revealed = 0.1
    sizes = (2000, 800)
    schedule = Schedule(epochs=6, batch=64, rate=3e-3, anneal=True)
    methods = (INDEPENDENT, WMC, JUST_WMC, UNTRAINED, CONDITIONAL)
    headline = "joint NLL"

    def __init__(self) -> None:
        marriages = [f"{first} marriedTo {second}" for first, second in CLAN]
        descent = [f"{parent} hasChild {child}" for couple in CLAN for parent in couple for child in CLAN[couple]]
        super().__init__(marriages + descent)
        self.latent = self.columns(self.atoms(("Male", "ColourBlind")))
