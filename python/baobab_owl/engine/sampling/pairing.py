"""Like worlds side by side, for exchanges between them.

What lies under a rare class can only be exchanged between two worlds that both have that class, and those seldom meet
by chance. So each world is keyed by the first that it has of some literals, as in min-hashing, and is paired with one
of the same key. No exchange changes the key of either, and therefore the pairing does not bias the population.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from baobab_owl.engine.sampling.lanes import WIDTH, load, permuted, repeated, store
from baobab_owl.engine.sampling.population import ALL, NONE, ONE, borrowing
from baobab_owl.native import inner


@inner
def pair_alike(x: Any, literals: Any, paired: Any, rng: Any) -> None:
    """Reorder the worlds. Those of the first half that `paired` gets have their like in the second half.

    The keys are drawn from these literals. One that is in many clauses should stand there as often.
    """
    words, half = x.shape[1], 32 * x.shape[1]
    left, order, count, pairs, singles = np.full(words, ALL), np.empty(2 * half, np.intp), 2 * half, 0, 0
    for _ in range(len(x) // 2 + 1):
        literal, first, waiting = literals[int(rng.random() * len(literals))], int(rng.random() * words), -1
        for step in range(words):
            w = (first + step * 5) & (words - 1)
            bits = left[w] & (x[literal >> 1, w] ^ (ALL if literal & 1 else NONE))
            left[w] ^= bits
            while bits:
                world, bits, count = 64 * w + np.intp(trailing_zeros(bits)), bits & (bits - ONE), count - 1
                if waiting >= 0:
                    order[pairs], order[half + pairs], pairs = waiting, world, pairs + 1
                waiting = world if waiting < 0 else -1
        if not count:
            break
    is_paired = np.zeros(2 * half, np.bool_)
    for pair in range(pairs):
        is_paired[order[pair]] = is_paired[order[half + pair]] = True
    for world in range(2 * half):
        if not is_paired[world]:
            order[pairs + singles // 2 + singles % 2 * half], singles = world, singles + 1
    paired.fill(NONE)
    for pair in range(half):  # Shuffled, or the worlds of a word would be alike and would meet another word's together.
        other = pair + int(rng.random() * (half - pair))
        order[pair], order[other] = order[other], order[pair]
        order[half + pair], order[half + other] = order[half + other], order[half + pair]
        paired[pair >> 6] |= np.uint64(is_paired[order[pair]]) << np.uint64(pair & 63)
    _reorder(x, order)


@inner
def _reorder(x: Any, order: Any) -> None:
    words = x.shape[1]
    old, new = np.zeros((64, words), np.uint64), np.empty((64, words), np.uint64)
    for first in range(0, len(x), 64):
        for row in range(min(64, len(x) - first)):
            for w in range(0, words, WIDTH):
                store(old, row, w, load(x, first + row, w))
        _transpose(old)
        for place in range(len(order)):
            new[place & 63, place >> 6] = old[np.uintp(order[place] & 63), np.uintp(order[place] >> 6)]
        _transpose(new)
        for row in range(min(64, len(x) - first)):
            for w in range(0, words, WIDTH):
                store(x, first + row, w, load(new, row, w))


@borrowing
def _transpose(rows: Any) -> None:
    """Each column of 64 words, as a square of bits."""
    size, low = 32, (1 << 32) - 1
    while size:
        for row in range(64):
            for w in range(0, 0 if row & size else rows.shape[1], WIDTH):
                a, b = load(rows, row, w), load(rows, row + size, w)
                change = (permuted(a, 0, -size) ^ b) & repeated(low)
                store(rows, row, w, a ^ permuted(change, 0, size))
                store(rows, row + size, w, b ^ change)
        size >>= 1
        low ^= low << size
