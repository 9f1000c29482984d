"""The parts of one question as jobs that can be done anywhere: here, in another process, or earlier and kept."""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baobab_owl.effort import spent
from baobab_owl.engine.anytime import Estimate, Narrowing
from baobab_owl.engine.batches import compile_goals
from baobab_owl.engine.bounds import Circuits
from baobab_owl.engine.cited import Cited
from baobab_owl.engine.grounded import Wanted
from baobab_owl.engine.grounder import Goal
from baobab_owl.engine.hope import hope_for, hoping, most_for
from baobab_owl.engine.independence import ANYTHING, Asked
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import Part
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.unfinished import outer_set, takes_outer_set
from baobab_owl.logic.search import Search
from baobab_owl.logic.theory import Gap
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores, UncertainAxiom
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

STAGE = "Compiling the independent parts"
_SEARCHED_COPIES = 64
"""Of one shape at a time."""
_LONGEST_TURN = 50_000
"""The most effort that the search spends on a copy before it turns to the next."""
_CLOSED = 1e-6
_BETWEEN_ROUNDS, _LONGEST_STEP = 100_000, 300_000
"""The search gets the first between two rounds of sampling, and ends for good at a turn that takes the second."""


@dataclass(eq=False)
class PartJob:
    """A part's goals are the question's classes of each subject in turn, and then the others."""

    part: Part
    subjects: list[m.Individual]
    others: list[Goal]
    has_weights: bool = True
    """False if the fit of some of its facts was given up. Then it can only be sampled."""


@dataclass(eq=False)
class Finished:
    circuits: Circuits | None
    """None for a part with blanks whose copies are better compiled apart, and for one that was given up."""
    gaps: list[Gap]
    counted: tuple[m.Individual, m.Axiom] | None
    seconds: float = 0.0
    """For a schedule that measures them."""
    given_up: bool = False
    inexact: list[Cited] = field(default_factory=list)
    """With `notes`, what `Workload.remark` makes of all the outcomes together."""
    notes: list[str] = field(default_factory=list)


Trial = Callable[[], AbstractContextManager[None]]
Outcome = Finished | dict[int, Estimate]
"""A job's circuit or, failing that, what the search found out about some of the part's copies."""


