"""A part as a ground theory, and what is asked of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from baobab_owl.engine.part import Part
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.search import Search
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import UncertainAxiom

Wanted = Literal["both", "entailed", "possible"]
"""With "entailed", a goal that no world entails gets no possible worlds; with "possible", none is entailed."""


@dataclass(eq=False)
class Grounded:
    """A part's ground theory, with the atom of each uncertain fact and the two literals of each goal."""

    part: Part
    abox: ABox
    policy: Policy = DEFAULT
    variables: list[int] = field(default_factory=list)
    affirming: list[int] = field(default_factory=list)
    denying: list[int] = field(default_factory=list)

    def asking(self, wanted: Wanted) -> "Grounded":
        return replace(self, denying=[TRUE] * len(self.denying)) if wanted == "possible" else self

    def search(self, unnamed: Unnamed, *, quotient: bool = False) -> Search:
        policy = self.policy
        return Search(self.abox, unnamed, pigeonholes=policy.pigeonholes, sweeps=policy.sweeps, quotient=quotient)

    def assumed(self, world: Iterable[bool]) -> list[int]:
        """The literals of a world. An uncertain axiom that it lacks is not denied."""
        switches, values = self.switches, zip(self.variables, world, strict=True)
        return [atom if true else -atom for atom, true in values if true or atom not in switches]

    def close_without_equality(self, allowed: list[int]) -> None:
        """State the clauses that these literals can set off, but none that make equal terms alike."""
        ground = self.abox.ground
        ground.allow(allowed)
        ground.merging = 0
        ground.close()

    @property
    def literals(self) -> list[int]:
        return [TRUE, *self.affirming, *self.denying]

    @property
    def families(self) -> list[list[int]]:
        return [[self.variables[position] for position in family] for family in self.part.families]

    @property
    def memberships(self) -> list[int]:
        """The variables of the scored classes."""
        facts = zip(self.variables, self.part.facts, strict=True)
        return [
            atom for atom, fact in facts if isinstance(fact, m.ClassAssertion) and isinstance(fact.expression, m.Class)
        ]

    @property
    def switches(self) -> set[int]:
        facts = zip(self.variables, self.part.facts, strict=True)
        return {variable for variable, fact in facts if isinstance(fact, UncertainAxiom)}
