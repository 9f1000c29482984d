"""Evidence comes a few clauses at a time, as in sequential Monte Carlo.

A world that breaks one takes the clusters of its variables from a donor that keeps them all. That is half of an
exchange (see `mixing.py`), so the result is a conditioned sample. The donors are used equally often, and the worlds
that they have served become donors in turn.
"""

from typing import Any, NamedTuple

import numpy as np

from baobab_owl.engine.sampling.lanes import WIDTH, load, repeated, some, store
from baobab_owl.engine.sampling.population import ALL, NONE, bits_in, borrowing, free_to_change, holding, partner
from baobab_owl.engine.sampling.propagation import Clauses
from baobab_owl.native import compiled, inner

_TURNS = 8
"""The pairings that are tried in search of donors, before the worlds that have one take from it."""

_FEW_DONORS = 30


class _Gifts(NamedTuple):
    """The rows of `differing` and `taken` are filled in as their variables are met."""

    served: Any
    """For each turn, the worlds that have their donor at it. The last row has them all."""
    turns: Any
    differing: Any
    taken: Any
    is_met: Any


@compiled
def condition(x: Any, f: Clauses, active: Any, order: Any, rescue: Any, doubts: Any, rng: Any) -> float:
    """Condition on these clauses in turn, which become active. Gives the log of their probability.

    Where no world keeps one, the permitted world `rescue` stands in; if that is empty, the clause is left out.
    After a rescue, or with very few donors, `doubts` grows for each variable in or beside the clusters that were taken.
    """
    words, log_mass, done = x.shape[1], 0.0, 0
    served, turns = np.empty((_TURNS + 1, words), np.uint64), np.empty(_TURNS, np.intp)
    gifts = _Gifts(served, turns, np.empty_like(x), np.empty_like(x), np.zeros(len(x), np.bool_))
    while done < len(order):
        size, good = _batch(x, f, active, order[done:])
        donors = bits_in(good[0])
        if not (donors or len(rescue)):
            active[order[done]], done = False, done + 1
            continue
        while bits_in(good[0]) < 64 * words:
            used = _match(good, gifts, rng)
            doubt = bits_in(served[_TURNS]) / (64 * words * (1 + donors) ** 2) if donors < _FEW_DONORS else 0.0
            for v in _clusters(x, f, active, order[done : done + size], rescue, used, gifts):
                doubts[v], gifts.is_met[v] = doubts[v] + doubt, False
                for w in range(0, words, WIDTH):
                    store(x, v, w, load(x, v, w) ^ load(gifts.taken, v, w))
            for w in range(words):
                good[0, w] |= served[_TURNS, w]
        done, log_mass = done + size, log_mass + np.log(max(donors, 0.5) / (64 * words))
    return log_mass


@inner
def _batch(x: Any, f: Clauses, active: Any, order: Any) -> tuple[int, Any]:
    """Activate the first clause, and as many more as half of the worlds keep. Gives their number and those worlds."""
    words, size = x.shape[1], 0
    good, fewer = np.full((1, words), ALL), np.empty((1, words), np.uint64)
    for clause in order:
        holding(x, f, clause, -1, fewer[0])
        for w in range(words):
            fewer[0, w] &= good[0, w]
        if size and bits_in(fewer[0]) < 32 * words:
            break
        good, fewer, active[clause], size = fewer, good, True, size + 1
    return size, good


@inner
def _match(good: Any, gifts: _Gifts, rng: Any) -> int:
    """Find donors for the other worlds, with none used twice. Gives the number of turns: 0 without any donor."""
    words, served, unused, donors, used = good.shape[1], gifts.served, good.copy(), bits_in(good[0]), 0
    served[_TURNS].fill(NONE if donors else ALL)
    while used < _TURNS and bits_in(served[_TURNS]) < min(donors, 64 * words - donors):
        gifts.turns[used] = turn = int(rng.random() * 64 * words)
        for w in range(0, words, WIDTH):
            found = partner(unused, 0, w, turn) & ~load(good, 0, w) & ~load(served, _TURNS, w)
            store(served, used, w, found)
            store(served, _TURNS, w, load(served, _TURNS, w) | found)
        for w in range(0, words, WIDTH):
            store(unused, 0, w, load(unused, 0, w) & ~partner(served, used, w, turn & -64 | -turn & 63))
        used += 1
    return used


@borrowing
def _meet(x: Any, v: int, rescued: int, used: int, gifts: _Gifts) -> None:
    served, turns, differing, taken, is_met = gifts
    for w in range(0, x.shape[1], WIDTH):
        given = repeated(rescued)
        for i in range(used):
            given |= load(served, i, w) & partner(x, v, w, turns[i])
        store(differing, v, w, (load(x, v, w) ^ given) & load(served, _TURNS, w))
        store(taken, v, w, repeated(0))
    is_met[v] = True


@inner
def _clusters(x: Any, f: Clauses, active: Any, batch: Any, rescue: Any, used: int, gifts: _Gifts) -> Any:
    """Find what each world takes, outwards from the clauses that it breaks. Gives the variables that were met."""
    words, differing, taken = x.shape[1], gifts.differing, gifts.taken
    met, joined = np.empty(len(x), np.intp), np.empty((1, words), np.uint64)
    queue, is_due = np.empty(len(active) + 1, np.intp), np.zeros(len(active), np.bool_)
    size = head = tail = 0
    for clause in batch:
        queue[tail], is_due[clause], tail = clause, True, tail + 1
    while head != tail:
        clause, head = queue[head], head + 1 if head < len(active) else 0
        start, end = f.starts[clause], f.starts[clause + 1]
        for i in range(start, end):
            v = f.literals[i] >> 1
            if not gifts.is_met[v]:
                _meet(x, v, 0 if used else rescue[v], used, gifts)
                met[size], size = v, size + 1
        for w in range(0, words, WIDTH):
            in_own = in_both = reached = repeated(0)
            for i in range(start, end):
                v = f.literals[i] >> 1
                holds = load(x, v, w) ^ repeated(-(f.literals[i] & 1))
                in_own, in_both = in_own | holds, in_both | holds & ~load(differing, v, w)
                reached |= load(taken, v, w)
            store(joined, 0, w, (reached | ~in_own) & ~in_both)
        for i in range(start, end):
            v, grown = f.literals[i] >> 1, repeated(0)
            for w in range(0, words, WIDTH):
                new = load(joined, 0, w) & load(differing, v, w) & ~load(taken, v, w)
                store(taken, v, w, load(taken, v, w) | new)
                grown |= new
            for use in range(f.first_use[2 * v], f.first_use[2 * v + 2] if some(grown) else 0):
                other = f.uses[use]
                if active[other] and not is_due[other]:
                    queue[tail], is_due[other], tail = other, True, tail + 1 if tail < len(active) else 0
        is_due[clause] = False
    return met[:size]


@compiled
def redraw(x: Any, f: Clauses, active: Any, prior: Any, variables: Any, rng: Any) -> None:
    """A Metropolis step for each of these independent variables, proposing its value in another world of `prior`."""
    free, scratch = np.empty((1, x.shape[1]), np.uint64), np.empty(x.shape[1], np.uint64)
    for v in variables:
        free_to_change(x, f, active, 2 * v, 2 * v + 1, free[0], scratch)
        turn = int(rng.random() * 64 * len(scratch))
        for w in range(0, len(scratch), WIDTH):
            store(x, v, w, load(x, v, w) ^ load(free, 0, w) & (load(x, v, w) ^ partner(prior, v, w, turn)))
