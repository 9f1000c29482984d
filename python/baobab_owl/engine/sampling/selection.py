"""The cost of a population, and lowering it by copying clusters between worlds.

The cost is the fit's Σ KL(μᵢ ‖ pᵢ), where μ are the population's shares. Either of two worlds stays permitted when it
takes a cluster from the other. So what one world has found spreads until its gain is used up, and classes that the fit
ties move together, which no change of one variable can do.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from baobab_owl.engine.sampling.population import NONE, ONE, borrowing, ones, turned
from baobab_owl.engine.sampling.propagation import Clauses
from baobab_owl.engine.sampling.reduction import root
from baobab_owl.native import compiled


class Ledger(NamedTuple):
    counts: Any
    """How many worlds have each variable."""
    costs: Any
    """Of making each literal true in one more world."""
    scores: Any
    """Logits, and in a family logs."""
    sizes: Any
    """How many tied classes each variable stands for."""
    families: Any
    """For each variable, the clause that lists its family, or -1."""
    slopes: Any
    """(outside or in a family, up or down, count): the logit or log of the share, on the way to the next count."""


@borrowing
def book(ledger: Ledger, literal: int, worlds: int) -> None:
    """The literal has become true in so many more worlds."""
    counts, costs, scores, sizes, families, slopes = ledger
    v = literal >> 1
    counts[v] += -worlds if literal & 1 else worlds
    costs[2 * v] = sizes[v] * (slopes[np.intp(families[v] >= 0), 0, counts[v]] - scores[v])
    costs[2 * v + 1] = sizes[v] * (scores[v] - slopes[np.intp(families[v] >= 0), 1, counts[v]])


@borrowing
def _join(f: Clauses, shared: Any, differing: Any, first: Any, parents: Any) -> None:
    """Unite the nodes into clusters. No node's parent comes after it."""
    literals, starts, _, _ = f
    for clause in range(len(starts) - 1):
        start, end = np.uintp(starts[clause]), np.uintp(starts[clause + 1])
        kept = once = twice = NONE
        for i in range(start, end):
            kept |= shared[np.uintp(literals[i])]
            twice |= once & differing[np.uintp(literals[i] >> 1)]
            once |= differing[np.uintp(literals[i] >> 1)]
        bits = twice & ~kept
        while bits:
            bit, least, is_first = bits & ~(bits - ONE), np.uint32(0), True
            bits ^= bit
            for i in range(start, end):
                v = np.uintp(literals[i] >> 1)
                if differing[v] & bit:
                    found = root(parents, np.uint32(first[v] + ones(differing[v] & (bit - ONE))))
                    least, is_first = found if is_first else least, False
                    parents[max(least, found)] = least = min(least, found)


@compiled
def select(x: Any, f: Clauses, ledger: Ledger, variables: Any, words: Any, rng: Any) -> None:
    """Pair the worlds, going by this order of the words. A cluster is copied if that gains, and else may be exchanged.

    A node is a variable on which one pair differs.
    """
    count, costs = len(x), ledger.costs
    both, shared = np.empty((2, count), np.uint64), np.zeros(2 * count, np.uint64)
    differing, first = np.zeros(count, np.uint64), np.zeros(count, np.intp)
    room = 64 * len(variables)
    parents, literals, lanes = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room, np.uint8)
    following = np.empty(room, np.uint32)  # the next of the cluster, or 0
    for pair in range(len(words) // 2):
        w, other, turn, nodes = words[2 * pair], words[2 * pair + 1], int(rng.random() * 64), 0
        for v in variables:
            both[0, v], both[1, v] = a, b = x[v, w], turned(x[v, other], turn)
            shared[2 * v], shared[2 * v + 1], first[v] = a & b, ~(a | b), nodes
            bits = differing[v] = a ^ b
            while bits:
                new, lane = np.uintp(nodes), trailing_zeros(bits)
                parents[new], following[new], lanes[new] = new, 0, lane
                literals[new] = 2 * v + np.intp((b >> lane) & ONE)
                bits, nodes = bits & (bits - ONE), nodes + 1
        _join(f, shared, differing, first, parents)
        for each in range(np.uintp(nodes)):
            head = parents[each] = parents[parents[each]]
            following[each], following[head] = following[head], each if head != each else np.uintp(0)
        for head in range(np.uintp(nodes)):
            if parents[head] != head:
                continue
            forth, back, node = costs[literals[head]], costs[literals[head] ^ np.uint32(1)], following[head]
            while node:
                forth, back = forth + costs[literals[node]], back + costs[literals[node] ^ np.uint32(1)]
                node = following[node]
            is_copied, side, node = min(forth, back) < 0, np.intp(back < forth), np.uint32(head)
            more = is_copied or rng.random() < 0.5
            while more:
                literal, bit = np.intp(literals[node]), ONE << np.uint64(lanes[head])
                both[1 - side, literal >> 1] ^= bit
                if is_copied:
                    book(ledger, literal ^ side, 1)
                else:
                    both[side, literal >> 1] ^= bit
                node = following[node]
                more = node > 0
        for v in variables:
            x[v, w], x[v, other] = both[0, v], both[1, v]
