"""Fewer variables for the same distribution.

Classes that the fit ties are true in the same worlds, so a block of them is one variable. A block that occurs only
under one parent is independent of all else, given that parent. So evidence elsewhere multiplies its probability by the
same factor as the parent's, and it needs no sampling. Then the same may hold of the parent.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.sampling.population import borrowing
from baobab_owl.engine.sampling.propagation import Clauses, indexed
from baobab_owl.native import compiled


@borrowing
def root(parents: Any, node: Any) -> Any:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


def ties(edges: Indexes, *values: NDArray[Any]) -> Indexes:
    """Those of the (2, edges) whose ends agree in each of these."""
    return edges.compress(np.all([each[edges[0]] == each[edges[1]] for each in values], axis=0), axis=1)


def blocks(edges: Indexes, variables: int) -> tuple[Indexes, Indexes]:
    """For each component of these (2, edges), its first variable; and for each variable, its component."""
    _unite(edges[0], edges[1], roots := np.arange(variables))
    is_first = roots == np.arange(variables)
    return np.flatnonzero(is_first), (is_first.cumsum() - 1)[roots]


@compiled
def _unite(children: Any, parents: Any, roots: Any) -> None:
    for edge in range(len(children)):
        a, b = root(roots, children[edge]), root(roots, parents[edge])
        roots[max(a, b)] = min(a, b)
    for v in range(len(roots)):
        roots[v] = roots[roots[v]]


def renamed(f: Clauses, places: Indexes) -> Clauses:
    """With each variable at its place. Dropped are the clauses of one whose place is -1, and those that say no more."""
    literals, sizes = np.empty_like(f.literals), np.zeros(len(f.starts) - 1, np.intp)
    _rename(f, places, literals, sizes)
    return indexed(literals[: sizes.sum()], sizes[sizes > 0], places.max(initial=-1) + 1)


@compiled
def _rename(f: Clauses, places: Any, literals: Any, sizes: Any) -> None:
    last, pairs, end = np.full(2 * len(places), -1), {-1}, 0
    for clause in range(len(sizes)):
        size, is_needed = 0, True
        for i in range(f.starts[clause], f.starts[clause + 1]):
            literal = 2 * places[f.literals[i] >> 1] + (f.literals[i] & 1)
            is_needed &= literal >= 0 and last[literal ^ 1] != clause
            if is_needed and last[literal] != clause:
                last[literal], literals[end + size], size = clause, literal, size + 1
        if is_needed and size == 2:
            known = len(pairs)
            pairs.add(min(literals[end], literals[end + 1]) * len(last) + max(literals[end], literals[end + 1]))
            is_needed = len(pairs) > known
        if is_needed:
            sizes[clause], end = size, end + size


def peeled(f: Clauses, is_pinned: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Indexes]:
    """Whether each variable stays; and the nearest at or above it that does, numbered among those, or -1."""
    _peel(f, is_pinned, anchors := np.arange(len(is_pinned)))
    stays = anchors == np.arange(len(anchors))
    return stays, np.append(stays.cumsum() - 1, -1)[anchors]


@compiled
def _peel(f: Clauses, is_pinned: Any, anchors: Any) -> None:
    """A variable goes once no clause has it, but for one that puts it under a parent."""
    others, parents = np.zeros(len(anchors), np.intp), np.full(len(anchors), -1)
    for clause in range(len(f.starts) - 1):
        start, end = f.starts[clause], f.starts[clause + 1]
        for i in range(start, end):
            v, other = f.literals[i] >> 1, f.literals[start + end - 1 - i]
            if end - start == 2 and f.literals[i] & ~other & 1 and parents[v] < 0:
                parents[v] = other >> 1
            else:
                others[v] += 1
    order, size = np.empty_like(anchors), 0
    for v in range(len(anchors)):
        if not (others[v] or is_pinned[v]):
            order[size], size = v, size + 1
    for done in range(len(anchors)):
        if done < size and parents[order[done]] >= 0:
            v = parents[order[done]]
            others[v] -= 1
            if not (others[v] or is_pinned[v]):
                order[size], size = v, size + 1
    for v in order[:size][::-1]:
        anchors[v] = anchors[parents[v]] if parents[v] >= 0 else -1