@dataclass(eq=False)
class Workload:
    kb: KnowledgeBase
    classes: list[m.ClassExpression]
    every_class: bool = False
    claims: list[Goal] = field(default_factory=list)
    wanted: Wanted = "both"
    jobs: list[PartJob] = field(default_factory=list)
    weigh: Callable[[], NDArray[np.float64]] | None = None
    """Gives the facts' logits and marginals, as two rows. Without it, no ranges or estimates are made."""
    policy: Policy = DEFAULT
    asked: Asked = ANYTHING
    hope: float = math.inf
    """See `hope.py`. A schedule whose caller takes estimates sets it, and `precision`."""
    precision: float | None = None
    """Sampling ends once no error is greater. None: do not sample."""
    is_fit: bool = False
    """Whether the circuits are the fit's. Any large one may then come back as given up."""
    trial: Trial | None = None
    """Set by a schedule that would rather give those up than wait. What is computed on them is done within it."""

    shortcut: "Callable[[Workload, Sequence[PartJob]], dict[PartJob, Finished]] | None" = None
    """Answers some of the jobs together. A schedule tries it on those that it does not remember."""

    @cached_property
    def compiler(self) -> Compiler:
        classes = None if self.every_class else self.classes
        return Compiler(self.kb, self.kb.scores, classes, self.claims, policy=self.policy, asked=self.asked)

    def __getstate__(self) -> dict[str, Any]:
        """Whoever receives a workload makes a compiler of their own."""
        kb = replace(self.kb, scores=replace(self.kb.scores, locate=None))  # type: ignore[arg-type]
        return vars(replace(self, kb=kb, trial=None, weigh=self.weigh and partial(np.asarray, self.weigh())))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.kb.scores.locate = Scores().locate

    def goals(self, job: PartJob) -> list[Goal]:
        return [*(m.ClassAssertion(each, subject) for subject in job.subjects for each in self.classes), *job.others]

    def compile(self, job: PartJob) -> Finished:
        part, grounder = job.part, self.compiler.grounder.shared()
        may_end = self.precision is not None and (not self.is_fit or takes_outer_set(grounder, part))
        most = most_for(part, self.hope, self.policy) if may_end else math.inf
        hoped = partial(hoping, hope_for(part, self.hope))
        if found := hoped(partial(compile_goals, grounder, part, self.goals(job), self.wanted, most)):
            return Finished(found[0], found[1].gaps(), found[1].counted)
        if may_end and self.is_fit and (outer := hoped(partial(outer_set, grounder.unused(), part, self.hope))):
            return Finished(Circuits.of(outer, [], False), outer.gaps, None)
        return Finished(None, [], None, given_up=not part.has_blanks)

    def remark(self, outcomes: Sequence[Outcome]) -> None:
        """Say what is inexact, in the names and lines that the ontology has now."""
        compiler, finished = self.compiler, [each for each in outcomes if isinstance(each, Finished)]
        gaps = [gap for each in finished for gap in each.gaps]
        compiler.counted = next((each.counted for each in finished if each.counted), None)
        if kept := next((each for each in finished if each.circuits), None):
            kept.inexact, kept.notes = compiler.inexact(gaps), compiler.notes

    def content(self, job: PartJob) -> str:
        """All that `compile` is given: the compiler's setting, the question and the job."""
        return repr((self._context, _content(job)))

    @cached_property
    def _context(self) -> str:
        aside = "kb", "jobs", "weigh", "asked", "hope", "precision", "is_fit", "trial", "shortcut"
        question = [getattr(self, each.name) for each in fields(self) if each.name not in aside]
        return hashlib.sha256(repr(_content([self.compiler.setting, question])).encode()).hexdigest()

    def narrow(self, indexes: Sequence[int]) -> Iterator[tuple[int, int, Estimate]]:
        """Yield (job, copy, estimate) for these jobs in turn, each estimate better than the copy's last."""
        copies = sum(min(len(self.jobs[index].part.rows), _SEARCHED_COPIES) for index in indexes)
        room = max(self.policy.cubes // copies, self.policy.cubes // 1000)
        assert self.weigh
        weights = self.weigh()
        turns = deque((index, self._improve(self.jobs[index], weights, room)) for index in indexes)
        while turns:
            index, estimates = turns.popleft()
            if found := next(estimates, None):
                yield index, *found
                turns.append((index, estimates))

    def _improve(self, job: PartJob, weights: NDArray[np.float64], room: int) -> Iterator[tuple[int, Estimate]]:
        """A round of sampling and some turns of the search alternate, for as long as the errors are too large."""
        ranges = self._narrow(job, weights[0], room) if job.has_weights else iter(())
        if self.precision is None or not job.part.facts:
            yield from ranges
            return
        closed = set[int]()
        for copy, estimate in self._some_turns(ranges):
            yield copy, estimate
            if (estimate.ranges[:, 1::2] - estimate.ranges[:, ::2] < _CLOSED).all() and estimate.has_world:
                closed.add(copy)
        if len(closed) == len(job.part.rows):
            return
        passes, sampled = deque(self._sampled(job, weights, self.precision)), False
        while passes:
            for estimates in [passes.popleft() for _ in range(len(passes))]:
                for found in estimates:
                    if found is None:
                        passes.append(estimates)
                        break
                    sampled |= found[1].sampled is not None
                    yield found
            yield from self._some_turns(ranges) if passes else ()
        if not sampled:
            yield from ranges

    def _sampled(
        self, job: PartJob, weights: NDArray[np.float64], precision: float
    ) -> Iterator[Iterator[tuple[int, Estimate] | None]]:
        """Estimates by copy, and None after each pass. Each pattern of blanks has a fit, so it is sampled apart."""
        from baobab_owl.engine.sampling.deciding import sharpened
        from baobab_owl.engine.sampling.estimates import Estimator

        copies = {tuple(members): copy for copy, members in enumerate(job.part.copies)}

        def estimates(own: PartJob) -> Iterator[tuple[int, Estimate] | None]:
            rounds = Estimator(self.compiler, own.part, goals := self.goals(own)).rounds(
                weights[1], weights[0], precision
            )
            if job.has_weights:
                rounds = sharpened(rounds, self.compiler.grounder, own.part, goals, weights, precision)
            for found in rounds:
                yield found and (copies[tuple(own.part.copies[found[0]])], found[1])

        if not job.part.has_blanks:
            yield estimates(job)
        for part in self.compiler.partition.parts(job.part.copies, lambda each: None) if job.part.has_blanks else ():
            yield estimates(PartJob(part, part.copies[0] if job.subjects else [], job.others))

    def _some_turns(self, ranges: Iterator[tuple[int, Estimate]]) -> Iterator[tuple[int, Estimate]]:
        end = spent() + _BETWEEN_ROUNDS
        while spent() < end and (step := self.compiler.unnamed.within(_LONGEST_STEP, lambda: next(ranges, None))):
            yield step

    def _narrow(self, job: PartJob, weights: NDArray[np.float64], room: int) -> Iterator[tuple[int, Estimate]]:
        grounded = self.compiler.ground(job.part, self.goals(job))
        search = grounded.search(self.compiler.unnamed)
        is_exact = partial(self._is_exact, search)
        waiting = deque(enumerate(job.part.rows))
        turns: deque[tuple[int, Narrowing, int]] = deque()
        while waiting or turns:
            if waiting and len(turns) < _SEARCHED_COPIES:
                copy, rows = waiting.popleft()
                narrowing, turn = Narrowing(search, grounded, weights[rows], is_exact, room), self.policy.turn
            else:
                copy, narrowing, turn = turns.popleft()
            end = spent() + turn
            narrowing.step()
            while not narrowing.finished and spent() < end:
                narrowing.step()
            yield copy, (estimate := narrowing.estimate())
            if not narrowing.finished:
                if turn == self.policy.turn and not estimate.has_world:
                    narrowing.seek_world()
                turns.append((copy, narrowing, min(2 * turn, _LONGEST_TURN)))

    def _is_exact(self, search: Search) -> bool:
        return not (self.compiler.left_out or search.inexact)


Schedule = Callable[[Workload], Sequence[Outcome]]
"""Gets the jobs done, and gives their outcomes in the jobs' order, remarked on."""


def in_turn(work: Workload) -> list[Finished]:
    """In this process, for as long as it takes."""
    outcomes, found = [], work.shortcut(work, work.jobs) if work.shortcut else {}
    for done, job in enumerate(work.jobs):
        report(STAGE, done, len(work.jobs))
        outcomes.append(found.get(job) or work.compile(job))
    work.remark(outcomes)
    return outcomes


def _content(item: object) -> object:
    """Every field, but for places in files, probabilities, and the copies for which a part's first one stands."""
    match item:
        case Statement():
            return item.axiom
        case UncertainAxiom():
            return "if", item.statement.axiom
        case list():
            return [each if isinstance(each, m.Node) else _content(each) for each in item]
        case Part():
            item = replace(item, copies=item.copies[:1], rows=[])
    return [_content(getattr(item, each.name)) for each in fields(item)] if is_dataclass(item) else item
