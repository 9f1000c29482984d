"""Parts compiled in other processes: on the caller's executor, or on helpers, which are workers of this worker.

A helper can be killed alone, so a part that is too hard costs only its own answer. Another helper finds its estimates
and ranges, from the time that half of the budget is gone or compiling has ended. A thread watches each helper.
"""

import math
import pickle
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import TypeVar

import psutil

from baobab_owl import codes
from baobab_owl.engine.anytime import Estimate
from baobab_owl.engine.workload import STAGE, Finished, Outcome, Workload
from baobab_owl.errors import Cancelled, OverBudget
from baobab_owl.progress import COMPILING, Listener, Progress, report
from baobab_owl.runtime.board import Board, timed
from baobab_owl.runtime.pool import Pool
from baobab_owl.runtime.tasks import Attempt, Budget, Task, on_large_stack
from baobab_owl.runtime.worker import memory_limit

T = TypeVar("T")

_SEARCH_SECONDS = 45.0
"""How long sampling and the search may go on where there is no time limit."""
_MEMORY_SHARE = 0.9
"""Of the limit, so that a helper is stopped before its worker is."""
_FEWEST_BATCHES, _MOST_BATCHES, _SHIPPED_BYTES = 8, 256, 256 << 20
_POLL_SECONDS = 0.05


def _compiled(pickled: bytes, indexes: list[int], attempt: Attempt | None = None) -> Iterator[tuple[int, Finished]]:
    work: Workload = pickle.loads(pickled)
    return ((index, timed(work, index)) for index in indexes)


def _searched(pickled: bytes, indexes: list[int], attempt: Attempt) -> Iterator[tuple[int, int, Estimate]]:
    work: Workload = pickle.loads(pickled)
    return work.narrow(indexes)


def _compile_batch(pickled: bytes, indexes: list[int]) -> list[tuple[int, Finished]]:
    return on_large_stack(lambda: list(_compiled(pickled, indexes)))


class _TurnIsOver(Exception):
    pass


