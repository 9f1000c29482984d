"""Domains and ranges of composite properties that need no automaton.

A path that implies a role ends in the last link of one of its chains. If every such link has the range already, the
range holds of all paths once it holds of the role's own edges. That is how ontologies with many chains are written,
and it spares every element the states of one automaton for each domain and range.
"""

from collections import defaultdict
from collections.abc import Iterable

from baobab_owl.graphs import reached
from baobab_owl.logic.roles import UNIVERSAL, Roles
from baobab_owl.owl import model as m
from baobab_owl.owl import told


class ChainRanges:
    def __init__(self, roles: Roles, certain: Iterable[m.Axiom]) -> None:
        self._roles = roles
        self._parents: defaultdict[m.Class, list[m.Class]] = defaultdict(list)
        self._told: defaultdict[int, list[m.Class]] = defaultdict(list)
        axioms = list(certain) if roles.chains else []
        for role, name in filter(None, map(self.range_in, axioms)):
            self._told[role].append(name)
        for sub, sup in told.inclusions(axioms):
            if isinstance(sub, m.Class) and isinstance(sup, m.Class):
                self._parents[sub].append(sup)

    def range_in(self, axiom: m.Axiom) -> tuple[int, m.Class] | None:
        """The role and the named class of a range axiom. A domain is the range of the inverse."""
        match axiom:
            case m.ObjectPropertyRange(property, m.Class() as name):
                return self._roles.number(property), name
            case m.ObjectPropertyDomain(property, m.Class() as name):
                return -self._roles.number(property), name
        return None

    def follows_edges(self, role: int, name: m.Class) -> bool:
        """Whether this range of the role holds as soon as it holds of the role's single edges."""
        below = self._roles.below(role)
        links = {chain[-1] for each in below for chain, _ in self._roles.chains.get(each, ())}
        return UNIVERSAL not in map(abs, below) and all(self._has_range(link, role, name) for link in links)

    def relies_on(self, axiom: m.Axiom) -> bool:
        """Whether `follows_edges` may answer otherwise without this axiom."""
        implied = reached((name for names in self._told.values() for name in names), self._parents)
        return bool(self.range_in(axiom)) or any(sub in implied for sub, _ in told.inclusions([axiom]))

    def _has_range(self, link: int, role: int, name: m.Class) -> bool:
        above = self._roles.surely_above(link)
        ranges = (each for sup in above for each in self._told.get(sup, ()))
        return role in above or name in reached(ranges, self._parents)
