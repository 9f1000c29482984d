"""Where the parts of a query are compiled. The clock chooses the place, and a part's circuit is the same in each.

Parts that were compiled before come from the cache. The rest are tried in this process, smallest first, which is all
that a quick query costs. That is a trial: if it overruns, the worker is killed and the task is run again, carefully.
Careful work, and work that is long enough to divide among the cores, is shared out to further workers.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from baobab_owl.engine.hope import can_give_up
from baobab_owl.engine.unfinished import UNFINISHED
from baobab_owl.engine.workload import Finished, Outcome, Workload
from baobab_owl.errors import OverBudget
from baobab_owl.runtime.board import Board, allow_estimates
from baobab_owl.runtime.tasks import Attempt, Budget

_FIT_SHARE = 0.6
"""Of the time limit."""


def scheduled(budget: Budget, attempt: Attempt, work: Workload, *, anytime: bool, cached: bool) -> list[Outcome]:
    """Only with `anytime` may a part be left without a circuit."""
    if anytime:
        allow_estimates(work, budget)
    if anytime and work.is_fit and any(can_give_up(len(job.part.facts)) for job in work.jobs):
        outcomes = _for_fit(budget, attempt, work, cached)
    else:
        outcomes = _outcomes(budget, attempt, work, anytime, cached)
    gaps = (gap for each in outcomes if isinstance(each, Finished) for gap in each.gaps)
    attempt.complete &= all(gap.reason != UNFINISHED for gap in gaps)
    return outcomes


def _for_fit(budget: Budget, attempt: Attempt, work: Workload, cached: bool) -> list[Outcome]:
    """The fit's large circuits, and the fit on them, are a trial too. The run after a failed one gives them up."""

    def left() -> float:
        end = attempt.started + attempt.interludes.seconds() + _FIT_SHARE * (budget.seconds or math.inf)
        return end - time.monotonic()

    @contextmanager
    def trial() -> Iterator[None]:
        attempt.on_trial(left() if budget.seconds or not attempt.careful else None)  # or it might fail for ever
        try:
            yield
        finally:
            attempt.on_trial(None)

    if left() > 0:
        with suppress(OverBudget), trial():
            outcomes = _outcomes(budget, replace(attempt, on_trial=lambda seconds: None), work, True, cached)
            work.trial = trial
            return outcomes
    jobs, work.jobs = work.jobs, [job for job in work.jobs if not can_give_up(len(job.part.facts))]
    small = dict(zip(work.jobs, _outcomes(budget, attempt, work, True, cached) if work.jobs else (), strict=True))
    return [small.get(job) or Finished(None, [], None, given_up=True) for job in jobs]


def _outcomes(budget: Budget, attempt: Attempt, work: Workload, anytime: bool, cached: bool) -> list[Outcome]:
    board = Board(budget, attempt, work, anytime and work.weigh is not None, cached)
    if not (attempt.careful or attempt.executor):
        board.try_here()
    if board.left():
        from baobab_owl.runtime.sharing import Sharing

        outcomes = Sharing(board).finish()
    else:
        outcomes = [board.finished[index] for index in range(len(work.jobs))]
    work.remark(outcomes)
    return outcomes
