"""What can be reached along edges, or along links: groups of any size, such as the individuals of one axiom."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


def reached(starts: Iterable[T], steps: Mapping[T, Iterable[T]]) -> dict[T, T]:
    """The starts and all that they lead to, each with one of the nearest starts that does."""
    found = {each: each for each in starts}
    for each in (pending := list(found)):
        for other in steps.get(each, ()):
            if other not in found:
                found[other] = found[each]
                pending.append(other)
    return found


class DisjointSets(Generic[T]):
    """Union-find. Members, and sets by their first ones, are in the order in which they were first mentioned."""

    def __init__(self, members: Iterable[T] = (), links: Iterable[Iterable[T]] = ()) -> None:
        self._above = {each: each for each in members}
        for link in links:
            self.unite(link)

    def find(self, member: T) -> T:
        above = self._above
        while (parent := above.setdefault(member, member)) != member:
            above[member], member = above[parent], parent
        return member

    def unite(self, members: Iterable[T]) -> bool:
        """Return whether any two of them were apart."""
        roots, were_apart = map(self.find, members), False
        for first in roots:
            for root in roots:
                if root != first:
                    self._above[root], were_apart = first, True
        return were_apart

    def sets(self) -> list[list[T]]:
        found: dict[T, list[T]] = {}
        for member in self._above:
            found.setdefault(self.find(member), []).append(member)
        return list(found.values())


def neighbours(groups: Iterable[Collection[T]]) -> dict[T, list[Collection[T]]]:
    found: dict[T, list[Collection[T]]] = {}
    for group in groups:
        for member in group:
            found.setdefault(member, []).append(group)
    return found


def reach(seeds: Iterable[T], links: Mapping[T, list[Collection[T]]]) -> list[T]:
    """Everything that is linked to the seeds, nearest first."""
    seen = dict.fromkeys(seeds)
    found, walked = list(seen), set()
    for member in found:
        for group in links.get(member, ()):
            if id(group) not in walked:
                walked.add(id(group))
                fresh = dict.fromkeys(each for each in group if each not in seen)
                seen |= fresh
                found += fresh
    return found
