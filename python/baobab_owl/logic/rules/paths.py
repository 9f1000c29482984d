"""Edges of non-simple properties between individuals, for those who must see them: rules, keys and counts.

A path through individuals is composed link by link. One that makes a detour through unnamed elements is found by the
automaton of `inverse(R) only z`, with a mark z for the individual at its end. That costs far more, so it is done only
where the theory allows such a detour: down an edge and up again, round a loop, or to a nominal.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from baobab_owl.logic.automata import Automata
from baobab_owl.logic.fixpoint import until_stable
from baobab_owl.logic.normalise import Loop, Nominal
from baobab_owl.logic.roles import UNIVERSAL, Chain
from baobab_owl.logic.theory import Theory


class Paths:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._roles, self._automata = theory, theory.roles, Automata(theory)
        self.composed: set[int] = set()
        """The roles whose paths through individuals become edges."""
        self.complete: set[int] = set()
        """Those of them whose other paths do too."""
        self.arrivals: dict[int, tuple[int, int]] = {}
        """mark -> (role, term): its carrier has that edge."""
        self._starts: dict[tuple[int, int], int] = {}
        self._detours: tuple[tuple[int, int, int], list[int], set[int]] = (0, 0, 0), [], set()
        self.first, self._steps = cache(self._first), cache(self._adjacent)

    def need(self, role: int, *, detours: bool = True) -> None:
        if role in self._roles.composite and abs(role) != UNIVERSAL:
            self.composed.add(abs(role))
            if detours:
                self.complete.add(abs(role))

    def chains(self) -> Iterator[tuple[Chain, int, int]]:
        """(links, result, guard) for each chain that bears on the composed roles."""
        roles, wanted = self._roles, self._roles.sources(self.composed)
        found = [(chain, sup, guard) for sup, chains in roles.chains.items() if sup > 0 for chain, guard in chains]
        return (each for each in found + roles.left_out if abs(each[1]) in wanted)

    def _chains_of(self, role: int) -> list[Chain]:
        return [chain for sub in self._roles.below(role) for chain, _ in self._roles.chains.get(sub, ())]

    def _first(self, role: int) -> frozenset[int]:
        """A path of the role begins with an edge of one of these."""
        found = [role]
        for each in found:
            found += {chain[0] for chain in self._chains_of(each)}.difference(found)
        universal = any(UNIVERSAL in map(abs, self._roles.below(each)) for each in found)
        return frozenset(found + [UNIVERSAL] * universal)

    def _adjacent(self, role: int) -> set[tuple[frozenset[int], frozenset[int]]]:
        """For each place within a path of the role: the roles that lead back from it, and those that lead on."""
        inside, steps = [role], set[tuple[frozenset[int], frozenset[int]]]()
        for each in inside:
            for chain in self._chains_of(each):
                inside += set(chain).difference(inside)
                steps.update((self.first(-before), self.first(after)) for before, after in pairwise(chain))
        return steps

    def edge_roles(self, role: int) -> set[int]:
        """What an edge to a witness of this role may be too: a limit can make one neighbour serve several demands."""
        theory, above, found = self._theory, self._roles.above, set(self._roles.above(role))
        demanded = {some.role for some in theory.at_least.values()} if theory.limits_on else ()
        for _ in until_stable(lambda: len(found)):
            for sign in (1, -1):
                limited = {sign * each for each in found} & theory.limits_on.keys()
                found.update(sign * each for other in demanded if limited & above(other) for each in above(other))
        return found

    def is_universal(self, role: int) -> bool:
        """Whether its paths can jump anywhere."""
        return UNIVERSAL in self.first(role) or any(UNIVERSAL in side for step in self._steps(role) for side in step)

    def detours(self) -> tuple[list[int], set[int]]:
        """The roles whose paths may pass through unnamed elements, and the terms that those may point at."""
        theory, forms = self._theory, self._theory.concepts.forms
        if self._detours[0] != (state := (len(self.complete), len(forms), len(theory.at_least) + len(theory.at_most))):
            nominals = {theory.term(form.individual) for form in forms if isinstance(form, Nominal)}
            loops = {each for form in forms if isinstance(form, Loop) for each in self._roles.above(form.role)}
            down = [self.edge_roles(role) for role in {some.role for some in theory.at_least.values()}]
            up = [{-role for role in roles} for roles in down]
            turns = {sign * role for role in loops for sign in (1, -1)}
            anywhere = turns.union(*down, *up)

            def can_turn(back: frozenset[int], on: frozenset[int]) -> bool:
                """At an unnamed element that is the deepest of its path."""
                if back.isdisjoint(anywhere) or on.isdisjoint(anywhere):
                    return False
                return bool(nominals or turns & (back | on)) or any(roles & back and roles & on for roles in up)

            roles = [
                role
                for role in sorted(self.complete)
                if self.is_universal(role) or any(can_turn(*step) for step in self._steps(role))
            ]
            self._detours = state, roles, nominals
        return self._detours[1:]

    def start(self, role: int, term: int) -> int:
        """A mark for the term. It gives one of the `arrivals` to everything that the role relates to the term."""
        if (role, term) not in self._starts:
            self.arrivals[arrival := self._theory.new_mark()] = role, term
            self._starts[role, term] = self._automata.only(-role, arrival)
        return self._starts[role, term]
