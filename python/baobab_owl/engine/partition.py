"""The individuals in independent parts, and parts that differ only in names and numbers as copies of one shape."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from baobab_owl.engine.blanks import Blanks
from baobab_owl.engine.part import Part, individuals_in
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.graphs import DisjointSets
from baobab_owl.logic.abox import only_separates
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Scores, UncertainAxiom
from baobab_owl.owl.ontology import Statement


class Partition:
    def __init__(
        self,
        individuals: Iterable[m.Individual],
        assertions: Sequence[Statement],
        scores: Scores,
        uncertain: Sequence[UncertainAxiom],
        together: Iterable[Sequence[m.Individual]],
        policy: Policy = DEFAULT,
    ) -> None:
        """Link the individuals of each assertion, each scored edge, and each group in `together`."""
        self._scores, self._uncertain, self._policy = scores, uncertain, policy
        linked = DisjointSets[m.Individual]((*individuals, *scores.individuals))
        self.link, self.components = linked.unite, linked.sets
        self._statements: defaultdict[m.Individual, list[Statement]] = defaultdict(list)
        self._differences: defaultdict[m.Individual, list[int]] = defaultdict(list)
        self._axioms: defaultdict[m.Individual | None, list[int]] = defaultdict(list)
        self._assertions = assertions
        for position, statement in enumerate(assertions):
            members = individuals_in(statement.axiom)
            if only_separates(statement.axiom):
                for member in dict.fromkeys(members):
                    self.link([member])
                    self._differences[member].append(position)
            elif members:
                self.link(members)
                self._statements[members[0]].append(statement)
        for position, each in enumerate(uncertain):
            self.link(members := individuals_in(each.statement.axiom))
            self._axioms[members[0] if members else None].append(position)
        edges = scores.object >= 0
        for ends in zip(scores.subject[edges].tolist(), scores.object[edges].tolist(), strict=True):
            self.link([scores.individuals[end] for end in ends])
        for group in together:
            self.link(group)
        self._order = np.lexsort((scores.object, scores.predicate, scores.subject))
        bounds = np.searchsorted(scores.subject[self._order], np.arange(len(scores.individuals) + 1)).tolist()
        self._spans: dict[m.Individual, slice] = dict(
            zip(scores.individuals, map(slice, bounds, bounds[1:]), strict=True)
        )
        self._has_edges = {scores.individuals[subject] for subject in set(scores.subject[edges].tolist())}
        self._patterns = np.stack([scores.predicate[self._order], scores.family[self._order]], axis=1)

    def parts(
        self,
        components: Sequence[list[m.Individual]],
        role: Callable[[m.Individual], Hashable],
        *,
        blanks: bool = False,
    ) -> list[Part]:
        """One part for each shape. `role` tells apart individuals of which different things will be asked."""
        shapes: dict[tuple[Hashable, Hashable], Part] = {}
        for members in components:
            statements = self._statements_of(members)
            shape = self._shape(members, statements, role) if len(components) > 1 else (None, None)
            if shape not in shapes:
                shapes[shape] = Part(statements, [], [])
            shapes[shape].copies.append(members)
            shapes[shape].rows.append(self._rows_of(members))
        alike: defaultdict[Hashable, list[Part]] = defaultdict(list)
        for (certain, _), part in shapes.items():
            members = part.copies[0]
            key = (
                (certain, self._families_of(members[0]))
                if blanks and self._policy.blanks and len(members) == 1
                else part
            )
            alike[key].append(part)
        parts: list[Part] = []
        for group in alike.values():
            united, left = self._blanks.packed(group) if len(group) > 1 else ([], group)
            parts += *united, *map(self._with_facts, left)
        return parts

    @cached_property
    def _blanks(self) -> Blanks:
        return Blanks(self._scores, self._uncertain, self._policy.shapes)

    def _families_of(self, member: m.Individual) -> bytes:
        pattern = self._patterns[self._spans.get(member, slice(0))]
        return pattern[pattern[:, 1] >= 0].tobytes()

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
        self, members: list[m.Individual], statements: list[Statement], role: Callable[[m.Individual], Hashable]
    ) -> tuple[Hashable, Hashable]:
        """What is certain of the members, and which uncertain facts they have, without their names."""
        scores, position = self._scores, {member: index for index, member in enumerate(members)}

        def nameless(item: object) -> Hashable:
            if isinstance(item, m.Individual):
                return position[item]
            if isinstance(item, m.Node) and not isinstance(item, m.Entity):
                return type(item), *map(nameless, msgspec.structs.astuple(item))
            return tuple(map(nameless, item)) if isinstance(item, tuple) else item

        certain: list[Hashable] = [nameless(statement.axiom) for statement in statements]
        facts: list[Hashable] = []
        for member in members:
            span = self._spans.get(member, slice(0))
            certain += role(member), type(member)
            facts.append(self._patterns[span].tobytes())
            if member in self._has_edges:
                facts += (position[scores.individuals[end]] for end in scores.object[self._order[span]] if end >= 0)
            facts += (nameless(self._uncertain[each].statement.axiom) for each in self._axioms.get(member, ()))
        return tuple(certain), tuple(facts)

    def _with_facts(self, part: Part) -> Part:
        scores, rows = self._scores, part.rows[0]
        facts = [scores.atom(row) if row < len(scores) else self._uncertain[row - len(scores)] for row in rows.tolist()]
        part.extend(facts, rows, scores)
        return part
