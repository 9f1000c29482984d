"""How probable is a statement: the weight of the permitted worlds that entail it, and of those consistent with it."""

from collections.abc import Iterator, Sequence, Set
from itertools import compress
from typing import Literal

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.affected import affected, entailable
from baobab_owl.engine.bounds import CELLS
from baobab_owl.engine.certain import by_the_core
from baobab_owl.engine.fitting.needs import cells, needs_of
from baobab_owl.engine.fitting.weights import Fit, Need, Weights
from baobab_owl.engine.grounded import Wanted
from baobab_owl.engine.grounder import Goal
from baobab_owl.engine.independence import Asked
from baobab_owl.engine.labels import Labels, without_labels
from baobab_owl.engine.part import NEVER, Part, probabilities
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.refutations import new_individual, rolled_up
from baobab_owl.engine.shapes import Bounds, Intervals, Marginals, Shape
from baobab_owl.engine.workload import Finished, Outcome, PartJob, Schedule, Workload, in_turn
from baobab_owl.owl import manchester
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.questions.results import Block, Conflict, QueryResult, Row, ranged
from baobab_owl.words import some

Scope = Literal["all", "scored classes", "scored atoms"]
"""What is asked where no class is named. The last leaves out the blanks of a table."""

_NAMED = 5
_MOST_EMPTY_ROWS = 100_000
_LEAST_CONFLICT = 1e-5


def _is_vast(work: Workload, job: PartJob) -> bool:
    """Whether rows that say nothing of it would take longer to write than the time that is kept for that."""
    return len(job.part.copies) * len(job.subjects) * len(work.classes) > _MOST_EMPTY_ROWS


def unweighed_rows(kb: KnowledgeBase, fit: Fit) -> NDArray[np.bool_]:
    """For each of the probabilities, whether the fit leaves it without a weight."""
    found = np.zeros(len(probabilities(kb)), np.bool_)
    found[fit.given_up] = True
    return found


def bounds_of(work: Workload, job: PartJob, outcome: Outcome) -> Bounds | Intervals:
    rows = np.stack(job.part.rows)
    if isinstance(outcome, Finished):
        assert outcome.circuits
        return Bounds(rows, outcome.circuits)
    return Intervals(rows, outcome, len(job.subjects) * len(work.classes) + len(job.others), job.has_weights)


class _Layout(msgspec.Struct, eq=False):
    """Which goal of a part is which row of the answer."""

    individuals: list[list[str]]
    """For each individual that is asked about, its name in each copy. Its goals are the classes, in order."""
    scored: list[dict[int, int]]
    """For each of those, class position -> fact position."""
    edges: list[int]
    """The positions of the facts that are scored property values. They are the last goals."""


def _laid_out(
    part: Part, asked: Set[m.Individual], columns: dict[m.ClassExpression, int], with_edges: bool
) -> tuple[PartJob, _Layout]:
    chosen = [position for position, each in enumerate(part.copies[0]) if each in asked]
    scored: dict[m.Individual, dict[int, int]] = {part.copies[0][position]: {} for position in chosen}
    edges: dict[int, Goal] = {}
    for position, fact in enumerate(part.facts):
        if isinstance(fact, m.ClassAssertion) and fact.individual in scored and fact.expression in columns:
            scored[fact.individual][columns[fact.expression]] = position
        elif isinstance(fact, m.ObjectPropertyAssertion) and fact.subject in scored and with_edges:
            edges[position] = fact
    names = [[each.iri for copy in part.copies if isinstance(each := copy[i], m.Entity)] for i in chosen]
    return PartJob(part, list(scored), list(edges.values())), _Layout(names, list(scored.values()), list(edges))


