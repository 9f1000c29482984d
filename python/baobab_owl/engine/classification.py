"""All subsumptions among some classes: the Horn core bounds them from both sides, and the search decides the rest.

This is the division of labour of MORe and PAGOdA.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baobab_owl.effort import spent, within
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.logic.horn import kernel as k
from baobab_owl.logic.horn.choices import Choices
from baobab_owl.logic.horn.core import Horn
from baobab_owl.logic.horn.editing import Edited
from baobab_owl.logic.horn.saturation import Integers, Saturation, call, integers
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

if TYPE_CHECKING:
    from baobab_owl.engine.subsumers import Subsumers
    from baobab_owl.logic.modules import ModuleIndex
    from baobab_owl.logic.theory import Gap

LAST = 1
"""The sort that is saturated after the others, and only within an effort. Failing that, it goes by modules."""
_AT_ONCE, _BATCH, _ALONE = 20_000, 2000, 200_000
"""The core's efforts for all of that sort, up to which a batch of it grows, and for the module of a single node."""
_FACTS_PER_NODE = 500
"""So many of the core's facts count as one more open node, since each search pays for a large ABox."""
_GRACE, _PER_NODE = 50_000, 1000
"""The effort of a search that may yet be spared by the core's choices."""

Key = tuple[m.Class, frozenset[m.Axiom]]
Verdicts = dict[Key, frozenset[m.Class]]
"""The row of a class under the axioms of its ⊥-module, which no other axiom can change unless it is inconsistent."""


@dataclass(eq=False)
class Earlier:
    """What one classification leaves to the next, which is usually of the same axioms after an edit."""

    core: Edited = field(default_factory=Edited)
    verdicts: Verdicts = field(default_factory=dict)


class Order(NamedTuple):
    """Node i is under the nodes `above[starts[i] : starts[i + 1]]`, itself among them. An empty row: under all."""

    starts: Integers
    above: Integers

    def row(self, node: int) -> list[int]:
        return list(self.above[self.starts[node] : self.starts[node + 1]].tolist())

    def pairs(self) -> tuple[Integers, Integers]:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts)), self.above

    @classmethod
    def of(cls, size: int, below: Integers, above: Integers) -> "Order":
        starts = np.append(0, np.cumsum(np.bincount(below, minlength=size))).astype(np.int32)
        return cls(starts, above[np.argsort(below, kind="stable")])

    def reduced(self) -> tuple["Order", "Order"]:
        """Each node's direct parents, and its equivalents."""
        size, direct = len(self.starts) - 1, np.zeros(len(self.above), np.int32)
        call("reduce", 2 * len(direct), self.starts, self.above, np.zeros(size, np.int32), direct)
        below, above = self.pairs()
        parents, same = direct == 1, (direct == 2) & (below != above)
        return Order.of(size, below[parents], above[parents]), Order.of(size, below[same], above[same])


