"""Sets of strings, with and without language tags.

A set of strings is a deterministic automaton in which each state accepts a set of lengths, so that a length facet
costs no states, however large its bound.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

import msgspec

from baobab_owl.logic.datatypes.intervals import LINE, NOWHERE, Intervals

CODE_POINTS = 0x110000
_CHARACTERS = ((0x1, 0xD800), (0xE000, 0xFFFE), (0x10000, CODE_POINTS))
"""The half-open ranges of the code points that XML 1.1 allows."""

K = TypeVar("K", bound=Hashable)


class State(NamedTuple):
    lengths: Intervals
    """A string that ends here is in the set if it has one of these lengths."""
    starts: tuple[int, ...]
    targets: tuple[int, ...]
    """A code point from `starts[i]` up to the next start leads to state `targets[i]`."""

    def after(self, code: int) -> int:
        return self.targets[bisect_right(self.starts, code) - 1]


class Strings(msgspec.Struct, frozen=True, dict=True):
    states: tuple[State, ...]
    """The first is the initial state."""

    @staticmethod
    def of_length(lengths: Intervals) -> Strings:
        return Strings((State(lengths, (0,), (0,)),))

    @staticmethod
    def explore(start: K, expand: Callable[[K], tuple[Intervals, Iterable[tuple[int, K]]]]) -> Strings:
        """Build the states that `start` reaches. `expand` gives one's lengths and its moves by first code point."""
        keys, numbers, states = [start], {start: 0}, []
        for key in keys:
            lengths, moves = expand(key)
            starts: list[int] = []
            targets: list[int] = []
            for code, successor in moves:
                if successor not in numbers:
                    numbers[successor] = len(keys)
                    keys.append(successor)
                if not targets or targets[-1] != numbers[successor]:
                    starts.append(code)
                    targets.append(numbers[successor])
            states.append(State(lengths, tuple(starts), tuple(targets)))
        return Strings(tuple(states))

    def __contains__(self, text: str) -> bool:
        state = self.states[0]
        if len(self.states) > 1:
            for character in text:
                state = self.states[state.after(ord(character))]
        return len(text) in state.lengths

    def __invert__(self) -> Strings:
        return Strings(tuple(state._replace(lengths=~state.lengths) for state in self.states))

    def __and__(self, other: Strings) -> Strings:
        def pair(mine: int, theirs: int) -> tuple[int, int] | None:
            return (mine, theirs) if mine in self._live and theirs in other._live else None

        def expand(key: tuple[int, int] | None) -> tuple[Intervals, list[tuple[int, tuple[int, int] | None]]]:
            if key is None:
                return NOWHERE, [(0, None)]
            mine, theirs = self.states[key[0]], other.states[key[1]]
            codes = sorted({*mine.starts, *theirs.starts})
            return mine.lengths & theirs.lengths, [(code, pair(mine.after(code), theirs.after(code))) for code in codes]

        return Strings.explore(pair(0, 0), expand)

    @cached_property
    def _live(self) -> set[int]:
        """The states that lead to one which accepts some length."""
        sources: list[set[int]] = [set() for _ in self.states]
        for number, state in enumerate(self.states):
            for target in state.targets:
                sources[target].add(number)
        pending = [number for number, state in enumerate(self.states) if state.lengths.cuts]
        live = set(pending)
        while pending:
            found = sources[pending.pop()] - live
            live |= found
            pending += found
        return live

    @cached_property
    def _widths(self) -> list[Counter[int]]:
        """For each state, how many characters lead to each live state."""
        widths = [Counter[int]() for _ in self.states]
        for width, state in zip(widths, self.states, strict=True):
            for start, stop, target in zip(state.starts, (*state.starts[1:], CODE_POINTS), state.targets, strict=True):
                if target in self._live:
                    width[target] += sum(max(0, min(stop, high) - max(start, low)) for low, high in _CHARACTERS)
        return [+width for width in widths]

    def size(self, limit: int) -> int:
        return limit if self._count(1, limit) >= limit else int(min(self._count(limit, limit), limit))

    def _count(self, cap: int, enough: float) -> float:
        """Count the strings that reach each state, length by length, up to a cap. Being capped, the counts cycle."""
        longest = max((state.lengths.cuts[-1][0] for state in self.states if state.lengths.cuts), default=0)
        layers: dict[tuple[tuple[int, int], ...], int] = {}
        layer: tuple[tuple[int, int], ...] = ((0, 1),)
        total = 0
        while layer not in layers:
            length = layers[layer] = len(layers)
            total += sum(count for state, count in layer if length in self.states[state].lengths)
            if total >= enough or length >= longest:
                return total
            following = Counter[int]()
            for state, count in layer:
                for target, width in self._widths[state].items():
                    following[target] += count * width
            layer = tuple(sorted((state, min(count, cap)) for state, count in following.items()))
        period = len(layers) - layers[layer]
        for first, repeated in enumerate(list(layers)[-period:], len(layers)):
            for state, count in repeated:
                for start, stop in self.states[state].lengths.integers():
                    if isinstance(stop, float):
                        return math.inf
                    total += count * max(0, (first - int(max(start, first))) // period - (first - stop) // period)
        return total


ALL_STRINGS = Strings.of_length(LINE)
NO_STRINGS = Strings.of_length(NOWHERE)


class TaggedStrings(msgspec.Struct, frozen=True):
    """Pairs of a text and a language tag. The longest language range that matches a tag says which texts it takes."""

    by_range: dict[str, Strings]
    """The range "" matches every tag and is always there."""

    def _texts(self, tag: str) -> Strings:
        while tag not in self.by_range:
            tag = tag.rpartition("-")[0]
        return self.by_range[tag]

    def __contains__(self, pair: tuple[str, str]) -> bool:
        return pair[0] in self._texts(pair[1])

    def __invert__(self) -> TaggedStrings:
        return TaggedStrings({tag: ~texts for tag, texts in self.by_range.items()})

    def __and__(self, other: TaggedStrings) -> TaggedStrings:
        return TaggedStrings({tag: self._texts(tag) & other._texts(tag) for tag in self.by_range | other.by_range})

    def size(self, limit: int) -> int:
        """Infinitely many tags match a range and none of the longer ones."""
        return limit if any(texts.size(1) for texts in self.by_range.values()) else 0
