"""How probable is a statement: the weight of the permitted worlds that entail it, and of those consistent with it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import log_counts
from baobab_owl.circuit.flat import FALSE, Circuit, first_root
from baobab_owl.inference.compiler import Compiler, Goal, Solved
from baobab_owl.inference.partition import Part
from baobab_owl.inference.refutations import rolled_up
from baobab_owl.inference.results import Block, Cited, QueryResult, Row
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase

Floats = NDArray[np.float64]

CELLS = 1 << 20
"""How many bounds are held at a time."""


@dataclass(eq=False)
class Bounds:
    """One shape of part, compiled for some goals."""

    circuit: Circuit
    """Its first root is the permitted worlds."""
    roots: NDArray[np.intp]
    """(3, goals): the roots of the worlds that entail a goal, that do not, and that are consistent with it."""
    rows: NDArray[np.intp]
    """(copies, facts): where each variable's probability is."""
    in_family: NDArray[np.bool_]

    @classmethod
    def of(cls, part: Part, solved: Solved) -> "Bounds":
        permitted = solved.permitted
        entailing = {node.id: permitted & ~node for node in solved.refutable}
        nodes = [*(entailing[node.id] for node in solved.refutable), *solved.refutable, *solved.possible]
        distinct = {node.id: node for node in (permitted, *nodes)}
        position = {key: index for index, key in enumerate(distinct)}
        roots = np.array([position[node.id] for node in nodes], np.intp).reshape(3, -1)
        in_family = np.zeros(len(part.facts), np.bool_)
        in_family[list(chain.from_iterable(part.families))] = True
        return cls(solved.diagrams.flatten(list(distinct.values())), roots, np.stack(part.rows), in_family)

    def _weights(self, probabilities: Floats, copies: slice) -> tuple[Floats, float]:
        """A family's class weighs s when true and 1 when false, which is s / (1 + s) and 1 / (1 + s) times 1 + s."""
        weights = probabilities[self.rows[copies]]
        shares = weights[:, self.in_family]
        weights[:, self.in_family] = shares / (1 + shares)
        return weights, float(np.log1p(shares).sum())

    def log_mass(self, probabilities: Floats) -> float:
        weights, log_factor = self._weights(probabilities, slice(None))
        return float(log_counts(first_root(self.circuit), weights).sum()) + log_factor

    def evaluate(self, probabilities: Floats, copies: slice = slice(None)) -> tuple[Floats, Floats]:
        """The lower and upper bounds, each (copies, goals). A lower bound is 1 only if no world of any weight doubts it."""
        counts = log_counts(self.circuit, self._weights(probabilities, copies)[0])
        pairs, where = np.unique(self.roots[:2], axis=1, return_inverse=True)
        entailing, doubting = counts[:, pairs[0]], counts[:, pairs[1]]
        lower = np.exp(entailing - np.logaddexp(entailing, doubting))
        lower = np.where(doubting > -np.inf, np.minimum(lower, np.nextafter(1, 0)), 1.0)[:, where]
        upper = np.minimum(np.exp(counts - counts[:, :1]), 1.0)[:, self.roots[2]]
        return lower, np.where(self.roots[0] == self.roots[2], lower, np.maximum(upper, lower))

    def never_entailed(self) -> NDArray[np.bool_]:
        never: NDArray[np.bool_] = self.circuit.roots[self.roots[0]] == FALSE
        return never


@dataclass(eq=False)
class _Table:
    """Which goal of a part is which row of the answer."""

    bounds: Bounds
    individuals: list[list[str]]
    """For each individual that is asked about, its name in each copy. Its goals are the classes, in order."""
    scored: list[dict[int, int]]
    """For each of those, class position -> fact position."""
    edges: list[int]
    """The positions of the facts that are scored property values. They are the last goals."""


