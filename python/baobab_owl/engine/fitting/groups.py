"""Scored classes in groups that do not constrain each other, and what each group is fitted with.

Axioms that share no class or property have models that can be laid over each other, provided that none of them limits
the number of elements. So a group is a connected part of the scored classes' module. A nominal or the top property
joins all groups but the plain hierarchies, which hold over any number of elements.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.flat import TRUE, Circuit, distinct, spans
from baobab_owl.engine.cited import Cited
from baobab_owl.engine.fitting.exclusive import is_exclusive
from baobab_owl.engine.fitting.hierarchy import Inclusion, inclusions, only_relates
from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.part import Part
from baobab_owl.engine.partition import Partition
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.workload import Finished, PartJob, Schedule, Trial, Workload
from baobab_owl.graphs import DisjointSets
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.logic.separation import joins_elements
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Assumptions, KnowledgeBase, Scores
from baobab_owl.owl.ontology import Statement

FREE = -1
"""The group of what no axiom constrains."""
_FRESH = "urn:baobab-owl:vocab#fresh"
_LINKING = m.Class | m.ObjectProperty | m.DataProperty


class Groups(msgspec.Struct, eq=False):
    module: list[Statement]
    """Of a plain group, it has only the inclusions."""
    of_predicate: Indexes
    """For each of the scores' predicates, the number of its group, or FREE."""
    is_plain: NDArray[np.bool_]
    """For each, whether its group is a hierarchy and nothing more."""
    inclusions: list[Inclusion]
    """Those of the plain groups."""


def class_axioms(kb: KnowledgeBase) -> list[Statement]:
    """The certain class and property axioms."""
    return [each for each in kb.certain if not isinstance(each.axiom, Assertion | m.DLSafeRule)]


def grouped(kb: KnowledgeBase, classes: Sequence[m.Entity]) -> Groups:
    """`classes` are those of the scores' predicates that are to be fitted."""
    general = class_axioms(kb)
    pairs = [inclusions(each.axiom) for each in general]
    kept: Sequence[int] = range(len(general))
    if not (all(pairs) and set(classes).issuperset(name for some in pairs for pair in some or () for name in pair)):
        kept = ModuleIndex([each.axiom for each in general]).star(classes)
    plain = [pair for position in kept for pair in pairs[position] or ()]
    names, hard, is_bounded = dict[int, list[m.Node]](), set[int](), False
    for position in (position for position in kept if not pairs[position]):
        nodes = m.walk(axiom := general[position].axiom)
        is_bounded = is_bounded or joins_elements(axiom)
        names[position] = [node for node in nodes if isinstance(node, _LINKING) and node not in m.TOP_AND_BOTTOM]
        hard.update([] if only_relates(axiom) else [position])
    others = [name for position in (names if is_bounded else hard) for name in names[position]]
    others += (family[0] for family in kb.families)
    linked = DisjointSets[m.Node](links=[*kb.families, *names.values(), *plain, others if is_bounded else ()])
    number = {name: number for number, members in enumerate(linked.sets()) for name in members}
    tangled = {number[name] for name in others}
    module = [p for p in kept if not names.get(p) or number[names[p][0]] in tangled]
    bound = {number[name] for p in module for name in names.get(p, ())} | {number[sub] for sub, _ in plain}
    groups = [number[each] if number.get(each) in bound else FREE for each in kb.scores.predicates]
    return Groups(
        [general[position] for position in module],
        np.array(groups, np.intp),
        np.array([group != FREE and group not in tangled for group in groups], np.bool_),
        [pair for pair in plain if number[pair[0]] not in tangled],
    )


class Table(msgspec.Struct, eq=False):
    """Scores that one circuit constrains: that of the assignments which a fresh individual can have."""

    circuit: Circuit
    rows: Indexes
    """(individuals, variables): places among the probabilities."""
    switches: int
    """How many of the first variables only say whether a later one is scored."""
    in_family: NDArray[np.bool_]
    is_plain: bool
    is_exclusive: bool = False


