"""How probable is a statement: the weight of the permitted worlds that entail it, and of those consistent with it."""

import time
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain

import numpy as np
from msgspec.structs import replace

from baobab_owl.circuit.counts import Floats, log_counts
from baobab_owl.inference.anytime import UNKNOWN, Estimate
from baobab_owl.inference.bounds import CELLS, Circuits
from baobab_owl.inference.compiler import Goal
from baobab_owl.inference.part import NEVER, Part, probabilities
from baobab_owl.inference.refutations import rolled_up
from baobab_owl.inference.results import Block, QueryResult, Row, ranged
from baobab_owl.inference.workload import Finished, Job, Outcome, Schedule, Workload, in_turn
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.owl import manchester
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, circuit_weights
from baobab_owl.words import some

_NAMED = 5
_MOST_EMPTY_ROWS = 100_000


class Bounds:
    """One shape of part, compiled for some goals."""

    def __init__(self, job: Job, circuits: Circuits) -> None:
        self.circuits = circuits
        self.rows = np.stack(job.part.rows)
        """(copies, facts): where each variable's probability is."""
        self._families = job.part.families

    def log_mass(self, probabilities: Floats) -> float:
        """A family's class weighs s when true and 1 when false, which is s / (1 + s) and 1 / (1 + s) times 1 + s."""
        scores = probabilities[self.rows]
        log_factor = np.log1p(scores[:, list(chain.from_iterable(self._families))]).sum()
        return float(log_counts(self.circuits.permitted, circuit_weights(scores, self._families)).sum() + log_factor)

    def evaluate(self, probabilities: Floats, copies: slice = slice(None)) -> tuple[Floats, Floats, None]:
        """The lower and upper bounds, each (copies, goals)."""
        return *self.circuits.bounds(circuit_weights(probabilities[self.rows[copies]], self._families)), None


class Ranges:
    """One shape of part that has no circuit. It holds for the probabilities that were searched with, and no others."""

    def __init__(self, job: Job, estimates: dict[int, Estimate], goals: int) -> None:
        self.rows = np.stack(job.part.rows)
        self._estimates, self._goals = estimates, goals

    def log_mass(self, probabilities: Floats) -> float:
        return sum(estimate.log_mass for estimate in self._estimates.values())

    def evaluate(self, probabilities: Floats, copies: slice = slice(None)) -> tuple[Floats, Floats, Floats]:
        """Bounds that say nothing, and their ranges, (copies, goals, 4)."""
        numbers = range(len(self.rows))[copies]
        ranges = np.tile(UNKNOWN, (len(numbers), self._goals, 1))
        for copy in filter(numbers.__contains__, self._estimates):
            ranges[numbers.index(copy)] = self._estimates[copy].ranges
        return np.zeros(ranges.shape[:2]), np.ones(ranges.shape[:2]), ranges


def _is_vast(work: Workload, job: Job) -> bool:
    """Whether rows that say nothing of it would take longer to write than the time that is kept for that."""
    return len(job.part.copies) * len(job.subjects) * len(work.classes) > _MOST_EMPTY_ROWS


def _bounds(work: Workload, job: Job, outcome: Outcome) -> Bounds | Ranges:
    if isinstance(outcome, Finished):
        assert outcome.circuits
        return Bounds(job, outcome.circuits)
    return Ranges(job, outcome, len(job.subjects) * len(work.classes) + len(job.others))


@dataclass(eq=False)
class _Layout:
    """Which goal of a part is which row of the answer."""

    individuals: list[list[str]]
    """For each individual that is asked about, its name in each copy. Its goals are the classes, in order."""
    scored: list[dict[int, int]]
    """For each of those, class position -> fact position."""
    edges: list[int]
    """The positions of the facts that are scored property values. They are the last goals."""


def _laid_out(
    part: Part, asked: Set[m.Individual], columns: dict[m.ClassExpression, int], with_edges: bool
) -> tuple[Job, _Layout]:
    chosen = [position for position, each in enumerate(part.copies[0]) if each in asked]
    scored: dict[m.Individual, dict[int, int]] = {part.copies[0][position]: {} for position in chosen}
    edges: dict[int, Goal] = {}
    for position, fact in enumerate(part.facts):
        if isinstance(fact, m.ClassAssertion) and fact.individual in scored and fact.expression in columns:
            scored[fact.individual][columns[fact.expression]] = position
        elif isinstance(fact, m.ObjectPropertyAssertion) and fact.subject in scored and with_edges:
            edges[position] = fact
    names = [[each.iri for copy in part.copies if isinstance(each := copy[i], m.Entity)] for i in chosen]
    return Job(part, list(scored), list(edges.values())), _Layout(names, list(scored.values()), list(edges))


