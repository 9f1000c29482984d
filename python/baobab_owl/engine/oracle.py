"""Consistency of many subsets of one ontology, as explanations need it."""

from collections.abc import Iterable, Sequence, Set
from itertools import chain

from baobab_owl.engine.refutations import new_individual
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.sat import Core
from baobab_owl.logic.search import Search
from baobab_owl.logic.theory import WORLD, Gap, Theory
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.logic.witness_solver import Context
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


class Oracle:
    """What is learned in answering one question serves all the later ones."""

    def __init__(self, certain: Sequence[m.Axiom], switchable: Sequence[m.Axiom], *, reuse: bool = True) -> None:
        abox, self._switches = ABox.of(list(map(Statement, certain)), list(map(Statement, switchable)))
        if not abox.ground.terms:
            abox.term(new_individual())
        self._positions = {atom: position for position, atom in enumerate(self._switches)}
        self._search = Search(abox, _Lasting(abox.theory, reuse=reuse))

    def clash(self, on: Iterable[int]) -> list[int] | None:
        """None if the axioms at these positions are consistent with the certain ones; else some that are not."""
        return self._blamed(self._search.solve([self._switches[position] for position in on]))

    def known_clash(self, on: Iterable[int]) -> list[int] | None:
        """A clash that follows from what has been learned so far, which is far quicker to look for."""
        return self._blamed(self._search.ground.solver.core([self._switches[position] for position in on]))

    def _blamed(self, found: object) -> list[int] | None:
        return sorted(self._positions[atom] for atom in found.literals) if isinstance(found, Core) else None

    @property
    def inexact(self) -> list[Gap]:
        """Why an answer of "consistent" so far may have been wrong. A clash is always real."""
        return self._search.inexact


class _Lasting(Unnamed):
    """Keeps its witnesses from one set of axioms to the next.

    A witness still does when an axiom is switched off. When a class axiom is switched on, only those that break one
    of its clauses are given up, with all that rely on them.
    """

    def __init__(self, theory: Theory, *, reuse: bool) -> None:
        super().__init__(theory, reuse=reuse)
        roles = theory.roles
        related = chain(*roles.supers.values(), *roles.disjoint.values())
        self._class_guards = set(theory.guards).difference(guard for _, guard in related)
        self._on: Set[int] = frozenset()

    def enter(self, context: Context) -> None:
        super().enter(context)
        before, self._on = self._on, context(WORLD)
        unfit = []
        for guard in (self._on - before) & self._class_guards if self._witnesses else ():
            for clause in self.theory.watching.get(guard, ()):
                body = set(clause.body) - self._on
                unfit += [
                    witness
                    for known in self._witnesses.values()
                    for witness in known
                    if witness.alive and body <= witness.marks and witness.marks.isdisjoint(clause.head)
                ]
        self.forget(unfit)

    def constrains(self, term: int, mark: int) -> bool:
        plain = len(self.theory.global_marks) == len(self.theory.guards)
        return not (plain and mark in self._class_guards) and super().constrains(term, mark)
