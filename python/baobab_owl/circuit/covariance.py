"""Linear systems in the covariance matrix C of a circuit's variables, at a cost that follows the circuit's width.

C is dense, but xᵀCx is the variance of the sum of x over a world's true variables, and the law of total variance takes
that apart node by node. Let s(n) be the mean of that sum under the node n: x at a positive literal, and the sum of both
sides at an element. A choice between a and b, with the shares p and q, has

    s(n) = p s(a) + q s(b),        and adds  flow(n) p q (s(a) - s(b))²  to the variance.

With each long s(n) as a further unknown, and a multiplier for its equation, the system is as sparse as the circuit. The
two are eliminated together, which needs no pivoting, by least degree. That is the same arithmetic for every row of a
batch, so it is written out once as a list of steps, which the kernel takes several rows at a time.

Where a variable is almost certain, elimination cancels most digits, so there each number is the sum of two floats
(Dekker's double-double arithmetic).
"""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit import kernel
from baobab_owl.circuit.counts import Floats
from baobab_owl.circuit.flat import Circuit, leaf
from baobab_owl.circuit.lanes import fused, inverse, table
from baobab_owl.circuit.smoothing import smooth
from baobab_owl.native import compiled

_ZERO, _ONE, _MINUS_ONE, _INPUTS = range(4)
"""The first slots. Then come the elements' shares, what is added to each diagonal entry, and the right side."""
_MOST_TERMS = 3
"""A mean with more becomes an unknown of its own."""

Terms = dict[int, int]
"""A sum of unknowns, each times its slot."""


class TooDense(Exception):
    pass


