"""Whether data values can meet an element's restrictions on data properties.

The ranges in those restrictions cut the values into cells that no restriction can tell apart. A cell has only so many
values, and each may be attached by any properties that are not disjoint; what remains is counting.
"""

from collections.abc import Hashable, Iterator, Set
from functools import lru_cache
from itertools import combinations

from baobab_owl.graphs import reached
from baobab_owl.logic import datatypes
from baobab_owl.logic.integers import Kind, fill
from baobab_owl.logic.theory import Theory

Attached = list[tuple[datatypes.ValueSet, frozenset[int]]]
"""Cells from which an element has values, each with the roles that attach them."""


@lru_cache(1024)
def _halves(cell: datatypes.ValueSet, values: datatypes.ValueSet) -> list[tuple[bool, datatypes.ValueSet]]:
    """What the cell has inside the values and outside, if anything. Sets are keys by identity, so halves recur too."""
    return [(inside, half) for inside, half in ((True, cell & values), (False, cell & ~values)) if half]


class DataValues:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        roles = theory.roles
        axioms = (
            entry for table in (roles.supers, roles.disjoint) for role in roles.data for entry in table.get(role, ())
        )
        self.guards = {guard for _, guard in axioms if guard}
        self._solved: dict[frozenset[int], Attached | None] = {}

    def groups(self, marks: Set[int]) -> list[frozenset[int]]:
        """The marks that concern data, in groups that do not affect each other."""
        theory, roles = self._theory, self._theory.roles
        demands = sorted(theory.data_at_least.keys() & marks)
        if not demands:
            return []
        limits = theory.data_at_most.keys() & marks
        groups: list[tuple[set[int], set[int]]] = []
        for mark in demands:
            above = roles.above(theory.data_at_least[mark].role)
            own = [limit for limit in limits if theory.data_at_most[limit].role in above]
            ties = {theory.data_at_most[limit].role for limit in own if theory.data_at_most[limit].count}
            ties.update(end for role in above for other, _ in roles.disjoint.get(role, ()) for end in (role, other))
            members = {mark, *own}
            for group in [group for group in groups if group[0] & ties]:
                groups.remove(group)
                ties |= group[0]
                members |= group[1]
            groups.append((ties, members))
        return [frozenset(members | (self.guards & marks)) for _, members in groups]

    def conflict(self, marks: Set[int]) -> list[int]:
        """A minimal set of these marks that no values can satisfy; empty if there is none."""
        for group in self.groups(marks):
            if self.attach(group) is None:
                for mark in sorted(group):
                    if self.attach(group - {mark}) is None:
                        group -= {mark}
                return sorted(group)
        return []

    def attach(self, marks: frozenset[int]) -> Attached | None:
        if marks not in self._solved:
            self._solved[marks] = self._attach(marks)
        return self._solved[marks]

    def cells(self, marks: Set[int]) -> list[tuple[datatypes.ValueSet, frozenset[int]]]:
        """The sets of values that these restrictions cannot tell apart, each with the fillers that it is within."""
        theory, ordered = self._theory, sorted(marks)
        tables = theory.data_at_least, theory.data_at_most
        cells = [(datatypes.EVERYTHING, frozenset[int]())]
        for filler in dict.fromkeys(table[mark].filler for table in tables for mark in ordered if mark in table):
            values = theory.concepts.values[abs(filler)]
            cells = [
                (half, within | {filler} if inside == (filler > 0) else within)
                for cell, within in cells
                for inside, half in _halves(cell, values)[:: 1 if filler > 0 else -1]
            ]
        return cells

    def _attach(self, marks: frozenset[int]) -> Attached | None:
        theory = self._theory
        demands = {mark: theory.data_at_least[mark] for mark in sorted(marks) if mark in theory.data_at_least}
        limits = {mark: theory.data_at_most[mark] for mark in sorted(marks) if mark in theory.data_at_most}
        restrictions = demands | limits
        total = sum(restriction.count for restriction in demands.values())
        room: dict[Hashable, int] = {mark: limit.count for mark, limit in limits.items()}
        kinds: list[Kind] = []
        sources: Attached = []
        for number, (cell, within) in enumerate(self.cells(marks)):
            wanted = {demand.role for demand in demands.values() if demand.filler in within}
            for roles in self._role_sets(sorted(wanted), marks):
                counted = {mark for mark, each in restrictions.items() if each.role in roles and each.filler in within}
                room["cell", number] = cell.size(total)
                kinds.append(
                    (frozenset(counted & demands.keys()), frozenset({("cell", number), *(counted - demands.keys())}))
                )
                sources.append((cell, roles))
        counts = fill(kinds, {mark: demand.count for mark, demand in demands.items()}, room)
        return None if counts is None else [sources[i] for i in counts]

    def _role_sets(self, wanted: list[int], marks: Set[int]) -> Iterator[frozenset[int]]:
        """The sets of roles that can attach one value, given that it is attached by some of the wanted ones."""
        roles = self._theory.roles
        supers = {
            role: [sup for sup, guard in roles.supers.get(role, ()) if not guard or guard in marks]
            for start in wanted
            for role in roles.above(start)
        }
        for size in range(1, len(wanted) + 1):
            for chosen in combinations(wanted, size):
                closed = frozenset(reached(chosen, supers))
                pairs = (pair for role in closed for pair in roles.disjoint.get(role, ()))
                if not any(other in closed and (not guard or guard in marks) for other, guard in pairs):
                    yield closed
