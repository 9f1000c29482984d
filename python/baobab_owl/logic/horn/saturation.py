"""Runs the kernel on some rules: interpreted while the work is small, and compiled from then on."""

import copy
import sys
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baobab_owl.effort import spend
from baobab_owl.errors import InputError
from baobab_owl.logic.horn import kernel as k
from baobab_owl.logic.horn.translation import Translation
from baobab_owl.progress import report

Integers = NDArray[np.int32]
INTERPRETED = 80_000
"""So many facts are looked at by the interpreter in about the time that Numba takes to load."""
_FORESEEN = 25
"""So many facts are expected of each context that is asked for."""
_OF_EARLIER = 0.5
"""A process that has looked at many facts, as a warm worker has, is expected to look at this share again."""
_STRIDE = 1_000_000
_SLACK = 1 << 24
"""The room on the heap that one context may need."""
_LARGEST = 2**31 - 1


@cache
def _compiled() -> Any:
    from baobab_owl.native import compiled, inner

    # The kernel allocates nothing, and counting references to its arrays would take most of its time.
    own = {name: each for name, each in vars(k).items() if isinstance(each, FunctionType)}
    own = {name: inner(each, _nrt=False) for name, each in own.items() if each.__module__ == k.__name__}
    return SimpleNamespace(**{name: compiled(each, _nrt=False) for name, each in own.items() if name[0] != "_"})


def _is_compiled(work: float) -> bool:
    loaded, work = "numba" in sys.modules, max(work, Saturation.all_work * _OF_EARLIER)
    return work >= (INTERPRETED / 10 if loaded else INTERPRETED) or _compiled.cache_info().currsize > 0


def call(name: str, work: float, *arguments: Any) -> Any:
    """Run a function of the kernel. `work` is about how many facts all such calls have had to look at."""
    if _is_compiled(work):
        return getattr(_compiled(), name)(*arguments)
    return getattr(k, name)(*map(_viewed, arguments))


