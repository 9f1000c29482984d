"""Stage 5: helper atoms are resolved away for as long as that does not make the clauses more.

What remains has the same models on the shown atoms. The clauses that an atom took with it are kept, since they are
all that is needed to ask later when that atom can be true, or false.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from heapq import heapify, heappop, heappush

from baobab_owl.progress import report

Clause = frozenset[int]

PROPAGATION = 400
"""How many clauses are looked at to show that a resolvent says nothing new."""
PRODUCT = 600
"""How many resolvents of one atom are worth looking at."""


class Eliminator:
    def __init__(self, clauses: Iterable[Clause], shown: Set[int]) -> None:
        self.removed: dict[int, list[Clause]] = {}
        """For each literal of an eliminated atom, the clauses that it was in at that moment."""
        self._shown = shown
        self._occurs: defaultdict[int, dict[Clause, None]] = defaultdict(dict)
        self.clauses: dict[Clause, None] = {}
        for clause in clauses:
            self._add(clause)
        hidden = {abs(literal) for literal in self._occurs} - shown
        queue = [(self._cost(atom), -atom) for atom in hidden]
        heapify(queue)
        waiting = set(hidden)
        while queue:
            cost, atom = heappop(queue)
            if -atom in self.removed or -atom not in waiting:
                continue
            if cost != (now := self._cost(-atom)):
                heappush(queue, (now, atom))
                continue
            waiting.discard(-atom)
            if self._eliminate(-atom):
                report("Eliminating helper atoms", len(self.removed) // 2, len(hidden))
                touched = {
                    abs(literal) for sign in (1, -1) for clause in self.removed[sign * atom] for literal in clause
                }
                for other in touched - shown - {-atom}:
                    waiting.add(other)
                    heappush(queue, (self._cost(other), -other))

    def _cost(self, atom: int) -> int:
        positive, negative = len(self._occurs[atom]), len(self._occurs[-atom])
        return positive * negative - positive - negative if positive and negative else -2

    def _add(self, clause: Clause) -> None:
        self.clauses[clause] = None
        for literal in clause:
            self._occurs[literal][clause] = None

    def _remove(self, clause: Clause) -> None:
        del self.clauses[clause]
        for literal in clause:
            del self._occurs[literal][clause]

    def _eliminate(self, atom: int) -> bool:
        positive, negative = list(self._occurs[atom]), list(self._occurs[-atom])
        if len(positive) * len(negative) > max(PRODUCT, len(positive) + len(negative)):
            return False
        resolvents: dict[Clause, None] = {}
        for first in positive:
            opposite = {-literal for literal in first if literal != atom}
            for second in negative:
                if opposite.isdisjoint(second):
                    resolvents[(first | second) - {atom, -atom}] = None
        for clause in (*positive, *negative):
            self._remove(clause)
        added: list[Clause] = []
        for resolvent in sorted(resolvents, key=len):
            if resolvent not in self.clauses and not self._follows(resolvent):
                added.append(resolvent)
                self._add(resolvent)
                if len(added) > len(positive) + len(negative):
                    for clause in added:
                        self._remove(clause)
                    for clause in (*positive, *negative):
                        self._add(clause)
                    return False
        self.removed[atom], self.removed[-atom] = positive, negative
        return True

    def _follows(self, clause: Clause) -> bool:
        """Whether denying the clause soon leads unit propagation to a conflict."""
        occurs = self._occurs
        false, true = set(clause), {-literal for literal in clause}
        queue, steps = list(clause), 0
        for literal in queue:
            if (steps := steps + len(occurs[literal])) > PROPAGATION:
                break
            for other in occurs[literal]:
                if true.isdisjoint(other):
                    rest = other - false
                    if len(rest) < 2:
                        if not rest:
                            return True
                        (unit,) = rest
                        true.add(unit)
                        false.add(-unit)
                        queue.append(-unit)
        return False
