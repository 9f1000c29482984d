"""The individuals in independent parts, and parts that differ only in names and numbers as copies of one shape."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np
from numpy.typing import NDArray

from baobab_owl.logic.pairs import is_against_itself
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Scores, UncertainAxiom
from baobab_owl.owl.ontology import Statement

MANY_INDIVIDUALS = 50


@dataclass(eq=False)
class Part:
    """Linked individuals with their assertions and uncertain facts. The first copy stands for all."""

    statements: list[Statement]
    facts: list[m.Atom | UncertainAxiom]
    families: list[list[int]]
    """Positions in `facts`."""
    copies: list[list[m.Individual]] = field(default_factory=list)
    rows: list[NDArray[np.intp]] = field(default_factory=list)
    """For each copy and fact, its row among the scores, or beyond them its place among the uncertain axioms."""

    @property
    def is_large(self) -> bool:
        return len(self.copies[0]) > MANY_INDIVIDUALS


def individuals_in(node: m.Node) -> list[m.Individual]:
    match node:
        case m.ClassAssertion(m.Class(), subject) | m.DataPropertyAssertion(_, subject, _):
            return [subject]
        case m.ObjectPropertyAssertion(_, subject, target):
            return [subject, target]
    return [inner for inner in m.walk(node) if isinstance(inner, m.Individual)]


class Partition:
    def __init__(
        self,
        individuals: Iterable[m.Individual],
        assertions: Sequence[Statement],
        scores: Scores,
        uncertain: Sequence[UncertainAxiom],
        together: Iterable[Sequence[m.Individual]],
    ) -> None:
        """Link the individuals of each assertion, each scored edge, and each group in `together`."""
        self._scores, self._uncertain = scores, uncertain
        self._leader: dict[m.Individual, m.Individual] = {each: each for each in (*individuals, *scores.individuals)}
        self._statements: defaultdict[m.Individual, list[Statement]] = defaultdict(list)
        self._differences: defaultdict[m.Individual, list[int]] = defaultdict(list)
        self._axioms: defaultdict[m.Individual | None, list[int]] = defaultdict(list)
        self._assertions = assertions
        for position, statement in enumerate(assertions):
            members = individuals_in(statement.axiom)
            if isinstance(statement.axiom, m.DifferentIndividuals) and not is_against_itself(members):
                for member in dict.fromkeys(members):
                    self._link([member])
                    self._differences[member].append(position)
            elif members:
                self._link(members)
                self._statements[members[0]].append(statement)
        for position, each in enumerate(uncertain):
            self._link(members := individuals_in(each.statement.axiom))
            self._axioms[members[0] if members else None].append(position)
        edges = scores.object >= 0
        for ends in zip(scores.subject[edges].tolist(), scores.object[edges].tolist(), strict=True):
            self._link([scores.individuals[end] for end in ends])
        for group in together:
            self._link(group)
        self._order = np.lexsort((scores.object, scores.predicate, scores.subject))
        bounds = np.searchsorted(scores.subject[self._order], np.arange(len(scores.individuals) + 1)).tolist()
        self._spans: dict[m.Individual, slice] = dict(
            zip(scores.individuals, map(slice, bounds, bounds[1:]), strict=True)
        )
        self._has_edges = {scores.individuals[subject] for subject in set(scores.subject[edges].tolist())}
        self._patterns = np.stack([scores.predicate[self._order], scores.family[self._order]], axis=1)

    def _find(self, individual: m.Individual) -> m.Individual:
        leader = self._leader
        while (above := leader.setdefault(individual, individual)) != individual:
            leader[individual] = leader[above]
            individual = above
        return individual

    def _link(self, individuals: Sequence[m.Individual]) -> None:
        for individual in individuals:
            self._leader[self._find(individual)] = self._find(individuals[0])

    def components(self) -> list[list[m.Individual]]:
        found: defaultdict[m.Individual, list[m.Individual]] = defaultdict(list)
        for individual in list(self._leader):
            found[self._find(individual)].append(individual)
        return list(found.values())

    def parts(self, components: Sequence[list[m.Individual]], role: Callable[[m.Individual], Hashable]) -> list[Part]:
        """One part for each shape. `role` tells apart individuals of which different things will be asked."""
        parts: dict[Hashable, Part] = {}
        for members in components:
            statements, rows = self._statements_of(members), self._rows_of(members)
            shape = self._shape(members, statements, rows, role) if len(components) > 1 else None
            if shape not in parts:
                parts[shape] = self._part(statements, rows)
            parts[shape].copies.append(members)
            parts[shape].rows.append(rows)
        return list(parts.values())

    def _statements_of(self, members: list[m.Individual]) -> list[Statement]:
        statements = [statement for member in members for statement in self._statements.get(member, ())]
        groups: defaultdict[int, list[m.Individual]] = defaultdict(list)
        for member in members:
            for position in self._differences.get(member, ()):
                groups[position].append(member)
        for position, group in groups.items():
            if len(group) > 1:
                statements.append(
                    msgspec.structs.replace(self._assertions[position], axiom=m.DifferentIndividuals(tuple(group)))
                )
        return statements

    def _rows_of(self, members: list[m.Individual]) -> NDArray[np.intp]:
        rows = [self._order[self._spans[member]] for member in members if member in self._spans]
        if axioms := [position for member in (*members, None) for position in self._axioms.get(member, ())]:
            rows.append(np.array(axioms) + len(self._scores))
        return rows[0] if len(rows) == 1 else np.concatenate([np.empty(0, np.intp), *rows])

    def _shape(
        self,
        members: list[m.Individual],
        statements: list[Statement],
        rows: NDArray[np.intp],
        role: Callable[[m.Individual], Hashable],
    ) -> Hashable:
        scores, position = self._scores, {member: index for index, member in enumerate(members)}

        def nameless(item: object) -> Hashable:
            if isinstance(item, m.Individual):
                return position[item]
            if isinstance(item, m.Node) and not isinstance(item, m.Entity):
                return type(item), *map(nameless, msgspec.structs.astuple(item))
            return tuple(map(nameless, item)) if isinstance(item, tuple) else item

        shape: list[Hashable] = [nameless(statement.axiom) for statement in statements]
        for member in members:
            span = self._spans.get(member, slice(0))
            shape += role(member), type(member), self._patterns[span].tobytes()
            if member in self._has_edges:
                shape += (position[scores.individuals[end]] for end in scores.object[self._order[span]] if end >= 0)
            shape += (nameless(self._uncertain[each].statement.axiom) for each in self._axioms.get(member, ()))
        return tuple(shape)

    def _part(self, statements: list[Statement], rows: NDArray[np.intp]) -> Part:
        scores = self._scores
        facts: list[m.Atom | UncertainAxiom] = []
        families: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for position, row in enumerate(rows.tolist()):
            facts.append(scores.atom(row) if row < len(scores) else self._uncertain[row - len(scores)])
            if row < len(scores) and scores.family[row] >= 0:
                families[scores.subject[row], scores.family[row]].append(position)
        return Part(statements, facts, list(families.values()))
