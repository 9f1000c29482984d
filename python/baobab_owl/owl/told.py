"""Which classes are disjoint by what the axioms say outright, without reasoning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


def disjoint_groups(classes: Sequence[m.Class], statements: Iterable[Statement]) -> Iterator[list[m.Class]]:
    """Maximal groups of two or more of the classes that are pairwise disjoint; each class that can be is in one."""
    if len(classes) < 2:
        return
    parents, disjoint = _told(statements)
    below: defaultdict[m.Node, int] = defaultdict(int)  # sets of positions in `classes`, as bits
    for position, start in enumerate(classes):
        pending: list[m.Node] = [start]
        for ancestor in pending:
            if not below[ancestor] >> position & 1:
                below[ancestor] |= 1 << position
                pending += parents.get(ancestor, ())
    apart = [0] * len(classes)
    for operands in disjoint:
        sides = [below[operand] for operand in operands if operand in below]
        everyone = 0
        for side in sides:
            everyone |= side
        for side in sides if len(sides) > 1 else ():
            for position in _positions(side):
                apart[position] |= everyone & ~side
    covered: set[int] = set()
    for seed, candidates in enumerate(apart):
        group = [seed]
        while candidates and seed not in covered:
            later = candidates >> seed << seed
            group.append(next(_positions(later or candidates)))
            candidates &= apart[group[-1]]
        if len(group) > 1:
            covered.update(group)
            yield [classes[position] for position in sorted(group)]


def _positions(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _told(statements: Iterable[Statement]) -> tuple[dict[m.Node, list[m.Node]], list[Sequence[m.Node]]]:
    parents: defaultdict[m.Node, list[m.Node]] = defaultdict(list)
    disjoint: list[Sequence[m.Node]] = []

    def include(sub: m.ClassExpression, sup: m.ClassExpression) -> None:
        if isinstance(sub, m.ObjectUnionOf):
            for operand in sub.operands:
                include(operand, sup)
        elif isinstance(sup, m.ObjectIntersectionOf):
            for operand in sup.operands:
                include(sub, operand)
        elif isinstance(sup, m.ObjectComplementOf):
            disjoint.append((sub, sup.operand))
        elif isinstance(sub, m.ObjectIntersectionOf) and len(sub.operands) == 2 and sup == m.NOTHING:
            disjoint.append(sub.operands)
        else:
            parents[sub].append(sup)

    for statement in statements:
        match statement.axiom:
            case m.SubClassOf(sub, sup):
                include(sub, sup)
            case m.EquivalentClasses((first, *others)):
                for other in others:
                    include(first, other)
                    include(other, first)
            case m.DisjointClasses(operands):
                disjoint.append(operands)
            case m.DisjointUnion(union, operands):
                disjoint.append(operands)
                include(m.ObjectUnionOf(operands), union)
    return parents, disjoint
