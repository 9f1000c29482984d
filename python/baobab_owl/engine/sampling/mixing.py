"""Towards the greatest entropy, by exchanges between the worlds of a population.

The variables on which two worlds differ fall into clusters: a clause joins those that it has, unless a literal of it
is true in both worlds. Exchanging a cluster keeps both worlds permitted and the product of their weights (Houdayer's
move), whatever the weights are. So a population with the fitted marginals tends, under exchanges, to the distribution
of greatest entropy with those marginals, and the fitted weights are never needed.

A long clause joins more than it must, and some populations cannot be reached so. Therefore fine clusters are tried too,
which only the binary clauses join. Those that share a long clause move together, or not at all if one would break.
"""

from typing import Any, NamedTuple

import numpy as np

from baobab_owl.engine.sampling.lanes import WIDTH, load, permuted, repeated, some, store
from baobab_owl.engine.sampling.pairing import pair_alike
from baobab_owl.engine.sampling.population import ALL, ONE, Bits, borrowing, counted, partner, turned
from baobab_owl.engine.sampling.propagation import Clauses
from baobab_owl.native import compiled, inner

_FINE = 0.5
"""The share of the sweeps that try fine clusters."""
_ALIKE, _RARE = 0.5, 0.1
"""The share of the sweeps that pair like worlds, and the most that a literal may have which makes them alike."""
_NOISE = 1024
"""Random words, from which each variable takes its seeds at a random place."""


class _Pairs(NamedTuple):
    """512 pairs of worlds, as a row of lanes for each variable."""

    own: Any
    """The first of each pair."""
    differing: Any
    chosen: Any
    refused: Any
    joining: Any
    """For each long clause, the pairs in which no literal of it is true in both."""


def mix(x: Bits, f: Clauses, active: Any, sweeps: int, rng: np.random.Generator) -> None:
    """Each sweep pairs the two halves of the population, and exchanges the clusters of some random variables."""
    sizes = np.diff(f.starts)
    starts, longs = f.starts[:-1][active & (sizes == 2)], np.flatnonzero(active & (sizes > 2))
    edges = (f.literals[np.add.outer(starts, [0, 1])] >> 1).astype(np.uint32)
    spans = f.starts[np.add.outer(longs, [0, 1])].astype(np.uint32)
    if len(edges) or len(spans):
        room = _Pairs(*(_aligned(rows) for rows in (*4 * [len(x)], len(spans))))
        variables = np.flatnonzero(uses := np.diff(f.first_use[::2]))
        counts = counted(x)
        rare = np.minimum(counts, 64 * x.shape[1] - counts)
        uses[(rare < 2) | (rare > _RARE * 64 * x.shape[1])] = 0
        keys = np.repeat(2 * np.arange(len(x)) + (rare < counts), uses)
        _mix(x, variables, keys, edges, spans, f.literals, room, sweeps, rng)