class Classification:
    """The nodes are the classes of the axioms. Only those of one sort are compared."""

    def __init__(
        self,
        statements: Sequence[Statement],
        sorts: dict[m.Class, int],
        policy: Policy = DEFAULT,
        *,
        stated: Sequence[m.Class] = (),
        earlier: Earlier | None = None,
    ) -> None:
        """A class that is not in `sorts` has the sort 0, and one of a negative sort is compared with none."""
        report("Normalising")
        self._statements, self._policy, self._verdicts = statements, policy, earlier.verdicts if earlier else None
        axioms, named = [each.axiom for each in statements], [*stated, *sorts]
        self._horn = horn = earlier.core.take(axioms, named) if earlier else Horn(axioms, named)
        self.nodes = nodes = horn.rules.classes[:]
        self.number = {name: number for number, name in enumerate(nodes)}
        self._sorts = np.zeros(len(nodes), np.int32)
        self._sorts[[self.number[each] for each in sorts]] = list(sorts.values())
        if earlier and (unnamed := set(nodes).difference(named)):
            self._sorts[[self.number[each] for each in unnamed - m.signature(axioms)]] = -1
        self._focus: m.Class | None = None
        self.abandoned = False
        """Whether the nodes of the last sort took too much effort, and are so far under themselves alone."""
        self._start(policy.few_open)
        if self.abandoned:
            horn.saturation = Saturation(horn.rules)
            horn.resume()
        elif earlier:
            earlier.core.keep(horn)

    def _start(self, few: int) -> None:
        """Take the core's bounds. It chooses no disjuncts for a sort of which only `few` nodes are open."""
        policy, nodes, horn = self._policy, self.nodes, self._horn
        self._few, self._may_choose = few, False
        self.gaps: list[Gap] = []
        self._decided: dict[int, list[int]] = {}
        """The rows that the search has replaced."""
        self._open: dict[int, set[int] | None] = dict.fromkeys(
            np.flatnonzero(self._sorts >= 0).tolist() if not policy.horn else ()
        )
        """The nodes that may be above each beyond its row, if it is known to be satisfiable."""
        self.consistent = horn.consistent if policy.horn else None
        own = np.arange(len(nodes), dtype=np.int32)
        self._sure = Order.of(len(nodes), own, own)
        self._inhabited: set[int] = set()
        """Nodes that have a member in some model, if there is a model."""
        if policy.horn and self.consistent is not False:
            first, last = (self._sorts >= 0) & (self._sorts != LAST), self._sorts == LAST
            self._inhabited.update(horn.saturation.classes(horn.roots)[1].tolist())
            self._bound(horn, first, choose=policy.choices)
            choose, effort = (
                policy.choices and bool(self.consistent),
                policy.patience * _AT_ONCE + horn.saturation.work / 100,
            )
            if last.any() and not self.abandoned:
                attempt = partial(self._bound, horn, last, choose=choose)
                self.abandoned = not policy.properties or within(effort, attempt) is None

    def _bound(self, horn: Horn, chosen: NDArray[np.bool_], *, choose: bool) -> bool:
        rules, nodes = horn.rules, np.flatnonzero(chosen).astype(np.int32)
        contexts = horn.saturation.contexts([rules.class_marks[self.nodes[each].iri] for each in nodes.tolist()])
        saturation = horn.audited()
        rows, found = Order(*saturation.classes(contexts)).pairs()
        unsure = saturation.field(contexts, k.OPEN) & ~saturation.field(contexts, k.CLASH)
        opened = dict(zip(contexts[unsure].tolist(), nodes[unsure].tolist(), strict=True))
        if choose and self._few and max(len(opened), saturation.work / _FACTS_PER_NODE) <= self._few:
            choose, self._may_choose = False, self._may_choose or bool(opened) or not self.consistent
        choices = Choices(horn, opened, has_model=bool(self.consistent)) if choose else None
        self.consistent = (choices and choices.has_model) or self.consistent
        for context, node in opened.items():
            if (marks := choices.unsure[context] if choices else None) is None:
                self._open[node] = None
            elif possible := self._alike(node, {rules.marks[mark * k.MARK_SIZE + k.NUMBER] for mark in marks}):
                self._open[node] = possible
        below, above = self._sure.pairs()
        kept = ~chosen[below]
        self._sure = Order.of(len(self.nodes), np.append(below[kept], nodes[rows]), np.append(above[kept], found))
        return True

    def _alike(self, node: int, others: set[int]) -> set[int]:
        return {other for other in others if self._sorts[other] == self._sorts[node]}

    def is_compared(self) -> list[bool]:
        """For each node. One that an edit has left in no axiom is not."""
        return list((self._sorts >= 0).tolist())

    def narrow(self, name: m.Class) -> None:
        """Leave open only the pairs that have this class on one side. The other rows may then stay short."""
        self._focus, focus = name, self.number[name]
        self._open = {
            node: possible if node == focus else {focus}
            for node, possible in self._open.items()
            if node == focus or possible is None or focus in possible
        }

    @property
    def undecided(self) -> int:
        """How many nodes may still lack a subsumer."""
        return len(self._open) + self.abandoned * int(np.count_nonzero(self._sorts == LAST))

    @property
    def knows_unsatisfiable(self) -> bool:
        return bool(self.consistent) and not self.abandoned and None not in self._open.values()

    def order(self) -> Order:
        """What is known so far."""
        below, above = self._sure.pairs()
        kept = (self._sorts[below] == self._sorts[above]) & ~np.isin(below, list(self._decided))
        rows = self._decided.items()
        below = np.append(below[kept], integers([node for node, row in rows for _ in row]))
        return Order.of(
            len(self.nodes), below, np.append(above[kept], integers([each for _, row in rows for each in row]))
        )

    @cached_property
    def _modules(self) -> "ModuleIndex":
        from baobab_owl.logic.modules import ModuleIndex

        return ModuleIndex([each.axiom for each in self._statements])

    def _module(self, nodes: Sequence[int]) -> list[Statement]:
        return [self._statements[at] for at in self._modules.bottom(self.nodes[node] for node in nodes)]

    def _search(self, module: list[Statement]) -> "Subsumers":
        from baobab_owl.engine.subsumers import Subsumers

        classes = [self.nodes[node] for node in sorted(self._named(module))]
        return Subsumers(module, classes, self._policy)

    def _named(self, module: list[Statement]) -> set[int]:
        return {self.number[each] for each in m.signature(each.axiom for each in module) if each in self.number}

    def decide(self) -> Iterator[None]:
        """Close what is open. It pauses once only subsumptions between satisfiable classes are."""
        yield from self._search_or_choose()
        if self.abandoned and self.consistent:
            self._decide_by_modules()

    def _search_or_choose(self) -> Iterator[None]:
        if self._may_choose:
            steps, effort = self._steps(), self._policy.patience * (_GRACE + _PER_NODE * len(self._open))
            while paused := within(effort, lambda: next(steps, False)):
                yield
            if paused is not None:
                return
            self._start(0)
            if self._focus:
                self.narrow(self._focus)
        yield from (None for _ in self._steps())

    def _steps(self) -> Iterator[bool]:
        verdicts = self._verdicts
        keys = {} if verdicts is None else self._recall(verdicts)
        nodes = sorted(self._open, key=lambda node: len(self._sure.row(node)))
        whole = self._module(nodes)
        module = _bearing_on_classes(whole)
        search = self._search(module) if nodes else None
        if self.consistent is None:
            report("Deciding consistency")
            judge = search if search and module is whole else self._search(self._module([]))
            self.consistent = judge.is_consistent()
            self.gaps += judge.gaps if self.consistent else []
        if search and self.consistent:
            self._decide_satisfiability(search, nodes, named := self._named(module))
            yield True
            self._decide_subsumers(search, [node for node in nodes if node in self._open], named)
        if verdicts is not None and self.consistent and not self.gaps:
            verdicts.clear()
            verdicts |= {key: frozenset(map(self.nodes.__getitem__, self._decided[node])) for node, key in keys.items()}

    def _recall(self, verdicts: Verdicts) -> dict[int, Key]:
        keys = {node: (self.nodes[node], frozenset(each.axiom for each in self._module([node]))) for node in self._open}
        for node, key in keys.items():
            if key in verdicts:
                self._decided[node] = [self.number[each] for each in verdicts[key]]
                del self._open[node]
        return keys

    def _decide_satisfiability(self, search: "Subsumers", nodes: list[int], named: set[int]) -> None:
        """The lowest first, since a model of one is a model of those above it."""
        unknown = [node for node in reversed(nodes) if self._open[node] is None]
        for done, node in enumerate(unknown):
            report("Deciding which classes are satisfiable", done, len(unknown))
            if node in self._inhabited or search.is_satisfiable(self.nodes[node]):
                self._inhabited.update(self._sure.row(node))
                self._open[node] = self._alike(node, named)
            else:
                self._decided[node] = []
                del self._open[node]
        self.gaps += search.gaps

    def _decide_subsumers(self, search: "Subsumers", nodes: list[int], named: set[int]) -> None:
        """The highest first, since what subsumes one subsumes those below it. No class outside the module does."""
        for done, node in enumerate(nodes):
            report("Deciding the subsumptions that need cases", done, len(nodes))
            sure = self._sure.row(node)
            known = set(sure).union(*(self._decided.get(each, ()) for each in sure))
            candidates = [self.nodes[each] for each in sorted(named.intersection(self._open.pop(node) or ()) - known)]
            known.update(self.number[each] for each in search.among(self.nodes[node], candidates))
            self._decided[node] = sorted(self._alike(node, known))
        self.gaps += search.gaps

    def _decide_by_modules(self) -> None:
        """A chain is in a ⊥-module only if all its links are, so small modules have small automata."""
        left = dict.fromkeys(np.flatnonzero(self._sorts == LAST).tolist())
        rows, gaps, size, total = dict[int, list[int]](), list["Gap"](), 1, len(left)
        while batch := list(islice(left, size)):
            report("Classifying the properties", total - len(left), total)
            started, effort = spent(), self._policy.patience * (_AT_ONCE if len(batch) > 1 else _ALONE)
            part = within(effort, partial(self._of_last_sort, self._module(batch)))
            size = 2 * len(batch) if part and spent() - started < _BATCH else max(1, len(batch) // 2)
            if part:
                deque(part.decide(), maxlen=0)
                order, numbers = part.order(), [self.number[each] for each in part.nodes]
                for node in np.flatnonzero(part._sorts == 0).tolist():
                    rows[numbers[node]] = sorted(numbers[each] for each in order.row(node))
                    left.pop(numbers[node], None)
                gaps += part.gaps
            elif len(batch) == 1:
                return
        self._decided |= rows
        self.gaps += gaps
        self.abandoned = False

    def _of_last_sort(self, module: list[Statement]) -> "Classification":
        sorts = {self.nodes[node]: 0 if self._sorts[node] == LAST else -1 for node in sorted(self._named(module))}
        return Classification(module, sorts, self._policy)


def _bearing_on_classes(module: list[Statement]) -> list[Statement]:
    """If they are consistent, assertions bear on classes only through a nominal or the top property."""
    from baobab_owl.logic.abox import Assertion
    from baobab_owl.logic.separation import joins_elements

    if any(joins_elements(each.axiom) for each in module):
        return module
    return [each for each in module if not isinstance(each.axiom, Assertion)]
