"""Assertions, scored atoms and questions about individuals, as ground clauses and literals."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeGuard

from baobab_owl.logic.clausify import Clausifier
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.pairs import is_against_itself
from baobab_owl.logic.rules.derivation import Derivation
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.theory import CHILD, Gap
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

Assertion = (
    m.ClassAssertion
    | m.ObjectPropertyAssertion
    | m.NegativeObjectPropertyAssertion
    | m.DataPropertyAssertion
    | m.NegativeDataPropertyAssertion
    | m.SameIndividual
    | m.DifferentIndividuals
)


def only_separates(axiom: m.Axiom) -> TypeGuard[m.DifferentIndividuals]:
    """Such an assertion links nobody, since the individuals of different parts are different anyway."""
    return isinstance(axiom, m.DifferentIndividuals) and not is_against_itself(axiom.individuals)


class ABox:
    def __init__(
        self,
        clausifier: Clausifier,
        individuals: Iterable[m.Individual],
        statements: Iterable[Statement],
        *,
        unique_names: bool = False,
    ) -> None:
        self.clausifier = clausifier
        self.theory = clausifier.theory
        self.ground = Ground(self.theory)
        self.ground.unique_names = unique_names
        self.statements: list[Statement] = []
        self.mentioned: set[int] = set()
        """The marks that an assertion or a question may put on an individual."""
        self.unnamed_marks: set[int] = set()
        """Those of the unnamed elements that were derived without a search."""
        self.derivation = Derivation(clausifier.program, self.ground, self.mentioned)
        for individual in individuals:
            self.term(individual)
        others = []
        for group, statement in enumerate(statements):
            if only_separates(statement.axiom):
                for individual in statement.axiom.individuals:
                    self.ground.different[self.term(individual)].add(group)
            else:
                others.append(statement)
        for statement in others:
            self.add(statement)

    @staticmethod
    def of(
        certain: Sequence[Statement], switchable: Sequence[Statement] = (), exempt: m.Individual | None = None
    ) -> tuple["ABox", list[int]]:
        """Any axioms as one ground theory, and the switch of each switchable one."""
        fixed, loose = ([s for s in some if not isinstance(s.axiom, Assertion)] for some in (certain, switchable))
        named = (node for s in (*certain, *switchable) for node in m.walk(s.axiom) if isinstance(node, m.Individual))
        assertions = (each for each in certain if isinstance(each.axiom, Assertion))
        abox = ABox(Clausifier(fixed, loose, exempt=exempt), named, assertions)
        guards = dict(zip(map(id, loose), abox.theory.guards, strict=True))
        return abox, [abox.switch(each, guards.get(id(each))) for each in switchable]

    def term(self, individual: m.Individual) -> int:
        term = self.theory.term(individual)
        self.ground.introduce(term)
        return term

    def add(self, statement: Statement, guard: int = TRUE) -> None:
        """Make an assertion hold wherever the guard does."""
        self.statements.append(statement)
        with self.clausifier.reading(statement):
            self._state(statement.axiom, guard)

    def switch(self, statement: Statement, guard: int | None = None) -> int:
        """An atom that makes an axiom hold. An assertion gets a new one, and any other has a guard in the theory."""
        if not isinstance(statement.axiom, Assertion):
            assert guard
            return self.ground.mark(self.theory.exempt, guard)
        individuals = (node for node in m.walk(statement.axiom) if isinstance(node, m.Individual))
        atom = self.ground.helper(object(), *dict.fromkeys(map(self.term, individuals)))
        self.add(statement, atom)
        return atom

    def _state(self, axiom: m.Axiom, guard: int) -> None:
        ground, term = self.ground, self.term
        literals: Iterable[int] = ()
        match axiom:
            case m.ClassAssertion(expression, individual):
                at = term(individual)
                for body, head in self.clausifier.clauses([self.clausifier.concepts.concept(expression)]):
                    self.mentioned.update(head)
                    ground.imply(at, [-guard, *(-ground.mark(at, mark) for mark in body)], head)
            case m.ObjectPropertyAssertion():
                literals = [self._edge(axiom)]
            case m.NegativeObjectPropertyAssertion(property, subject, target):
                literals = [self.denying(m.ObjectPropertyAssertion(property, subject, target))]
            case m.DataPropertyAssertion(property, subject, value):
                self._state(m.ClassAssertion(m.DataHasValue(property, value), subject), guard)
            case m.NegativeDataPropertyAssertion(property, subject, value):
                self._state(m.ClassAssertion(m.ObjectComplementOf(m.DataHasValue(property, value)), subject), guard)
            case m.SameIndividual(individuals):
                literals = (ground.equality(*pair) for pair in pairwise(map(term, individuals)))
            case m.DifferentIndividuals(individuals):
                ground.differ(set(map(term, individuals)), guard)
                literals = [-TRUE] * is_against_itself(individuals)
        for literal in literals:
            ground.state([-guard, literal])

    def _edge(self, atom: m.ObjectPropertyAssertion) -> int:
        role = self.theory.roles.number(atom.property)
        if abs(role) == self.theory.roles.numbers.get(m.BOTTOM_OBJECT_PROPERTY):
            return -TRUE
        return self.ground.edge(self.term(atom.subject), role, self.term(atom.object))

    def affirming(self, atom: m.Atom) -> int:
        """A literal that can hold exactly where the atom can."""
        return self._edge(atom) if isinstance(atom, m.ObjectPropertyAssertion) else self._member(atom, 1)

    def denying(self, atom: m.Atom) -> int:
        """A literal that can hold exactly where the atom can fail."""
        if isinstance(atom, m.ClassAssertion):
            return self._member(atom, -1)
        if self.theory.roles.number(atom.property) not in self.theory.roles.composite:
            return -self._edge(atom)
        self.term(atom.object)
        return self._member(m.ClassAssertion(m.ObjectHasValue(atom.property, atom.object), atom.subject), -1)

    def _member(self, atom: m.ClassAssertion, sign: int) -> int:
        mark = self.clausifier.literal(atom, sign)
        self.mentioned.add(mark)
        return self.ground.literal(self.term(atom.individual), mark)

    def variable(self, atom: m.Atom) -> int:
        """An atom of the ground theory that holds exactly when this one does."""
        yes, no = self.affirming(atom), self.denying(atom)
        return yes if yes == -no and yes > TRUE else self.alias(yes, no)

    def alias(self, yes: int, no: int, guard: int = TRUE) -> int:
        """A new atom that implies `yes`, and whose negation implies `no`, wherever the guard holds."""
        variable = self.ground.helper(object(), *self.ground.terms_of(abs(yes)) or self.ground.terms_of(abs(no)))
        self.ground.state([-guard, -variable, yes])
        self.ground.state([-guard, variable, no])
        return variable

    def marks_met(self, witness_solver: Ground) -> set[int]:
        """The marks that any element may carry, and the flags of the rules that could not be applied."""
        return self.derivation.flags.union(
            witness_solver.possible(CHILD), self.unnamed_marks, *map(self.ground.possible, self.ground.terms)
        )

    def gaps(self, witness_solver: Ground) -> list[Gap]:
        """Those of the theory that bear on what was grounded so far."""
        return self.theory.gaps_met(self.marks_met(witness_solver)) if self.theory.gaps else []

    def counts_names(self, among: Iterable[m.Individual]) -> tuple[m.Individual, Statement] | None:
        """The first with more named neighbours than a restriction allows, unless some are equal; and its axiom."""
        ground, theory, known = self.ground, self.theory, self.ground.solver.known
        terms = {theory.individuals[term]: term for term in (() if ground.unique_names else ground.terms)}
        for individual, term in ((each, terms[each]) for each in among if each in terms):
            for mark in ground.possible(term) & theory.at_most.keys():
                others = ground.counted(term, mark)
                if len(others) > theory.at_most[mark].count:
                    equalities = (ground.equality(*pair) for pair in pairwise(others))
                    if any(known.isdisjoint((atom, -atom)) for atom in equalities):
                        return individual, theory.origin[mark]
        return None
