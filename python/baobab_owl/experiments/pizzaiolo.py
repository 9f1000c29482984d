"""Pizzaïolo on the full ontology: toppings, base and country are labelled, and every defined pizza class is latent.

A pizza has a pool of candidate pieces of known kind, and the atom hasTopping(pizza, OliveTopping_3) says that it has
at least three olives. So no piece needs to be located, and the ontology's own number restrictions do the counting.
"""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor, nn

from baobab_owl.errors import InputError, Location
from baobab_owl.experiments.pizza_images import (
    BASES,
    COUNTRIES,
    PARTS,
    TOPPINGS,
    Order,
    random_order,
    read_published,
    render,
)
from baobab_owl.experiments.task import INDEPENDENT, WMC, Examples, Task
from baobab_owl.nn import images, metrics
from baobab_owl.nn.beliefs import UNKNOWN, Belief
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.nn.training import Schedule
from baobab_owl.owl import model as m
from baobab_owl.owl.iris import local_name
from baobab_owl.owl.loading import load
from baobab_owl.owl.ontology import Ontology

RENDERED = 3000
STAGES = 3
PAPER_CLASSES = ("VegetarianPizza", "NonVegetarianPizza", "SpicyPizza")
CLOSED, OPEN = "closed", "open"
_MOST_THAT_MATTER = {"OliveTopping": 8, "PeperonataTopping": 8, "PeperoniSausageTopping": 8, "JalapenoPepperTopping": 4}
"""No class of the ontology tells this many pieces from more, nor one piece of any other topping from two."""
PIECES = [(kind, number) for kind in TOPPINGS for number in range(1, _MOST_THAT_MATTER.get(kind, 1) + 1)]
LABELLED = {
    **{f"hasTopping(pizza, {kind}_{number})": (kind, number) for kind, number in PIECES},
    **{f"{base}(base)": (base, 1) for base in BASES},
    **{f"hasCountryOfOrigin(pizza, {country})": (country, 1) for country in COUNTRIES},
}
"""Each labelled atom holds when an order has so many of this part."""


def find_ontology(given: Path | None, data: Path | None) -> Path:
    """The ontology is its authors' and is not shipped."""
    if given:
        return given
    candidates = [data / "ontology" / "pizzaiolo.xml"] if data else []
    candidates += [folder / "shared" / "ontologies" / "pizzaiolo.owl" for folder in Path.cwd().parents]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise InputError(
        "the Pizzaïolo ontology was not found; name it with --ontology, or name the folder of its data set "
        "(doi:10.5281/zenodo.10165941) with --data"
    )


def definitions(ontology: Ontology) -> dict[str, set[str]]:
    """For each defined pizza class, the names that its definition uses."""
    found: dict[str, set[str]] = {}
    for statement in ontology.logical:
        if isinstance(statement.axiom, m.EquivalentClasses):
            used = {local_name(entity.iri) for entity in m.signature([statement.axiom])}
            if any(name.endswith("Pizza") for name in used):
                found |= {local_name(c.iri): used for c in statement.axiom.operands if isinstance(c, m.Class)}
    return dict(sorted(found.items()))


def compile_layer(path: Path, classes: list[str], regime: str) -> WmcLayer:
    facts = ["pizza Type Pizza", "pizza hasBase base", *(f"{kind}_{number} Type {kind}" for kind, number in PIECES)]
    return WmcLayer.from_owl(
        path,
        atoms=[*LABELLED, *(f"{name}(pizza)" for name in classes)],
        given=facts,
        unique_names=True,
        closed=["hasCountryOfOrigin", *(["hasTopping"] if regime == CLOSED else [])],
    )


def label(orders: list[Order], layer: WmcLayer) -> Tensor:
    labels = torch.full((len(orders), len(layer.atoms)), UNKNOWN)
    labels[:, : len(LABELLED)] = torch.tensor([[order[part] >= n for part, n in LABELLED.values()] for order in orders])
    return labels


