"""The sets of worlds of one part, as flat circuits and as answers to a few questions, whichever compiler made them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from baobab_owl.circuit.flat import Circuit
from baobab_owl.compilers.eliminate import Clause
from baobab_owl.compilers.sdd import Diagrams, SddNode
from baobab_owl.logic.theory import Gap

Side = Literal["entailing", "doubting", "possible", "refuting"]
"""The permitted worlds that entail a goal, that do not, that are consistent with it, and that are not."""


class Solved(ABC):
    gaps: list[Gap]
    """Why the sets may have too many worlds."""
    clauses: list[Clause]

    @property
    @abstractmethod
    def shown(self) -> Sequence[int]:
        """The atom in `clauses` of each variable."""

    @abstractmethod
    def circuit(self, *sides: Side) -> Circuit:
        """Its roots are the permitted worlds, and then these sides of each goal in turn."""

    @abstractmethod
    def is_inconsistent(self) -> bool: ...

    @abstractmethod
    def count(self) -> int:
        """About how many worlds are permitted, up to `MOST_WORLDS`."""

    @abstractmethod
    def diagrammed(self) -> "Diagrammed":
        """The same sets as SDDs, which can be negated and conjoined. For a wide part that takes very long."""

    def cnf(self, side: Side | None = None) -> list[list[int]] | None:
        """The permitted worlds, or a side of the first goal, as clauses if those are much smaller than the circuit.

        The facts count from 1, and any further variables are to be projected away.
        """
        return None


@dataclass(eq=False)
class Diagrammed(Solved):
    diagrams: Diagrams
    permitted: SddNode
    affirming: list[SddNode]
    """For each goal, what a permitted world satisfies if it is consistent with the goal."""
    denying: list[SddNode]
    """For each goal, what a permitted world satisfies if it does not entail the goal."""
    gaps: list[Gap] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)

    @property
    def shown(self) -> Sequence[int]:
        return self.diagrams.shown

    def circuit(self, *sides: Side) -> Circuit:
        goals = zip(self.affirming, self.denying, strict=True)
        conditions = (condition_of(side, yes, no) for yes, no in goals for side in sides)
        return self.diagrams.flatten([self.permitted, *(self.permitted & each for each in conditions)])

    def is_inconsistent(self) -> bool:
        return bool(self.permitted.is_false())

    def count(self) -> int:
        return self.diagrams.count(self.permitted)

    def diagrammed(self) -> "Diagrammed":
        return self


def condition_of(side: Side, affirming: SddNode, denying: SddNode) -> SddNode:
    condition = affirming if side in ("possible", "refuting") else denying
    return condition if side in ("possible", "doubting") else ~condition
