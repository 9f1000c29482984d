"""Counting arguments about named individuals, which take a SAT solver exponentially long.

Some terms, all different, each need places among certain terms: as their fillers, or as what they are equal to. A place
has room for one that is equal to it, and for as many neighbours as an "at most" of its own allows. By Hall's theorem,
if they cannot all be placed, then some of them together need more than all their places have. The lemma says that one
of those needs, or one of those limits, does not apply. It follows by counting, since equal places only have less room.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import chain

from msgspec.structs import replace

from baobab_owl.logic.ground import IDENTITY, Ground, Group, Need
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.theory import is_users

Holds = Callable[[int], bool]


def state_shortages(ground: Ground, holds: Holds) -> None:
    """Add a lemma wherever the needs that apply in a model outnumber their places."""
    tightest: defaultdict[int, dict[int, Need]] = defaultdict(dict)
    for need in ground.needs:
        if (need.role == IDENTITY or ground.theory.at_most) and not any(map(holds, need.unless)):
            rival = tightest[need.role].get(need.term, need)
            tightest[need.role][need.term] = min(rival, need, key=lambda each: len(each.places) - each.count)
    for role, needs in tightest.items():
        groups = {term: _groups(ground, term, holds) for term in needs}
        for crowd in _crowds(groups):
            short, literals = _shortage(ground, role, [_narrowed(ground, needs[term]) for term in crowd], holds)
            if short:
                shared = Counter(group for need in short for group in groups[need.term])
                guards = (-guard for (_, guard), members in shared.items() if members > 1)
                ground.state(literals.union(guards, *(need.unless for need in short)))


def _groups(ground: Ground, term: int, holds: Holds) -> set[Group]:
    """The groups of different terms that it is in, in this model. Those without a guard are numbered below 1."""
    groups = {group for group in ground.different_if[term] if holds(group[1])}
    groups.update((-1 - number, TRUE) for number in ground.different[term])
    if ground.unique_names and is_users(ground.theory.individuals[term]):
        groups.add((0, TRUE))
    return groups


def _crowds(groups: dict[int, set[Group]]) -> list[list[int]]:
    """Lists of terms, any two of which share a group. Those that differ from the most others are taken first."""
    sizes = Counter(chain.from_iterable(groups.values()))
    reach = {term: sum(sizes[group] - 1 for group in own) for term, own in groups.items()}
    crowds: list[tuple[list[int], set[Group]]] = []
    for term in sorted(filter(reach.get, groups), key=reach.__getitem__, reverse=True):
        own = groups[term]
        for members, common in crowds:
            if own & common or not any(own.isdisjoint(groups[member]) for member in members):
                members.append(term)
                common &= own
                break
        else:
            crowds.append(([term], set(own)))
    return [members for members, _ in crowds if len(members) > 1]


def _narrowed(ground: Ground, need: Need) -> Need:
    """Without the places that are ruled out for good."""
    term, role, known = need.term, need.role, ground.solver.known
    links = (ground.equality(term, each) if role == IDENTITY else ground.edge(term, role, each) for each in need.places)
    return replace(
        need, places=tuple(each for each, link in zip(need.places, links, strict=True) if -link not in known)
    )


def _shortage(ground: Ground, role: int, needs: list[Need], holds: Holds) -> tuple[list[Need], set[int]]:
    """Needs that outnumber their places, and the literals that would give those more room."""
    if role == IDENTITY:
        return outnumbering(needs, defaultdict(lambda: 1)), set()
    at_most, limits = ground.theory.at_most, _limits(ground, role, needs, holds)
    needs = [
        need
        for need in needs
        if all(each in limits and not _is_exempt(ground, need, limits[each], holds) for each in need.places)
    ]
    short = outnumbering(needs, {place: at_most[mark].count for place, mark in limits.items()})
    literals = set()
    for need in short:
        for place in need.places:
            literals.add(_unlimited(ground, place, need.filler, limits[place]))
            literals.add(ground.mark(need.term, at_most[limits[place]].filler))
    return short, literals


def _limits(ground: Ground, role: int, needs: list[Need], holds: Holds) -> dict[int, int]:
    """For each place, the mark of an "at most" that counts the most of these terms, and then allows the fewest.

    A place that serves nobody in this model is given the limit of the others, which it may gain by serving.
    """
    theory = ground.theory
    marks = [mark for sup in sorted(theory.roles.surely_above(role)) for mark in theory.limits_on.get(-sup, ())]
    exempt = {mark: sum(_is_exempt(ground, need, mark, holds) for need in needs) for mark in marks}
    offers = {(place, need.filler) for need in needs for place in need.places} if marks else set()
    serving = {place for place, filler in offers if holds(ground.mark(place, filler))}
    limits: dict[int, int] = {}
    for mark in sorted(marks, key=lambda mark: (exempt[mark], theory.at_most[mark].count)):
        limited = {place for place, _ in offers if holds(ground.live.get(place, {}).get(mark, -TRUE))}
        for place, _ in offers if limited else ():
            if place in limited or place not in serving:
                limits.setdefault(place, mark)
    return limits


def _unlimited(ground: Ground, place: int, filler: int, limit: int) -> int:
    """An atom that holds only if the place has the filler and not the limit."""
    key = "unlimited", (place, filler, limit)
    if key not in ground.helpers:
        ground.state((-ground.helper(key, place), ground.mark(place, filler)))
        ground.state((-ground.helper(key, place), -ground.mark(place, limit)))
    return ground.helpers[key]


def _is_exempt(ground: Ground, need: Need, limit: int, holds: Holds) -> bool:
    return holds(ground.mark(need.term, ground.theory.at_most[limit].filler))


def outnumbering(needs: list[Need], room: Mapping[int, int]) -> list[Need]:
    """Needs whose counts add up to more than the room in their places; none if there are no such needs.

    Each is placed along an augmenting path. Where there is none, those that the search for it reached are too many.
    """
    placed: defaultdict[int, list[int]] = defaultdict(list)
    for first in (number for number, need in enumerate(needs) for _ in range(need.count)):
        leaves: dict[int, int | None] = {first: None}
        enters: dict[int, int] = {}
        queue, free = [first], None
        for number in queue:
            for place in needs[number].places:
                if place not in enters:
                    enters[place] = number
                    if len(placed[place]) < room[place]:
                        free = place
                        break
                    for other in placed[place]:
                        if other not in leaves:
                            leaves[other] = place
                            queue.append(other)
            if free is not None:
                break
        else:
            return [needs[number] for number in queue]
        while free is not None:
            placed[free].append(number := enters[free])
            if (free := leaves[number]) is not None:
                placed[free].remove(number)
    return []
