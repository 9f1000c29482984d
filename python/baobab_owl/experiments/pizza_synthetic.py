"""Synthetic pizza: name one of four pizzas from twelve noisy topping bits, with no pizza ever labelled."""

from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import nn

from baobab_owl.experiments.task import INDEPENDENT, WMC, Examples, Task, ontology_path
from baobab_owl.nn import metrics
from baobab_owl.nn.beliefs import UNKNOWN, Belief
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.nn.training import Schedule

TOPPINGS = (
    *("HasTomato", "HasMozzarella", "HasBasil", "HasMushroom", "HasOlive", "HasHam"),
    *("HasSalami", "HasChilli", "HasAnchovy", "HasPrawn", "HasGarlic", "HasOnion"),
)
NAMED = ("Margherita", "Capricciosa", "Diavola", "Marinara")
DERIVED = (
    *("CheesyPizza", "MeatyPizza", "SeafoodPizza", "SpicyPizza"),
    *("PescatarianPizza", "VegetarianPizza", "NonVegetarianPizza"),
)
NOISE = 0.05


class SyntheticPizza(Task):
    regime = "half revealed"
    features = 64
    schedule = Schedule(epochs=10, batch=32, rate=1e-2)
    weight = 0.3
    headline = "four-way"
    paper: ClassVar[Mapping[tuple[str, str], Mapping[str, float]]] = {
        (regime, INDEPENDENT): {"topping": 0.99, "named pizza": 0.44, "all latent": 0.43, "violation": 1.00},
        (regime, WMC): {"topping": 0.76, "named pizza": 0.75, "all latent": 0.58, "violation": 0.00},
    }

    def __init__(self) -> None:
        atoms = [f"{name}(order)" for name in (*TOPPINGS, *NAMED, *DERIVED)]
        self.layer = WmcLayer.from_owl(ontology_path("pizza-menu.ofn"), atoms=atoms)
        self.latent = list(range(len(TOPPINGS), len(atoms)))

    def draw(self) -> tuple[Examples, Examples]:
        return self._examples(128), self._examples(64)

    def _examples(self, count: int) -> Examples:
        truth = self.layer.sample(torch.zeros(1, len(self.layer.atoms)), count)[:, 0]
        toppings = truth[:, : len(TOPPINGS)]
        shown = torch.rand_like(toppings).argsort(1)[:, ::2]
        labels = torch.full_like(truth, UNKNOWN).scatter(1, shown, toppings.gather(1, shown))
        return Examples(torch.where(torch.rand_like(toppings) < NOISE, 1 - toppings, toppings), labels, truth)

    def body(self) -> nn.Module:
        return nn.Sequential(nn.Linear(len(TOPPINGS), self.features), nn.ReLU())

    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        """The paper's "named pizza" is per atom, so that denying all four scores 0.75. "four-way" picks one."""
        world, truth = belief.decode(), test.truth
        toppings, named = slice(len(TOPPINGS)), self.latent[: len(NAMED)]
        return {
            "topping": metrics.accuracy(world[:, toppings], truth[:, toppings]),
            "named pizza": metrics.accuracy(world[:, named], truth[:, named]),
            "four-way": metrics.choice_accuracy(belief.marginals()[:, named], truth[:, named]),
            "all latent": metrics.accuracy(world[:, self.latent], truth[:, self.latent]),
            "violation": metrics.violation(self.layer, belief.decode(test.labels)),
        }
