"""The values of non-simple properties, bounded from both sides by joining edges, with no atom for any of them.

A path may pass through unnamed elements. Those that an individual surely demands lead to values that surely hold. For
the values that may hold, it gets a neighbour for each role that it may demand, and below those one element that stands
for all deeper ones. Every smallest model maps into that graph, provided that its unnamed elements hang in trees below
the individuals (`has_trees`) and that no path can jump (`Paths.is_universal`).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from functools import cache, reduce
from itertools import count
from typing import TypeVar

from baobab_owl.logic.abox import ABox
from baobab_owl.logic.normalise import Loop
from baobab_owl.logic.roles import END, START, Chain, Roles, transition
from baobab_owl.owl import model as m
from baobab_owl.progress import report

T = TypeVar("T")
Relation = Mapping[int, Set[int]]
"""The ends of the paths from each element. Terms are positive, and unnamed elements negative."""

_NOMINALS = m.ObjectOneOf, m.ObjectHasValue
_RESTRICTIONS = (
    m.ObjectSomeValuesFrom,
    m.ObjectAllValuesFrom,
    m.ObjectMinCardinality,
    m.ObjectMaxCardinality,
    m.ObjectExactCardinality,
)


def has_trees(general: Iterable[m.Axiom], assertions: Iterable[m.Axiom], roles: Roles) -> bool:
    """Whether no unnamed element can point at an individual other than its root: nominals are at most one edge away."""

    def names(node: m.Node) -> bool:
        return any(isinstance(each, _NOMINALS) for each in m.walk(node))

    def is_deep(node: m.Node) -> bool:
        if not (isinstance(node, _RESTRICTIONS) and names(node.filler)):
            return False
        further = (each for each in m.walk(node.filler) if isinstance(each, (*_RESTRICTIONS, m.ObjectHasValue)))
        return roles.number(node.property) in roles.composite or any(map(names, further))

    memberships = (each for each in assertions if isinstance(each, m.ClassAssertion))
    return not any(map(names, general)) and not any(is_deep(node) for each in memberships for node in m.walk(each))


class Walks:
    def __init__(self, abox: ABox, holds: Callable[[int], bool] | None = None) -> None:
        """The paths that may exist where the atoms that `holds` accepts do. Without it, those that surely exist."""
        ground, theory, paths = abox.ground, abox.theory, abox.clausifier.program.paths
        self._roles, self._sure = theory.roles, holds is None
        self._subs = self._active(self._roles.subs)
        self._above = cache(self._roles.surely_above) if self._sure else self._roles.above
        self._edges: defaultdict[int, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._found: dict[int, Relation] = {}
        holds, unnamed = holds or ground.solver.known.__contains__, count(-1, -1)
        edge_roles = self._above if self._sure else cache(paths.edge_roles)
        deeper = set[int]().union(*(edge_roles(each.role) for each in theory.at_least.values()))
        looping = (form.role for form in theory.concepts.forms if isinstance(form, Loop))
        loops = set[int]().union(*(edge_roles(sign * role) for role in looping for sign in (1, -1)))
        for term in ground.terms:
            for role, ends in ground.edges[term].items():
                self._edges[role][term].update(end for end, atom in ends.items() if holds(atom))
            live = ground.live[term]
            demanded = {theory.at_least[mark].role for mark in live if mark in theory.at_least and holds(live[mark])}
            same = [theory.nominal_term[mark] for mark in live if mark in theory.nominal_term and holds(live[mark])]
            rest = next(unnamed)
            for role in demanded:
                child = next(unnamed)
                for each in {term, *same}:
                    self._link(each, edge_roles(role), child)
                if not self._sure:
                    self._link(child, loops, child)
                    self._link(child, deeper, rest)
            if demanded and not self._sure:
                self._link(rest, deeper | loops, rest)

    def _active(self, table: dict[int, list[tuple[T, int]]]) -> dict[int, list[tuple[T, int]]]:
        return {role: [each for each in found if not (self._sure and each[1])] for role, found in table.items()}

    def _link(self, start: int, roles: Iterable[int], end: int) -> None:
        for role in roles:
            self._edges[role][start].add(end)
            self._edges[-role][end].add(start)

    def of(self, role: int) -> Relation:
        if role not in self._roles.composite:
            return self._edges[role]
        if role not in self._found:
            report("Following the property chains")
            equivalent = {each for each in self._above(role) if role in self._above(each)}
            self._found.update(dict.fromkeys(equivalent, self._of_all(equivalent)))
        return self._found[role]

    def _of_all(self, roles: set[int]) -> Relation:
        """The hierarchy is regular, so the paths of equivalent roles are `before* core after*`, or rows of such."""
        subs = {sub for role in roles for sub, _ in self._subs.get(role, ())} & self._roles.composite - roles
        core: list[Relation] = [*(self._edges[role] for role in roles), *map(self.of, subs)]
        before, after, is_transitive = list[Relation](), list[Relation](), False
        between = {(START, START): before, (START, END): core, (END, END): after}
        for role, chains in self._active({role: self._roles.chains.get(role, []) for role in roles}).items():
            for chain, _ in chains:
                source, links, target = transition(chain, [role])
                if links:
                    between[source, target].append(self._along(links))
                is_transitive |= not links
        found = _union(core)
        if before:
            found = _union([found, _join(_closure(_union(before)), found)])
        if after:
            found = _union([found, _join(found, _closure(_union(after)))])
        return _closure(found) if is_transitive else found

    def _along(self, chain: Chain) -> Relation:
        return reduce(_join, map(self.of, chain))


def _union(relations: Iterable[Relation]) -> Relation:
    rows: defaultdict[int, list[Set[int]]] = defaultdict(list)
    for relation in relations:
        for start, ends in relation.items():
            rows[start].append(ends)
    return {start: sets[0] if len(sets) == 1 else set[int]().union(*sets) for start, sets in rows.items()}


def _join(first: Relation, second: Relation) -> Relation:
    rows = ((start, [second[each] for each in ends if each in second]) for start, ends in first.items())
    return {start: set[int]().union(*sets) for start, sets in rows if sets}


def _closure(steps: Relation) -> Relation:
    """The transitive closure. Elements that reach each other share one set."""
    closed: dict[int, Set[int]] = {}
    for start, first in steps.items():
        reached: Set[int] = (seen := set(first))
        waiting = set(first)
        while waiting:
            if (element := waiting.pop()) not in closed:
                waiting.update(new := steps.get(element, set()) - seen)
                seen.update(new)
            elif start in closed[element]:
                reached = closed[element]
                break
            else:
                seen.update(closed[element])
                waiting.difference_update(closed[element])
        closed[start] = reached
    return closed
