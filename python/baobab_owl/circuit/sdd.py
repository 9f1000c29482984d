"""Stage 7: PySDD, and the few operations on it that the compiler needs.

PySDD cannot be interrupted and ends the process on an error, so callers that must stay in control run the compiler in
a worker.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pysdd.sdd import SddManager, SddNode, Vtree

from baobab_owl.circuit import flat, vtree

GARBAGE = 400_000
"""How many dead elements are put up with, beyond as many as are alive."""


class Diagrams:
    """Boolean functions over some atoms. The manager's variable i + 1 is `variables[i]`."""

    def __init__(self, variables: Sequence[int], shape: vtree.Shape | None) -> None:
        self.numbers = {atom: number for number, atom in enumerate(variables, 1)}
        self.manager = _constants() if shape is None else self._manager(shape)
        self.true: SddNode = self.manager.true()
        self.false: SddNode = self.manager.false()
        self._depth: dict[int, int] = {}
        stack = [(self.manager.vtree(), 0)]
        while stack:
            node, depth = stack.pop()
            self._depth[node.position()] = depth
            if not node.is_leaf():
                stack += (node.left(), depth + 1), (node.right(), depth + 1)

    def _manager(self, shape: vtree.Shape) -> SddManager:
        with TemporaryDirectory() as folder:
            path = Path(folder, "vtree")
            path.write_text(vtree.text(shape, self.numbers.__getitem__))
            return SddManager.from_vtree(Vtree.from_file(bytes(path)))

    def literal(self, literal: int) -> SddNode:
        return self.manager.literal(self.numbers[literal] if literal > 0 else -self.numbers[-literal])

    def clause(self, literals: Iterable[int]) -> SddNode:
        return self.any_of(map(self.literal, literals))

    def any_of(self, nodes: Iterable[SddNode]) -> SddNode:
        nodes = list(nodes)
        if len(nodes) == 2:
            return nodes[0] | nodes[1]
        return nodes[0] if len(nodes) == 1 else ~self.all_of([~node for node in nodes])

    def all_of(self, nodes: Iterable[SddNode]) -> SddNode:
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
                below = self._in_turn(left & below, sorted(own, key=SddNode.size) if len(own) > 2 else own)
            stack.append((depth, below, at.get(position, [])))  # type: ignore[arg-type]
        return stack[0][1]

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

    def tidy(self) -> None:
        if self.manager.dead_size() > GARBAGE + self.manager.live_size():
            self.manager.garbage_collect()

    def flatten(self, roots: Sequence[SddNode]) -> flat.Circuit:
        return flat.from_sdd(roots, len(self.numbers))


@cache
def _constants() -> SddManager:
    """A manager needs a variable, even if only its constants are used."""
    return SddManager(var_count=1)