class Plan:
    """The circuits for a question. They do not depend on the probabilities, which may change freely."""

    def __init__(
        self,
        kb: KnowledgeBase,
        individuals: Sequence[m.NamedIndividual] | None = None,
        classes: dict[str, m.ClassExpression] | None = None,
        *,
        scope: Scope = "all",
        entailed_only: bool = False,
        schedule: Schedule = in_turn,
        policy: Policy = DEFAULT,
    ) -> None:
        """With `entailed_only`, the plan is quicker to make, and has only rows whose lower bound can be above 0."""
        scope = "all" if classes else scope
        self._skips_blanks = scope == "scored atoms"
        self._keep_open_rows = bool(individuals or classes) and not self._skips_blanks
        self._entailed_only = entailed_only
        listed = [] if classes else _classes(kb, scope, entailed_only)
        every_class = scope == "all" and not (classes or entailed_only)
        chosen = (affected(kb, listed) if every_class and policy.affected else None) or listed
        self._with_unaffected = list(_headed(kb, listed)) if individuals and len(chosen) < len(listed) else []
        """All the headings, if rows are wanted for classes that are not compiled."""
        every_class &= len(chosen) == len(listed)
        named = classes or _headed(kb, chosen)
        self._headings = list(named)
        rest, self._labels = without_labels(kb) if policy.labels else (kb, Labels())
        wanted: Wanted = "entailed" if entailed_only else "both"
        work = Workload(rest, list(named.values()), every_class, wanted=wanted, policy=policy, shortcut=by_the_core)
        work.asked = Asked(set(individuals) if individuals else None, wanted, roughly=True)
        self._asked = asked = set(individuals or kb.individuals)
        columns = {expression: position for position, expression in enumerate(work.classes)}
        needs = None
        if policy.quick_fit and len(columns) == len(named):
            needs = needs_of(kb, work.compiler, asked, {} if self._skips_blanks else columns)
        self._fit = Fit(kb, schedule, needs, policy)
        work.weigh = lambda: self._weights(kb).stacked()
        unweighed = unweighed_rows(kb, self._fit)
        if needs is not None:
            needs[kb.scores.subject[self._fit.given_up]] = Need.ALL_WORLDS
        self._tables: list[tuple[Shape, _Layout]] = []
        if needs is not None and (needs == Need.MARGINALS).any():
            self._set_aside(work, needs == Need.MARGINALS, columns)
        parts = list(work.compiler.parts(asked.__contains__, blanks=True))
        done: list[tuple[PartJob, Outcome]] = []
        while parts:
            for part in [each for each in parts if each.has_blanks and unweighed[each.rows].any()]:
                parts.remove(part)
                parts += work.compiler.partition.parts(part.copies, asked.__contains__)
            layouts = dict(_laid_out(part, asked, columns, not classes) for part in parts)
            work.jobs, parts = list(layouts), []
            for job in work.jobs:
                job.has_weights = not unweighed[job.part.rows].any()
            for job, outcome in zip(work.jobs, schedule(work), strict=True):
                if isinstance(outcome, Finished) and outcome.circuits is None:
                    parts += work.compiler.partition.parts(job.part.copies, asked.__contains__)
                else:
                    done.append((job, outcome))
                    if outcome or not _is_vast(work, job):
                        self._tables.append((bounds_of(work, job, outcome), layouts[job]))
        self._remarks = remarks_on(kb, done)
        self.complete = self._remarks.complete
        """Whether every part has its circuit. If not, the plan answers for `kb` alone."""

    def _set_aside(self, work: Workload, fitted: NDArray[np.bool_], columns: dict[m.ClassExpression, int]) -> None:
        """Leave these scored individuals to the fit. One without facts takes their place, to try the axioms on."""
        compiler, scores = work.compiler, work.kb.scores
        gone = set(compress(scores.individuals, fitted))
        compiler.components = [*(each for each in compiler.components if each[0] not in gone), [new_individual()]]
        shown = fitted & [each in self._asked for each in scores.individuals]
        names = [each.iri for each in compress(scores.individuals, shown)]
        self._tables.append(
            (Marginals(cells(scores, shown, columns)), _Layout([names], [{i: i for i in columns.values()}], []))
        )

    def _weights(self, kb: KnowledgeBase) -> Weights:
        return self._labels.settle(self._fit.weights(kb))

    def evaluate(self, kb: KnowledgeBase, at_least: float = 0.0) -> QueryResult:
        """The answer for `kb`, which may differ from the one that was planned for in its probabilities only."""
        result, blocks = self.stream(kb, at_least)
        return result.with_rows(blocks, at_least, [individual.iri for individual in kb.individuals])

    def stream(self, kb: KnowledgeBase, at_least: float = 0.0) -> tuple[QueryResult, Iterator[Block]]:
        """The answer with only the rows of scored property values, and the class memberships apart from it."""
        weights, given = self._weights(kb), probabilities(kb)
        result = result_of(kb, weights, [shape for shape, _ in self._tables], self._remarks, self._asked)
        if result.consistent:
            result.results = [row for row in self._edges(kb, weights) if row.reaches(at_least)]
        return result, self._blocks(weights, given, at_least) if result.consistent else iter(())

    def _edges(self, kb: KnowledgeBase, weights: Weights) -> Iterator[Row]:
        scores = kb.scores
        for bounds, layout in (table for table in self._tables if table[1].edges):
            lower, upper, ranges = bounds.evaluate(weights)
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
                    score=float(scores.probability[row]),
                )
                yield found if ranges is None else ranged(found, ranges[cell])

    def _blocks(self, weights: Weights, given: Floats, at_least: float) -> Iterator[Block]:
        width = len(self._headings)
        for bounds, layout in (table for table in self._tables if table[1].individuals and width):
            goals = width * len(layout.individuals) + len(layout.edges)
            left_out = np.zeros(goals, np.bool_)
            if isinstance(bounds, Bounds):
                left_out = bounds.circuits.never_entailed()
                if not (at_least > 0 or self._entailed_only):
                    left_out &= bounds.circuits.always_possible() & (not self._keep_open_rows)
            for start in range(0, len(bounds.rows), step := max(1, CELLS // max(goals, len(self._with_unaffected)))):
                copies = slice(start, start + step)
                lower, upper, ranges = bounds.evaluate(weights, copies)
                for index, (names, scored) in enumerate(zip(layout.individuals, layout.scored, strict=True)):
                    columns = np.flatnonzero(~left_out[index * width : (index + 1) * width])
                    score = np.full((len(lower), width), np.nan)
                    rows = bounds.rows[copies][:, list(scored.values())]
                    score[:, list(scored)] = np.where(rows == NEVER, np.nan, given[rows])
                    labels, own = [self._headings[column] for column in columns], columns + index * width
                    block = Block(names[copies], labels, lower[:, own], upper[:, own], score[:, columns])
                    if ranges is None:
                        np.copyto(block.upper, block.lower, where=block.score == block.score)  # not a rounding apart
                        if self._skips_blanks:
                            block.lower[blank := np.isnan(block.score)], block.upper[blank] = 0.0, 1.0
                        block.skips_open = not self._keep_open_rows
                    else:
                        block.ranges = ranges[:, own]
                    yield block.among(self._with_unaffected) if self._with_unaffected and not at_least else block


def _classes(kb: KnowledgeBase, scope: Scope, entailed_only: bool) -> list[m.Class]:
    classes = list(dict.fromkeys([*kb.ontology.entities(m.Class), *kb.stand_ins]))
    if scope != "all":
        return list(filter(set(kb.scores.predicates).__contains__, classes))
    return entailable(kb, classes) if entailed_only else classes


def _headed(kb: KnowledgeBase, classes: Sequence[m.Class]) -> dict[str, m.ClassExpression]:
    return {kb.stand_ins.get(name, name.iri): name for name in classes}


def query(
    kb: KnowledgeBase,
    individuals: Sequence[m.NamedIndividual] | None = None,
    classes: dict[str, m.ClassExpression] | None = None,
    at_least: float = 0.0,
    policy: Policy = DEFAULT,
) -> QueryResult:
    return Plan(kb, individuals, classes, entailed_only=at_least > 0, policy=policy).evaluate(kb, at_least)


def query_axiom(
    kb: KnowledgeBase, axioms: Sequence[m.Axiom], label: str, schedule: Schedule = in_turn, policy: Policy = DEFAULT
) -> QueryResult:
    """The bounds of the conjunction of some axioms."""
    goals: list[Goal] = [tuple(rolled_up(axioms))]
    subclass = axioms[0].sub if len(axioms) == 1 and isinstance(axioms[0], m.SubClassOf) else None
    if subclass is not None:
        goals.append((*goals[0], m.SubClassOf(m.THING, m.ObjectSomeValuesFrom(m.TOP_OBJECT_PROPERTY, subclass))))  # type: ignore[misc]
    work = Workload(kb, [], claims=goals, policy=policy)
    weights = (fit := Fit(kb, schedule, policy=policy)).weights(kb)
    work.jobs, work.weigh = (
        [PartJob(part, [], goals, not len(fit.given_up)) for part in work.compiler.parts()],
        weights.stacked,
    )
    (job,), (outcome,) = work.jobs, schedule(work)
    bounds = bounds_of(work, job, outcome)
    result = result_of(kb, weights, [bounds], remarks_on(kb, [(job, outcome)]), set(kb.individuals))
    if result.consistent:
        (lower,), (upper,), ranges = bounds.evaluate(weights)
        row = Row(axiom=label, lower=float(lower[0]), upper=float(upper[0]))
        result.results = [row if ranges is None else ranged(row, ranges[0, 0])]
        if upper[0] > 0 == upper[-1]:
            result.notes.append("The axiom can hold only if the class on its left is empty.")
    return result


def remarks_on(kb: KnowledgeBase, done: Sequence[tuple[PartJob, Outcome]]) -> QueryResult:
    """What holds of the answer whatever the probabilities are, provided that some world is permitted."""
    finished = [outcome for _, outcome in done if isinstance(outcome, Finished)]
    inexact = list({cited.functional: cited for outcome in finished for cited in outcome.inexact}.values())
    notes = next((list(outcome.notes) for outcome in finished if outcome.notes), [])
    left = [(job, found) for job, found in done if not isinstance(found, Finished)]
    if left:
        members = [each for job, _ in left for copy in job.part.copies for each in copy]
        sampled = any(each.sampled is not None for _, found in left for each in found.values())
        names = some(members, lambda each: manchester.render(each, kb.names), _NAMED)
        notes.append(
            f"No circuit was finished within the budget for {names}. "
            + ("Their rows give estimates with 95% intervals, and" if sampled else "Any rows that they have give")
            + " certified ranges instead."
            + (" The other individuals are answered in full." if finished else "")
        )
        if any(sum(each.has_world for each in found.values()) < len(job.part.copies) for job, found in left):
            notes.append("Consistency was not decided within the budget. The numbers hold if some world is permitted.")
    exact = not (inexact or left)
    return QueryResult(
        consistent=True, exact=exact, complete=not left, inexact_axioms=inexact, notes=notes, log_mass=0.0, results=[]
    )


def result_of(
    kb: KnowledgeBase, weights: Weights, shapes: Sequence[Shape], remarks: QueryResult, asked: Set[m.Individual]
) -> QueryResult:
    masses, conflicts = [shape.log_masses(weights) for shape in shapes], weights.divergences.copy()
    log_mass = float(sum(each.sum() for each in masses))
    if log_mass == -np.inf or np.isinf(conflicts).any():
        notes = [*kb.notes, *(remarks.notes if remarks.complete else ())]
        return QueryResult(consistent=False, exact=True, notes=notes, log_mass=None, results=[])
    for shape, own in zip(shapes, masses, strict=True):
        for rows, shares in shape.surprises(weights, kb.scores, own) if not isinstance(shape, Marginals) else ():
            conflicts += np.bincount(kb.scores.subject[rows], shares, len(conflicts))
    order = np.argsort(-conflicts, kind="stable")[: np.count_nonzero(conflicts >= _LEAST_CONFLICT)]
    ranked = zip(map(kb.scores.individuals.__getitem__, order.tolist()), conflicts[order].tolist(), strict=True)
    return replace(
        remarks,
        exact=remarks.exact and not weights.inexact,
        inexact_axioms=weights.beside(remarks.inexact_axioms),
        notes=[*kb.notes, *remarks.notes],
        log_mass=log_mass,
        results=[],
        conflicts=[Conflict(individual.iri, conflict) for individual, conflict in ranked if individual in asked],
    )
