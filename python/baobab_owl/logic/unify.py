"""The ground clauses with each meaning given one atom.

Searching is quickest when "obliged to be a C" and "seen to be a C" are different marks. Eliminating is quickest when
they are one: a definition then resolves away without trace. Every clause holds when each helper is read as its
meaning, so nothing is lost by reading it so.
"""

from collections.abc import Hashable, Sequence

from baobab_owl.logic.ground import Ground
from baobab_owl.logic.sat import TRUE, Solver


class Unified:
    def __init__(self, ground: Ground, shown: Sequence[int]) -> None:
        self._alias = _aliases(ground, set(shown))
        self.counting = {abs(self._alias.get(atom, atom)) for atom in ground.counting} - {TRUE, *shown}
        self._solver = solver = Solver()
        solver.contradictory = ground.solver.contradictory
        for clause in (*((literal,) for literal in ground.solver.trail), *ground.solver.remaining()):
            renamed = {self._alias.get(literal, literal) for literal in clause}
            if not any(-literal in renamed for literal in renamed):
                solver.add(sorted(renamed))
        self.clauses = [frozenset[int]()] if solver.contradictory else list(map(frozenset, solver.remaining()))
        self.clauses += [frozenset({lit}) for atom in shown for lit in (atom, -atom) if lit in solver.known]

    def literal(self, literal: int) -> int:
        """What a literal of the ground theory has become: TRUE or -TRUE if it is settled."""
        literal = self._alias.get(literal, literal)
        return TRUE if literal in self._solver.known else -TRUE if -literal in self._solver.known else literal


def _aliases(ground: Ground, shown: set[int]) -> dict[int, int]:
    meaning = ground.theory.meaning
    members: dict[Hashable, list[int]] = {}
    for atom, key in ground.keys.items():
        for term, mark in ground.marks_of(key):
            if concept := meaning.get(mark):
                members.setdefault((term, abs(concept)), []).append(atom if concept > 0 else -atom)
    for name, atom in ground.helpers.items():
        if isinstance(name, tuple):
            members.setdefault(name[1:], []).append(atom)
    alias = {}
    for literals in members.values():
        # A shown atom keeps its name, and an equality must, since it has a meaning at each of its terms.
        kept = [
            lit for lit in literals if abs(lit) in shown or ground.keys.get(abs(lit), (0, 0))[1] in ground.theory.exact
        ]
        first = (kept or literals)[0]
        for literal in literals:
            if literal != first and literal not in kept:
                alias[literal], alias[-literal] = first, -first
    return alias
