"""Projection onto the shown atoms: of the clauses alone, and of the clauses with one more literal.

The helper atoms that outlast `eliminate` are resolved away too, but with each clause's shown part kept as one SDD, and
clauses with the same helper literals merged. A count or a definition over many fillers is thus compiled directly.

Under a literal, only the clauses that it can reach through the eliminated atoms have anything new to say: its cone.
Where a cone asks for no atom both ways, its projection is a plain formula in those of its literals, and is shared.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import filterfalse

from pysdd.sdd import SddNode

from baobab_owl.compilers.eliminate import Clause, Eliminator
from baobab_owl.compilers.sdd import Diagrams, implies
from baobab_owl.compilers.vtree import Layout
from baobab_owl.effort import spend
from baobab_owl.progress import report

Mixed = tuple[Clause, SddNode]
"""Some helper literal holds, or the SDD does."""

Families = list[list[int]]
Rank = Callable[[int], int]

NO_HELPERS: Clause = frozenset()
BITS = 8192


class Projection:
    def __init__(
        self, diagrams: Diagrams, eliminator: Eliminator, families: Families, layout: Layout, *, wide: bool = False
    ) -> None:
        """With `wide`, only conditions are wanted, since an individual's own clauses may be too much for an SDD."""
        self._diagrams, self._rank, self._plain = diagrams, layout.rank, dict(eliminator.removed)
        self._values = {sign * atom: diagrams.literal(sign * atom) for atom in diagrams.numbers for sign in (1, -1)}
        self._own, others = self._split(eliminator, families, layout)
        for atom in () if wide else filter(layout.is_leaf, diagrams.shown):
            # What an individual's own clauses rule out need not be told apart, and telling it apart is what costs.
            for literal in (atom, -atom):
                self._values[literal] |= ~self._context.get(layout.rank(atom), diagrams.true)
        for literal, clauses in eliminator.definitions.items():
            self._values[-literal] = diagrams.all_of(self._mixed(clause)[1] for clause in clauses)
            self._values[literal] = diagrams.negation(self._values[-literal])
        resolution = _Resolution(diagrams, map(self._mixed, others), layout.rank)
        self._factors, self._removed = resolution.factors, resolution.removed
        self._under: dict[int, SddNode] = {}
        self._cones: dict[int, tuple[int, int]] = {}
        self._bits: dict[int, int] = {}
        self._most_bits = BITS
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 2 * (len(self._plain) + len(self._removed))))

    def _split(
        self, eliminator: Eliminator, families: Families, layout: Layout
    ) -> tuple[dict[int, list[SddNode]], list[Clause]]:
        """What the clauses say of each individual's shown atoms alone, by its rank; and the other clauses."""
        own: defaultdict[int, list[SddNode]] = defaultdict(list)
        others, shown = [], set(self._diagrams.shown)
        for family in families:
            own[layout.rank(family[0])].append(self._diagrams.exactly_one(family))
        for clause in eliminator.clauses:
            ranks = {layout.rank(atom) if atom in shown else -1 for atom in map(abs, clause)}
            if len(ranks) == 1 < len(clause) and -1 not in ranks:
                own[ranks.pop()].append(self._mixed(clause)[1])
            else:
                others.append(clause)
        return own, others

    @cached_property
    def _context(self) -> dict[int, SddNode]:
        return {rank: self._diagrams.all_of(nodes) for rank, nodes in self._own.items()}

    @cached_property
    def _entangled(self) -> SddNode:
        factors = list(filter(self._diagrams.has_hidden, self._factors))
        return self._diagrams.all_of(factors and [*self._context.values(), *factors])

    def permitted(self) -> SddNode:
        plain = filterfalse(self._diagrams.has_hidden, self._factors)
        return self._diagrams.all_of([*self._context.values(), *plain, self._diagrams.forget(self._entangled)])

    def _mixed(self, clause: Clause) -> Mixed:
        shown = [literal for literal in clause if literal in self._values]
        return clause.difference(shown), self._diagrams.any_of([self._values[literal] for literal in shown])

    def _demands(self, literal: int) -> list[Mixed]:
        """What must hold if the literal does."""
        if -literal in self._plain:
            self._removed[-literal] = list(map(self._mixed, self._plain.pop(-literal)))
        return self._removed.get(-literal, [])

    def _cone(self, literal: int) -> tuple[int, int]:
        """The atoms that the literal may ask to be true, and to be false, as bit sets."""
        if literal not in self._cones:
            bit = 1 << self._bits.setdefault(abs(literal), len(self._bits))
            true, false = (bit, 0) if literal > 0 else (0, bit)
            for other in {other for helpers, _ in self._demands(literal) for other in helpers} - {-literal}:
                more_true, more_false = self._cone(other)
                true, false = true | more_true, false | more_false
            self._cones[literal] = true, false
        return self._cones[literal]

    def condition(self, literal: int) -> SddNode:
        """What a permitted assignment must satisfy for the literal to be possible with it."""
        if len(self._bits) > self._most_bits:  # Each bit set is as long as there are atoms, so start afresh.
            self._bits, self._cones = {}, {}
            self._cone(literal)
            self._most_bits = BITS + 2 * len(self._bits)
        condition = self._under_literal(literal)
        return self._diagrams.forget(self._entangled & condition) if self._diagrams.has_hidden(condition) else condition

    def _under_literal(self, literal: int) -> SddNode:
        """What the literal adds to the clauses."""
        diagrams = self._diagrams
        if literal in self._values:
            return self._values[literal]
        if not self._demands(literal):
            return diagrams.true
        if literal not in self._under:
            true, false = self._cone(literal)
            disputed = true & false
            clauses, reached, seen = [], [literal], {literal}
            for holding in reached:
                for helpers, shown in self._demands(holding):
                    kept, settled = [], [shown]
                    for other in helpers - {-literal}:
                        if other == -holding or (disputed and disputed & int.__or__(*self._cone(other))):
                            kept.append(other)
                            if other != -holding and other not in seen:
                                seen.add(other)
                                reached.append(other)
                        else:
                            settled.append(self._under_literal(other))
                    clauses.append((frozenset(kept), diagrams.any_of(settled)))
            self._under[literal] = diagrams.all_of(_Resolution(diagrams, clauses, self._rank).factors)
        return self._under[literal]