class Plan:
    """The circuits for a question. They do not depend on the probabilities, which may change freely."""

    def __init__(
        self,
        kb: KnowledgeBase,
        individuals: Sequence[m.NamedIndividual] | None = None,
        classes: dict[str, m.ClassExpression] | None = None,
        *,
        entailed_only: bool = False,
        schedule: Schedule = in_turn,
    ) -> None:
        """With `entailed_only`, the plan is quicker to make, and has only rows whose lower bound can be above 0."""
        started = time.perf_counter()
        self._keep_open_rows = bool(individuals or classes)
        self._entailed_only = entailed_only
        named = classes or {name.iri: name for name in _classes(kb, entailed_only)}
        self._labels = list(named)
        work = Workload(
            kb, list(named.values()), not (classes or entailed_only), wanted="entailed" if entailed_only else "both"
        )
        asked = set(individuals or kb.individuals)
        parts = list(work.compiler.parts(asked.__contains__, pad=True))
        columns = {expression: position for position, expression in enumerate(work.classes)}
        self._tables: list[tuple[Bounds | Ranges, _Layout]] = []
        done: list[tuple[Job, Outcome]] = []
        while parts:
            layouts = dict(_laid_out(part, asked, columns, not classes) for part in parts)
            work.jobs, parts = list(layouts), []
            for job, outcome in zip(work.jobs, schedule(work), strict=True):
                if isinstance(outcome, Finished) and outcome.circuits is None:
                    parts += work.compiler.partition.parts(job.part.copies, asked.__contains__)
                else:
                    done.append((job, outcome))
                    if outcome or not _is_vast(work, job):
                        self._tables.append((_bounds(work, job, outcome), layouts[job]))
        self._remarks = _remarks(kb, done)
        self.complete = self._remarks.complete
        """Whether every part has its circuit. If not, the plan answers for `kb` alone."""
        self._seconds = time.perf_counter() - started

    def evaluate(self, kb: KnowledgeBase, at_least: float = 0.0) -> QueryResult:
        """The answer for `kb`, which may differ from the one that was planned for in its probabilities only."""
        result, blocks = self.stream(kb, at_least)
        order = {individual.iri: position for position, individual in enumerate(kb.individuals)}
        rows = [row for block in blocks for row in block.rows(at_least)] + result.results
        result.results = sorted(rows, key=lambda row: order[row.individual or ""])
        return result

    def stream(self, kb: KnowledgeBase, at_least: float = 0.0) -> tuple[QueryResult, Iterator[Block]]:
        """The answer with only the rows of scored property values, and the class memberships apart from it."""
        started = time.perf_counter()
        weights = probabilities(kb)
        result = _result(kb, sum(bounds.log_mass(weights) for bounds, _ in self._tables), self._remarks)
        if result.consistent:
            result.results = [row for row in self._edges(kb, weights) if row.reaches(at_least)]
        result.seconds, self._seconds = self._seconds + time.perf_counter() - started, 0.0
        return result, self._blocks(weights, at_least) if result.consistent else iter(())

    def _edges(self, kb: KnowledgeBase, probabilities: Floats) -> Iterator[Row]:
        scores = kb.scores
        for bounds, layout in (table for table in self._tables if table[1].edges):
            lower, upper, ranges = bounds.evaluate(probabilities)
            for (copy, edge), row in np.ndenumerate(bounds.rows[:, layout.edges]):
                cell = copy, edge - len(layout.edges)
                property, value = scores.predicates[scores.predicate[row]], scores.individuals[scores.object[row]]
                found = Row(
                    individual=scores.individuals[scores.subject[row]].iri,
                    class_=f"<{property.iri}> value <{value.iri}>",
                    property=property.iri,
                    object=value.iri,
                    lower=float(lower[cell]),
                    upper=float(upper[cell]),
                    score=float(probabilities[row]),
                )
                yield found if ranges is None else ranged(found, ranges[cell])

    def _blocks(self, probabilities: Floats, at_least: float) -> Iterator[Block]:
        width = len(self._labels)
        for bounds, layout in (table for table in self._tables if table[1].individuals and width):
            goals = width * len(layout.individuals) + len(layout.edges)
            left_out = np.zeros(goals, np.bool_)
            if isinstance(bounds, Bounds):
                left_out = bounds.circuits.never_entailed()
                if not (at_least > 0 or self._entailed_only):
                    left_out &= bounds.circuits.always_possible() & (not self._keep_open_rows)
            for start in range(0, len(bounds.rows), step := max(1, CELLS // goals)):
                copies = slice(start, start + step)
                lower, upper, ranges = bounds.evaluate(probabilities, copies)
                for index, (names, scored) in enumerate(zip(layout.individuals, layout.scored, strict=True)):
                    columns = np.flatnonzero(~left_out[index * width : (index + 1) * width])
                    score = np.full((len(lower), width), np.nan)
                    rows = bounds.rows[copies][:, list(scored.values())]
                    score[:, list(scored)] = np.where(rows == NEVER, np.nan, probabilities[rows])
                    labels, own = [self._labels[column] for column in columns], columns + index * width
                    block = Block(names[copies], labels, lower[:, own], upper[:, own], score[:, columns])
                    if ranges is None:
                        np.copyto(block.upper, block.lower, where=block.score == block.score)  # not a rounding apart
                        block.skips_open = not self._keep_open_rows
                    else:
                        block.ranges = ranges[:, own]
                    yield block


def _classes(kb: KnowledgeBase, entailed_only: bool) -> list[m.Class]:
    """A class outside the facts' ⊥-module can be empty in every permitted world, so no membership in it is entailed."""
    classes = kb.ontology.entities(m.Class)
    if not entailed_only:
        return classes
    stated = [each.axiom for each in kb.certain]
    general = [axiom for axiom in stated if not isinstance(axiom, Assertion)]
    facts = [axiom for axiom in stated if isinstance(axiom, Assertion)]
    signature = m.signature([*facts, *kb.scores.predicates, *(each.statement.axiom for each in kb.uncertain)])
    signature |= m.signature(general[position] for position in ModuleIndex(general).bottom(signature))
    return [name for name in classes if name in signature]


def query(
    kb: KnowledgeBase,
    individuals: Sequence[m.NamedIndividual] | None = None,
    classes: dict[str, m.ClassExpression] | None = None,
    at_least: float = 0.0,
) -> QueryResult:
    return Plan(kb, individuals, classes, entailed_only=at_least > 0).evaluate(kb, at_least)


def query_axiom(kb: KnowledgeBase, axioms: Sequence[m.Axiom], label: str, schedule: Schedule = in_turn) -> QueryResult:
    """The bounds of the conjunction of some axioms."""
    started = time.perf_counter()
    goals: list[Goal] = [tuple(rolled_up(axioms))]
    subclass = axioms[0].sub if len(axioms) == 1 and isinstance(axioms[0], m.SubClassOf) else None
    if subclass is not None:
        goals.append((*goals[0], m.SubClassOf(m.THING, m.ObjectSomeValuesFrom(m.TOP_OBJECT_PROPERTY, subclass))))  # type: ignore[misc]
    work = Workload(kb, [], claims=goals)
    work.jobs = [Job(part, [], goals) for part in work.compiler.parts()]
    (job,), (outcome,) = work.jobs, schedule(work)
    bounds, weights = _bounds(work, job, outcome), probabilities(kb)
    result = _result(kb, bounds.log_mass(weights), _remarks(kb, [(job, outcome)]))
    if result.consistent:
        (lower,), (upper,), ranges = bounds.evaluate(weights)
        row = Row(axiom=label, lower=float(lower[0]), upper=float(upper[0]))
        result.results = [row if ranges is None else ranged(row, ranges[0, 0])]
        if upper[0] > 0 == upper[-1]:
            result.notes.append("The axiom can hold only if the class on its left is empty.")
    result.seconds = time.perf_counter() - started
    return result


def _remarks(kb: KnowledgeBase, done: Sequence[tuple[Job, Outcome]]) -> QueryResult:
    """What holds of the answer whatever the probabilities are, provided that some world is permitted."""
    finished = [outcome for _, outcome in done if isinstance(outcome, Finished)]
    inexact = list({cited.functional: cited for outcome in finished for cited in outcome.inexact}.values())
    notes = next((list(outcome.notes) for outcome in finished if outcome.notes), [])
    left = [(job, found) for job, found in done if not isinstance(found, Finished)]
    if left:
        members = [each for job, _ in left for copy in job.part.copies for each in copy]
        names = some(members, lambda each: manchester.render(each, kb.names), _NAMED)
        notes.append(
            f"No circuit was finished within the budget for {names}. "
            "Any rows that they have give certified ranges instead."
            + (" The other individuals are answered in full." if finished else "")
        )
        if any(sum(each.has_world for each in found.values()) < len(job.part.copies) for job, found in left):
            notes.append("Consistency was not decided within the budget. The numbers hold if some world is permitted.")
    exact = not (inexact or left)
    return QueryResult(
        consistent=True, exact=exact, complete=not left, inexact_axioms=inexact, notes=notes, log_mass=0.0, results=[]
    )


def _result(kb: KnowledgeBase, log_mass: float, remarks: QueryResult) -> QueryResult:
    if log_mass == -np.inf:
        notes = [*kb.notes, *(remarks.notes if remarks.complete else ())]
        return QueryResult(consistent=False, exact=True, notes=notes, log_mass=None, results=[])
    return replace(remarks, notes=[*kb.notes, *remarks.notes], log_mass=min(log_mass, 0.0), results=[])
