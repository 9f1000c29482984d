"""The regular expressions of XML Schema (part 2, appendix G), compiled to automata."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import groupby

from baobab_owl.logic.datatypes.intervals import BEFORE, LINE, NOWHERE, Intervals
from baobab_owl.logic.datatypes.literals import IllFormed, Unsupported
from baobab_owl.logic.datatypes.strings import CODE_POINTS, Strings

MAX_STATES = 20_000
MAX_NESTING = 100

Fragment = Callable[[int], int]
"""Adds an expression to the automaton after the given state, and returns the state in which it ends."""


def _codes(ranges: Iterable[tuple[int, int]]) -> Intervals:
    """The code points in some half-open ranges."""
    merged: list[int] = []
    for start, stop in sorted(ranges):
        if merged and start <= merged[-1]:
            merged[-1] = max(merged[-1], stop)
        else:
            merged += start, stop
    return Intervals(tuple((code, BEFORE) for code in merged))


def _spans(*spans: str) -> Intervals:
    """Each span is one character, or the first and the last of a range."""
    return _codes((ord(span[0]), ord(span[-1]) + 1) for span in spans)


@cache
def _categories() -> dict[str, list[tuple[int, int]]]:
    ranges, start = defaultdict(list), 0
    for category, run in groupby(map(unicodedata.category, map(chr, range(CODE_POINTS)))):
        stop = start + len(list(run))
        ranges[category].append((start, stop))
        start = stop
    return ranges


def _category(*names: str) -> Intervals:
    return _codes(span for name, spans in _categories().items() if name.startswith(names) for span in spans)


_NAME_START = (
    *(":", "AZ", "_", "az", "\xc0\xd6", "\xd8\xf6", "\xf8\u02ff", "\u0370\u037d", "\u037f\u1fff", "\u200c\u200d"),
    *("\u2070\u218f", "\u2c00\u2fef", "\u3001\ud7ff", "\uf900\ufdcf", "\ufdf0\ufffd", "\U00010000\U000effff"),
)
_CLASS_ESCAPES: dict[str, Callable[[], Intervals]] = {
    "s": lambda: _spans(" ", "\t", "\n", "\r"),
    "i": lambda: _spans(*_NAME_START),
    "c": lambda: _spans(*_NAME_START, "-", ".", "09", "\xb7", "\u0300\u036f", "\u203f\u2040"),
    "d": lambda: _category("Nd"),
    "w": lambda: ~_category("P", "Z", "C"),
}
_CHARACTER_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"} | {character: character for character in "\\|.?*+(){}-[]^"}
_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


class _Compiler:
    """Parses by recursive descent, builds Thompson's automaton and determinises it."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.position = 0
        self.skips: list[list[int]] = []
        self.moves: dict[int, tuple[Intervals, int]] = {}

    def compile(self) -> Strings:
        whole = self._choice(0)
        if self.position < len(self.pattern):
            raise self._ill_formed()
        final = whole(self._state())
        work = 0

        def expand(states: frozenset[int]) -> tuple[Intervals, list[tuple[int, frozenset[int]]]]:
            nonlocal work
            work += 25 + len(states)
            if work > 50 * MAX_STATES:
                raise self._too_large()
            moves = [self.moves[state] for state in states if state in self.moves]
            changes: dict[int, set[int]] = defaultdict(set, {0: set()})
            for codes, target in moves:
                for code, _ in codes.cuts:
                    if code < CODE_POINTS:
                        changes[int(max(code, 0))].add(target)
            successors, targets = [], frozenset[int]()
            for code in sorted(changes):
                targets ^= changes[code]
                successors.append((code, closure(targets)))
            return LINE if final in states else NOWHERE, successors

        @cache
        def closure(states: frozenset[int]) -> frozenset[int]:
            reached, pending = set(states), list(states)
            while pending:
                found = set(self.skips[pending.pop()]) - reached
                reached |= found
                pending += found
            return frozenset(state for state in reached if state in self.moves or state == final)

        return Strings.explore(closure(frozenset([0])), expand)

    def _state(self, *sources: int) -> int:
        if len(self.skips) > 5 * MAX_STATES:
            raise self._too_large()
        for source in sources:
            self.skips[source].append(len(self.skips))
        self.skips.append([])
        return len(self.skips) - 1

    def _too_large(self) -> Unsupported:
        return Unsupported(f"the pattern {self.pattern!r} needs too large an automaton")

    def _ill_formed(self) -> IllFormed:
        return IllFormed(f"the pattern {self.pattern!r} is not an XML Schema expression at position {self.position}")

    def _take(self, expression: str) -> re.Match[str] | None:
        if match := re.compile(expression).match(self.pattern, self.position):
            self.position = match.end()
        return match

    def _expect(self, expression: str) -> str:
        if match := self._take(expression):
            return match[0]
        raise self._ill_formed()

    def _choice(self, depth: int) -> Fragment:
        branches = [self._branch(depth)]
        while self._take(r"\|"):
            branches.append(self._branch(depth))
        return lambda start: self._state(*[branch(self._state(start)) for branch in branches])

    def _branch(self, depth: int) -> Fragment:
        pieces = []
        while not self._take(r"(?=[|)]|\Z)"):
            pieces.append(self._piece(depth))

        def build(state: int) -> int:
            for piece in pieces:
                state = piece(state)
            return state

        return build

    def _piece(self, depth: int) -> Fragment:
        atom = self._atom(depth)
        if match := self._take("[?*+]"):
            least, most = _QUANTIFIERS[match[0]]
        elif match := self._take(r"\{([0-9]{1,18})(,([0-9]{0,18}))?\}"):
            least, most = int(match[1]), None if match[2] == "," else int(match[3] or match[1])
            if most is not None and most < least:
                raise self._ill_formed()
        else:
            return atom

        def build(state: int) -> int:
            for _ in range(least):
                state = atom(state)
            if most is None:
                loop = self._state(state)
                self.skips[atom(loop)].append(loop)
                return self._state(loop)
            ends = [state]
            for _ in range(most - least):
                ends.append(atom(ends[-1]))
            return self._state(*ends)

        return build

    def _atom(self, depth: int) -> Fragment:
        if depth > MAX_NESTING:
            raise self._too_large()
        if self._take(r"\("):
            group = self._choice(depth + 1)
            self._expect(r"\)")
            return group
        if self._take(r"\["):
            codes = self._class(depth)
        elif self._take(r"\."):
            codes = ~_spans("\n", "\r")
        else:
            codes = self._class_escape() or _spans(self._character(r"[^\\?*+{}\]]"))

        def build(start: int) -> int:
            source, target = self._state(start), self._state()
            self.moves[source] = codes, target
            return target

        return build

    def _class(self, depth: int) -> Intervals:
        """What follows an opening bracket, with the closing one."""
        if depth > MAX_NESTING:
            raise self._too_large()
        negated = self._take(r"\^")
        outside = ~self._class_part()
        while not self._take(r"(?=\]|-\[)"):
            outside &= ~self._class_part()
        codes = outside if negated else ~outside
        if self._take(r"-\["):
            codes &= ~self._class(depth + 1)
        self._expect(r"\]")
        return codes

    def _class_part(self) -> Intervals:
        if codes := self._class_escape():
            return codes
        first = self._character(r"[^\\\[\]]")
        last = self._character(r"[^\\\[\]]") if self._take(r"-(?![\[\]]|-\[)") else first
        if last < first:
            raise self._ill_formed()
        return _spans(first + last)

    def _character(self, unescaped: str) -> str:
        if not self._take(r"\\"):
            return self._expect(unescaped)
        return _CHARACTER_ESCAPES[self._expect(f"[{re.escape(''.join(_CHARACTER_ESCAPES))}]")]

    def _class_escape(self) -> Intervals | None:
        if match := self._take(r"\\([sicdwSICDW])"):
            codes = _CLASS_ESCAPES[match[1].lower()]()
        elif match := self._take(r"\\([pP])\{([\w-]+)\}"):
            codes = _category(match[2])
            if not codes.cuts:
                raise Unsupported(f"the Unicode block or category {match[2]} in a pattern is not known")
        else:
            return None
        return ~codes if match[1].isupper() else codes


@lru_cache(maxsize=1024)
def matching(pattern: str) -> Strings:
    """The strings that the pattern matches as a whole."""
    return _Compiler(pattern).compile()
