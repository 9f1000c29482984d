"""Consistency of many subsets of one ontology, as explanations need it."""

from collections.abc import Iterable, Sequence

from baobab_owl.inference.refutations import new_individual
from baobab_owl.logic.abox import ABox, Assertion
from baobab_owl.logic.clausify import Clausifier
from baobab_owl.logic.sat import Core
from baobab_owl.logic.search import Search
from baobab_owl.logic.theory import WORLD, Gap
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


class Oracle:
    """What is learned in answering one question serves all the later ones."""

    def __init__(self, certain: Sequence[m.Axiom], switchable: Sequence[m.Axiom]) -> None:
        fixed, loose = list(map(Statement, certain)), list(map(Statement, switchable))
        general = [[each for each in part if not isinstance(each.axiom, Assertion)] for part in (fixed, loose)]
        clausifier = Clausifier(*general)
        individuals = [
            node for axiom in (*certain, *switchable) for node in m.walk(axiom) if isinstance(node, m.Individual)
        ]
        assertions = (each for each in fixed if isinstance(each.axiom, Assertion))
        self._abox = abox = ABox(clausifier, individuals or [new_individual()], assertions)
        guards = iter(abox.theory.guards)
        self._switches = [
            abox.switch(each) if isinstance(each.axiom, Assertion) else abox.ground.mark(WORLD, next(guards))
            for each in loose
        ]
        self._positions = {atom: position for position, atom in enumerate(self._switches)}
        self._search = Search(abox, Unnamed(abox.theory))

    def clash(self, on: Iterable[int]) -> list[int] | None:
        """None if the axioms at these positions are consistent with the certain ones; else some that are not."""
        return self._blamed(self._search.solve([self._switches[position] for position in on]))

    def known_clash(self, on: Iterable[int]) -> list[int] | None:
        """A clash that follows from what has been learned so far, which is far quicker to look for."""
        return self._blamed(self._abox.ground.solver.core([self._switches[position] for position in on]))

    def _blamed(self, found: object) -> list[int] | None:
        return sorted(self._positions[atom] for atom in found.literals) if isinstance(found, Core) else None

    @property
    def inexact(self) -> list[Gap]:
        """Why an answer of "consistent" so far may have been wrong. A clash is always real."""
        theory = self._abox.theory
        return theory.gaps_met(*self._abox.marks_met(self._search.unnamed.probe)) + self._search.gaps
