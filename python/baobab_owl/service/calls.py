"""Blocking calls from Python, on workers that stay warm between them."""

import atexit
import os
import pickle
import threading
from collections import deque
from collections.abc import Generator, Iterable
from typing import Any, TypeVar

from baobab_owl.progress import Listener
from baobab_owl.service import tasks
from baobab_owl.service.requests import Parsed, Request, Source
from baobab_owl.service.worker import Worker

T = TypeVar("T")

_IDLE_WORKERS = 2
_idle: list[Worker] = []
_inherited: list[Worker] = []
_lock = threading.Lock()


def stream(request: Request, view: tasks.View[T], progress: Listener | None = None) -> Generator[T, None, None]:
    """Yield what `view` yields in a worker. Leaving early, or Ctrl-C, stops the work."""
    with _lock:
        worker = _idle.pop() if _idle else Worker()
    try:
        yield from worker.run(request, view, progress)
    finally:
        with _lock:
            _idle.append(worker)
            surplus = _idle.pop(0) if len(_idle) > _IDLE_WORKERS else None
        if surplus:
            surplus.stop()


def call(request: Request, progress: Listener | None = None, view: tasks.View[Any] = tasks.results) -> Any:
    """The last result of a request."""
    return deque(stream(request, view, progress), maxlen=1)[0]


def ontology_sources(
    ontologies: Iterable[object], network: bool = False, skip_missing_imports: bool = False
) -> list[Source]:
    """Paths and sources go to the worker as they are. A graph or an owlready2 ontology has to be read here."""
    given = [Source(item) if isinstance(item, str | os.PathLike) else item for item in ontologies]
    sources = [item for item in given if isinstance(item, Source)]
    if len(sources) == len(given):
        return sources
    from baobab_owl.owl.loading import load

    readable: list[Any] = [item.readable if isinstance(item, Source) else item for item in given]
    ontology = load(*readable, network=network, skip_missing_imports=skip_missing_imports)
    return [Parsed("ontology in memory", pickle.dumps(ontology))]


@atexit.register
def shutdown() -> None:
    """End the idle workers and free their memory. The next call starts a new one."""
    with _lock:
        while _idle:
            _idle.pop().stop()


def _disown() -> None:
    """A forked copy of this process must neither talk to its parent's workers nor close their pipes."""
    global _lock
    _lock = threading.Lock()
    _inherited.extend(_idle)
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
