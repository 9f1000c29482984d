"""A module's axioms as clauses, and from those the ground theory of any part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from baobab_owl.engine.grounded import Grounded
from baobab_owl.engine.part import Part
from baobab_owl.engine.policy import Policy
from baobab_owl.logic.abox import ABox, Assertion
from baobab_owl.logic.clausify import Clausifier
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import UncertainAxiom
from baobab_owl.owl.ontology import Statement

AxiomGoal = tuple[m.Axiom, ...]
Goal = m.Atom | AxiomGoal
"""An atom, or axioms that are asked about together."""

SPARE_VALUES = 50


@dataclass(eq=False)
class Setting:
    """All that a part is compiled with, beside the part itself and its goals."""

    general: list[Statement]
    """The module's class and property axioms."""
    switchable: list[UncertainAxiom]
    """The uncertain class and property axioms."""
    claims: list[AxiomGoal]
    scored: list[m.Class | m.ObjectProperty]
    unique_names: bool
    policy: Policy
    shared: list[m.Individual] = field(default_factory=list)
    """The individuals that any other may be linked to without an assertion saying so."""
    entangled: bool = False
    """Whether all individuals may bear on each other in some further way."""
    base: Part | None = None
    """The part of the shared individuals, if every other part is grounded with a copy of it."""
    many_parts: bool = False

    def is_lone(self, part: Part) -> bool:
        """Whether its uncertain facts are about one individual, and grounding it is a small share of compiling it."""
        return part.has_one_subject and bool(self.shared or not part.is_large(self.policy))

    def with_base(self, part: Part) -> tuple[list[m.Individual], list[Statement]]:
        """The individuals and the assertions that bear on a part's first copy."""
        members, base = part.copies[0], self.base
        if base and self.shared[0] not in members:
            return members + base.copies[0], part.statements + base.statements
        return members, part.statements


class Grounder:
    """Its theory and its witnesses grow with each part, which makes the next one cheaper."""

    def __init__(self, setting: Setting, failures: dict[AxiomGoal, list[list[m.Axiom]]]) -> None:
        """`failures` has the ways in which each of the setting's claims can fail."""
        self.setting, self._failures = setting, failures
        claimed = list(dict.fromkeys(axiom for axiom in chain(*setting.claims) if not isinstance(axiom, Assertion)))
        switchable = [*(each.statement for each in setting.switchable), *map(Statement, claimed)]
        self.clausifier = Clausifier(setting.general, switchable, setting.scored, trees=setting.policy.trees)
        self.theory = self.clausifier.theory
        self.unnamed = Unnamed(self.theory, reuse=setting.policy.reuse)
        # Each probability on an axiom is a reason of its own, so equal facts have different guards.
        self._guards = dict(zip([*map(id, setting.switchable), *claimed], self.theory.guards, strict=True))
        self._used = False
        self._room = len(self.theory.concepts.values) + self.theory.marks + SPARE_VALUES
        self._successor: Grounder | None = None

    def shared(self) -> "Grounder":
        """The one for the next part. A part's data values stay in the theory, and every later part pays for them,
        so it is begun anew whenever they have doubled it.
        """
        if len((self._successor or self).theory.concepts.values) > self._room:
            self._successor = Grounder(self.setting, self._failures)
        return self._successor or self

    def unused(self) -> "Grounder":
        """One that no part has left a trace in."""
        return Grounder(self.setting, self._failures) if self._used else self

    def ground(self, part: Part, goals: Sequence[Goal] = ()) -> Grounded:
        self._used = True
        members, statements = self.setting.with_base(part)
        abox = ABox(self.clausifier, members, statements, unique_names=self.setting.unique_names)
        grounded, ground = Grounded(part, abox, self.setting.policy), abox.ground
        ground.spanning = self.setting.policy.spanning
        taken: set[int] = set()
        for position, fact in enumerate(part.facts):
            if isinstance(fact, UncertainAxiom):
                variable = abox.switch(fact.statement, self._guards.get(id(fact)))
            elif position in part.switched:
                variable = abox.alias(
                    abox.affirming(fact), abox.denying(fact), grounded.variables[part.switched[position]]
                )
            else:
                variable = abox.variable(fact)
            if variable in taken:
                variable = abox.alias(variable, -variable)
            taken.add(variable)
            grounded.variables.append(variable)
        for goal in goals:
            if isinstance(goal, tuple):
                yes, no = ground.helper(object()), ground.helper(object())
                for axiom in goal:
                    ground.state([-yes, abox.switch(Statement(axiom), self._guards.get(axiom))])
                ground.state([-no, *(self._all_hold(abox, way) for way in self._failures[goal])])
            else:
                yes, no = abox.affirming(goal), abox.denying(goal)
            grounded.affirming.append(yes)
            grounded.denying.append(no)
        return grounded

    def _all_hold(self, abox: ABox, axioms: list[m.Axiom]) -> int:
        switch = abox.ground.helper(object())
        for axiom in axioms:
            if isinstance(axiom, Assertion):
                abox.add(Statement(axiom), switch)
        return switch