class Plan:
    """The circuits for a question. They do not depend on the probabilities, which may change freely."""

    def __init__(
        self,
        kb: KnowledgeBase,
        individuals: Sequence[m.NamedIndividual] | None = None,
        classes: dict[str, m.ClassExpression] | None = None,
        *,
        entailed_only: bool = False,
    ) -> None:
        """With `entailed_only`, the plan is quicker to make, and has only rows whose lower bound can be above 0."""
        started = time.perf_counter()
        self._keep_open_rows = bool(individuals or classes)
        self._entailed_only = entailed_only
        named = classes or {name.iri: name for name in kb.ontology.entities(m.Class)}
        self._labels = list(named)
        expressions = list(named.values())
        compiler = Compiler(kb, kb.scores, expressions if classes else None)
        asked = set(individuals or kb.individuals)
        column = {expression: position for position, expression in enumerate(expressions)}
        self._tables = []
        for part in compiler.parts(asked.__contains__):
            chosen = [position for position, each in enumerate(part.copies[0]) if each in asked]
            scored: dict[m.Individual, dict[int, int]] = {part.copies[0][position]: {} for position in chosen}
            edges: dict[int, Goal] = {}
            for position, fact in enumerate(part.facts):
                if isinstance(fact, m.ClassAssertion) and fact.individual in scored and fact.expression in column:
                    scored[fact.individual][column[fact.expression]] = position
                elif isinstance(fact, m.ObjectPropertyAssertion) and fact.subject in scored and not classes:
                    edges[position] = fact
            goals = [*(m.ClassAssertion(each, subject) for subject in scored for each in expressions), *edges.values()]
            bounds = Bounds.of(part, compiler.solve(part, goals, wanted="entailed" if entailed_only else "both"))
            names = [[each.iri for copy in part.copies if isinstance(each := copy[i], m.Entity)] for i in chosen]
            self._tables.append(_Table(bounds, names, list(scored.values()), list(edges)))
        self._inexact, self._notes = compiler.inexact(), compiler.notes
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
        probabilities = _probabilities(kb)
        log_mass = sum(table.bounds.log_mass(probabilities) for table in self._tables)
        result = _result(log_mass, self._inexact, [*kb.notes, *self._notes])
        if result.consistent:
            result.results = [row for row in self._edges(kb, probabilities) if row.lower >= at_least]
        result.seconds, self._seconds = self._seconds + time.perf_counter() - started, 0.0
        return result, self._blocks(probabilities, at_least) if result.consistent else iter(())

    def _edges(self, kb: KnowledgeBase, probabilities: Floats) -> Iterator[Row]:
        scores = kb.scores
        for table in (table for table in self._tables if table.edges):
            lower, upper = (side[:, -len(table.edges) :] for side in table.bounds.evaluate(probabilities))
            for (copy, goal), row in np.ndenumerate(table.bounds.rows[:, table.edges]):
                yield Row(
                    individual=scores.individuals[scores.subject[row]].iri,
                    property=scores.predicates[scores.predicate[row]].iri,
                    object=scores.individuals[scores.object[row]].iri,
                    lower=float(lower[copy, goal]),
                    upper=float(upper[copy, goal]),
                    score=float(probabilities[row]),
                )

    def _blocks(self, probabilities: Floats, at_least: float) -> Iterator[Block]:
        width = len(self._labels)
        for table in (table for table in self._tables if table.individuals and width):
            bounds = table.bounds
            left_out = bounds.never_entailed()
            if not (at_least > 0 or self._entailed_only):
                left_out &= (bounds.roots[2] == 0) & (not self._keep_open_rows)
            step = max(1, CELLS // bounds.roots.shape[1])
            for start in range(0, len(bounds.rows), step):
                copies = slice(start, start + step)
                lower, upper = bounds.evaluate(probabilities, copies)
                for index, (names, scored) in enumerate(zip(table.individuals, table.scored, strict=True)):
                    columns = np.flatnonzero(~left_out[index * width : (index + 1) * width])
                    score = np.full((len(lower), width), np.nan)
                    score[:, list(scored)] = probabilities[bounds.rows[copies][:, list(scored.values())]]
                    labels, goals = [self._labels[column] for column in columns], columns + index * width
                    yield Block(names[copies], labels, lower[:, goals], upper[:, goals], score[:, columns])


def query(
    kb: KnowledgeBase,
    individuals: Sequence[m.NamedIndividual] | None = None,
    classes: dict[str, m.ClassExpression] | None = None,
    at_least: float = 0.0,
) -> QueryResult:
    return Plan(kb, individuals, classes, entailed_only=at_least > 0).evaluate(kb, at_least)


def query_axiom(kb: KnowledgeBase, axioms: Sequence[m.Axiom], label: str) -> QueryResult:
    """The bounds of the conjunction of some axioms."""
    started = time.perf_counter()
    goals: list[Goal] = [tuple(rolled_up(axioms))]
    subclass = axioms[0].sub if len(axioms) == 1 and isinstance(axioms[0], m.SubClassOf) else None
    if subclass is not None:
        goals.append((*goals[0], m.SubClassOf(m.THING, m.ObjectSomeValuesFrom(m.TOP_OBJECT_PROPERTY, subclass))))  # type: ignore[misc]
    compiler = Compiler(kb, kb.scores, (), goals)
    (part,) = compiler.parts()
    bounds, probabilities = Bounds.of(part, compiler.solve(part, goals)), _probabilities(kb)
    result = _result(bounds.log_mass(probabilities), compiler.inexact(), [*kb.notes, *compiler.notes])
    if result.consistent:
        (lower,), (upper,) = bounds.evaluate(probabilities)
        result.results = [Row(axiom=label, lower=float(lower[0]), upper=float(upper[0]))]
        if upper[0] > 0 == upper[-1]:
            result.notes.append("The axiom can hold only if the class on its left is empty.")
    result.seconds = time.perf_counter() - started
    return result


def _probabilities(kb: KnowledgeBase) -> Floats:
    return np.concatenate([kb.scores.probability, [axiom.probability for axiom in kb.uncertain]])


def _result(log_mass: float, inexact: list[Cited], notes: list[str]) -> QueryResult:
    if log_mass == -np.inf:
        return QueryResult(consistent=False, exact=True, notes=notes, log_mass=None, results=[])
    log_mass = min(log_mass, 0.0)
    return QueryResult(
        consistent=True, exact=not inexact, inexact_axioms=inexact, notes=notes, log_mass=log_mass, results=[]
    )