class Sharing:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._work = pickle.dumps(board.work)
        self._estimates: list[dict[int, Estimate]] = [{} for _ in board.work.jobs]
        self._arrivals: queue.SimpleQueue[tuple[int, Finished]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._end, self._has_ended = math.inf, False
        """Of sampling and the search, once they have begun, and whether they ended within their budget."""
        self._helpers = Pool(warm=0)  # an idle helper's memory would count against the others

    def finish(self) -> list[Outcome]:
        board = self._board
        with ThreadPoolExecutor(2) as threads:
            try:
                self._oversee(threads)
            finally:
                self._stop.set()
        if board.left() and not (board.anytime and (board.finished or any(self._estimates))):
            raise OverBudget(f"{self._failure()}, or {board.budget.cheaper}")
        board.attempt.complete &= not board.left()
        return [board.finished.get(index) or estimates for index, estimates in enumerate(self._estimates)]

    def _failure(self) -> str:
        """Why nothing was found, and what helps."""
        if self._has_ended and not any(self._board.work.jobs[index].has_weights for index in self._board.left()):
            cause = "the scores could not be fitted, and sampling found no permitted world"
            return f"{cause}. Use {codes.switch('independent')}, which needs no fit, raise {codes.option('timeout')}"
        is_late = time.monotonic() >= min(self._board.deadline, self._end)
        limit, option = ("time", "timeout") if is_late else ("memory", "memory")
        return f"stopped at the {limit} limit ({STAGE}). Raise {codes.option(option)}"

    def _oversee(self, threads: Executor) -> None:
        board, executor = self._board, self._board.attempt.executor
        midway = (time.monotonic() + board.deadline) / 2 if board.anytime else math.inf
        own = 0.0 if executor else psutil.Process().memory_info().rss / (1 << 20)
        room = memory_limit(board.budget) * _MEMORY_SHARE - own
        beside = max(room / 4, min(own, room / 2)) if midway < math.inf else 0.0
        if executor:
            compiling = threads.submit(self._on_executor, executor, board.hopeful())
        else:
            compiling = threads.submit(self._on_helpers, board.hopeful(), room - beside)
        search: Future[None] | None = None
        while not self._wait(compiling, STAGE):
            if search is None and time.monotonic() > midway:
                search = threads.submit(self._search, board.left(), beside)
        if board.anytime and board.left():
            if search is None or (search.done() and self._wait(search, STAGE)):
                search = threads.submit(self._search, board.left(), room)
            while not self._wait(search, "Estimating the hard parts"):
                pass

    def _wait(self, future: Future[None], stage: str) -> bool:
        """Take in what has arrived, and say whether the future is done."""
        done = bool(wait([future], _POLL_SECONDS).done)
        while not self._arrivals.empty():
            self._board.keep(*self._arrivals.get())
        report(stage, *((len(self._board.finished), len(self._estimates)) if stage == STAGE else self._estimated()))
        if done:
            future.result()
        return done

    def _estimated(self) -> tuple[int, int]:
        """How many copies of the hard parts have an answer so far, and how many there are."""
        jobs, left = self._board.work.jobs, self._board.left()
        return sum(len(self._estimates[index]) for index in left), sum(len(jobs[index].part.rows) for index in left)

    def _on_executor(self, executor: Executor, indexes: list[int]) -> None:
        """Each batch carries the knowledge base and normalises it, so a large one goes in few batches."""
        count = min(len(indexes), _MOST_BATCHES, max(_FEWEST_BATCHES, _SHIPPED_BYTES // len(self._work)))
        running = {executor.submit(_compile_batch, self._work, indexes[first::count]) for first in range(count)}
        try:
            while running and time.monotonic() < self._board.deadline and not self._stop.is_set():
                done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                for future in done:
                    for arrival in future.result():
                        self._arrivals.put(arrival)
        finally:
            for future in running:
                future.cancel()

    def _on_helpers(self, indexes: list[int], megabytes: float) -> None:
        """A job for which a share of the memory is too little gets all of it afterwards."""
        if (count := min(self._board.cores, len(indexes))) > 1:
            with ThreadPoolExecutor(count) as threads:
                shares = (indexes[first::count] for first in range(count))
                failures = threads.map(partial(self._on_one_helper, megabytes=megabytes / count), shares)
                indexes = [index for failed in failures for index in failed]
        self._on_one_helper(indexes, megabytes)

    def _on_one_helper(self, indexes: list[int], megabytes: float) -> list[int]:
        """The jobs that are left. One that keeps others waiting goes to the back, and its next turn is longer."""
        waiting, failed = deque(indexes), []
        turns = dict.fromkeys(indexes, self._board.trial / 2)
        since = math.inf

        def watch(progress: Progress) -> None:
            nonlocal since
            since = time.monotonic() if progress == COMPILING else min(since, time.monotonic())
            if len(waiting) > 1 and time.monotonic() > since + turns[waiting[0]]:
                raise _TurnIsOver

        while waiting:
            since = math.inf
            try:
                for arrival in self._help(list(waiting), _compiled, self._board.deadline, megabytes, watch):
                    self._arrivals.put(arrival)
                    waiting.popleft()
                    since = time.monotonic()
            except _TurnIsOver:
                turns[waiting[0]] *= 4
                waiting.rotate(-1)
            except OverBudget:
                if since == math.inf or not waiting:  # no job is to blame
                    break
                failed.append(waiting.popleft())
        return failed + list(waiting)

    def _search(self, indexes: list[int], megabytes: float) -> None:
        self._end = self._board.deadline if self._board.deadline < math.inf else time.monotonic() + _SEARCH_SECONDS
        with suppress(OverBudget, Cancelled):
            for index, copy, estimate in self._help(indexes, _searched, self._end, megabytes) if indexes else ():
                known = self._estimates[index]
                known[copy] = estimate.with_all_of(known.get(copy, estimate))
            self._has_ended = True

    def _help(
        self,
        indexes: list[int],
        share: Callable[[bytes, list[int], Attempt], Iterator[T]],
        end: float,
        megabytes: float,
        watch: Listener | None = None,
    ) -> Iterator[T]:
        seconds = end - time.monotonic()
        if seconds <= 0 or megabytes <= 0:
            raise OverBudget("nothing is left for a helper")
        budget = Budget(seconds if end < math.inf else None, megabytes)
        return self._helpers.run(Task(partial(share, self._work, indexes), budget), watch, self._stop, heartbeat=True)
