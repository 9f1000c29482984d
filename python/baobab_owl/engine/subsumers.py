"""The search's part in classification: the subsumptions that the Horn core leaves open."""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from math import inf
from typing import NamedTuple

from baobab_owl.effort import within
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.refutations import new_individual
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.sat import Core
from baobab_owl.logic.search import Model, Search
from baobab_owl.logic.theory import WORLD, Gap, Theory
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

ELEMENTS, MOST_NAMED = 4, 16
"""A small model has so many elements beside the individuals, if those are no more than this."""
EFFORT, EFFORT_PER_AXIOM = 50_000, 50
"""After this on one class, a small model is looked for; and that gets as much."""


class _Member(NamedTuple):
    """An element of a model. It refutes each subsumption of its own classes by those that it is seen to be outside."""

    marks: Set[int]
    theory: Theory
    outside: dict[m.Class, int]
    """The signed mark that denies each class."""


class Subsumers:
    """Puts one new individual in one class after another. What is learned for one serves the rest.

    Tree-like models can need exponentially many types where a model with a few elements and cycles will do, as in
    MACE. Any model shows a class to be satisfiable and refutes subsumptions, but a small domain proves nothing.
    """

    def __init__(self, statements: Sequence[Statement], classes: Collection[m.Class], policy: Policy = DEFAULT) -> None:
        """Every model that is found refutes subsumptions among the `classes`."""
        self._statements, self._asked, self._policy, self._someone = statements, classes, policy, new_individual()
        named = (node for each in statements for node in m.walk(each.axiom) if isinstance(node, m.Individual))
        self._named = list(dict.fromkeys(named))
        self._effort = EFFORT + EFFORT_PER_AXIOM * len(statements)
        self._patience = policy.patience * self._effort if len(self._named) <= MOST_NAMED else inf
        self._small: Subsumers | None = None
        self._earlier: list[Gap] = []
        self._members: defaultdict[m.Class, list[_Member]] = defaultdict(list)
        self._start()

    def _start(self) -> None:
        self._abox, _ = ABox.of(self._statements)
        self._abox.term(self._someone)
        clausifier = self._abox.clausifier
        self._search = Search(self._abox, Unnamed(self._abox.theory, reuse=self._policy.reuse))
        self._outside = {each: clausifier.literal(m.ClassAssertion(each, self._someone), -1) for each in self._asked}
        self._classes = {-mark: each for each, mark in self._outside.items() if -mark in clausifier.theory.exact}
        self._seen: Model | None = None

    def is_consistent(self) -> bool:
        return self.is_satisfiable(m.THING)

    def _observe(self, name: m.Class) -> None:
        """Take the members of the last model, in which someone is in this class."""
        model, someone = self._search.last, self._abox.term(self._someone)
        if not model or model is self._seen:
            return
        terms = model.unlike(self._seen) if self._seen else model.terms
        self._seen = model
        for term in sorted({someone, *terms} - {WORLD}):
            member = _Member(model.marks(term), self._abox.theory, self._outside)
            classes = {self._classes[mark] for mark in self._classes.keys() & member.marks}
            for each in classes | {name} if term == someone else classes:
                self._members[each].append(member)

    def _unrefuted(self, name: m.Class, candidates: Collection[m.Class]) -> list[m.Class]:
        left = list(candidates)
        for marks, theory, outside in reversed(self._members[name]):
            if not (left := [each for each in left if not theory.admits(marks, outside[each])]):
                break
        return left

    def is_satisfiable(self, name: m.Class) -> bool:
        if self._members[name]:
            return True
        if self._patience < inf:
            gaps = self.gaps
            if (found := within(self._patience, lambda: self._has_member(name))) is not None:
                return found
            self._earlier, self._small, self._patience = gaps, self._closed(), inf
            self._start()
        if small := self._small:
            if (found := within(self._effort, lambda: small._has_member(name))) is None:
                self._earlier, self._small = self.gaps, None
            elif found:
                return True
        return self._has_member(name)

    def _has_member(self, name: m.Class) -> bool:
        member = m.ClassAssertion(name, self._someone)
        if isinstance(self._search.solve([] if name == m.THING else [self._abox.affirming(member)]), Core):
            return False
        self._observe(name)
        return True

    def _closed(self) -> "Subsumers":
        new = tuple(new_individual() for _ in range(ELEMENTS))
        closure = m.SubClassOf(m.THING, m.ObjectOneOf((*self._named, *new)))
        small = Subsumers([*self._statements, Statement(closure)], self._asked, Policy(reuse=self._policy.reuse))
        small._members = self._members
        return small

    def among(self, name: m.Class, candidates: Collection[m.Class]) -> list[m.Class]:
        """The candidates that subsume a satisfiable class."""
        if len(candidates) > 1:
            self.is_satisfiable(name)
        abox, someone, left = self._abox, self._someone, self._unrefuted(name, candidates)
        member = abox.affirming(m.ClassAssertion(name, someone))
        outside = [abox.denying(m.ClassAssertion(each, someone)) for each in left]
        cores = {}
        for literal, core in self._search.decide([member], outside, eager=True) if left else ():
            cores[literal] = core
            if core is None:
                self._observe(name)
        return [each for each, literal in zip(left, outside, strict=True) if cores[literal] is not None]

    @property
    def gaps(self) -> list[Gap]:
        """Why a subsumption or an inconsistency may have been missed."""
        return [*self._earlier, *self._search.inexact, *(self._small.gaps if self._small else ())]
