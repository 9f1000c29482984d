"""What the runner needs to know about one regime of an experiment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from baobab_owl.nn.beliefs import Belief
from baobab_owl.nn.layer import WmcLayer
from baobab_owl.nn.training import Schedule

ALL_FALSE = "All false"
INDEPENDENT = "Independent"
WMC = "WMC"
JUST_WMC = "JustWMC"
BEARS = "BEARS"
ANCHORED = "Anchored JustWMC"
CONDITIONAL = "Conditional (ours)"
UNTRAINED = "Conditional, untrained"
OPTIMAL = "Optimal"


class Examples(NamedTuple):
    inputs: Tensor
    labels: Tensor
    """The truth where it is revealed, and -1 elsewhere."""
    truth: Tensor


class Task(ABC):
    """Randomness comes from PyTorch's global generator, which the runner seeds."""

    regime: str
    layer: WmcLayer
    latent: list[int]
    """The columns that the joint NLL and the reliability plot are about."""
    features: int
    """How many numbers the body gives for one example."""
    schedule: Schedule
    weight = 0.5
    """λ."""
    methods: Sequence[str] = (INDEPENDENT, WMC, CONDITIONAL)
    headline: str
    """The metric that is followed from epoch to epoch."""
    modes: Tensor | None = None
    """The completions whose coverage is plotted, where they are few."""
    paper: ClassVar[Mapping[tuple[str, str], Mapping[str, float]]] = {}
    """The paper's figures, by regime and method."""

    @abstractmethod
    def draw(self) -> tuple[Examples, Examples]:
        """Training and test examples that share no image."""

    @abstractmethod
    def body(self) -> nn.Module:
        """A new network from inputs to features."""

    def head(self) -> nn.Module:
        """A new network from features to the logits of the atoms."""
        return quiet_linear(self.features, len(self.layer.atoms))

    @abstractmethod
    def measure(self, belief: Belief, test: Examples) -> dict[str, float]:
        """The metrics of this task, by the names that they have in the paper's tables."""

    def optimum(self, test: Examples) -> Belief | None:
        """The distribution that the truth was drawn from, given perfect sight, where it is worth comparing with."""
        return None

    def columns(self, names: Sequence[str]) -> list[int]:
        return [self.layer.index(name) for name in names]


def quiet_linear(inputs: int, outputs: int, noise: float = 1e-3) -> nn.Linear:
    """An output layer that starts near one half everywhere, so that atoms which are never trained stay undecided."""
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=noise)
    nn.init.zeros_(layer.bias)
    return layer


def ontology_path(name: str) -> Path:
    """One of the project's ontologies: a wheel has them beside this module, and a checkout at its root."""
    here = Path(__file__).parent
    packaged = here / "ontologies" / name
    return packaged if packaged.exists() else here.parents[2] / "ontologies" / name
