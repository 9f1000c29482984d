"""Bounded variable elimination (Eén and Biere): helpers leave the clauses, which keep their projected models.

First go the helpers that leave no trace, such as definitions that nothing uses, and those that only pass a literal
on. Of the rest, those that the shown atoms determine are set aside with their definitions, to be compiled directly.
Then others are resolved away for as long as that adds few clauses. The clauses that an atom took with it are kept,
since they are all that is needed to ask later when that atom can be true, or false.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from functools import partial
from heapq import heapify, heappop, heappush

from pysat.solvers import Minisat22

from baobab_owl.effort import spend
from baobab_owl.progress import report

Clause = frozenset[int]
Owners = Callable[[int], tuple[int, ...]]
"""The individuals that an atom is about."""
Growth = Callable[[int, set[int]], int | None]
"""For an atom and its neighbours, how many more clauses than before its elimination may leave. None: no new clause."""

FIRST_NEW_ATOM = 1 << 40
PROPAGATION = 400
"""How many clauses are looked at to show that a resolvent says nothing new."""
LOCAL_GROWTH = 100
"""How many clauses may be gained by eliminating an atom whose clauses are all about its own individual."""
PRODUCT = 600
"""How many resolvents of one atom are worth looking at."""


class Eliminator:
    def __init__(
        self, clauses: Iterable[Clause], shown: Set[int], asked: Iterable[int], counting: Set[int], owners: Owners
    ) -> None:
        """`asked` are the literals that will be assumed later. `counting` are the atoms that make up counters."""
        self.clauses: dict[Clause, None] = {}
        self.removed: dict[int, list[Clause]] = {}
        """For each literal of an eliminated atom, the clauses that it was in at that moment."""
        self.definitions: dict[int, list[Clause]] = {}
        """A literal is false exactly if these clauses hold. They have only shown, counted and earlier defined atoms."""
        self._owners = owners
        self._summaries = set(counting)
        """Atoms that say something of all of a hub's neighbours, and count as the hub's own."""
        self._occurs: defaultdict[int, dict[Clause, None]] = defaultdict(dict)
        for clause in clauses:
            self._add(clause)
        self._resolve(shown, lambda atom, near: 0 if self._is_relay(atom) and counting.isdisjoint(near) else None)
        self._hubs = {owners(atom)[:1] for atom in counting}
        self._demanded = self._reached_from(asked)
        self._kept = set(shown)
        self._define()
        inputs = self._neighbours(counting - self._kept) - counting - self._kept
        self.counted = sorted(atom for atom in inputs if owners(atom) not in self._hubs)
        """The helpers that a remaining counter counts. They are compiled like shown atoms, and then quantified."""
        self._kept.update(self.counted)
        self._define()
        self._resolve(self._kept, partial(self._growth, counting, 0))
        self._gather()
        self._resolve(self._kept, partial(self._growth, counting, LOCAL_GROWTH))

    def _reached_from(self, literals: Iterable[int]) -> set[int]:
        """The literals that these may need, through the clauses removed so far."""
        reached = set(literals)
        stack = list(reached)
        while stack:
            needed = frozenset[int]().union(*self.removed.get(-(literal := stack.pop()), ())) - {-literal} - reached
            reached |= needed
            stack += needed
        return reached

    def _growth(self, counting: Set[int], local: int, atom: int, neighbours: set[int]) -> int | None:
        if not counting.isdisjoint(neighbours - self._kept):
            return None
        return local if local and not any(self._is_foreign(atom, other) for other in neighbours) else 0

    def _is_foreign(self, atom: int, other: int) -> bool:
        return other not in self._summaries and not set(self._owners(atom)).issuperset(self._owners(other))

    def _gather(self) -> None:
        """Replace the clauses `h or C1`, ..., `h or Cn`, where each Ci is about a neighbour, by `h or not d`.

        The new atom d is defined as `not (C1 and ... and Cn)`. Then h has only local clauses, and can be resolved away.
        """
        kept = self._kept
        name = FIRST_NEW_ATOM
        for atom in sorted(self._hidden(kept)):
            for literal in (atom, -atom):
                rests = (clause - {literal} for clause in self._occurs[literal])
                rays = [rest for rest in rests if kept.issuperset(map(abs, rest))]
                rays = [rest for rest in rays if any(self._is_foreign(atom, abs(other)) for other in rest)]
                if len(rays) > 1:
                    name += 1
                    self.definitions[name] = rays
                    self._summaries.add(name)
                    kept.add(name)
                    for rest in rays:
                        self._remove(rest | {literal})
                    self._add(frozenset({literal, -name}))

    def _neighbours(self, atoms: Iterable[int]) -> set[int]:
        clauses = (clause for atom in atoms for literal in (atom, -atom) for clause in self._occurs[literal])
        return set(map(abs, frozenset().union(*clauses)))

    def _hidden(self, shown: Set[int]) -> set[int]:
        return {abs(literal) for literal, clauses in self._occurs.items() if clauses} - shown

    def _is_relay(self, atom: int) -> bool:
        """Whether the atom has one cause or one effect, a single literal, which can take its place."""
        return any(len(side := self._occurs[literal]) == 1 and len(next(iter(side))) == 2 for literal in (atom, -atom))

    def _add(self, clause: Clause) -> None:
        self.clauses[clause] = None
        for literal in clause:
            self._occurs[literal][clause] = None

    def _remove(self, clause: Clause) -> None:
        del self.clauses[clause]
        for literal in clause:
            del self._occurs[literal][clause]

    def _define(self) -> None:
        known = self._kept
        waiting = dict.fromkeys(sorted(self._hidden(known), reverse=True))
        while waiting:
            atom, _ = waiting.popitem()
            known.add(atom)
            ready = {
                literal: [clause for clause in self._occurs[literal] if known.issuperset(map(abs, clause))]
                for literal in (atom, -atom)
            }
            literal, definition = atom, _definition(atom, ready[atom], ready[-atom])
            if not definition and atom in self._summaries:
                literal, definition = next(
                    ((each, ready[each]) for each in ready if self._is_one_way(each)), (atom, [])
                )
            if definition:
                waiting |= dict.fromkeys(sorted(self._neighbours([atom]) - known))
                self.definitions[literal] = [clause - {literal} for clause in definition]
                for clause in definition:
                    self._remove(clause)
            else:
                known.remove(atom)

    def _is_one_way(self, literal: int) -> bool:
        """Whether this literal of a counter can be defined as "some clause forces it".

        That is so if no question needs it, and its clauses have only kept atoms, none of them the hub's own marks.
        """
        atoms = set(map(abs, frozenset[int]().union(*self._occurs[literal])))
        own = (atom for atom in atoms - self._summaries if self._owners(atom) in self._hubs)
        return literal not in self._demanded and atoms <= self._kept and not any(own)

    def _resolve(self, shown: Set[int], growth: Growth) -> None:
        waiting = self._hidden(shown)
        queue = [(self._cost(atom), -atom) for atom in waiting]
        heapify(queue)
        total = len(waiting) + len(self.removed) // 2
        while queue:
            cost, negated = heappop(queue)
            if (atom := -negated) not in waiting:
                continue
            if cost != (now := self._cost(atom)):
                heappush(queue, (now, negated))
                continue
            waiting.remove(atom)
            neighbours = self._neighbours([atom])
            if self._eliminate(atom, growth(atom, neighbours)):
                report("Eliminating helper atoms", len(self.removed) // 2, total)
                for other in neighbours - shown - waiting - {atom}:
                    waiting.add(other)
                    heappush(queue, (self._cost(other), -other))

    def _cost(self, atom: int) -> int:
        positive, negative = len(self._occurs[atom]), len(self._occurs[-atom])
        return positive * negative - positive - negative if positive and negative else -2

    def _eliminate(self, atom: int, growth: int | None) -> bool:
        positive, negative = list(self._occurs[atom]), list(self._occurs[-atom])
        old = positive + negative
        if len(positive) * len(negative) > max(PRODUCT + 20 * (growth or 0), len(old)):
            return False
        resolvents: dict[Clause, None] = {}
        for first in positive:
            opposite = {-literal for literal in first if literal != atom}
            for second in negative:
                if opposite.isdisjoint(second):
                    resolvents[(first | second) - {atom, -atom}] = None
        spend(2 + len(old) // 2 + len(resolvents))
        for clause in old:
            self._remove(clause)
        added: list[Clause] = []
        for resolvent in sorted(resolvents, key=len):
            if resolvent not in self.clauses and not self._follows(resolvent):
                if len(added) == (0 if growth is None else len(old) + growth):
                    for clause in added:
                        self._remove(clause)
                    for clause in old:
                        self._add(clause)
                    return False
                added.append(resolvent)
                self._add(resolvent)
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
                            spend(1 + steps // 32)
                            return True
                        (unit,) = rest
                        true.add(unit)
                        false.add(-unit)
                        queue.append(-unit)
        spend(1 + min(steps, PROPAGATION) // 32)
        return False


def _definition(atom: int, positive: list[Clause], negative: list[Clause]) -> list[Clause]:
    """If these clauses always force the atom one way or the other, the positive ones that take part in that."""
    if not positive or {-literal for clause in positive for literal in clause}.isdisjoint(
        literal for clause in negative for literal in clause if literal != -atom
    ):
        return []
    numbers: dict[int, int] = {}
    first = len(positive) + 1
    with Minisat22() as solver:
        for switch, clause in enumerate((*positive, *negative), 1):
            rest = [(abs(literal), literal > 0) for literal in clause if abs(literal) != atom]
            renamed = [numbers.setdefault(other, first + len(numbers)) * (1 if sign else -1) for other, sign in rest]
            solver.add_clause(renamed + [-switch] * (switch < first))
        if solver.solve(range(1, first)):
            return []
        return [positive[switch - 1] for switch in sorted(solver.get_core() or ())]