def _viewed(argument: Any) -> Any:
    if isinstance(argument, k.State):
        return k.State(*map(_viewed, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument


def integers(numbers: Any) -> Integers:
    return np.array(numbers, np.int32)


class Saturation:
    all_work = 0
    """The facts that this process has looked at."""

    def __init__(self, rules: Translation) -> None:
        self.rules = rules
        count = len(rules.meanings)
        heap = np.zeros(min(_LARGEST, 2 * _SLACK + 500 * count), np.int32)
        heap[k.BUCKETS] = 2 * count + 4099
        heap[k.USED] = k.HEADER + heap[k.BUCKETS]
        self.state = self._with_tables(heap)
        self.work = 0

    def _with_tables(self, heap: Integers) -> k.State:
        rules = self.rules
        roles, under, width = rules.role_tables()
        marks, clauses, table = (np.fromiter(each, np.int32, len(each)) for each in (rules.marks, rules.clauses, roles))
        agenda = np.zeros(len(rules.meanings), np.int32)
        return k.State(heap, marks, clauses, table, np.frombuffer(under, np.uint8), width, agenda)

    def reload(self) -> None:
        """Take in new marks, and clauses that cannot fire without them."""
        self.state = self._with_tables(self.state.heap)

    def revise(self, gone: Sequence[int], since: int) -> None:
        """Do without the axioms at these positions, and take in the clauses from an address on. Then `run`."""
        if gone:
            flags, found = np.zeros(len(self.rules.axioms), np.int32), np.zeros(since // k.BODY, np.int32)
            flags[gone] = 1
            for clause in found[: call("cited", self.work, self.state.clauses, flags, found)].tolist():
                self.rules.clauses[clause + k.HEAD] = k.TOP
        self.reload()
        if gone:
            self._call("forget")
        context = self.heap[k.NEWEST]
        while context:
            context = self._call("catch_up", since, context, self._make_room())

    def _resize(self, size: int) -> None:
        heap, used = np.zeros(size, np.int32), self.heap[k.USED]
        heap[:used] = self.state.heap[:used]
        self.state = self.state._replace(heap=heap)

    def branch(self) -> "Saturation":
        """A copy with the same addresses, in which choices may be made."""
        other = copy.copy(self)
        other.reload()
        other._resize(len(self.state.heap))
        other.heap[k.TRIAL] = 1
        return other

    @property
    def heap(self) -> Any:
        return self.state.heap.data

    def _call(self, name: str, *arguments: Any) -> Any:
        return call(name, self.work, self.state, *arguments)

    def contexts(self, marks: Sequence[int]) -> Integers:
        """The saturated context of each mark."""
        found = np.zeros(len(marks), np.int32)
        self._make_room()
        call("begin", self.work + _FORESEEN * len(marks), self.state, integers(marks), found)
        self.run()
        return found

    def _make_room(self) -> int:
        """Returns the address up to which the kernel may begin on a context."""
        if self.heap[k.USED] + _SLACK >= len(self.state.heap):
            if len(self.state.heap) == _LARGEST:
                raise InputError("the ontology has more consequences than fit in 8 GB. Reason with a module of it")
            self._resize(min(_LARGEST, 2 * len(self.state.heap)))
        return len(self.state.heap) - _SLACK

    def _foreseen(self) -> float:
        """The facts so far, and as many for each waiting context as a turn has taken. Counted until it is enough."""
        heap, work = self.heap, float(self.work)
        context, each = heap[k.FIRST], work / max(heap[k.TURN], 1)
        while context > 0 and 0 < work < INTERPRETED:
            context, work = heap[context + k.QUEUED], work + each
        return work

    def run(self) -> None:
        while self.heap[k.FIRST] > 0:
            until = self._make_room()
            effort = _STRIDE if self.work >= INTERPRETED else INTERPRETED // 10
            spent = call("saturate", self._foreseen(), self.state, effort, until)
            self.work += spent
            Saturation.all_work += spent
            spend(spent // 100)
            report("Deriving consequences")
            if self.heap[k.FIRST] <= 0 and self.heap[k.STATES]:
                self._unfold()

    def _unfold(self) -> None:
        heap, rules = self.heap, self.rules
        for fact in self.listed(k.STATES):
            clause = rules.opening(heap[fact + k.MARK])
            k.send(heap, heap[fact + k.CONTEXT], rules.clauses[clause + k.HEAD], k.CLAUSE, clause, 0)
        heap[k.STATES] = 0
        rules.close()
        spend(len(rules.meanings) // 20)
        self.reload()

    def listed(self, field: int) -> Iterator[int]:
        heap = self.heap
        cell = heap[field]
        while cell:
            yield heap[cell]
            cell = heap[cell + 1]

    def slice(self, at: int) -> list[int]:
        found: list[int] = self.state.heap[at + 1 : at + 1 + self.heap[at]].tolist()
        return found

    def find(self, context: int, mark: int) -> int:
        return int(call("find", self.work, self.state.heap, context, mark))

    def facts(self, context: int, since: int = 1) -> dict[int, int]:
        """By their marks, from an address on."""
        heap, found = self.heap, {}
        fact = heap[context + k.FACTS]
        while fact >= since:
            found[heap[fact + k.MARK]] = fact
            fact = heap[fact + k.NEXT]
        return found

    def unmet(self) -> list[int]:
        """The facts with an EITHER mark of which no option holds."""
        found = np.zeros(1 + self.heap[k.USED] // k.FACT_SIZE, np.int32)
        count = self._call("unmet", found)
        return list(found[:count].tolist())

    def choose(self, fact: int, option: int) -> None:
        k.send(self.heap, self.heap[fact + k.CONTEXT], option, k.CHOICE, fact, 0)

    def suppose(self, context: int, mark: int) -> None:
        """What is derived from here on need not follow from the axioms."""
        k.send(self.heap, context, mark, k.CHOICE, 0, 0)

    def enliven(self, context: int) -> None:
        """In a trial, let a context have an element."""
        if not self.heap[context + k.ALIVE]:
            self.heap[context + k.ALIVE] = k.GIVEN
            k.wake(self.heap, context)

    def links_to(self, context: int) -> Iterator[int]:
        heap = self.heap
        link = heap[context + k.IN]
        while link:
            if not heap[link + k.REPLACED]:
                yield link
            link = heap[link + k.NEXT_IN]

    def audit(self, spared: Container[int] = ()) -> None:
        """Set OPEN in each context that may not unravel into a model. The `spared` EITHER marks need not be met."""
        heap, bounds = self.heap, defaultdict[int, list[int]](list)
        for fact in self.listed(k.DATA_FACTS):
            bounds[heap[fact + k.CONTEXT]].append(heap[fact + k.MARK])
        fit = cache(self.rules.values.surely_fit)
        doubted = [context for context, marks in bounds.items() if not fit(frozenset(marks))]
        doubted += (heap[fact + k.CONTEXT] for fact in self.unmet() if heap[fact + k.MARK] not in spared)
        self._call("audit", integers(doubted))

    def field(self, contexts: Integers, field: int) -> NDArray[np.bool_]:
        return np.asarray(self.state.heap[contexts + field] != 0)

    def classes(self, contexts: Integers) -> tuple[Integers, Integers]:
        """The starts of rows, and in each row the numbers of a context's classes."""
        starts = np.zeros(len(contexts) + 1, np.int32)
        self._call("classes", contexts, starts, integers([]))
        found = np.zeros(starts[-1], np.int32)
        self._call("classes", contexts, starts, found)
        return starts, found

    def premises(self, at: int) -> list[int]:
        """The facts and links from which a fact or link was first derived."""
        heap = self.heap
        rule, context = heap[at + k.RULE], heap[at + k.CONTEXT]
        if rule >= k.EXISTS:
            found = self.slice(heap[at + k.PREMISES])
        elif rule == k.CLAUSE:
            found = [self.find(context, mark) for mark in self.rules.body(heap[at + k.ONE])]
        elif rule == k.FOLDED:
            found = self.slice(heap[at + k.ONE])
        else:
            found = [heap[at + k.ONE], heap[at + k.OTHER]]
        if rule in (k.NAME, k.TELL):
            while (link := heap[heap[found[-1 if len(found) > 2 else 0] + k.CONTEXT] + k.ALIVE]) != k.GIVEN:
                found.append(link)
        return [each for each in found if each > 0]