def compile_tables(
    kb: KnowledgeBase, groups: Groups, rows: Indexes, schedule: Schedule, policy: Policy
) -> tuple[list[Table], list[Cited], Indexes, Trial | None]:
    """Circuits for these rows of the scores, which are sorted by subject and predicate, and what they leave out.

    Then come the rows whose circuit was given up, and the workload's `trial`.
    """
    patterns = _Patterns(kb.scores, rows, groups.of_predicate[kb.scores.predicate[rows]])
    someone = m.NamedIndividual(_FRESH)
    used = [kb.scores.predicates[each] for each in distinct(patterns.scores.predicate).tolist()]
    fresh = kb.with_(certain=groups.module, uncertain=[], scores=Scores([], used), individuals=[someone])
    work = Workload(replace(fresh, assumptions=Assumptions()), [], policy=policy, is_fit=True)
    partition = Partition([], [], patterns.scores, [], [], policy)
    parts = [part for group in patterns.groups for part in partition.parts(group, lambda each: None, blanks=True)]
    found: defaultdict[Hashable, list[Table]] = defaultdict(list)
    inexact: list[Cited] = []
    given_up = [rows[:0]]
    while parts:
        work.jobs = [PartJob(_about(part, [someone, *work.compiler.shared]), [], []) for part in parts]
        asked, parts = parts, []
        for part, outcome in zip(asked, schedule(work), strict=True):
            assert isinstance(outcome, Finished)
            if outcome.given_up:
                given_up.append((table_rows := patterns.spread(np.stack(part.rows)))[table_rows >= 0])
                continue
            if outcome.circuits is None:
                parts += partition.parts(part.copies, lambda each: None)
                continue
            inexact += outcome.inexact
            in_family = np.zeros(len(part.facts), np.bool_)
            in_family[[position for family in part.families for position in family]] = True
            is_plain = bool(groups.is_plain[patterns.scores.predicate[part.rows[0].max()]])
            circuit = outcome.circuits.permitted
            table = Table(circuit, patterns.spread(np.stack(part.rows)), len(part.switched), in_family, is_plain)
            arrays = circuit.starts, circuit.primes, circuit.subs, circuit.roots, in_family
            found[table.switches, is_plain, *(each.tobytes() for each in arrays)].append(table)
    tables = [msgspec.structs.replace(same[0], rows=np.vstack([each.rows for each in same])) for same in found.values()]
    for table in [each for each in tables if policy.quick_fit and not (each.is_plain or each.in_family.any())]:
        if table.circuit.roots[0] == TRUE:
            tables.remove(table)
        else:
            table.is_exclusive = is_exclusive(table.circuit, table.switches)
    return tables, inexact, np.concatenate(given_up), work.trial


def _about(part: Part, members: list[m.Individual]) -> Part:
    """The part with its one individual renamed as the first member, so that like parts are compiled once."""

    def renamed(axiom: m.Axiom) -> m.Atom:
        assert isinstance(axiom, m.ClassAssertion)
        return m.ClassAssertion(axiom.expression, members[0])

    facts = [
        renamed(fact) if isinstance(fact, m.Atom) else type(fact)(Statement(renamed(fact.statement.axiom)), 1.0)
        for fact in part.facts
    ]
    return replace(part, facts=facts, copies=[members] * len(part.copies))


class _Patterns:
    """A run is one individual's scores in one group. Runs over the same classes have one pattern."""

    def __init__(self, scores: Scores, rows: Indexes, groups: Indexes) -> None:
        order = np.argsort(groups, kind="stable")
        self._rows, groups = rows[order], groups[order]
        subjects, predicates = scores.subject[self._rows], scores.predicate[self._rows]
        self._starts = np.flatnonzero(np.diff(subjects, prepend=-1) | np.diff(groups, prepend=FREE))
        ends, numbers = np.append(self._starts[1:], len(rows)), dict[bytes, int]()
        runs = map(slice, self._starts.tolist(), ends.tolist())
        self._of_run = np.array([numbers.setdefault(predicates[run].tobytes(), len(numbers)) for run in runs])
        first = np.unique(self._of_run, return_index=True)[1]
        sizes = (ends - self._starts)[first]
        self._own_starts = sizes.cumsum() - sizes
        shown = self._rows[spans(self._starts[first], sizes)]
        names = [m.NamedIndividual(f"{_FRESH}{number}") for number in range(len(first))]
        owners, nobody = np.arange(len(first), dtype=np.int32).repeat(sizes), np.full(len(shown), -1, np.int32)
        columns = owners, scores.predicate[shown], nobody, np.zeros(len(shown)), scores.family[shown]
        self.scores = Scores(names, scores.predicates, *columns)
        """An individual for each pattern."""
        members: defaultdict[int, list[list[m.Individual]]] = defaultdict(list)
        for name, group in zip(names, groups[self._starts[first]].tolist(), strict=True):
            members[group].append([name])
        self.groups = list(members.values())
        self._runs = np.argsort(self._of_run, kind="stable")
        self._counts = np.bincount(self._of_run)
        self._first_runs = self._counts.cumsum() - self._counts

    def spread(self, table: Indexes) -> Indexes:
        """From a row of places for each of some patterns to one for each of their runs. Negative places stay."""
        patterns = self.scores.subject[table.max(axis=1)]
        counts = self._counts[patterns]
        runs = self._runs[spans(self._first_runs[patterns], counts)]
        table = table.repeat(counts, axis=0)
        shifts = self._starts[runs] - self._own_starts[self._of_run[runs]]
        return np.where(table < 0, table, self._rows[np.maximum(table + shifts[:, np.newaxis], 0) * (table >= 0)])
