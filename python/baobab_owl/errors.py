"""The errors that Baobab raises on purpose. Each says what happened, where, and what to do next."""

import msgspec


class Location(msgspec.Struct, frozen=True, gc=False):
    """A place in the input: a file name or an option, with a line and a column where they are known."""

    source: str
    line: int | None = None
    column: int | str | None = None

    def __str__(self) -> str:
        parts = (("line", self.line), ("column", self.column))
        return ", ".join([self.source, *(f"{name} {value}" for name, value in parts if value is not None)])


class BaobabError(Exception):
    """The base of every expected failure."""


class InputError(BaobabError):
    """The input cannot be used as it is."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class OverBudget(BaobabError):
    """The work needed more time or memory than it was given."""


class Cancelled(BaobabError):
    """The caller stopped the work."""
