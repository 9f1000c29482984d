"""A circuit as flat arrays, and the ways to build one from others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indexes = NDArray[np.int32]

FALSE = 0
TRUE = 1


def leaf(literal: int) -> int:
    """The node of a literal: 2v for the variable v, and 2v + 1 for its negation."""
    return 2 * abs(literal) + (literal < 0)


class Level(NamedTuple):
    """The decision nodes of one depth, which depend on earlier levels only."""

    nodes: slice
    primes: Indexes
    subs: Indexes
    starts: Indexes
    """Where each node's elements start in `primes` and `subs`."""
    widths: Indexes


@dataclass(frozen=True, eq=False)
class Circuit:
    """Boolean functions over the variables 1..n, one per root, that share their nodes.

    Nodes are numbered FALSE, TRUE, the 2n literals (see `leaf`), then the decision nodes by increasing depth.
    A decision node is the disjunction of one or more elements `prime and sub`. Its elements exclude each other
    (determinism), and a prime shares no variable with its sub (decomposability). An element may omit variables.
    """

    variables: int
    starts: Indexes
    """Decision node i, numbered `leaves + i`, has the elements starts[i]:starts[i + 1]."""
    primes: Indexes
    subs: Indexes
    depths: Indexes
    """Decision nodes depths[d]:depths[d + 1] form level d."""
    roots: Indexes
    is_smooth: bool = False
    """Whether it is known that no branch under a root omits a variable."""

    @property
    def leaves(self) -> int:
        return 2 * self.variables + 2

    @property
    def nodes(self) -> int:
        """The number of decision nodes."""
        return len(self.starts) - 1

    @property
    def size(self) -> int:
        """The number of elements."""
        return len(self.primes)

    @property
    def depth(self) -> int:
        return len(self.depths) - 1

    def levels(self) -> Iterator[Level]:
        """The levels, from the leaves up."""
        widths = self.starts[1:] - self.starts[:-1]
        for low, high in pairwise(self.depths.tolist()):
            elements = slice(self.starts[low], self.starts[high])
            yield Level(
                slice(self.leaves + low, self.leaves + high),
                self.primes[elements],
                self.subs[elements],
                self.starts[low:high] - self.starts[low],
                widths[low:high],
            )


class Builder:
    """Collects decision nodes, children first, and simplifies constants away."""

    def __init__(self, variables: int) -> None:
        self.variables = variables
        self._depth = [0] * (2 * variables + 2)
        self._widths: list[int] = []
        self._primes: list[int] = []
        self._subs: list[int] = []

    def decision(self, elements: Iterable[tuple[int, int]]) -> int:
        """The node for these (prime, sub) pairs. The caller sees to determinism and decomposability."""
        primes, subs, depth = self._primes, self._subs, self._depth
        width = below = 0
        for prime, sub in elements:
            if prime != FALSE and sub != FALSE:
                primes.append(prime)
                subs.append(sub)
                width += 1
                if depth[prime] > below:
                    below = depth[prime]
                if depth[sub] > below:
                    below = depth[sub]
        if width == 0:
            return FALSE
        if width == 1 and TRUE in (primes[-1], subs[-1]):
            return max(primes.pop(), subs.pop())
        self._widths.append(width)
        depth.append(below + 1)
        return len(depth) - 1

    def conjunction(self, nodes: Sequence[int]) -> int:
        """A balanced conjunction of nodes that share no variable."""
        while len(nodes) > 1:
            odd = nodes[-1:] if len(nodes) % 2 else []
            nodes = [*(self.decision([pair]) for pair in zip(nodes[::2], nodes[1::2], strict=False)), *odd]
        return nodes[0] if nodes else TRUE

    def include(self, circuit: Circuit, renamings: ArrayLike | None = None) -> Indexes:
        """Copy a circuit once for each row of `renamings`, and give the copies' roots, shaped (copies, roots).

        Entry i of a row is the literal that stands for the circuit's variable i + 1.
        """
        literals = np.array(range(1, circuit.variables + 1) if renamings is None else renamings, np.int32, ndmin=2)
        copies = len(literals)
        if literals.shape[1] != circuit.variables or not np.all((literals != 0) & (abs(literals) <= self.variables)):
            raise ValueError(f"a renaming must map {circuit.variables} variables to literals of 1..{self.variables}")
        node = np.empty((copies, circuit.leaves + circuit.nodes), np.int32)
        node[:, :2] = FALSE, TRUE
        node[:, 2 : circuit.leaves : 2] = 2 * abs(literals) + (literals < 0)
        node[:, 3 : circuit.leaves : 2] = 2 * abs(literals) + (literals > 0)
        node[:, circuit.leaves :] = len(self._depth) + np.arange(copies * circuit.nodes).reshape(copies, circuit.nodes)
        self._depth += np.repeat(np.arange(1, circuit.depth + 1), np.diff(circuit.depths)).tolist() * copies
        self._widths += np.diff(circuit.starts).tolist() * copies
        self._primes += node[:, circuit.primes].ravel().tolist()
        self._subs += node[:, circuit.subs].ravel().tolist()
        return node[:, circuit.roots]

    def circuit(self, roots: ArrayLike, *, is_smooth: bool = False) -> Circuit:
        """The circuit with these roots, less the nodes that they do not reach."""
        leaves = 2 * self.variables + 2
        widths, depth = np.array(self._widths, np.int32), np.array(self._depth[leaves:], np.int32)
        primes, subs = np.array(self._primes, np.int32), np.array(self._subs, np.int32)
        first = np.cumsum(widths) - widths
        tops = np.asarray(roots, np.int32).ravel()

        def arranged(order: NDArray[np.intp]) -> Circuit:
            node = np.arange(len(self._depth), dtype=np.int32)
            node[leaves + order] = leaves + np.arange(len(order))
            elements = spans(first[order], widths[order])
            starts = np.append(0, np.cumsum(widths[order])).astype(np.int32)
            depths = np.append(np.flatnonzero(np.diff(depth[order], prepend=0)), len(order)).astype(np.int32)
            halves = node[primes[elements]], node[subs[elements]]
            return Circuit(self.variables, starts, *halves, depths, node[tops], is_smooth)

        # Equal widths side by side make the kernel's inner loop predictable.
        order = np.lexsort((widths, depth))
        whole = arranged(order)
        reached = _reached(whole)
        return whole if reached.all() else arranged(order[reached])


