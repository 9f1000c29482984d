"""How long work says where it is. Whoever runs the work decides who listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import msgspec


class Progress(msgspec.Struct, frozen=True):
    """The current stage, in words for a user, with the steps done where they can be counted."""

    stage: str
    done: int = 0
    total: int = 0


Listener = Callable[[Progress], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """Tell the listener, if there is one. This may be called often: a listener throttles itself."""
    if listener := _listener.get():
        listener(Progress(stage, done, total))


def also_listening(listener: Listener) -> AbstractContextManager[None]:
    """Listen without taking the reports away from whoever is listening already."""
    outer = _listener.get()

    def both(progress: Progress) -> None:
        listener(progress)
        if outer:
            outer(progress)

    return listening(both)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