class SparseSystem:
    def __init__(self, circuit: Circuit, variables: Sequence[int], most_steps: int) -> None:
        """Over the variables at these positions. Raises TooDense if that takes more steps than allowed."""
        self._circuit = circuit = smooth(circuit)
        steps, count = _Steps(_INPUTS + circuit.size + 2 * len(variables), most_steps), len(variables)
        matrix = _Matrix(steps, *np.arange(steps.slots - 2 * count, steps.slots).reshape(2, count).tolist())
        _add_variance(matrix, circuit, variables)
        self._outputs = np.array(matrix.solution()[:count], np.int32)
        self._steps, self._slots = np.array(steps.taken, np.int32).reshape(-1, 3), steps.slots

    def solve(self, logits: Floats, extra: Floats, right: Floats, doubled: NDArray[np.bool_]) -> Floats:
        """The x with (C + diag(extra)) x = right for each row, where C is that at the logits and `extra` is above 0.

        `doubled` says which rows need two floats a number.
        """
        solution, inputs = np.empty_like(right), np.hstack([extra, right])
        for way in (False, True):
            if (rows := doubled == way).all():
                return self._solved(logits, inputs, way)
            if rows.any():
                solution[rows] = self._solved(logits[rows], inputs[rows], way)
        return solution

    def _solved(self, logits: Floats, inputs: Floats, doubled: bool) -> Floats:
        batch, width = len(logits), kernel.lanes(len(logits))
        shares = np.empty((-(-batch // width), self._circuit.size, width))
        kernel.sweep(self._circuit, logits, np.ones((batch, 1)), shares=shares)
        solution = np.empty((batch, len(self._outputs)))
        _run(self._steps, self._slots, shares, inputs, self._outputs, solution, doubled, (0,) * width)
        return solution


class _Steps:
    """A step (c, a, b) adds slot a times slot b to slot c, which starts as 0. With b < 0 it sets c to 1 / a."""

    def __init__(self, slots: int, most: int) -> None:
        self.slots, self.taken, self._most = slots, array("i"), most

    def add(self, target: int, a: int, b: int) -> int:
        """Gives the slot of the sum, which is a new one if the target is _ZERO."""
        if a == _ZERO or b == _ZERO:
            return target
        if target == _ZERO:
            target, self.slots = self.slots, self.slots + 1
        self.taken.extend((target, a, b))
        return target

    def sum(self, *products: tuple[int, int]) -> int:
        """The slot may be one of the factors', so nothing may be added to it."""
        found = [(a, b) for a, b in products if a != _ZERO and b != _ZERO]
        if len(found) == 1 and _ONE in found[0]:
            return sum(found[0]) - _ONE
        target = _ZERO
        for a, b in found:
            target = self.add(target, a, b)
        return target

    def reciprocal(self, a: int) -> int:
        return self.add(_ZERO, a, -1)

    def make_room(self, steps: int) -> None:
        if len(self.taken) // 3 + steps > self._most:
            raise TooDense


class _Matrix:
    """A symmetric system of slots. First come the variables, then the means, each followed by its multiplier."""

    def __init__(self, steps: _Steps, diagonal: list[int], right: list[int]) -> None:
        self.steps, self._right, self._variables = steps, right, len(right)
        self._entries = [{i: slot} for i, slot in enumerate(diagonal)]

    def add(self, i: int, j: int, a: int, b: int) -> None:
        if slot := self.steps.add(self._entries[i].get(j, _ZERO), a, b):
            self._entries[i][j] = self._entries[j][i] = slot

    def mean(self, terms: Terms) -> int:
        """A new unknown, which equals them."""
        unknown = len(self._entries)
        self._entries += {}, {}
        self._right += _ZERO, _ZERO
        for other, slot in (*terms.items(), (unknown, _MINUS_ONE)):
            self.add(unknown + 1, other, slot, _ONE)
        return unknown

    def solution(self) -> list[int]:
        """The slots of the unknowns."""
        pivots: list[tuple[int, ...]] = [(i,) for i in range(self._variables)]
        pivots += ((i, i + 1) for i in range(self._variables, len(self._entries), 2))
        pivot_of = {i: pivot for pivot in pivots for i in pivot}
        degrees = {pivot: len(self._neighbours(pivot)) for pivot in pivots}
        queue, rows = sorted((degree, pivot) for pivot, degree in degrees.items()), []
        while queue:
            degree, pivot = heapq.heappop(queue)
            if degrees.get(pivot) == degree:
                self.steps.make_room(degree**2 // 2)
                neighbours = self._neighbours(pivot)
                rows += self._eliminate(pivot, neighbours)
                del degrees[pivot]
                for other in dict.fromkeys(map(pivot_of.__getitem__, neighbours)):
                    degrees[other] = len(self._neighbours(other))
                    heapq.heappush(queue, (degrees[other], other))
        values = [_ZERO] * len(self._entries)
        for unknown, constant, factors in reversed(rows):
            values[unknown] = self.steps.sum((constant, _ONE), *((slot, values[i]) for i, slot in factors.items()))
        return values

    def _neighbours(self, pivot: tuple[int, ...]) -> list[int]:
        return [i for i in self._entries[pivot[0]] | self._entries[pivot[-1]] if i not in pivot]

    def _eliminate(self, pivot: tuple[int, ...], neighbours: list[int]) -> list[tuple[int, int, dict[int, int]]]:
        """Gives each of the pivot's unknowns as a constant and a factor for each neighbour."""
        steps, entries, right, rows = self.steps, self._entries, self._right, []
        for k, negated in zip(pivot, self._negated_inverse(pivot), strict=True):
            pairs = list(zip(pivot, negated, strict=True))
            factors = {i: steps.sum(*((entries[own].get(i, _ZERO), slot) for own, slot in pairs)) for i in neighbours}
            for i, factor in factors.items():
                right[i] = steps.add(right[i], factor, right[k])
                for j, entry in entries[k].items() if factor != _ZERO else ():
                    if j <= i and j not in pivot:
                        self.add(i, j, factor, entry)
            constant = steps.sum(*((right[own], slot) for own, slot in pairs))
            rows.append((k, steps.sum((constant, _MINUS_ONE)), factors))
        for k in pivot:
            for i in neighbours:
                entries[i].pop(k, None)
        return rows

    def _negated_inverse(self, pivot: tuple[int, ...]) -> list[list[int]]:
        """A variable's entry is above 0. A pair's are [[a, b], [b, d]] with a ≥ 0 ≥ d, and a determinant below 0."""
        steps, first, last = self.steps, self._entries[pivot[0]], self._entries[pivot[-1]]
        if len(pivot) == 1:
            return [[steps.sum((steps.reciprocal(first[pivot[0]]), _MINUS_ONE))]]
        a, b, d = first.get(pivot[0], _ZERO), first[pivot[1]], last.get(pivot[1], _ZERO)
        scale = steps.reciprocal(steps.sum((b, b), (steps.sum((a, d)), _MINUS_ONE)))
        across = steps.sum((steps.sum((b, scale)), _MINUS_ONE))
        return [[steps.sum((d, scale)), across], [across, steps.sum((a, scale))]]


def _add_variance(matrix: _Matrix, circuit: Circuit, variables: Sequence[int]) -> None:
    steps, primes, subs = matrix.steps, circuit.primes.tolist(), circuit.subs.tolist()
    nodes = list(enumerate(pairwise(circuit.starts.tolist()), circuit.leaves))
    inflows = defaultdict(list, {int(circuit.roots[0]): [(_ONE, _ONE)]})
    flows = {}
    for node, (start, end) in reversed(nodes):
        flows[node] = steps.sum(*inflows[node])
        for e in range(start, end):
            for child in (primes[e], subs[e]):
                inflows[child].append((flows[node], _INPUTS + e if end - start > 1 else _ONE))

    def short(terms: Terms) -> Terms:
        return {matrix.mean(terms): _ONE} if len(terms) > _MOST_TERMS else terms

    # Where no variable can be true, a node's mean has no terms.
    means: dict[int, Terms] = defaultdict(dict, {leaf(variable + 1): {i: _ONE} for i, variable in enumerate(variables)})
    for node, (start, end) in nodes:
        steps.make_room(0)
        earlier, so_far = means[primes[start]] | means[subs[start]], _INPUTS + start
        for e in range(start + 1, end):  # a choice among many is a chain of choices between two
            later, total = means[primes[e]] | means[subs[e]], steps.sum((so_far, _ONE), (_INPUTS + e, _ONE))
            if earlier != later:
                scale = steps.reciprocal(total)
                p, q = steps.sum((so_far, scale)), steps.sum((_INPUTS + e, scale))
                weight = steps.sum((steps.sum((flows[node], so_far)), q))
                pairs = {i: (earlier.get(i, _ZERO), later.get(i, _ZERO)) for i in earlier | later}
                gaps = [(i, steps.sum((a, _ONE), (b, _MINUS_ONE))) for i, (a, b) in pairs.items() if a != b]
                for place, (i, gap) in enumerate(gaps):
                    weighted = steps.sum((weight, gap))
                    for j, other in gaps[: place + 1]:
                        matrix.add(i, j, weighted, other)
                earlier = short({i: a if a == b else steps.sum((p, a), (q, b)) for i, (a, b) in pairs.items()})
            so_far = total
        means[node] = short(earlier)


@compiled
def _run(
    steps: Any, slots: int, shares: Any, inputs: Any, outputs: Any, solution: Any, doubled: bool, width: tuple[int, ...]
) -> None:
    lanes, first_input = len(width), _INPUTS + shares.shape[1]
    memory = np.zeros(2 * slots * lanes + 8)
    skip = (-np.int64(memory.ctypes.data) & 63) // 8
    cells = memory[skip : skip + 2 * slots * lanes].reshape(2 * slots, lanes)
    high, low = table(cells, width), table(cells[slots:], width)
    cells[_ONE], cells[_MINUS_ONE] = 1.0, -1.0
    one, zero = high[_ONE], high[_ZERO]
    for block in range(len(shares)):
        rows = min(lanes, len(inputs) - block * lanes)
        for i in range(_INPUTS, 2 * slots if doubled else slots):
            high[i] = zero
        for e in range(shares.shape[1]):
            for lane in range(lanes):
                cells[_INPUTS + e, lane] = shares[block, e, lane]
        for lane in range(lanes):
            for i in range(inputs.shape[1]):
                cells[first_input + i, lane] = inputs[block * lanes + min(lane, rows - 1), i]
        for step in range(len(steps)):
            target, a, b = steps[step, 0], steps[step, 1], steps[step, 2]
            if not doubled:
                high[target] = inverse(high[a]) if b < 0 else fused(high[a], high[b], high[target])
                continue
            if b < 0:
                first = inverse(high[a])
                high[target], low[target] = first, first * (fused(zero - first, high[a], one) - first * low[a])
                continue
            product = fused(high[a], high[b], zero)
            rest = fused(high[a], high[b], zero - product) + high[a] * low[b] + low[a] * high[b]
            total = high[target] + product
            taken = total - high[target]
            rest += (high[target] - (total - taken)) + (product - taken) + low[target]
            high[target] = total + rest
            low[target] = rest - (high[target] - total)
        for lane in range(rows):
            for i in range(len(outputs)):
                solution[block * lanes + lane, i] = cells[outputs[i], lane]