def spans(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.intp]:
    """The concatenation of range(start, start + length) for each pair."""
    shifts: NDArray[np.intp] = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def distinct(values: NDArray[np.integer]) -> NDArray[np.intp]:
    """In order. Asked for nothing else, `np.unique` hashes, which is slower, and imports all of `np.ma`."""
    return np.unique(values, return_counts=True)[0].astype(np.intp, copy=False)


def _reached(circuit: Circuit) -> NDArray[np.bool_]:
    """Which decision nodes lie under a root."""
    reached = np.zeros(circuit.leaves + circuit.nodes, np.bool_)
    reached[circuit.roots] = reached[circuit.primes] = reached[circuit.subs] = True
    if not reached[circuit.leaves :].all():
        reached[:] = False
        reached[circuit.roots] = True
        for level in reversed(list(circuit.levels())):
            live = np.repeat(reached[level.nodes], level.widths)
            reached[level.primes[live]] = reached[level.subs[live]] = True
    return reached[circuit.leaves :]


def conjoin(parts: Iterable[tuple[Circuit, ArrayLike]], variables: int) -> Circuit:
    """The conjunction, root by root, of circuits each placed under one renaming or several (see `Builder.include`).

    No two placements may mention the same variable.
    """
    placed = [(circuit, np.array(renamings, np.int32, ndmin=2)) for circuit, renamings in parts]
    if len(placed) == 1 and np.array_equal(placed[0][1], [np.arange(variables) + 1]):
        return placed[0][0]
    builder = Builder(variables)
    copies = [roots for circuit, renamings in placed for roots in builder.include(circuit, renamings).tolist()]
    roots = [builder.conjunction(same) for same in zip(*copies, strict=True)] or [TRUE]
    covered = sum(renamings.size for circuit, renamings in placed if circuit.is_smooth)
    return builder.circuit(roots, is_smooth=covered == variables)


def first_root(circuit: Circuit) -> Circuit:
    if len(circuit.roots) == 1:
        return circuit
    builder = Builder(circuit.variables)
    return builder.circuit(builder.include(circuit)[0, 0], is_smooth=circuit.is_smooth)


def condition(circuit: Circuit, literals: Iterable[int]) -> Circuit:
    """The circuit whose models are those of each root that agree with the literals."""
    given = {leaf(literal) for literal in literals}
    builder = Builder(circuit.variables)
    node = [TRUE if i in given else FALSE if i ^ 1 in given else i for i in range(circuit.leaves)]
    elements = list(zip(circuit.primes.tolist(), circuit.subs.tolist(), strict=True))
    for start, end in pairwise(circuit.starts.tolist()):
        node.append(builder.decision([(node[prime], node[sub]) for prime, sub in elements[start:end]]))
    facts = FALSE if any(i ^ 1 in given for i in given) else builder.conjunction(sorted(given))
    roots = [builder.decision([(facts, node[root])]) for root in circuit.roots.tolist()]
    return builder.circuit(roots, is_smooth=circuit.is_smooth)


def forgetting(circuit: Circuit, variables: int) -> Circuit:
    """The circuit over its first variables, which must settle the values of the others."""
    kept = 2 * variables + 2
    node = np.r_[:kept, np.full(circuit.leaves - kept, TRUE), kept : kept + circuit.nodes].astype(np.int32)
    primes, subs, roots = node[circuit.primes], node[circuit.subs], node[circuit.roots]
    return replace(circuit, variables=variables, primes=primes, subs=subs, roots=roots)


def where(builder: Builder, circuit: Circuit, literals: Sequence[int]) -> list[int]:
    """The builder's nodes for the models of a smooth one-root circuit, and for those in which each literal holds.

    The variables beyond the builder's are forgotten, so the others must settle their values. The copies share the
    nodes that are not above their literals.
    """
    elements = list(zip(circuit.primes.tolist(), circuit.subs.tolist(), strict=True))
    starts, leaves, kept = circuit.starts.tolist(), circuit.leaves, 2 * builder.variables + 2

    def root(node: list[int], decisions: Iterable[int]) -> int:
        for i in decisions:
            pairs = elements[starts[i] : starts[i + 1]]
            node[leaves + i] = builder.decision([(node[prime], node[sub]) for prime, sub in pairs])
        return node[int(circuit.roots[0])]

    shared = [*range(kept), *[TRUE] * (leaves + circuit.nodes - kept)]
    levels, roots = list(circuit.levels()), [root(shared, range(circuit.nodes))]
    for literal in literals:
        node, above = shared[:], np.zeros(len(shared), np.bool_)
        node[leaf(-literal)], above[leaf(-literal)] = FALSE, True
        for level in levels:
            above[level.nodes] = np.logical_or.reduceat(above[level.primes] | above[level.subs], level.starts)
        roots.append(root(node, np.flatnonzero(above[leaves:]).tolist()))
    return roots
