"""What every element satisfies, as clauses over marks.

A mark is a positive integer. A named class has one mark, which an element carries exactly when it is in the class.
A helper mark works one way only: it either obliges its carrier to something, or records that something is so. All
marks are absent unless a clause asks for them, which keeps the types of elements small.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from typing import NamedTuple

import msgspec

from baobab_owl.logic.normalise import Normaliser
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

TOP = 1
"""The mark of every element."""
BOTTOM = 0
"""The mark of no element."""

WORLD, PARENT, CHILD = 0, 1, 2
"""Terms that are no individuals: the holder of global marks, and the two ends of an edge to an unnamed element."""


NEW = "urn:baobab-owl:new#"
"""The namespace of what a question introduces. A new data property has one value, the same wherever it occurs."""


def is_users(individual: m.Individual | None) -> bool:
    """Whether unique names hold of it."""
    return isinstance(individual, m.NamedIndividual) and not individual.iri.startswith(NEW)


class DLClause(msgspec.Struct, frozen=True, gc=False):
    """An element with all marks of the body has some mark of the head."""

    body: tuple[int, ...]
    head: tuple[int, ...]
    learned: bool = False
    names: frozenset[int] = frozenset()
    """The marks of the individuals of which the clause says nothing, such as those in its head."""


class Universal(NamedTuple):
    role: int
    filler: int


class Restriction(msgspec.Struct, frozen=True, gc=False):
    count: int
    role: int
    filler: int
    """A mark; for a data role, a concept."""


class Unknown(m.Axiom, frozen=True):
    """Stands for logic that was not read. It gives no clause."""

    text: str
    reason: str
    entities: tuple[m.Entity, ...]


class Gap(msgspec.Struct, frozen=True):
    """An axiom that the clauses do not capture in full."""

    statement: Statement
    reason: str
    signs: tuple[int, ...] = ()
    """It can matter only if each of these marks occurs."""
    value_of: int = 0
    """If the axiom only gives a value to a data role, that role: the value matters only where something tests it."""


class Limits(NamedTuple):
    """Past these, lemmas are left out. `Policy` says what each counts."""

    merging: int
    pairs: int
    types: int
    consequences: bool
    anchors: bool


class Theory:
    def __init__(self, concepts: Normaliser, guards: range, exempt: m.Individual | None = None) -> None:
        """With an `exempt` individual, the guards are marks of that one alone: all else obeys every axiom."""
        self.concepts = concepts
        self.roles = concepts.roles
        self.guards = guards
        """For each switchable axiom, the global mark that switches it on. These follow TOP."""
        self.marks = TOP + len(guards)
        self.clauses: list[DLClause] = []
        self.watching: defaultdict[int, list[DLClause]] = defaultdict(list)
        """The clauses with a mark in their body."""
        self.universal: dict[int, Universal] = {}
        """All of the carrier's neighbours have the filler."""
        self.universals_on: defaultdict[int, set[int]] = defaultdict(set)
        """Those marks, by role."""
        self.at_least: dict[int, Restriction] = {}
        """At least `count` neighbours have the filler."""
        self.at_most: dict[int, Restriction] = {}
        """At most `count` neighbours lack the filler. The count is not 0."""
        self.limits_on: dict[int, list[int]] = {}
        """The marks of `at_most`, by role."""
        self.data_at_least: dict[int, Restriction] = {}
        self.data_at_most: dict[int, Restriction] = {}
        self.global_marks = set(() if exempt else guards)
        """The marks that all elements carry, or none."""
        self.nominal_term: dict[int, int] = {}
        self.loop_role: dict[int, int] = {}
        self.meaning: dict[int, int] = {}
        """The concept that a mark stands for."""
        self.exact: set[int] = set()
        """The marks with a meaning that are no helpers."""
        self.connectives: dict[int, list[tuple[list[int], list[int]]]] = {}
        """The helper marks that oblige to an intersection, union or complement, with their bodies and heads."""
        self.unions: set[int] = set()
        """The helper marks that stand for some of the classes of a large disjointness axiom."""
        self.unfold: dict[int, Callable[[], None]] = {}
        """What is still to be said of a mark, should any element come to carry it."""
        self.gaps: list[Gap] = []
        self.keyed: set[int] = set()
        """The data roles of keys."""
        self.origin: dict[int, Statement] = {}
        """The axiom that first needed a restriction."""
        self.individuals: list[m.Individual | None] = [None] * (CHILD + 1)
        self._terms: dict[m.Individual, int] = {}
        self._nominals: dict[int, int] = {}
        self._loops: dict[int, int] = {}
        self._known: set[DLClause] = set()
        self.exempt = self.term(exempt) if exempt else WORLD
        """The term that carries the guards."""

    @property
    def has_restrictions(self) -> bool:
        """Whether any element may need unnamed neighbours or values, or have too many."""
        return any((self.at_least, self.at_most, self.data_at_least, self.data_at_most))

    def new_mark(self, *, is_global: bool = False) -> int:
        self.marks += 1
        if is_global:
            self.global_marks.add(self.marks)
        return self.marks

    def add(self, body: Iterable[int], head: Iterable[int] = (), *, learned: bool = False) -> None:
        """Add a clause. A 0 in the body is a missing guard and a 0 in the head is BOTTOM, so both are dropped."""
        premises = tuple(dict.fromkeys(mark for mark in body if mark > TOP)) or (TOP,)
        options = tuple(dict.fromkeys(filter(None, head)))
        names = [mark for mark in options if mark in self.nominal_term]
        clause = (
            DLClause(premises, options, learned, frozenset(names)) if names else DLClause(premises, options, learned)
        )
        self._add(clause)
        if self.exempt and len(rest := tuple(mark for mark in premises if mark not in self.guards)) < len(premises):
            self._add(DLClause(rest or (TOP,), options, learned, clause.names | {self.nominal(self.exempt)}))

    def _add(self, clause: DLClause) -> None:
        if clause not in self._known and TOP not in clause.head and set(clause.body).isdisjoint(clause.head):
            self._known.add(clause)
            self.clauses.append(clause)
            for mark in clause.body:
                self.watching[mark].append(clause)

    def admits(self, marks: Set[int], mark: int) -> bool:
        """Whether an element of a model meets a signed mark's meaning already, and so could be given the mark."""
        if mark < 0:
            return -mark not in marks
        if mark in marks or mark not in self.connectives:
            return mark in marks
        for body, head in self.connectives[mark]:
            if all(each in marks for each in body) and not any(self.admits(marks, each) for each in head):
                return False
        return True

    def give_to_all(self, mark: int, role: int, filler: int) -> None:
        self.universal[mark] = Universal(role, filler)
        self.universals_on[role].add(mark)

    def limited_role(self, mark: int) -> int:
        """The role of a universal restriction or an "at most"; 0 for any other mark."""
        if mark in self.universal:
            return self.universal[mark].role
        return self.at_most[mark].role if mark in self.at_most else 0

    def limiting(self, roles: Iterable[int]) -> set[int]:
        """The marks whose `limited_role` is one of these."""
        found: set[int] = set()
        for role in roles:
            found.update(self.universals_on.get(role, ()), self.limits_on.get(role, ()))
        return found

    def fillers(self) -> set[int]:
        """The marks that a neighbour can ask of an element."""
        counted = (*self.at_least.values(), *self.at_most.values())
        return {filler for _, filler in self.universal.values()} | {restriction.filler for restriction in counted}

    def gaps_met(self, anywhere: Set[int]) -> list[Gap]:
        """The gaps that matter, given the marks that may occur on any element."""
        tested = {limit.role for mark, limit in self.data_at_most.items() if mark in anywhere}
        tested |= self.keyed | {role for role, others in self.roles.disjoint.items() if others}
        return [
            gap
            for gap in self.gaps
            if all(sign in anywhere for sign in gap.signs)
            and not (gap.value_of and tested.isdisjoint(self.roles.above(gap.value_of)))
        ]

    def named(self) -> list[m.Individual]:
        """The individuals that have been given terms."""
        return list(self._terms)

    def term(self, individual: m.Individual) -> int:
        if individual not in self._terms:
            self._terms[individual] = len(self.individuals)
            self.individuals.append(individual)
        return self._terms[individual]

    def nominal(self, term: int) -> int:
        """The mark of being equal to a term."""
        if term not in self._nominals:
            self._nominals[term] = self.new_mark()
            self.nominal_term[self.marks] = term
        return self._nominals[term]

    def loop(self, role: int) -> int:
        """The mark of being one's own neighbour."""
        if abs(role) not in self._loops:
            self._loops[abs(role)] = self.new_mark()
            self.loop_role[self.marks] = abs(role)
        return self._loops[abs(role)]