def regimes(ontology: Path, data: Path | None) -> Iterator["Pizzaiolo"]:
    """Both regimes, on the data set in the folder `data` or else on pictures of our own."""
    defined = definitions(load(ontology))
    if missing := [name for name in PAPER_CLASSES if name not in defined]:
        raise InputError(f"this is not the Pizzaïolo ontology: {missing[0]} is not defined", Location(str(ontology)))
    if data:
        orders, pictures = read_published(data)
    else:
        rng = random.Random(0)
        recipes = [sorted(used & PARTS) for used in defined.values() if used & TOPPINGS.keys() and used & BASES.keys()]
        orders = [random_order(recipes, rng) for _ in range(RENDERED)]
        pictures = (render(order, rng) for order in orders)

    classes = list(defined)
    closed = compile_layer(ontology, classes, CLOSED)
    labels = label(orders, closed)
    if len(wrong := metrics.forbidden(closed, labels).nonzero()):
        raise InputError(f"the labels of image {int(wrong[0])} contradict the ontology", Location(str(data)))
    truth = closed.most_probable(torch.zeros_like(labels), labels)
    examples = Examples(images.image_features(pictures, len(orders), STAGES), labels, truth)
    yield Pizzaiolo(CLOSED, closed, classes, examples)
    yield Pizzaiolo(OPEN, compile_layer(ontology, classes, OPEN), classes, examples)


class Pizzaiolo(Task):
    """A linear head on the first three stages of the frozen ResNet. The truth is always that of the closed regime."""

    features = 2 * sum(images.CHANNELS[:STAGES])
    schedule = Schedule(epochs=10, batch=64, rate=0.1, anneal=True)
    headline = "macro F1"
    paper: ClassVar[Mapping[tuple[str, str], Mapping[str, float]]] = {
        (CLOSED, INDEPENDENT): {"topping": 0.95, "latent classes": 0.45, "violation": 0.89},
        (CLOSED, WMC): {"topping": 0.93, "latent classes": 0.92, "violation": 0.06},
        (OPEN, INDEPENDENT): {"topping": 0.95, "latent classes": 0.45, "violation": 0.89},
        (OPEN, WMC): {"topping": 0.95, "latent classes": 0.78, "violation": 0.00},
    }

    def __init__(self, regime: str, layer: WmcLayer, classes: list[str], examples: Examples) -> None:
        self.regime, self.layer, self.examples = regime, layer, examples
        self.latent = self.columns([f"{name}(pizza)" for name in classes])
        self.paper_classes = self.columns([f"{name}(pizza)" for name in PAPER_CLASSES])

    def draw(self) -> tuple[Examples, Examples]:
        """Four fifths are for training, and the features are whitened by what is known of those."""
        inputs, labels, truth = self.examples
        train, test = torch.randperm(len(inputs)).tensor_split([len(inputs) * 4 // 5])
        inputs = whiten(inputs, inputs[train])
        return Examples(inputs[train], labels[train], truth[train]), Examples(inputs[test], labels[test], truth[test])

    def body(self) -> nn.Module:
        return nn.Identity()

    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        """The paper's "latent classes" is the accuracy on its three; "macro F1" is over all that occur."""
        world, truth = belief.decode(), test.truth
        return {
            "topping": metrics.accuracy(world[:, : len(PIECES)], truth[:, : len(PIECES)]),
            "latent classes": metrics.accuracy(world[:, self.paper_classes], truth[:, self.paper_classes]),
            "macro F1": metrics.macro_f1(world[:, self.latent], truth[:, self.latent]),
            "violation": metrics.violation(self.layer, belief.decode(test.labels)),
        }


def whiten(features: Tensor, sample: Tensor, damping: float = 30.0) -> Tensor:
    """Standardise like the sample, and shrink its strongest directions, so that a linear head converges quickly."""
    mean, deviation = sample.mean(0), sample.std(0) + 1e-6
    scaled = (sample - mean) / deviation
    variances, axes = torch.linalg.eigh(scaled.T @ scaled / len(sample))
    whitened: Tensor = (features - mean) / deviation @ (axes / (variances + damping).sqrt())
    return whitened
