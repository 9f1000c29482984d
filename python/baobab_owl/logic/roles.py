"""The properties of an ontology as numbers, with what the property axioms say of them.

A role is a signed integer and -r is the inverse of r. An axiom may have a guard, the variable that switches it on;
0 stands for none.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import pairwise

from baobab_owl.graphs import reached
from baobab_owl.logic.pairs import distinct_pairs
from baobab_owl.owl import model as m

UNIVERSAL = 1
Property = m.ObjectPropertyExpression | m.DataProperty
Chain = tuple[int, ...]
START, END = range(2)
"""The two states of a role's automaton, between which its own edges lead."""


class Roles:
    def __init__(self, axioms: Iterable[tuple[m.Axiom, int]]) -> None:
        self.numbers: dict[m.Entity, int] = {}
        self.data: set[int] = set()
        self.supers: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.subs: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.chains: defaultdict[int, list[tuple[Chain, int]]] = defaultdict(list)
        self.disjoint: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.irregular: dict[m.Axiom, tuple[Chain, int]] = {}
        """The chains, with their results, that were left out since no finite automaton follows them."""
        self.left_out: list[tuple[Chain, int, int]] = []
        """The same, each with its guard too."""
        self._synonyms: dict[int, int] = {}
        self._above: dict[int, frozenset[int]] = {}
        self._fed_by: defaultdict[int, list[int]] = defaultdict(list)

        axioms = list(axioms)
        for axiom, guard in axioms:
            if not guard:
                self._merge_synonyms(axiom)
        chains = [found for axiom, guard in axioms if (found := self._read(axiom, guard))]
        self._up, self._down = _steps(self.supers), _steps(self.subs)
        self._keep_regular(chains)
        sources = [UNIVERSAL, -UNIVERSAL, *self.chains]
        self.composite: frozenset[int] = frozenset().union(*map(self.above, sources))
        """The roles that are not simple: they can hold between two elements that no single edge joins."""

    def number(self, expression: Property) -> int:
        if isinstance(expression, m.ObjectInverseOf):
            return -self.number(expression.property)
        role = self.numbers.get(expression) or self.numbers.setdefault(
            expression, UNIVERSAL if expression == m.TOP_OBJECT_PROPERTY else UNIVERSAL + 1 + len(self.numbers)
        )
        if isinstance(expression, m.DataProperty):
            self.data.add(role)
        while role in self._synonyms:
            role = self._synonyms[role]
        return role

    def above(self, role: int) -> frozenset[int]:
        """The role and every role that includes it when all guards are on."""
        if role not in self._above:
            self._above[role] = frozenset(reached([role], self._up))
        return self._above[role]

    def surely_above(self, role: int) -> frozenset[int]:
        """The same when all guards are off."""
        return frozenset(reached([role], self._surely_up))

    @cached_property
    def _surely_up(self) -> dict[int, list[int]]:
        return {role: [sup for sup, guard in sups if not guard] for role, sups in self.supers.items()}

    def below(self, role: int) -> frozenset[int]:
        return frozenset(reached([role], self._down))

    def sources(self, roles: Iterable[int]) -> set[int]:
        """The properties of these roles, and all whose edges may be in a path that implies one."""
        return set(reached(map(abs, roles), self._fed_by))

    def _merge_synonyms(self, axiom: m.Axiom) -> None:
        """Give one number to properties that are declared equivalent, or inverse to each other."""
        match axiom:
            case m.InverseObjectProperties(first, second):
                pairs = [(first, second, -1)]
            case m.EquivalentObjectProperties(operands):
                pairs = [(first, second, 1) for first, second in pairwise(operands)]
            case _:
                return
        for first, second, sign in pairs:
            kept, merged = sorted((self.number(first), sign * self.number(second)), key=abs)
            if abs(kept) != abs(merged):
                self._synonyms.update({merged: kept, -merged: -kept})

    def _read(self, axiom: m.Axiom, guard: int) -> tuple[m.Axiom, Chain, int, int] | None:
        """Record a property axiom, or return it with its parts if it is a chain."""
        number = self.number
        match axiom:
            case m.SubObjectPropertyOf(m.ObjectPropertyChain(properties), sup) if len(properties) > 1:
                return axiom, tuple(map(number, properties)), number(sup), guard
            case m.TransitiveObjectProperty(transitive):
                return axiom, (number(transitive),) * 2, number(transitive), guard
            case m.SubObjectPropertyOf(sub, sup):
                single = sub.properties[0] if isinstance(sub, m.ObjectPropertyChain) else sub
                self._include(number(single), number(sup), guard)
            case m.SubDataPropertyOf(part, whole) if whole != m.TOP_DATA_PROPERTY:
                self._include(number(part), number(whole), guard)
            case m.EquivalentObjectProperties(operands) | m.EquivalentDataProperties(operands):
                for one, other in pairwise(map(number, (*operands, *operands[:1]))):
                    self._include(one, other, guard)
            case m.InverseObjectProperties(first, second):
                self._include(number(first), -number(second), guard)
                self._include(-number(second), number(first), guard)
            case m.SymmetricObjectProperty(symmetric):
                self._include(number(symmetric), -number(symmetric), guard)
            case m.AsymmetricObjectProperty(asymmetric):
                self._separate(number(asymmetric), -number(asymmetric), guard)
            case m.DisjointObjectProperties(operands) | m.DisjointDataProperties(operands):
                for pair in distinct_pairs(operands):
                    self._separate(number(pair[0]), number(pair[1]), guard)
        return None

    def _include(self, sub: int, sup: int, guard: int) -> None:
        if sub != sup and abs(sup) != UNIVERSAL and (sup, guard) not in self.supers[sub]:
            for sign in (1, -1):
                self.supers[sign * sub].append((sign * sup, guard))
                self.subs[sign * sup].append((sign * sub, guard))

    def _separate(self, one: int, other: int, guard: int) -> None:
        for first, second in {(one, other), (other, one), (-one, -other), (-other, -one)}:
            self.disjoint[first].append((second, guard))

    def _keep_regular(self, chains: list[tuple[m.Axiom, Chain, int, int]]) -> None:
        """A chain is regular when its result leads back to none of its links, but for itself at one end."""
        chains = [found for found in chains if abs(found[2]) != UNIVERSAL]
        for sup, subs in self._down.items():
            self._fed_by[abs(sup)] += map(abs, subs)
        for _, chain, sup, _ in chains:
            self._fed_by[abs(sup)] += map(abs, chain)
        for axiom, chain, sup, guard in chains:
            if abs(sup) in self.sources(transition(chain, [sup])[1]):
                self.irregular[axiom] = chain, sup
                self.left_out.append((chain, sup, guard))
                chain = ()
            for sign in (1, -1):
                # An irregular chain leaves its result composite, so that nothing takes its edges for all there is.
                self.chains[sign * sup] += [(tuple(sign * link for link in chain[::sign]), guard)] if chain else []


def transition(chain: Chain, result: Container[int]) -> tuple[int, Chain, int]:
    """What a chain adds to the automaton of its result, which has these names: a path from one state to one."""
    if chain[0] in result:
        return (END, (), START) if len(chain) == 2 and chain[1] in result else (END, chain[1:], END)
    return (START, chain[:-1], START) if chain[-1] in result else (START, chain, END)


def _steps(table: dict[int, list[tuple[int, int]]]) -> dict[int, list[int]]:
    return {role: [other for other, _ in others] for role, others in table.items()}
