"""Sentential decision diagrams (Darwiche) by PySDD, and the few operations that the compiler needs.

PySDD cannot be interrupted and ends the process on an error, so callers that must stay in control run the compiler in
a worker.
"""

import math
import os
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import or_
from tempfile import mkstemp

from pysdd.sdd import SddManager, Vtree
from pysdd.sdd import SddNode as SddNode

from baobab_owl.circuit.flat import FALSE, TRUE, Builder, Circuit, leaf
from baobab_owl.compilers import vtree
from baobab_owl.effort import spend

GARBAGE = 400_000
"""How many dead elements are put up with, beyond as many as are alive."""
MOST_WORLDS = 1 << 100


class Diagrams:
    """Boolean functions over some atoms. The manager's variables are the shown atoms in order, then the hidden."""

    def __init__(self, shown: Sequence[int], shape: vtree.Shape | None, hidden: Sequence[int] = ()) -> None:
        self.shown = shown
        self.numbers = {atom: number for number, atom in enumerate((*shown, *hidden), 1)}
        self.manager = _constants() if shape is None else self._manager(shape)
        self.true: SddNode = self.manager.true()
        self.false: SddNode = self.manager.false()
        self.watch: Callable[[int], None] | None = None
        """Is told, between operations, how many elements have been made so far."""
        self._collected = 0
        self._supports: dict[int, int] = {}
        self._weights: dict[int, int] = {}
        self._hidden = sum(self._support(self.literal(atom)) for atom in hidden)
        self._depth: dict[int, int] = {}
        self._made = self.manager.size()
        stack = [(self.manager.vtree(), 0)]
        while stack:
            node, depth = stack.pop()
            self._depth[node.position()] = depth
            if not node.is_leaf():
                stack += (node.left(), depth + 1), (node.right(), depth + 1)

    def _manager(self, shape: vtree.Shape) -> SddManager:
        handle, path = mkstemp(".vtree")
        try:
            with open(handle, "w") as file:
                file.write(vtree.text(shape, self.numbers.__getitem__))
            return SddManager.from_vtree(Vtree.from_file(os.fsencode(path)))
        finally:
            os.unlink(path)

    def literal(self, literal: int) -> SddNode:
        return self.manager.literal(self.numbers[literal] if literal > 0 else -self.numbers[-literal])

    def negation(self, node: SddNode) -> SddNode:
        return self._made_of([node], ~node)

    def any_of(self, nodes: Iterable[SddNode]) -> SddNode:
        nodes = list(nodes)
        if len(nodes) > 2:
            return self.negation(self.all_of(map(self.negation, nodes)))
        return self._made_of(nodes, reduce(or_, nodes)) if nodes else self.false

    def all_of(self, nodes: Iterable[SddNode]) -> SddNode:
        nodes = list(nodes)
        return self._made_of(nodes, self._conjoin(nodes))

    def _made_of(self, operands: list[SddNode], node: SddNode) -> SddNode:
        """Note that a function has no variables but its operands', which spares walking through it to find them."""
        if node.id not in self._supports and node.is_decision():
            self._supports[node.id] = reduce(or_, map(self._support, operands))
            self._weights[node.id] = sum(map(self._weight, operands))
        return node

    def _weight(self, node: SddNode) -> int:
        """The length of a formula for the function. It stands in for the size, which PySDD is slow to count."""
        return self._weights.get(node.id, 1)

    def _conjoin(self, nodes: list[SddNode]) -> SddNode:
        """Conjoin up the vtree, so that each function meets its neighbours before it meets the rest."""
        distinct = {node.id: node for node in nodes if not node.is_true()}
        if self.false.id in distinct:
            return self.false
        if len(distinct) < 3:
            return self._in_turn(self.true, distinct.values())
        at: dict[int, list[SddNode]] = {}
        for node in distinct.values():
            at.setdefault(node.vtree().position(), []).append(node)
        # The positions are in the vtree's order; the shallowest in any stretch of them is that stretch's root.
        stack: list[tuple[int, SddNode, list[SddNode]]] = []
        for position in (*sorted(at), None):
            depth, below = -1 if position is None else self._depth[position], self.true
            while stack and stack[-1][0] >= depth:
                _, left, own = stack.pop()
                below &= left
                below = self._in_turn(below, self._grouped(below, own) if len(own) > 8 else own)
            stack.append((depth, below, at.get(position, [])))  # type: ignore[arg-type]
        return stack[0][1]

    def _grouped(self, context: SddNode, nodes: list[SddNode]) -> list[SddNode]:
        """Conjoin the functions of one vtree node that have the same last variable on its left, smallest group first.

        For a hub, each group is then the whole definition of one class. Mixing the groups would give intermediate
        results with many half definitions, which are far larger than the final one.
        """
        left = (1 << nodes[0].vtree().position()) - 1
        groups: dict[int, list[SddNode]] = {}
        for node in sorted(nodes, key=self._weight):
            groups.setdefault((self._support(node) & left).bit_length(), []).append(node)
        ordered = sorted(groups.values(), key=lambda group: sum(map(self._weight, group)))
        return [self._in_turn(context, group) for group in ordered]

    def _in_turn(self, result: SddNode, nodes: Iterable[SddNode]) -> SddNode:
        for node in nodes:
            result &= node
            self.tidy()
        return result

    def exactly_one(self, atoms: Sequence[int]) -> SddNode:
        def halves(part: Sequence[SddNode]) -> tuple[SddNode, SddNode]:
            if len(part) == 1:
                return ~part[0], part[0]
            (no_left, left), (no_right, right) = halves(part[: len(part) // 2]), halves(part[len(part) // 2 :])
            return no_left & no_right, (left & no_right) | (no_left & right)

        return halves(sorted(map(self.literal, atoms), key=lambda node: node.vtree().position()))[1]

    def has_hidden(self, node: SddNode) -> bool:
        return bool(self._hidden and self._hidden & self._support(node))

    def _support(self, node: SddNode) -> int:
        """The vtree positions of a function's variables, and perhaps of some that it was made from, as a bit set."""
        if node.id not in self._supports:
            support = 1 << node.vtree().position() if node.is_literal() else 0
            for prime, sub in node.elements() if node.is_decision() else ():
                support |= self._support(prime) | self._support(sub)
            self._supports[node.id] = support
        return self._supports[node.id]

    def deepest_variable(self, node: SddNode) -> int:
        """Of a small function's variables, the number of the one that is lowest in the vtree."""
        literals, nodes = dict[int, int](), [node]
        for each in nodes:
            if each.is_literal():
                literals[abs(each.literal)] = self._depth[each.vtree().position()]
            elif each.is_decision():
                nodes += (half for element in each.elements() for half in element)
        return max(literals, key=literals.__getitem__)

    def forget(self, node: SddNode) -> SddNode:
        """Quantify the hidden atoms away."""
        if not self.has_hidden(node):
            return node
        chosen = array("i", (number > len(self.shown) for number in range(len(self.numbers) + 1)))
        return self.manager.exists_multiple(chosen, node)

    def count(self, node: SddNode) -> int:
        """A function's models, counted in floating point and up to `MOST_WORLDS`."""
        log = node.wmc(log_mode=True).propagate() - math.log(2) * (len(self.numbers) - len(self.shown))
        return round(math.exp(min(log, math.log(MOST_WORLDS))))

    def tidy(self) -> None:
        """Count the elements that were made, and collect the garbage if it is time."""
        dead, live = self.manager.dead_size(), self.manager.live_size()
        before, self._made = self._made, self._collected + dead + live
        spend(1 + max(0, self._made - before) // 10)
        if self.watch:
            self.watch(self._made)
        if dead > GARBAGE + live:
            self._collected += dead
            self.manager.garbage_collect()

    def flatten(self, roots: Sequence[SddNode]) -> Circuit:
        return from_sdd(roots, len(self.shown))


def from_sdd(
    roots: Sequence[SddNode], variables: int | None = None, renaming: Sequence[int] | dict[int, int] | None = None
) -> Circuit:
    """Flatten SDDs of one manager.

    `renaming[v]` is the literal that stands for the manager's variable v; by default each stands for itself.
    `variables` is the circuit's number of variables, by default the manager's.
    """
    builder = Builder(roots[0].manager.var_count() if variables is None else variables)
    done: dict[int, int] = {}
    stack: list[tuple[SddNode, list[tuple[int, int]] | None]] = [(root, None) for root in roots]
    while stack:
        sdd, elements = stack.pop()
        if elements is not None:
            done[sdd.id] = builder.decision([(done[prime], done[sub]) for prime, sub in elements])
        elif sdd.id in done:
            continue
        elif sdd.is_decision():
            elements = []
            stack.append((sdd, elements))
            for prime, sub in sdd.elements():
                if not sub.is_false():
                    pair = prime.id, sub.id
                    elements.append(pair)
                    if pair[0] not in done:
                        stack.append((prime, None))
                    if pair[1] not in done:
                        stack.append((sub, None))
        elif sdd.is_literal():
            literal = int(abs(sdd.literal) if renaming is None else renaming[abs(sdd.literal)])
            if not 0 < abs(literal) <= builder.variables:
                raise ValueError(f"the SDD's variable {abs(sdd.literal)} has no place among 1..{builder.variables}")
            done[sdd.id] = leaf(literal if sdd.literal > 0 else -literal)
        else:
            done[sdd.id] = TRUE if sdd.is_true() else FALSE
    return builder.circuit([done[root.id] for root in roots])


def implies(one: SddNode, other: SddNode) -> bool:
    return bool(one.is_false() or one.id == other.id or (not other.is_false() and (one & other).id == one.id))


@cache
def _constants() -> SddManager:
    """A manager needs a variable, even if only its constants are used."""
    return SddManager(var_count=1)
