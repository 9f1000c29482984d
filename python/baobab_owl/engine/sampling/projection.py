"""The fitted marginals where the axioms say more than a hierarchy, found together with worlds that have them.

The shares of a population of permitted worlds are marginals that the axioms allow, and the fit's cost is convex in
them. An evolutionary search lowers that cost. Each generation flips single variables wherever that breaks nothing,
flips others along with what must follow, and then spreads the gains by selection.

Many children may have to rise together before it pays to raise their parent, and no move from one of them finds that.
So most generations take a block of tied classes as one variable. It is first split wherever the isotonic regression of
its own scores would split it.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.fitting.isotonic import Indexes, isotonic
from baobab_owl.engine.sampling.population import NONE, ONE, Bits, borrowing, counted, free_to_change, turned
from baobab_owl.engine.sampling.propagation import Clauses
from baobab_owl.engine.sampling.reduction import blocks, renamed, ties
from baobab_owl.engine.sampling.selection import Ledger, book, select
from baobab_owl.native import compiled

_CURVATURE = 0.3
"""A change is priced so far towards the next count. At the true 0.5, rounding would stall each large cluster."""
_PATIENCE = 0.5
"""A move is dropped in a world once it has lost so many times what its first flip gained."""
_WORTHWHILE = 0.3
"""Most moves fail, so one whose first flip gains less than this is tried the less often."""
_PERIOD = 16
"""Each variable starts a move in one of so many words."""
_AS_BLOCKS = 3
"""Of an epoch's generations, all but the first."""
_MANY = 1 << 30
"""Numba is loaded anyway, so the isotonic regression takes it."""


class _Move(NamedTuple):
    """Flips in the 64 worlds of one word. The first three have the worlds of each literal."""

    held: Any
    flipped: Any
    fresh: Any
    """Where its consequences are still to be drawn."""
    touched: Any
    stack: Any
    sizes: Any
    """Of `touched` and `stack`."""
    totals: Any
    """For each world, the cost so far."""
    noise: Any


def project(
    x: Bits, f: Clauses, edges: Indexes, scores: Floats, families: Indexes, epochs: int, rng: np.random.Generator
) -> None:
    """Move a population that keeps these clauses towards the fit. The scores and families are as in a `Ledger`."""
    for _ in range(epochs):
        _evolve(x, f, scores, np.ones(len(x), np.intp), families, 1, rng)
        tied = ties(edges, counted(x))
        pooled = regressed(scores, tied)
        first, places = blocks(ties(tied, pooled), len(x))
        y = x[first]
        _evolve(y, renamed(f, places), pooled[first], np.bincount(places), families[first], _AS_BLOCKS, rng)
        x[:] = y[places]


def regressed(scores: Floats, edges: Indexes) -> Floats:
    return isotonic(scores, edges[0], edges[1], np.array([0, len(scores)]), _MANY)


def _evolve(
    x: Bits, f: Clauses, scores: Floats, sizes: Indexes, families: Indexes, generations: int, rng: np.random.Generator
) -> None:
    rows, variables = 64 * x.shape[1], np.flatnonzero(np.diff(f.first_use[::2]) + sizes > 1)
    shares = np.clip(np.add.outer([_CURVATURE, -_CURVATURE], np.arange(rows + 1)), 0.5, rows - 0.5) / rows
    slopes = np.log([shares / (1 - shares), shares])
    ledger = Ledger(counted(x), np.zeros(2 * len(x)), scores, sizes, families, slopes)
    blockers = _blockers(f, ledger.counts, rows)
    for _ in range(generations):
        _flip_alone(x, f, ledger, order := rng.permutation(variables), rng)
        _mutate(x, f, blockers, ledger, order, rng)
        select(x, f, ledger, variables, rng.permutation(x.shape[1]), rng)


@compiled
def _flip_alone(x: Any, f: Clauses, ledger: Ledger, order: Any, rng: Any) -> None:
    """Bring each of these variables as near to its score as the worlds in which it can flip alone allow."""
    words, active = x.shape[1], np.ones(len(f.starts), np.bool_)
    free, scratch = np.empty(words, np.uint64), np.empty(words, np.uint64)
    for v in order:
        excess = ledger.counts[v] - 64 * words / (1 + np.exp(-ledger.scores[v]))
        literal, first = 2 * v + int(excess > 0), int(rng.random() * 64 * words)
        left = wanted = int(abs(excess) + 0.5) if ledger.families[v] < 0 else 0
        if wanted:
            free_to_change(x, f, active, literal ^ 1, literal ^ 1, free, scratch)
        for step in range(words if wanted else 0):
            w = ((first >> 6) + step) & (words - 1)
            bits = rest = turned(free[w] & (x[v, w] if literal & 1 else ~x[v, w]), first)
            while rest and left:
                rest, left = rest & (rest - ONE), left - 1
            x[v, w] ^= turned(bits ^ rest, -first)
        book(ledger, literal, wanted - left)


@compiled
def _blockers(f: Clauses, counts: Any, rows: int) -> Any:
    """For each use of a literal, the other one of that clause which is most often true. It is looked at first."""
    blockers = np.empty(len(f.uses), np.uint32)
    for literal in range(len(f.first_use) - 1):
        for use in range(f.first_use[literal], f.first_use[literal + 1]):
            blockers[use], most = literal, -1
            for i in range(f.starts[f.uses[use]], f.starts[f.uses[use] + 1]):
                other = f.literals[i]
                worlds = rows - counts[other >> 1] if other & 1 else counts[other >> 1]
                if other != literal and worlds > most:
                    blockers[use], most = other, worlds
    return blockers


