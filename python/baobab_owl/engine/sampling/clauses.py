"""A part's ground clauses with its facts numbered from 1, and what they say about the facts alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from pysat.solvers import Minisat22

from baobab_owl.engine.grounded import Grounded
from baobab_owl.logic.saturate import saturate
from baobab_owl.logic.unnamed import Unnamed

Clause = tuple[int, ...]

LEMMAS = 300_000
"""The effort for saturation."""
_MOST_VARIANTS, _MOST_RESOLVENTS = 5000, 20_000
"""Of one clause, and of one helper. More are left out, and the worlds that they forbid are found after sampling."""


@dataclass(eq=False)
class Numbered:
    """Atoms above `facts` are helpers."""

    facts: int
    atoms: int
    clauses: list[Clause]
    affirming: list[int]
    denying: list[int]


def close(grounded: Grounded, unnamed: Unnamed, effort: float) -> bool:
    """State the clauses and their lemmas. False if some are missing."""
    ground = grounded.abox.ground
    ground.allow([*grounded.variables, *grounded.affirming, *grounded.denying])
    return unnamed.within(effort, lambda: saturate(grounded.abox, unnamed, grounded.policy.limits)) == []


def numbered(grounded: Grounded) -> Numbered:
    solver, numbers = grounded.abox.ground.solver, {atom: i for i, atom in enumerate(grounded.variables, 1)}

    def renumbered(literals: Iterable[int]) -> Clause:
        return tuple(numbers.setdefault(abs(each), len(numbers) + 1) * (1 if each > 0 else -1) for each in literals)

    affirming, denying = list(renumbered(grounded.affirming)), list(renumbered(grounded.denying))
    units = [(literal,) for atom in numbers for literal in (atom, -atom) if literal in solver.known]
    clauses: list[Clause] = [()] if solver.contradictory else list(map(renumbered, (*units, *solver.remaining())))
    return Numbered(len(grounded.variables), len(numbers), clauses, affirming, denying)


class _Implications:
    """What each atom implies through the clauses with one atom on either side. Resolution never loses those."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._parents: defaultdict[int, list[int]] = defaultdict(list)
        self._above: dict[int, set[int]] = {}
        for low, high in (sorted(each) for each in clauses if len(each) == 2):
            if low < 0 < high:
                self._parents[-low].append(high)

    def above(self, atom: int) -> set[int]:
        if atom not in self._above:
            found, pending = self._above.setdefault(atom, set()), [atom]
            for each in pending:
                pending += (new := set(self._parents[each]) - found)
                found |= new
        return self._above[atom]

    def weakest(self, sources: set[frozenset[int]], atom: int) -> list[frozenset[int]]:
        """These clauses for an atom, but for those whose one condition is strictly under another's."""
        simple = {-min(each): each for each in sources if len(each) == 2 and min(each) < 0} if len(sources) > 1 else {}
        under = {
            clause
            for low, clause in simple.items()
            if any(low not in self.above(high) for high in simple.keys() & self.above(low))
        }
        return [each for each in sources if each not in under]

    def shortened(self, clause: frozenset[int]) -> frozenset[int] | None:
        """Without the conditions that others imply. None if one of them implies a conclusion."""
        for literal in sorted(clause) if len(clause) > 2 else ():
            if literal < 0 and literal in clause:
                if not clause.isdisjoint(above := self.above(-literal)):
                    return None
                clause = frozenset(each for each in clause if each == literal or -each not in above)
        return clause


def about_facts(clauses: Sequence[Clause], facts: int) -> list[Clause]:
    """With the helpers resolved away (Davis and Putnam), the cheapest first. No permitted world is lost."""
    occurs: defaultdict[int, set[frozenset[int]]] = defaultdict(set)
    left = dict.fromkeys(map(frozenset, clauses), 1)  # with the number of variants that each is one of
    implications = _Implications(clauses)
    for clause in left:
        for literal in clause:
            occurs[literal].add(clause)

    def cost(atom: int) -> int:
        return len(occurs[atom]) * len(occurs[-atom])

    queue = sorted((cost(atom), atom) for atom in set(map(abs, occurs)) if atom > facts)
    while queue:
        known, atom = heappop(queue)
        if cost(atom) > known:
            heappush(queue, (cost(atom), atom))
            continue
        sources = occurs[atom] if cost(atom) <= _MOST_RESOLVENTS else set()
        weakest, resolvents = implications.weakest(sources, atom), []
        for use in occurs[-atom]:
            if len(use) <= 2 or left[use] * len(weakest) <= _MOST_VARIANTS:
                for source in sources if len(use) <= 2 else weakest:
                    variants = max(left[source], left[use] * len(weakest) if len(use) > 2 else 1)
                    resolvents.append((implications.shortened((source | use) - {atom, -atom}), variants))
        for clause in occurs[atom] | occurs[-atom]:
            del left[clause]
            for literal in clause:
                occurs[literal].remove(clause)
                if abs(literal) > facts and abs(literal) != atom and not occurs[literal]:
                    heappush(queue, (0, abs(literal)))
        for clause, variants in ((each, count) for each, count in resolvents if each is not None):
            if not any(-literal in clause for literal in clause):
                left[clause] = min(variants, left.get(clause, variants))
                for literal in clause:
                    occurs[literal].add(clause)
    return sorted(tuple(sorted(clause)) for clause in left)


def beyond(theory: Numbered, known: Sequence[Clause]) -> Numbered:
    """With only the clauses that can still matter in a world that obeys `known`."""
    stated, asked = set(map(frozenset, known)), set(map(abs, [*theory.affirming, *theory.denying]))
    clauses, count = [each for each in theory.clauses if frozenset(each) not in stated], -1
    while len(clauses) != count:
        present, count = set(chain.from_iterable(clauses)), len(clauses)
        pure = {
            each for each in present if abs(each) > theory.facts and abs(each) not in asked and -each not in present
        }
        clauses = [each for each in clauses if pure.isdisjoint(each)]
    return replace(theory, clauses=clauses)


def left_out(theory: Numbered, worlds: NDArray[np.bool_]) -> list[Clause]:
    """Clauses about the facts that follow from the theory, and that forbid those of these worlds which it forbids."""
    found, is_cut = list[Clause](), np.zeros(len(worlds), np.bool_)
    with Minisat22(bootstrap_with=theory.clauses) as solver:
        for place, world in enumerate(worlds):
            if is_cut[place] or solver.solve((np.arange(1, len(world) + 1) * np.where(world, 1, -1)).tolist()):
                continue
            core = solver.get_core()
            for literal in core[:]:
                core = core if solver.solve(fewer := [each for each in core if each != literal]) else fewer
            found.append(tuple(-each for each in core))
            is_cut |= (worlds[:, np.abs(core) - 1] == (np.array(core) > 0)).all(axis=1)
    return found
