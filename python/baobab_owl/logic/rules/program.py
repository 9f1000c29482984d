"""Rules over the theory's marks and roles, with their arguments numbered. One program serves every part."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import AbstractContextManager
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

import msgspec

from baobab_owl.errors import InputError
from baobab_owl.graphs import reached
from baobab_owl.logic import datatypes
from baobab_owl.logic.normalise import AtLeast, Name, Normaliser, Values
from baobab_owl.logic.rules import syntax
from baobab_owl.logic.rules.paths import Paths
from baobab_owl.logic.theory import TOP, Gap, Theory
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


class Clausifier(Protocol):
    """What a program needs of `clausify.Clausifier`, which makes it."""

    theory: Theory
    concepts: Normaliser

    def detect(self, concept: int) -> int: ...
    def signed(self, concept: int) -> int: ...
    def expect_ordinary(self, role: int) -> None: ...
    def reading(self, statement: Statement, *, gives_value: bool = False) -> AbstractContextManager[None]: ...


class Kind(Enum):
    MARK = auto()
    EDGE = auto()
    VALUE = auto()
    SAME = auto()
    DIFFERENT = auto()
    MET = auto()
    """A condition of a rule has a match. Its one argument is the condition's number, negated."""


class Atom(NamedTuple):
    kind: Kind
    predicate: int
    """A mark, which is signed in a head, or a role."""
    first: int
    second: int


class Call(NamedTuple):
    """A built-in or a data range."""

    predicate: str | datatypes.ValueSet
    slots: tuple[int, ...]
    gives: tuple[int, ...] = ()


class Rule(msgspec.Struct, eq=False):
    guard: int
    constants: list[int | m.Literal | None]
    """By slot: a term, a literal, or None for a variable."""
    body: list[Atom]
    head: list[Atom]
    calls: list[Call] = []
    checks: list[Call] = []
    """The calls in the head."""
    statement: Statement | None = None
    """None for a property chain, which holds of anonymous individuals too."""
    obstacle: str = ""
    """Why it cannot be applied. The body then has only the atoms that can be matched."""


