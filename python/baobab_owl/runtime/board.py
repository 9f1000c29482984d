"""The parts of one query: which are finished, and what is left of the budget for the rest."""

import math
import pickle
import time

from baobab_owl import cache
from baobab_owl.circuit.flat import FALSE
from baobab_owl.engine.hope import USUAL_HOPE
from baobab_owl.engine.workload import STAGE, Finished, Workload
from baobab_owl.machine import cores
from baobab_owl.progress import report
from baobab_owl.runtime.tasks import Attempt, Budget

WORTH_STORING_SECONDS = 0.02
_TRIAL_SHARE = 0.2
"""Of the time limit."""
_SHORTEST_SHARED_SECONDS = 2.5
"""A time limit up to this leaves no time to start again."""
_WRITING_SHARE, _WRITING_SECONDS = 0.1, 0.4
"""What is kept back from the time limit for evaluating and writing the answer."""
_HELPER_START_SECONDS = 1.0
_MOST_HELPERS = 8
_USUAL_SECONDS, _USUAL_PRECISION = 60.0, 0.015
"""The time limit as given, and never the clock, sets when a part is given up and how long it is sampled."""


def allow_estimates(work: Workload, budget: Budget) -> None:
    more = math.sqrt(max((budget.seconds or 0.0) / _USUAL_SECONDS, 1.0))
    work.hope, work.precision = USUAL_HOPE * more, _USUAL_PRECISION / more


def timed(work: Workload, index: int) -> Finished:
    started = time.monotonic()
    finished = work.compile(work.jobs[index])
    finished.seconds = time.monotonic() - started
    return finished


class Board:
    def __init__(self, budget: Budget, attempt: Attempt, work: Workload, anytime: bool, cached: bool) -> None:
        self.budget, self.attempt, self.work, self.anytime = budget, attempt, work, anytime
        limit = budget.seconds if budget.seconds and (anytime or attempt.executor) else math.inf
        self.trial = max(limit * _TRIAL_SHARE, _HELPER_START_SECONDS) if limit > _SHORTEST_SHARED_SECONDS else math.inf
        self._end = attempt.started + limit * (1 - _WRITING_SHARE) - _WRITING_SECONDS
        self._given_up = {index for index, job in enumerate(work.jobs) if not job.has_weights}
        self.cores = 1 if budget.megabytes else min(cores(), _MOST_HELPERS)
        self._keys = [cache.key("part", work.content(job)) for job in work.jobs] if cached else []
        entries = enumerate(map(cache.get, self._keys))
        self.finished: dict[int, Finished] = {index: pickle.loads(entry) for index, entry in entries if entry}
        self._take_shortcut()

    def _take_shortcut(self) -> None:
        """Its time is shared out by the parts' sizes. An inconsistency may be another part's, and is not stored."""
        work, started = self.work, time.monotonic()
        left = {job: index for index, job in enumerate(work.jobs) if index not in self.finished}
        found = work.shortcut(work, list(left)) if work.shortcut else {}
        each = (time.monotonic() - started) / max(sum(len(job.part.statements) for job in found), 1)
        for job, finished in found.items():
            self.finished[left[job]], finished.seconds = finished, each * len(job.part.statements)
            if finished.circuits and finished.circuits.circuit.roots[0] != FALSE:
                self.keep(left[job], finished)

    @property
    def deadline(self) -> float:
        return self._end + self.attempt.interludes.seconds()

    def left(self) -> list[int]:
        """The smallest first."""
        jobs = self.work.jobs
        left = (index for index in range(len(jobs)) if index not in self.finished)
        return sorted(left, key=lambda index: (len(jobs[index].part.facts), len(jobs[index].part.statements)))

    def hopeful(self) -> list[int]:
        """Those that are left and were not given up."""
        return [index for index in self.left() if index not in self._given_up]

    def keep(self, index: int, finished: Finished) -> None:
        if finished.given_up and self.anytime:
            self._given_up.add(index)
            return
        self.finished[index] = finished
        # The lines of an outcome's gaps may move, and with more time it might have none.
        if self._keys and finished.seconds >= WORTH_STORING_SECONDS and not (finished.gaps or finished.given_up):
            cache.put(self._keys[index], pickle.dumps(finished))

    def try_here(self) -> None:
        """Compile until helpers would do better."""
        work, left, started, first = self.work, self.hopeful(), time.monotonic(), 0.0
        divisible = len(work.jobs) > 1 or bool(work.jobs[0].part.facts)
        overhead = _HELPER_START_SECONDS + started - self.attempt.started
        self.attempt.on_trial(self.trial if self.anytime and divisible else None)
        for done, index in enumerate(left):
            spent, rest = time.monotonic() - started, len(left) - done
            # The first part has paid for what all parts learn about the classes, so it says little of the others.
            each = (spent - first) / (done - 1) if done > 1 else 0.0
            saving = each * rest * (1 - 1 / min(self.cores, rest))
            if spent > self.trial / 2 or (each * done > _HELPER_START_SECONDS and saving > 2 * overhead):
                break
            report(STAGE, len(self.finished), len(work.jobs))
            self.keep(index, finished := timed(work, index))
            first = first if done else finished.seconds
        self.attempt.on_trial(None)
