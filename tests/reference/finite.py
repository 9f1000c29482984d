"""A judge for closed domains that tries every interpretation.

A truth table is an integer with one bit for each interpretation, so that one operation covers them all.
"""

from functools import cache, reduce
from itertools import combinations, product
from operator import and_, or_

from baobab_owl.owl import model as m

from reference.worlds import inclusions, inverse, subsumptions

MOST_ATOMS = 20


def _all(tables):
    return reduce(and_, tables, -1)


def _any(tables):
    return reduce(or_, tables, 0)


def atom_count(case):
    size = len(case.entities(m.NamedIndividual))
    return size * len(case.entities(m.Class)) + size**2 * len(case.entities(m.ObjectProperty))


class ClosedDomain:
    """The domain is the case's named individuals, all different. Other individuals may be any of them."""

    def __init__(self, case):
        self.domain = case.entities(m.NamedIndividual)
        atoms = [*product(case.entities(m.Class), self.domain)]
        atoms += product(case.entities(m.ObjectProperty), self.domain, self.domain)
        self.tables, rows = {}, 1
        for atom in atoms:
            self.tables = {other: table | table << rows for other, table in self.tables.items()}
            self.tables[atom] = ((1 << rows) - 1) << rows
            rows *= 2
        self.everywhere = (1 << rows) - 1
        self.member, self.holds = cache(self.member), cache(self.holds)

    def consistent(self, axioms):
        return bool(self.models(axioms))

    def models(self, axioms):
        """Anonymous individuals, which occur only in assertions, are tried as each element."""
        anonymous = [*{node for axiom in axioms for node in m.walk(axiom) if isinstance(node, m.AnonymousIndividual)}]
        choices = (tuple(zip(anonymous, row, strict=True)) for row in product(self.domain, repeat=len(anonymous)))
        return self.everywhere & _any(_all(self.holds(axiom, choice) for axiom in axioms) for choice in choices)

    def edge(self, role, a, b):
        if isinstance(role, m.ObjectInverseOf):
            return self.edge(role.property, b, a)
        constants = {m.TOP_OBJECT_PROPERTY: -1, m.BOTTOM_OBJECT_PROPERTY: 0}
        return constants[role] if role in constants else self.tables[role, a, b]

    def path(self, chain, a, c):
        if not chain:
            return -(a == c)
        return _any(self.edge(chain[0], a, b) & self.path(chain[1:], b, c) for b in self.domain)

    def at_least(self, number, role, filler, a):
        fillers = [self.edge(role, a, b) & self.member(filler, b) for b in self.domain]
        return _any(map(_all, combinations(fillers, number)))

    def member(self, expression, a):
        match expression:
            case m.Class():
                return -1 if expression == m.THING else 0 if expression == m.NOTHING else self.tables[expression, a]
            case m.ObjectComplementOf(operand):
                return ~self.member(operand, a)
            case m.ObjectIntersectionOf(operands):
                return _all(self.member(operand, a) for operand in operands)
            case m.ObjectUnionOf(operands):
                return _any(self.member(operand, a) for operand in operands)
            case m.ObjectOneOf(individuals):
                return -(a in individuals)
            case m.ObjectHasValue(role, b):
                return self.edge(role, a, b)
            case m.ObjectHasSelf(role):
                return self.edge(role, a, a)
            case m.ObjectSomeValuesFrom(role, filler):
                return self.at_least(1, role, filler, a)
            case m.ObjectAllValuesFrom(role, filler):
                return ~self.at_least(1, role, m.ObjectComplementOf(filler), a)
            case m.ObjectMinCardinality(number, role, filler):
                return self.at_least(number, role, filler, a)
            case m.ObjectMaxCardinality(number, role, filler):
                return ~self.at_least(number + 1, role, filler, a)
            case m.ObjectExactCardinality(number, role, filler):
                return self.at_least(number, role, filler, a) & ~self.at_least(number + 1, role, filler, a)
        raise NotImplementedError(expression)

    def holds(self, axiom, choice):
        element, pairs = (
            (dict(zip(self.domain, self.domain, strict=True)) | dict(choice)),
            product(self.domain, repeat=2),
        )
        match axiom:
            case m.ClassAssertion(expression, a):
                return self.member(expression, element[a])
            case m.ObjectPropertyAssertion(role, a, b):
                return self.edge(role, element[a], element[b])
            case m.NegativeObjectPropertyAssertion(role, a, b):
                return ~self.edge(role, a, b)
            case m.SameIndividual():
                return 0
            case m.DifferentIndividuals():
                return -1
            case m.AsymmetricObjectProperty(role):
                return self.holds(m.DisjointObjectProperties((role, inverse(role))), choice)
            case m.DisjointObjectProperties(roles):
                return ~_any(
                    self.edge(r, a, b) & self.edge(s, a, b) for a, b in pairs for r, s in combinations(roles, 2)
                )
            case m.HasKey(keyed, roles, ()):
                return ~_any(self.share_key(keyed, roles, a, b) for a, b in combinations(self.domain, 2))
        assert subsumptions(axiom) or inclusions(axiom), axiom
        failures = [self.member(c, a) & ~self.member(d, a) for c, d in subsumptions(axiom) for a in self.domain]
        failures += [self.path(c, a, b) & ~self.edge(sup, a, b) for a, b in pairs for c, sup in inclusions(axiom)]
        return ~_any(failures)

    def share_key(self, keyed, roles, a, b):
        shared = (_any(self.edge(role, a, c) & self.edge(role, b, c) for c in self.domain) for role in roles)
        return self.member(keyed, a) & self.member(keyed, b) & _all(shared)