def _aligned(rows: int) -> Bits:
    """So that no row straddles two lines of the processor's cache."""
    words = np.zeros((rows + 1) * WIDTH, np.uint64)
    return words[-words.ctypes.data // 8 % WIDTH :][: rows * WIDTH].reshape(rows, WIDTH)


@borrowing
def _spread(edges: Any, spans: Any, literals: Any, joining: Any, among: Any, chosen: Any) -> None:
    """Choose all of `among` that these binary and long clauses join to what is chosen."""
    forward = more = True
    while more:
        grown = repeated(0)
        for _ in range(2):
            for place in range(len(edges)):
                edge = np.uintp(place if forward else len(edges) - 1 - place)
                a, b = edges[edge, 0], edges[edge, 1]
                new = (load(chosen, a, 0) ^ load(chosen, b, 0)) & load(among, a, 0) & load(among, b, 0)
                store(chosen, a, 0, load(chosen, a, 0) | new)
                store(chosen, b, 0, load(chosen, b, 0) | new)
                grown |= new
            forward, more, grown = not forward, some(grown), repeated(0)
        for clause in range(len(spans)):
            reached = repeated(0)
            for i in range(spans[clause, 0], spans[clause, 1]):
                reached |= load(chosen, literals[np.uintp(i)] >> 1, 0)
            reached &= load(joining, clause, 0)
            for i in range(spans[clause, 0], spans[clause, 1]):
                v = literals[np.uintp(i)] >> 1
                new = reached & load(among, v, 0) & ~load(chosen, v, 0)
                store(chosen, v, 0, load(chosen, v, 0) | new)
                grown |= new
        more |= some(grown)


@borrowing
def _inspect(spans: Any, literals: Any, room: _Pairs) -> None:
    """Find where the long clauses join, and the chosen variables of those that an exchange would break."""
    own, differing, chosen, refused, joining = room
    for clause in range(len(spans)):
        in_both = in_one = in_other = repeated(0)
        for i in range(spans[clause, 0], spans[clause, 1]):
            v = literals[np.uintp(i)] >> 1
            holds = load(own, v, 0) ^ repeated(-(literals[np.uintp(i)] & 1))
            in_both |= holds & ~load(differing, v, 0)
            in_one |= holds ^ load(chosen, v, 0)
            in_other |= holds ^ load(chosen, v, 0) ^ load(differing, v, 0)
        store(joining, clause, 0, ~in_both)
        for i in range(spans[clause, 0], spans[clause, 1]):
            v = literals[np.uintp(i)] >> 1
            store(refused, v, 0, load(refused, v, 0) | load(chosen, v, 0) & ~(in_one & in_other))


@inner
def _fill(noise: Any, rate: float, rng: Any) -> None:
    noise.fill(0)
    for _ in range(int(rate * 64 * 32)):
        noise[int(rng.random() * 32)] |= ONE << np.uint64(rng.random() * 64)
    for i in range(32, len(noise)):
        noise[i] = turned(noise[i - 32], 11)


@compiled
def _mix(
    x: Any, variables: Any, keys: Any, edges: Any, spans: Any, literals: Any, room: _Pairs, sweeps: int, rng: Any
) -> None:
    own, differing, chosen, refused, joining = room
    half, noise = x.shape[1] // 2, np.empty((1, _NOISE + WIDTH), np.uint64)
    paired = np.empty((1, half), np.uint64)
    for _ in range(sweeps):
        is_fine, turn = len(spans) and rng.random() < _FINE, 64 * half + int(rng.random() * 64 * half)
        paired.fill(ALL)
        if len(keys) and rng.random() < _ALIKE:
            turn = 64 * half
            pair_alike(x, keys, paired[0], rng)
        _fill(noise[0], 0.5 if is_fine else 0.6 ** (1 + 7 * rng.random()), rng)
        for w in range(0, half, WIDTH):
            state = int(rng.random() * (1 << 31))
            for v in variables:
                state = (state * 1103515245 + 12345) & 0x7FFFFFFF
                store(own, v, 0, load(x, v, w))
                store(differing, v, 0, (load(x, v, w) ^ partner(x, v, w, turn)) & load(paired, 0, w))
                store(chosen, v, 0, load(differing, v, 0) & load(noise, 0, (state >> 16) % _NOISE))
                store(refused, v, 0, repeated(0))
            if is_fine:
                _spread(edges, spans[:0], literals, joining, differing, chosen)
            _inspect(spans, literals, room)
            _spread(edges, spans, literals, joining, chosen if is_fine else differing, refused if is_fine else chosen)
            other = w ^ (turn >> 6) & -WIDTH
            for v in variables:
                moved = load(chosen, v, 0) & ~(load(refused, v, 0) & repeated(-1 if is_fine else 0))
                store(x, v, w, load(own, v, 0) ^ moved)
                store(x, v, other, load(x, v, other) ^ permuted(moved, turn >> 6, -turn))
