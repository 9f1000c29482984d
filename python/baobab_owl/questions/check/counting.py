"""The circuit for a knowledge base's uncertain facts, counted where tree decompositions predict that it fits."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from baobab_owl import codes
from baobab_owl.compilers.decomposition import MOST_WORK, Decomposition, decompose
from baobab_owl.effort import within
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.projection import looks_too_wide, predicted
from baobab_owl.engine.refinement import Refinement
from baobab_owl.engine.workload import Finished, PartJob, Workload
from baobab_owl.graphs import reached
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.progress import report
from baobab_owl.questions.check.keeping import Kept
from baobab_owl.questions.check.results import CircuitReport
from baobab_owl.questions.compile import figures

EFFORT, EFFORT_PER_FACT, STATES_PER_EFFORT = 100_000, 20, 20
"""What counting may take."""
LEMMAS, LEMMAS_PER_FACT = 20_000, 8
"""A decomposition does not foresee the lemmas, which can be exponentially many. They may take so much of that."""
SEARCH = 1_500_000
"""So much more where the clauses leave few worlds, since the search can decide those without the lemmas."""
_FIRST_SAMPLE, _GROWTH = 250, 4
_FEW_WORLDS = 1 << 20
_MANY_FACTS = 1000
"""With more about one individual, trying an SDD first would use up most of the effort."""


def counted(name: str, kb: KnowledgeBase, cached: bool) -> CircuitReport:
    report(f"Measuring the circuit for {name}")
    found = CircuitReport(name=name, compiled=False, atoms=len(kb.scores) + len(kb.uncertain))
    for size, decomposition in _samples(kb):
        found.width = decomposition.width if decomposition else found.width
        if looks_too_wide(decomposition):
            subject = f"the hierarchy of only {size:,} of its classes"
            return replace(found, reason=_too_wide(subject, decomposition))
    work = Workload(kb, [], policy=Policy(top_down=0) if _widest(kb) > _MANY_FACTS else DEFAULT)
    work.jobs = [PartJob(part, [], []) for part in work.compiler.parts()]
    return _of_parts(found, work, cached)


def _widest(kb: KnowledgeBase) -> int:
    return int(np.bincount(kb.scores.subject).max(initial=0))


def _too_wide(subject: str, decomposition: Decomposition | None) -> str:
    if not decomposition:
        return f"It is too wide: {subject} has a width that is too great to measure."
    power = round(math.log10(min(decomposition.states, sys.float_info.max)))
    return f"It is too wide: {subject} has width {decomposition.width}, or about 10^{power} states."


def _samples(kb: KnowledgeBase) -> Iterator[tuple[int, Decomposition | None]]:
    """The stated hierarchy among ever more of one individual's classes, from those with most parents, but never all.

    What is too wide for some classes is so for all, and is found without a look at the rest.
    """
    scores = kb.scores
    if len(scores) <= _FIRST_SAMPLE:
        return
    rows = (scores.subject == np.bincount(scores.subject).argmax()) & (scores.object < 0)
    scored = set(map(scores.predicates.__getitem__, scores.predicate[rows].tolist()))
    parents: defaultdict[m.Node, list[m.Node]] = defaultdict(list)
    for statement in kb.certain:
        axiom = statement.axiom
        if type(axiom) is m.SubClassOf and type(axiom.sup) is m.Class and axiom.sub in scored and axiom.sup in scored:
            parents[axiom.sub].append(axiom.sup)
    tangled = sorted((each for each in parents if parents[each][1:]), key=lambda each: -len(parents[each]))
    count = _FIRST_SAMPLE // _GROWTH
    while count < _GROWTH * len(tangled):
        numbers = {each: number for number, each in enumerate(reached(tangled[:count], parents), 1)}
        clauses = [(-numbers[each], numbers[parent]) for each in numbers for parent in parents.get(each, ())]
        yield len(numbers), decompose(clauses, len(numbers), most_work=MOST_WORK // 10)
        count *= _GROWTH


def _of_parts(found: CircuitReport, work: Workload, cached: bool) -> CircuitReport:
    kept = [Kept[Finished](cached, "part", partial(work.content, job)) for job in work.jobs]
    outcomes = [each.get() for each in kept]
    left, effort = [index for index, outcome in enumerate(outcomes) if not outcome], float(EFFORT)
    hopes = dict.fromkeys(left, math.inf)
    for index, part in ((index, work.jobs[index].part) for index in left):
        if part.worlds > _FEW_WORLDS:
            decomposition = predicted(work.compiler.ground(part))
            found.width = max(found.width or 0, decomposition.width) if decomposition else found.width
            if not decomposition or looks_too_wide(decomposition):
                return replace(found, reason=_too_wide("its tree decomposition", decomposition))
            effort += EFFORT_PER_FACT * len(part.facts) + decomposition.states / STATES_PER_EFFORT
            if Refinement(work.compiler.grounder, part).worlds() <= _FEW_WORLDS:
                effort += SEARCH
            else:
                hopes[index] = LEMMAS + LEMMAS_PER_FACT * len(part.facts)

    def compile_left() -> bool:
        for done, index in enumerate(left):
            report(f"Counting the circuit for {found.name}", done, len(left))
            work.hope = hopes[index]
            outcomes[index] = finished = work.compile(work.jobs[index])
            if finished.given_up:
                return False
            if not finished.gaps:
                kept[index].put(finished)
        return True

    if not within(effort, compile_left):
        slow = f"It takes longer than its width of {found.width} predicts" if found.width else "It takes long"
        return replace(found, reason=f"{slow}; {codes.operation('compile')} goes on for as long as it is allowed.")
    return _figured(found, work, [each for each in outcomes if each])


def _figured(found: CircuitReport, work: Workload, outcomes: Sequence[Finished]) -> CircuitReport:
    pairs = zip(outcomes, work.jobs, strict=True)
    models, nodes, size = figures(
        [(each.circuits.permitted, len(job.part.rows)) for each, job in pairs if each.circuits]
    )
    inexact = work.compiler.inexact(gap for each in outcomes for gap in each.gaps)
    return replace(
        found, compiled=True, exact=not inexact, inexact_axioms=inexact, models=models, nodes=nodes, size=size
    )