@borrowing
def _flip(move: _Move, literal: int, bits: Any, cost: float, limit: float) -> Any:
    """Make it true in these worlds, at least one. Gives worlds whose totals have passed the limit."""
    held, flipped, fresh, touched, stack, sizes, totals, _ = move
    touched[sizes[0]], stack[sizes[1]] = literal, literal
    sizes[0] += flipped[literal] == NONE
    sizes[1] += fresh[literal] == NONE
    flipped[literal] |= bits
    fresh[literal] |= bits
    held[literal] ^= bits
    held[literal ^ 1] ^= bits
    if not bits & (bits - ONE):
        totals[trailing_zeros(bits)] += cost
        return bits if totals[trailing_zeros(bits)] > limit else NONE
    beyond = NONE
    for lane in range(64):
        bit = ONE << np.uint64(lane)
        totals[lane] += cost if bits & bit else 0.0
        beyond |= bit if totals[lane] > limit else NONE
    return beyond


@borrowing
def _follow(f: Clauses, blockers: Any, ledger: Ledger, move: _Move, seed: int, turn: int) -> Any:
    """Make it true, and mend each clause that breaks by its cheapest literal. Gives the worlds in which that worked."""
    literals, starts, uses, first_use = f
    held, flipped, fresh, _, stack, sizes, totals, noise = move
    costs, alive, gain = ledger.costs, held[seed ^ 1], -ledger.costs[seed]
    for lane in range(64):
        totals[lane] = 0.0
    _flip(move, seed, alive, -gain, 0.0)
    while sizes[1]:
        sizes[1] -= 1
        true = stack[sizes[1]]
        among, fresh[true], family = fresh[true], NONE, -1 if true & 1 else ledger.families[true >> 1]
        for i in range(starts[family], starts[family + 1] if family >= 0 else 0):
            rival = literals[i]
            if rival != true:
                alive &= ~(among & flipped[rival])
                if among & alive & held[rival]:
                    alive &= ~_flip(move, rival ^ 1, among & alive & held[rival], costs[rival ^ 1], np.inf)
        for use in range(np.uintp(first_use[true ^ 1]), np.uintp(first_use[(true ^ 1) + 1] if among & alive else 0)):
            bad = among & alive & ~held[blockers[use]]
            if not bad:
                continue
            start, end = np.uintp(starts[uses[use]]), np.uintp(starts[uses[use] + 1])
            for i in range(start, end):
                bad &= ~held[np.uintp(literals[i])]
            while bad:
                best, least = -1, np.inf
                for i in range(start, end):
                    turn += 1
                    rank = costs[literals[i]] + 2 * gain * noise[turn & 1023]
                    if bad & ~flipped[literals[i] ^ 1] and rank < least:
                        best, least = literals[i], rank
                if best < 0:
                    alive &= ~bad
                    break
                bits = bad & ~flipped[best ^ 1]
                alive &= ~_flip(move, best, bits, costs[best], _PATIENCE * gain)
                bad ^= bits
    return alive


@borrowing
def _keep_gains(ledger: Ledger, move: _Move, alive: Any) -> bool:
    """Undo the move, but in those of these worlds that gain by it in their turn. Says whether any does."""
    held, flipped, _, touched, _, sizes, totals, _ = move
    kept, left = NONE, np.uint64(alive)
    while left:
        bit, total = left & ~(left - ONE), 0.0
        left ^= bit
        for i in range(sizes[0] if totals[trailing_zeros(bit)] < 0 else 0):
            total += ledger.costs[touched[i]] if flipped[touched[i]] & bit else 0.0
        for i in range(sizes[0] if total < 0 else 0):
            kept |= bit
            if flipped[touched[i]] & bit:
                book(ledger, touched[i], 1)
    for i in range(sizes[0]):
        held[touched[i]] ^= flipped[touched[i]] & ~kept
        held[touched[i] ^ 1] ^= flipped[touched[i]] & ~kept
        flipped[touched[i]] = NONE
    sizes[0] = 0
    return bool(kept)


@compiled
def _mutate(x: Any, f: Clauses, blockers: Any, ledger: Ledger, order: Any, rng: Any) -> None:
    """Start a move from each of these variables that would gain by a flip. One that works goes on to the next word."""
    size, costs, again, turn = 2 * len(x) + 1, ledger.costs, np.zeros(len(x), np.bool_), 0
    held, flipped, fresh = np.zeros(size, np.uint64), np.zeros(size, np.uint64), np.zeros(size, np.uint64)
    touched, stack, noise = np.empty(size, np.intp), np.empty(size, np.intp), rng.random(1024)
    move = _Move(held, flipped, fresh, touched, stack, np.zeros(2, np.intp), np.empty(64), noise)
    period = max(_PERIOD, x.shape[1] // 4)
    for w in range(x.shape[1]):
        for v in order:
            held[2 * v], held[2 * v + 1] = x[v, w], ~x[v, w]
        for place, v in enumerate(order):
            if again[v] or not (place + w) & (period - 1):
                seed, turn, again[v] = 2 * v + int(costs[2 * v + 1] < costs[2 * v]), turn + 101, False
                if held[seed ^ 1] and -costs[seed] > _WORTHWHILE * noise[turn & 1023]:
                    again[v] = _keep_gains(ledger, move, _follow(f, blockers, ledger, move, seed, turn))
        for v in order:
            x[v, w] = held[2 * v]
