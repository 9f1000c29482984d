"""Unions of intervals of the real line."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction

import msgspec

Point = int | Fraction | float
"""A float is only ever an infinity."""
Cut = tuple[Point, int]
"""A place between points: (x, BEFORE) is just below x and (x, AFTER) is just above it."""
BEFORE, AFTER = 0, 1
START: Cut = (-math.inf, BEFORE)
END: Cut = (math.inf, AFTER)


class Intervals(msgspec.Struct, frozen=True):
    cuts: tuple[Cut, ...]
    """Strictly ascending. Each even one opens an interval and the next closes it."""

    @staticmethod
    def between(low: Cut, high: Cut) -> Intervals:
        return Intervals((low, high) if low < high else ())

    @staticmethod
    def closed(low: Point, high: Point) -> Intervals:
        return Intervals.between((low, BEFORE), (high, AFTER))

    def __iter__(self) -> Iterator[tuple[Cut, Cut]]:
        return zip(self.cuts[::2], self.cuts[1::2], strict=True)

    def __contains__(self, point: Point) -> bool:
        return self._continues_after((point, BEFORE))

    def __invert__(self) -> Intervals:
        return Intervals(tuple(sorted({START, END}.symmetric_difference(self.cuts))))

    def __and__(self, other: Intervals) -> Intervals:
        cuts: list[Cut] = []
        for cut in sorted(self.cuts + other.cuts):
            if (self._continues_after(cut) and other._continues_after(cut)) != len(cuts) % 2:
                cuts.append(cut)
        return Intervals(tuple(cuts))

    def _continues_after(self, cut: Cut) -> bool:
        return bisect_right(self.cuts, cut) % 2 == 1

    def integers(self) -> Iterator[tuple[int | float, int | float]]:
        """The integers inside, as half-open ranges that are not empty."""
        for low, high in self:
            start, stop = _next_integer(low), _next_integer(high)
            if start < stop:
                yield start, stop


def _next_integer(cut: Cut) -> int | float:
    point, side = cut
    if isinstance(point, float):
        return point
    return math.ceil(point) if side == BEFORE else math.floor(point) + 1


LINE = Intervals((START, END))
NOWHERE = Intervals(())