class Program:
    def __init__(self, clausifier: Clausifier, definitions: dict[m.Datatype, m.DataRange]) -> None:
        self._clausifier, self._definitions, self.theory = clausifier, definitions, clausifier.theory
        self.rules: list[Rule] = []
        self.paths = Paths(self.theory)
        self.read_values: dict[int, Statement] = {}
        """The data roles in bodies, each with one of its rules."""
        self.relates = self.spans = False
        """Whether `syntax.relates` and `syntax.spans` hold of some rule."""
        self._literals: dict[Hashable, m.Literal] = {}
        self._value_marks: dict[tuple[int, m.Literal], int] = {}
        self._values: dict[int, tuple[int, m.Literal] | None] = {}
        self._flags: dict[tuple[m.Axiom, str], int] = {}

    def __bool__(self) -> bool:
        return bool(self.rules or self.paths.composed)

    def marks(self, *, in_heads: bool) -> set[int]:
        atoms = (atom for rule in self.rules for atom in (rule.head if in_heads else rule.body))
        return {abs(atom.predicate) for atom in atoms if atom.kind is Kind.MARK}

    def add(self, statement: Statement, guard: int) -> None:
        assert isinstance(statement.axiom, m.DLSafeRule)
        self.relates |= syntax.relates(statement.axiom)
        self.spans |= syntax.spans(statement.axiom)
        said = syntax.simplified(statement.axiom)
        individuals, values = (find((*said.body, *said.head)) for find in (syntax.individuals_of, syntax.values_of))
        slots = {argument: slot for slot, argument in enumerate(dict.fromkeys([*individuals, *values]))}
        rule = Rule(guard, [None] * len(slots), [], [], statement=statement)
        self.rules.append(rule)
        if any(isinstance(each, m.Literal | m.AnonymousIndividual) for each in individuals):
            rule.obstacle = "a literal or an anonymous individual stands where a named individual belongs"
            return
        for argument, slot in slots.items():
            if isinstance(argument, m.Literal):
                rule.constants[slot] = self._constant(rule, argument)
            elif not isinstance(argument, m.Variable):
                rule.constants[slot] = self.theory.term(argument)
        for atoms, into, in_head in ((said.body, rule.body, False), (said.head, rule.head, True)):
            into += (self._atom(each, slots, in_head) for each in atoms if each.kind not in _CALLS)
        matched = {slot for atom in rule.body if atom.kind is not Kind.DIFFERENT for slot in atom[2:]}
        rule.body += (Atom(Kind.MARK, TOP, slot, slot) for slot in range(len(individuals)) if slot not in matched)
        self._order_calls(rule, said, slots, {slots[each] for each in individuals})
        for atom in rule.body:
            if atom.kind is Kind.EDGE:
                self.paths.need(atom.predicate)
            elif atom.kind is Kind.VALUE:
                self.read_values.setdefault(atom.predicate, statement)
        if not rule.obstacle:
            self._split(rule)

    def _split(self, rule: Rule) -> None:
        """Atoms that share no variable with the rest of a rule need only have some match, so they are matched alone."""
        ties = [{*atom[2:]} for atom in rule.body] + [{*call.slots} for call in rule.calls]
        ties = [{slot for slot in slots if rule.constants[slot] is None} for slots in ties]
        in_head = {slot for atom in rule.head for slot in atom[2:]}.union(*(call.slots for call in rule.checks))
        groups: list[set[int]] = []
        for slots in filter(None, ties):
            groups = [each for each in groups if not each & slots] + [slots.union(*(g for g in groups if g & slots))]
        for group in (group for group in groups if len(groups) > 1 and group.isdisjoint(in_head)):
            met = Atom(Kind.MET, 0, len(rule.constants), len(rule.constants))
            rule.constants.append(-len(self.rules))
            body = [atom for atom in rule.body if group.intersection(atom[2:])]
            calls = [call for call in rule.calls if group.intersection(call.slots)]
            constants = [None if isinstance(each, int) and each < 0 else each for each in rule.constants[:-1]]
            self.rules.append(Rule(0, [*constants, rule.constants[-1]], body, [met], calls, statement=rule.statement))
            rule.body = [atom for atom in rule.body if atom not in body] + [met]
            rule.calls = [call for call in rule.calls if not group.intersection(call.slots)]

    def _constant(self, rule: Rule, literal: m.Literal) -> m.Literal | None:
        try:
            return self.canonical(literal)
        except datatypes.Unsupported as reason:
            rule.obstacle = str(reason)
            return None

    def _atom(self, atom: m.RuleAtom, slots: dict[syntax.Argument, int], in_head: bool) -> Atom:
        clausifier, first, second = self._clausifier, slots[atom.arguments[0]], slots[atom.arguments[-1]]
        match atom.predicate:
            case m.ObjectProperty() | m.DataProperty() as property:
                role = self.theory.roles.number(property)
                if atom.kind == syntax.VALUE:
                    clausifier.expect_ordinary(role)
                    return Atom(Kind.VALUE, role, first, second)
                return Atom(Kind.EDGE, role, first, second) if role > 0 else Atom(Kind.EDGE, -role, second, first)
            case None:
                return Atom(Kind.SAME if atom.kind == syntax.SAME else Kind.DIFFERENT, 0, first, second)
        assert isinstance(atom.predicate, m.ClassExpression)
        concept = clausifier.concepts.concept(atom.predicate)
        return Atom(Kind.MARK, (clausifier.signed if in_head else clausifier.detect)(concept), first, first)

    def _order_calls(
        self, rule: Rule, said: m.DLSafeRule, slots: dict[syntax.Argument, int], individuals: set[int]
    ) -> None:
        """A built-in binds only what no property does, so the order of the atoms changes nothing."""
        bound = {atom.second for atom in rule.body if atom.kind is Kind.VALUE}
        bound.update(slot for slot, constant in enumerate(rule.constants) if isinstance(constant, m.Literal))
        waiting, rule.checks = (
            [call for atom in atoms if atom.kind in _CALLS and (call := self._call(rule, atom, slots))]
            for atoms in (said.body, said.head)
        )

        def is_ready(call: Call) -> bool:
            from baobab_owl.logic.rules import builtins

            given = [slot in bound for slot in call.slots]
            return builtins.can_bind(call.predicate, given) if isinstance(call.predicate, str) else all(given)

        while call := next(filter(is_ready, waiting), None):
            waiting.remove(call)
            gives = tuple(dict.fromkeys(slot for slot in call.slots if slot not in bound))
            if not individuals.isdisjoint(gives):
                break
            rule.calls.append(call._replace(gives=gives))
            bound.update(gives)
        for argument in syntax.values_of((*said.body, *said.head)):
            if slots[argument] in individuals or isinstance(argument, m.Individual):
                rule.obstacle = rule.obstacle or "an individual stands where a data value belongs"
            elif slots[argument] not in bound:
                rule.obstacle = rule.obstacle or "a variable gets its value from no property or built-in"

    def _call(self, rule: Rule, atom: m.RuleAtom, slots: dict[syntax.Argument, int]) -> Call | None:
        from baobab_owl.logic.rules import builtins

        arguments = tuple(slots[each] for each in atom.arguments)
        if isinstance(atom.predicate, m.IRI):
            if builtins.is_known(atom.predicate.iri, len(arguments)):
                return Call(atom.predicate.iri, arguments)
            name = atom.predicate.iri.replace(builtins.SWRLB, "swrlb:")
            rule.obstacle = (
                f"Baobab knows no built-in {name} with {len(arguments)} argument{'s' * (len(arguments) != 1)}"
            )
            return None
        assert isinstance(atom.predicate, m.DataRange)
        try:
            return Call(datatypes.values(atom.predicate, self._definitions), arguments)
        except datatypes.Unsupported as reason:
            rule.obstacle = str(reason)
            return None
        except datatypes.IllFormed as reason:
            raise InputError(str(reason)) from None

    @cached_property
    def recursive(self) -> set[Rule]:
        """The rules that compute values which they may come to read."""
        feeds = defaultdict(list, {role: [sup for sup, _ in sups] for role, sups in self.theory.roles.supers.items()})
        ends = {
            rule: [{atom.predicate for atom in atoms if atom.kind is Kind.VALUE} for atoms in (rule.body, rule.head)]
            for rule in self.rules
        }
        for read, written in ends.values():
            for role in read:
                feeds[role] += written
        return {rule for rule, (read, written) in ends.items() if not read.isdisjoint(reached(written, feeds))}

    def tester(self, role: int) -> Statement | None:
        """A rule that may read the values of a data role. Others of `read_values` are only listed."""
        readers = (self.read_values.get(each) for each in sorted(self.theory.roles.above(role)))
        return next((each for each in readers if each and isinstance(each.axiom, m.DLSafeRule)), None)

    def chains(self) -> list[Rule]:
        """The property chains whose edges are wanted."""

        def edge(role: int, first: int, second: int) -> Atom:
            return Atom(Kind.EDGE, role, first, second) if role > 0 else Atom(Kind.EDGE, -role, second, first)

        return [
            Rule(
                guard,
                [None] * (len(chain) + 1),
                [edge(link, place, place + 1) for place, link in enumerate(chain)],
                [edge(role, 0, len(chain))],
            )
            for chain, role, guard in self.paths.chains()
        ]

    def canonical(self, literal: m.Literal) -> m.Literal:
        """One literal for each value. Raises `Unsupported` if its value is not known."""
        from baobab_owl.logic.rules.operands import identity

        try:
            return self._literals.setdefault(identity(literal), literal)
        except datatypes.IllFormed as reason:
            raise InputError(str(reason)) from None

    def spelt_out(self, data_range: m.DataRange) -> list[m.Node]:
        """The parts of a supported range, and of the definitions that it uses."""
        found = list(m.walk(data_range))
        for node in found:
            if isinstance(node, m.Datatype) and node in self._definitions:
                found += [each for each in m.walk(self._definitions[node]) if each not in found]
        return found

    def value_in(self, mark: int) -> tuple[int, m.Literal] | None:
        """The role and the literal, if the mark gives its carrier that one value."""
        if mark not in self._values:
            theory, forms = self.theory, self.theory.concepts.forms
            self._values[mark] = None
            match forms[max(theory.meaning.get(mark, 0), 0)]:
                case AtLeast(1, role, filler) if mark in theory.data_at_least and filler > 0:
                    if isinstance(form := forms[filler], Values) and isinstance(form.range, m.DataOneOf):
                        self._values[mark] = (role, form.range.literals[0]) if len(form.range.literals) == 1 else None
                case Name(m.DataMinCardinality(1, property, m.DataOneOf((literal,)))):
                    self._values[mark] = theory.roles.number(property), literal
        return self._values[mark]

    def value_mark(self, role: int, literal: m.Literal, cause: Statement, *, present: bool = True) -> int:
        """A signed mark that gives its carrier a value, or denies it one."""
        key = role if present else -role, literal
        if key not in self._value_marks:
            clausifier = self._clausifier
            property = next(each for each, number in self.theory.roles.numbers.items() if number == role)
            assert isinstance(property, m.DataProperty)
            with clausifier.reading(cause, gives_value=present):
                concept = clausifier.concepts.concept(m.DataHasValue(property, literal))
                self._value_marks[key] = clausifier.signed(concept if present else -concept)
        return self._value_marks[key]

    def flag(self, statement: Statement, reason: str) -> int:
        """A mark that no element carries. A part that reports it as met has this gap."""
        if (statement.axiom, reason) not in self._flags:
            mark = self._flags[statement.axiom, reason] = self.theory.new_mark()
            self.theory.gaps.append(Gap(statement, reason, (mark,)))
        return self._flags[statement.axiom, reason]


_CALLS = syntax.BUILT_IN, syntax.RANGE
