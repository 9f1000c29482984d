"""Lists in messages."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def some(items: Sequence[T], shown: Callable[[T], str] = str, most: int = 6) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(shown, items[:most])) + more
