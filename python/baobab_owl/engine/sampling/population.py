"""A population of worlds is a (variables, words) array with one bit for each world.

The number of words is a power of two. Conditioning needs 8 or more, and mixing 16.
"""

from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.sampling.lanes import WIDTH, load, permuted
from baobab_owl.engine.sampling.propagation import Clauses
from baobab_owl.native import compiled, inner

NONE, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)

Bits = NDArray[np.uint64]

borrowing = partial(inner, _nrt=False)
"""For an inner function that makes no array, and so need not count references at each call."""


@intrinsic  # type: ignore[untyped-decorator]
def ones(_: Any, word: Any) -> Any:
    return types.intp(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@borrowing
def bits_in(words: Any) -> int:
    total = 0
    for word in words:
        total += ones(word)
    return total


@inner
def turned(x: Any, by: int) -> Any:
    return (x << np.uint64(by & 63)) | (x >> np.uint64(-by & 63))


@borrowing
def partner(x: Any, v: int, w: int, turn: int) -> Any:
    """The lanes opposite those at word `w`. Each `turn` pairs the worlds in another way."""
    return permuted(load(x, v, w ^ (turn >> 6) & -WIDTH), turn >> 6, turn)


@borrowing
def holding(x: Any, f: Clauses, clause: int, but: int, out: Any) -> None:
    """The worlds that keep a clause without the help of one variable."""
    out[:] = NONE
    for i in range(f.starts[clause], f.starts[clause + 1]):
        v, sign = f.literals[i] >> 1, ALL if f.literals[i] & 1 else NONE
        if v != but:
            for w in range(len(out)):
                out[w] |= x[v, w] ^ sign


@borrowing
def free_to_change(x: Any, f: Clauses, active: Any, first: int, last: int, out: Any, scratch: Any) -> None:
    """The worlds in which no clause hangs on the literals from first to last, which are one variable's."""
    out[:] = ALL
    for use in range(f.first_use[first], f.first_use[last + 1]):
        if active[f.uses[use]]:
            holding(x, f, f.uses[use], first >> 1, scratch)
            for w in range(len(out)):
                out[w] &= scratch[w]


@compiled
def broken(x: Any, f: Clauses) -> Any:
    """For each clause, whether some world breaks it."""
    found, good = np.zeros(len(f.starts) - 1, np.bool_), np.empty(x.shape[1], np.uint64)
    for clause in range(len(found)):
        holding(x, f, clause, -1, good)
        found[clause] = bits_in(good) < 64 * len(good)
    return found


def counted(x: Bits, among: Bits | None = None) -> Indexes:
    """For each row, how many worlds have it, or how many of these."""
    counts: Indexes = _counted(x, np.full(x.shape[1], ALL) if among is None else among)
    return counts


@compiled
def _counted(x: Any, among: Any) -> Any:
    counts, row = np.empty(len(x), np.intp), np.empty(len(among), np.uint64)
    for v in range(len(x)):
        for w in range(len(row)):
            row[w] = x[v, w] & among[w]
        counts[v] = bits_in(row)
    return counts


@inner
def _chain(x: Any, f: Clauses, shown: int, start: Any, touched: Any, failed: Any, guessed: Any) -> None:
    """Make helpers true until these clauses hold, and those that this disturbs. Of several, one is guessed."""
    good, pending = np.empty(x.shape[1], np.uint64), list(start)
    while pending:
        clause = pending.pop()
        holding(x, f, clause, -1, good)
        lacking, head, heads = NONE, -1, 0
        for literal in f.literals[f.starts[clause] : f.starts[clause + 1]]:
            if not literal & 1 and literal >> 1 >= shown:
                head, heads = literal >> 1, heads + 1
        for w in range(len(good)):
            bad = ~good[w] & ~failed[w]
            lacking |= bad
            if heads:
                x[head, w] |= bad
                guessed[w] |= bad if heads > 1 else NONE
            else:
                failed[w] |= bad
        if lacking and heads:
            touched.append(head)
            for use in range(f.first_use[2 * head], f.first_use[2 * head + 2]):
                pending.append(f.uses[use])


@compiled
def decide(x: Any, shown: int, f: Clauses, clauses: Any, literals: Any, can: Any, doubt: Any) -> None:
    """Fill in, for no literal and then each of these, the worlds in which it can hold, and those a guess left open.

    `x` has a row of 0s for each helper, after the `shown` variables.
    """
    words, touched = x.shape[1], [shown]
    failed, guessed = np.zeros(words, np.uint64), np.zeros(words, np.uint64)
    _chain(x, f, shown, clauses, touched, failed, guessed)
    for w in range(words):
        can[0, w], doubt[0, w] = ~failed[w], failed[w] & guessed[w]
    least = x.copy()
    for place in range(len(literals)):
        v, is_negative, lost, chosen = literals[place] >> 1, literals[place] & 1, failed.copy(), guessed.copy()
        if is_negative or v < shown:
            for w in range(words):
                lost[w] |= x[v, w] if is_negative else ~x[v, w]
                chosen[w] &= NONE if v < shown else ALL
        else:
            touched = [v]
            for w in range(words):
                x[v, w] = ALL
            _chain(x, f, shown, f.uses[f.first_use[2 * v] : f.first_use[2 * v + 2]], touched, lost, chosen)
            for head in touched:
                for w in range(words):
                    x[head, w] = least[head, w]
        for w in range(words):
            can[place + 1, w], doubt[place + 1, w] = ~lost[w], lost[w] & chosen[w] & ~failed[w]


@compiled
def shuffle(x: Any, variables: Any, rng: Any) -> None:
    """Make each of these variables independent of all others."""
    for v in variables:
        for w in range(x.shape[1]):
            other = int(rng.random() * (w + 1))
            x[v, w], x[v, other] = x[v, other], x[v, w]
        for w in range(x.shape[1]):
            x[v, w] = turned(x[v, w], int(rng.random() * 64))


@compiled
def nested(counts: Any, ascending: Any, places: Any) -> Any:
    """For each count, the worlds at so many of the first places. `ascending` sorts the counts."""
    x = np.empty((len(counts), len(places) // 64), np.uint64)
    row, done = np.zeros(x.shape[1], np.uint64), 0
    for v in ascending:
        while done < counts[v]:
            row[places[done] >> 6] |= np.uint64(1) << np.uint64(places[done] & 63)
            done += 1
        for w in range(len(row)):
            x[v, w] = row[w]
    return x


@compiled
def lower(x: Any, f: Clauses, counts: Any) -> None:
    """Mend the clauses where making a variable false can: that of the least finite count, and so on."""
    good, more = np.empty(x.shape[1], np.uint64), True
    stale = np.ones(len(f.starts) - 1, np.bool_)
    while more:
        more = False
        for clause in range(len(stale)):
            if not stale[clause]:
                continue
            stale[clause], least, changed = False, -1, NONE
            for literal in f.literals[f.starts[clause] : f.starts[clause + 1]]:
                if (
                    literal & 1
                    and counts[literal >> 1] < np.inf
                    and (least < 0 or counts[literal >> 1] < counts[least])
                ):
                    least = literal >> 1
            if least >= 0:
                holding(x, f, clause, -1, good)
                for w in range(len(good)):
                    changed |= ~good[w]
                    x[least, w] &= good[w]
            if changed:
                more = True
                for use in range(f.first_use[2 * least], f.first_use[2 * least + 2]):
                    stale[f.uses[use]] = True
