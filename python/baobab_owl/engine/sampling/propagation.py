"""Clauses as arrays, and unit propagation on them. Literal 2v says that variable v is true, and 2v + 1 the opposite."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.sampling.clauses import Clause
from baobab_owl.native import compiled


class Clauses(NamedTuple):
    literals: Any
    starts: Any
    uses: Any
    """The clauses of each literal, from `first_use[literal]` on."""
    first_use: Any


def coded(literals: Sequence[int]) -> Indexes:
    signed = np.array(literals, np.intp)
    return 2 * abs(signed) - 2 + (signed < 0)


def packed(clauses: Sequence[Clause], variables: int) -> Clauses:
    sizes = np.array(list(map(len, clauses)), np.intp)
    return indexed(coded(list(chain.from_iterable(clauses))), sizes, variables)


def joined(f: Clauses, g: Clauses, units: Sequence[int] | Indexes = ()) -> Clauses:
    sizes = np.concatenate([np.diff(f.starts), np.diff(g.starts), np.ones(len(units), np.intp)])
    return indexed(np.concatenate([f.literals, g.literals, np.array(units, np.intp)]), sizes, len(f.first_use) // 2)


def indexed(literals: Indexes, sizes: Indexes, variables: int) -> Clauses:
    first_use = np.append(0, np.bincount(literals, minlength=2 * variables).cumsum())
    _index(f := Clauses(literals, np.append(0, sizes.cumsum()), np.empty_like(literals), first_use), first_use.copy())
    return f


@compiled
def _index(f: Clauses, following: Any) -> None:
    for clause in range(len(f.starts) - 1):
        for i in range(f.starts[clause], f.starts[clause + 1]):
            f.uses[following[f.literals[i]]] = clause
            following[f.literals[i]] += 1


def implied(f: Clauses, literals: Indexes) -> Indexes:
    """These literals, the unit clauses, and what they propagate. The clauses must permit them all."""
    given = np.unique(np.append(literals, f.literals[f.starts[:-1][np.diff(f.starts) == 1]]))
    holds, trail = np.zeros(len(f.first_use), np.bool_), np.append(given, np.empty_like(f.first_use))
    active, present = np.ones(len(f.starts), np.bool_), np.ones(len(f.literals), np.bool_)
    return trail[: _propagate(f, active, present, holds, trail, len(given))]


def vivified(clauses: Sequence[Clause], variables: int) -> list[Clause]:
    """The same worlds, without the long clauses and their literals that propagation shows to be needless."""
    f = packed(clauses, variables)
    sizes, active, present = np.diff(f.starts), np.ones(len(clauses), np.bool_), np.ones(len(f.literals), np.bool_)
    if sizes.max(initial=0) <= 2:
        return list(clauses)
    _vivify(f, np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 2)], active, present)
    kept = iter(present.tolist())
    shorter = (tuple(each for each in clause if next(kept)) for clause in clauses)
    return sorted({clause for clause, is_active in zip(shorter, active.tolist(), strict=True) if is_active})


@compiled
def _propagate(f: Clauses, active: Any, present: Any, holds: Any, trail: Any, size: int) -> int:
    """Lengthen the trail by what it implies, and give its size, or -1 at a conflict. `holds` is left all false."""
    literals, starts, uses, first_use = f
    for place in range(size):
        holds[trail[place]] = True
    done, conflict = 0, False
    while done < size and not conflict:
        false, done = trail[done] ^ 1, done + 1
        for use in range(first_use[false], first_use[false + 1]):
            if active[uses[use]]:
                left = last = 0
                for i in range(starts[uses[use]], starts[uses[use] + 1]):
                    if present[i] and not holds[literals[i] ^ 1]:
                        left, last = left + 1, literals[i]
                conflict |= left == 0
                if left == 1 and not holds[last]:
                    holds[last], trail[size], size = True, last, size + 1
    for place in range(size):
        holds[trail[place]] = False
    return -1 if conflict else size


@compiled
def _vivify(f: Clauses, order: Any, active: Any, present: Any) -> None:
    holds, trail = np.zeros(len(f.first_use), np.bool_), np.empty_like(f.first_use)
    for shortening in (False, True, False):
        for clause in order:
            start, end = f.starts[clause], f.starts[clause + 1]
            for spared in range(start, end if shortening else start + 1):
                size = 0
                for i in range(start, end):
                    if present[i] and not (shortening and i == spared):
                        trail[size], size = f.literals[i] ^ 1, size + 1
                if active[clause] and shortening and size:
                    present[spared] &= _propagate(f, active, present, holds, trail, size) >= 0
                elif active[clause] and size > 2:
                    active[clause] = False
                    active[clause] = _propagate(f, active, present, holds, trail, size) >= 0
