"""The sets of worlds of a part that was compiled top-down. A goal's conditions are small, and stay SDDs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from baobab_owl.circuit import flat
from baobab_owl.circuit.counts import model_counts, possible_literals
from baobab_owl.circuit.flat import FALSE, Builder, Circuit
from baobab_owl.circuit.smoothing import smooth
from baobab_owl.compilers.decomposition import Decomposition
from baobab_owl.compilers.eliminate import Clause
from baobab_owl.compilers.gated import Gated, compile_conditions
from baobab_owl.compilers.sdd import MOST_WORLDS, Diagrams, SddNode
from baobab_owl.engine.solved import Diagrammed, Side, Solved, condition_of
from baobab_owl.logic.theory import Gap


@dataclass(eq=False)
class Indicated:
    circuits: list[Circuit]
    """Each is the permitted worlds, over the facts and then some indicators."""
    variables: list[int]
    """Of each condition: a fact, or an indicator in the count that runs on through the circuits. 0 for a constant."""
    sometimes: list[bool]
    """Whether each condition holds in some permitted world."""


@dataclass(eq=False)
class Wide(Solved):
    """Nothing is compiled until it is asked for. What turns out too large is left to the SDD after all."""

    gated: Gated
    decomposition: Decomposition
    diagrams: Diagrams
    affirming: list[SddNode]
    denying: list[SddNode]
    gaps: list[Gap]
    clauses: list[Clause]
    by_sdd: Callable[[], Diagrammed]

    @property
    def shown(self) -> Sequence[int]:
        return self.diagrams.shown

    @cached_property
    def permitted(self) -> Circuit:
        from baobab_owl.compilers.topdown import compile_clauses

        return compile_clauses(self.decomposition) or self.diagrammed().circuit()

    def indicated(self, conditions: Sequence[SddNode]) -> Indicated | None:
        """One that holds in all permitted worlds or in none is a constant. None if an indicator is too much."""
        facts = len(self.shown)
        new = {each.id: each for each in conditions if each.is_decision() or (each.is_literal() and each.literal < 0)}
        ordered = sorted(new.values(), key=lambda each: each.vtree().position())
        # A conjunction makes half as many gates as its negation does.
        signs = [-1 if each.is_decision() and _is_disjunction(each) else 1 for each in ordered]
        plain = [each if sign > 0 else ~each for each, sign in zip(ordered, signs, strict=True)]
        circuits = compile_conditions(
            self.gated, self.decomposition.states, lambda run: self.diagrams.flatten(plain[run.start : run.stop]), signs
        )
        if circuits is None:
            return None
        if circuits and "permitted" not in vars(self):
            self.permitted = flat.forgetting(min(circuits, key=attrgetter("size")), facts)
        circuits = circuits or [self.permitted]
        values = [possible_literals(each, np.zeros((1, each.variables)))[0] for each in circuits]
        some = not self.is_inconsistent()
        can = np.vstack([[some, False], values[0][:facts], *(each[facts:] for each in values)])
        numbers = {each.id: number for number, each in enumerate(ordered, facts + 1)}
        variables = [numbers.get(each.id) or (each.literal if each.is_literal() else 0) for each in conditions]
        sometimes = [bool(can[v, 0]) and not each.is_false() for v, each in zip(variables, conditions, strict=True)]
        return Indicated(circuits, [v if can[v].all() else 0 for v in variables], sometimes)

    def circuit(self, *sides: Side) -> Circuit:
        if not (sides and self.affirming):
            return self.permitted
        # A side and its opposite share an indicator.
        asked: list[tuple[Side, int]] = [_SIGNED[side] for side in sides]
        goals = zip(self.affirming, self.denying, strict=True)
        indicated = self.indicated([condition_of(side, yes, no) for yes, no in goals for side, _ in asked])
        if indicated is None:
            return self.diagrammed().circuit(*sides)
        signs = [sign for _, sign in asked] * len(self.affirming)
        builder, facts = Builder(self.permitted.variables), self.permitted.variables
        literals = {sign * variable for sign, variable in zip(signs, indicated.variables, strict=True)} - {0}
        roots, before = dict[int, int](), 0
        for circuit in indicated.circuits:
            own = {
                each: each - before * (1 if each > 0 else -1) * (abs(each) > facts)
                for each in sorted(literals - roots.keys())
                if abs(each) <= circuit.variables + before
            }
            roots.update(zip([0, *own], flat.where(builder, smooth(circuit), list(own.values())), strict=True))
            before += circuit.variables - facts
        cases = zip(signs, indicated.variables, indicated.sometimes, strict=True)
        tops = (roots[sign * variable] if variable or holds == (sign > 0) else FALSE for sign, variable, holds in cases)
        return builder.circuit([roots[0], *tops], is_smooth=True)

    def cnf(self, side: Side | None = None) -> list[list[int]]:
        if side is None:
            return self.gated.cnf()
        condition = self.diagrams.flatten([condition_of(side, self.affirming[0], self.denying[0])])
        return [*self.gated.indicating(condition, [1]).cnf(), [len(self.shown) + 1]]

    def is_inconsistent(self) -> bool:
        return bool(self.permitted.roots[0] == FALSE)

    def count(self) -> int:
        return min(model_counts(self.permitted)[0], MOST_WORLDS)

    def diagrammed(self) -> Diagrammed:
        return self._diagrammed

    @cached_property
    def _diagrammed(self) -> Diagrammed:
        return self.by_sdd()


_SIGNED: dict[Side, tuple[Side, int]] = {
    "entailing": ("entailing", 1),
    "doubting": ("entailing", -1),
    "possible": ("possible", 1),
    "refuting": ("possible", -1),
}


def _is_disjunction(node: SddNode) -> bool:
    return any(sub.is_true() for _, sub in node.elements())
