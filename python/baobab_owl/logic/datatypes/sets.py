"""Sets of data values: a region of each value space, with finitely many values added and removed."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from typing import Any, cast

import msgspec

from baobab_owl.logic.datatypes.intervals import Intervals
from baobab_owl.logic.datatypes.literals import FORMATS, MAX_OFFSET, MINUTES_PER_DAY, Space, Value, number
from baobab_owl.logic.datatypes.strings import Strings, TaggedStrings

Part = Intervals | Strings | TaggedStrings
"""A subset of one space. All the parts of a space have the same type."""

TIMES = (Space.ZONED_TIME, Space.LOCAL_TIME)
DATES = (Space.ZONED_DATE, Space.LOCAL_DATE)
BINARY = (Space.HEX, Space.BASE64)


class Region(msgspec.Struct, frozen=True, eq=False):
    parts: Mapping[Space, Part] = {}
    rest: bool = False
    """Whether it holds every space without a part, and so also the values of datatypes outside the map."""

    def __contains__(self, value: Value) -> bool:
        space, key = value
        part: Any = self.parts.get(space)
        if part is None:
            return self.rest
        if space in TIMES or space in DATES:
            return key[0] in part
        return (len(key) if space in BINARY or space is Space.XML else key) in part

    def __invert__(self) -> Region:
        return Region({space: ~part for space, part in self.parts.items()}, not self.rest)

    def __and__(self, other: Region) -> Region:
        parts: dict[Space, Any] = {**(self.parts if other.rest else {}), **(other.parts if self.rest else {})}
        for space in self.parts.keys() & other.parts.keys():
            parts[space] = self.parts[space] & cast(Any, other.parts[space])
        return Region(parts, self.rest and other.rest)

    def among(self, values: frozenset[Value]) -> frozenset[Value]:
        if not self.parts:
            return values if self.rest else frozenset()
        return frozenset(filter(self.__contains__, values))

    def size(self, limit: int) -> int:
        if self.rest:
            return limit
        total = 0
        for space, part in self.parts.items():
            total += int(min(_count(space, part, limit), limit)) if isinstance(part, Intervals) else part.size(limit)
            if total >= limit:
                return limit
        return total


def _count(space: Space, part: Intervals, limit: int) -> float:
    """How many values of a space lie in some intervals. Any number from the limit on will do for a larger one."""
    if space in (Space.DECIMAL, Space.RATIONAL, Space.IRRATIONAL, Space.XML, *TIMES):
        if any(low != high for (low, _), (high, _) in part):
            return limit
        points = [point for (point, _), _ in part if not isinstance(point, float)]
        if space in TIMES:
            return len(points) * (2 * MAX_OFFSET + 1 if space is Space.ZONED_TIME else 1)
        return sum(number(point)[0] is space for point in points)
    if space in FORMATS:
        part &= Intervals.closed(~FORMATS[space].infinity, FORMATS[space].infinity + 1)
    elif space in BINARY:
        part &= Intervals.closed(0, math.inf)
    total = 0
    for start, stop in part.integers():
        if isinstance(start, float) or isinstance(stop, float) or (space in BINARY and stop > limit.bit_length() + 1):
            return limit
        total += _rank(space, stop) - _rank(space, start)
    return total


def _rank(space: Space, point: int) -> int:
    """How many values lie below an integer point, up to a constant."""
    if space in BINARY:
        return (1 << 8 * point) // 255
    if space is Space.LOCAL_DATE:
        return -(-point // MINUTES_PER_DAY)
    if space is Space.ZONED_DATE:  # A day starts somewhere each minute, and in two zones from 10:00 to 14:00 UTC.
        days, minute = divmod(point, MINUTES_PER_DAY)
        doubled = range(MINUTES_PER_DAY - MAX_OFFSET, MAX_OFFSET + 1)
        return point + days * len(doubled) + len(range(doubled.start, min(minute, doubled.stop)))
    return point


class ValueSet(msgspec.Struct, frozen=True, eq=False):
    """An immutable set of data values. Two sets are equal when `(a & ~b) | (b & ~a)` is empty; `==` is identity."""

    region: Region = Region()
    added: frozenset[Value] = frozenset()
    """Members outside the region."""
    removed: frozenset[Value] = frozenset()
    """Values of the region that are not members."""

    def __contains__(self, value: Hashable) -> bool:
        return value in self.added or (value not in self.removed and cast(Value, value) in self.region)

    def __invert__(self) -> ValueSet:
        return ValueSet(~self.region, self.removed, self.added)

    def __and__(self, other: ValueSet) -> ValueSet:
        added = self._among(other.added) | other._among(self.added)
        removed = other.region.among(self.removed) | self.region.among(other.removed)
        return ValueSet(self.region & other.region, added, removed)

    def __or__(self, other: ValueSet) -> ValueSet:
        return ~(~self & ~other)

    def __bool__(self) -> bool:
        return bool(self.added) or self.size(1) > 0

    def size(self, limit: int) -> int:
        """The number of members, or the limit if that is less."""
        in_region = self.region.size(limit + len(self.removed)) - len(self.removed)
        return min(in_region + len(self.added), limit)

    def _among(self, values: frozenset[Value]) -> frozenset[Value]:
        return (self.region.among(values) - self.removed) | (values & self.added)


NO_VALUES = ValueSet()
EVERYTHING = ~NO_VALUES