class _Resolution:
    """Davis-Putnam resolution on every helper atom: first those that only shorten clauses, then by individual."""

    def __init__(self, diagrams: Diagrams, clauses: Iterable[Mixed], rank: Rank) -> None:
        self._rank = rank
        self.factors: list[SddNode] = []
        self.removed: dict[int, list[Mixed]] = {}
        self._diagrams = diagrams
        self._shown: dict[Clause, SddNode] = {}
        self._occurs: defaultdict[int, dict[Clause, None]] = defaultdict(dict)
        self._watched: defaultdict[int, dict[Clause, None]] = defaultdict(dict)
        """Each clause under just one of its literals."""
        self._add(clauses)
        atoms = {abs(literal) for literal in self._occurs}
        queue = [(self._cost(atom), atom) for atom in atoms]
        heapify(queue)
        while queue:
            cost, atom = heappop(queue)
            if atom not in self.removed and cost == self._cost(atom):
                for other in self._eliminate(atom):
                    heappush(queue, (self._cost(other), other))

    def _cost(self, atom: int) -> tuple[int, int]:
        positive, negative = self._occurs[atom], self._occurs[-atom]
        if not positive or not negative:
            return -2, 0
        if any(len(side) == 1 == len(next(iter(side))) for side in (positive, negative)):
            return -1, len(positive) + len(negative)
        return self._rank(atom), len(positive) * len(negative) - len(positive) - len(negative)

    def _add(self, clauses: Iterable[Mixed]) -> set[int]:
        """Add clauses, and return the literals of those that they make needless."""
        grouped: defaultdict[Clause, list[SddNode]] = defaultdict(list)
        for helpers, shown in clauses:
            if not shown.is_true():
                grouped[helpers].append(shown)
        self.factors += grouped.pop(NO_HELPERS, ())
        freed: set[int] = set()
        for helpers in sorted(grouped, key=len):
            report("Compiling")
            spend(2 + sum(len(self._watched[literal]) for literal in helpers) // 50)
            shown = self._diagrams.all_of(grouped[helpers])
            if helpers in self._shown:
                shown &= self._shown[helpers]
            elif self._follows(helpers, shown):
                continue
            for wider in [other for other in min((self._occurs[lit] for lit in helpers), key=len) if helpers < other]:
                if implies(shown, self._shown[wider]):
                    freed |= self._remove(wider)[0]
            self._shown[helpers] = shown
            self._watched[max(helpers)][helpers] = None
            for literal in helpers:
                self._occurs[literal][helpers] = None
        return freed

    def _follows(self, helpers: Clause, shown: SddNode) -> bool:
        narrower = (other for literal in helpers for other in self._watched[literal] if other < helpers)
        return any(implies(self._shown[other], shown) for other in narrower)

    def _remove(self, helpers: Clause) -> Mixed:
        for literal in helpers:
            del self._occurs[literal][helpers]
        del self._watched[max(helpers)][helpers]
        return helpers, self._shown.pop(helpers)

    def _eliminate(self, atom: int) -> set[int]:
        """Resolve an atom away, and return the atoms whose clauses have changed."""
        for literal in (atom, -atom):
            self.removed[literal] = list(map(self._remove, list(self._occurs[literal])))
        resolvents = []
        spend(len(self.removed[atom]) * len(self.removed[-atom]) // 2)
        for first, one in self.removed[atom]:
            opposite = {-literal for literal in first if literal != atom}
            for second, other in self.removed[-atom]:
                if opposite.isdisjoint(second):
                    resolvents.append(((first | second) - {atom, -atom}, self._diagrams.any_of([one, other])))
        changed = self._add(resolvents).union(*(helpers for helpers, _ in self.removed[atom] + self.removed[-atom]))
        self._diagrams.tidy()
        return {abs(literal) for literal in changed} - {atom}
