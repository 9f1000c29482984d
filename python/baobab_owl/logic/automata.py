"""Universal restrictions over composite roles, as marks that travel along single edges.

The chains that imply a role form a regular language (Horrocks and Sattler). Each state of its role automaton is a mark,
and each transition a universal restriction on one edge. It is unfolded when some element first carries its start mark.
"""

from collections.abc import Iterable
from functools import partial

from baobab_owl.logic.roles import UNIVERSAL, Chain, transition
from baobab_owl.logic.theory import TOP, Theory

Trail = dict[int, tuple[int, int, tuple[int, ...]]]
"""The roles above the one in hand in a cycle of inclusions: their start and end marks, and the guards passed since."""


class Automata:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._roles = theory.roles
        self._starts: dict[tuple[int, int], int] = {}

    def only(self, role: int, filler: int) -> int:
        """A mark whose carrier gives `filler` to everything that `role` relates it to."""
        if filler == TOP:
            return TOP
        if (role, filler) not in self._starts:
            theory = self._theory
            start = self._starts[role, filler] = theory.new_mark()
            if abs(role) == UNIVERSAL:
                everywhere = theory.new_mark(is_global=True)
                theory.add([start], [everywhere])
                theory.add([everywhere], [filler])
            elif role in self._roles.composite:
                theory.unfold[start] = partial(self._unfold, role, start, filler, {})
            else:
                theory.give_to_all(start, role, filler)
        return self._starts[role, filler]

    def _along(self, chain: Iterable[int], filler: int) -> int:
        for role in reversed(list(chain)):
            filler = self.only(role, filler)
        return filler

    def _unfold(self, role: int, start: int, filler: int, trail: Trail) -> None:
        theory, roles = self._theory, self._roles
        chains: list[tuple[Chain, int]] = roles.chains.get(role, [])
        subs = [(sub, guard) for sub, guard in roles.subs.get(role, ()) if sub in roles.composite]
        end = filler
        if any(chain[0] == role for chain, _ in chains) or any(sub in roles.above(role) for sub, _ in subs):
            end = theory.new_mark()  # Paths go on from here, which they must not do from any other carrier of `filler`.
            theory.add([end], [filler])
        theory.give_to_all(start, role, end)
        states = start, end
        for chain, guard in chains:
            source, links, target = transition(chain, [role])
            theory.add([states[source], guard], [self._along(links, states[target])])
        for sub, guard in subs:
            if sub in trail:
                # With these guards on, the two roles are equivalent, so each automaton may go on as the other.
                first, last, guards = trail[sub]
                theory.add([start, guard, *guards], [first])
                theory.add([last, guard, *guards], [end])
            elif sub in roles.above(role):
                inner = theory.new_mark()
                theory.add([start, guard], [inner])
                longer = {**trail, role: (start, end, ())}
                self._unfold(sub, inner, end, {key: (a, b, (*passed, guard)) for key, (a, b, passed) in longer.items()})
            else:
                theory.add([start, guard], [self.only(sub, end)])
