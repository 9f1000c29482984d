"""Keys: named individuals of a class that share a value of each key property are equal."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Set
from functools import reduce
from itertools import combinations, product
from operator import and_
from typing import Protocol

from baobab_owl.logic import datatypes
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.data import DataValues
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.normalise import Values
from baobab_owl.logic.theory import NEW, TOP, WORLD, Gap, Theory
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

PLENTY = 2**16
"""A cell with this many values can give every individual its own."""
MOST_SHARING = 64
"""How many individuals that may share a key's values get their lemmas before any model asks for them."""
KEYED = "too many individuals may share this key's values, or those have no names, to try every way"
BOOLEANS = m.Literal("true", m.XSD + "boolean"), m.Literal("false", m.XSD + "boolean")

Named = dict[int, m.NamedIndividual]
Shared = dict[Hashable, m.ClassExpression]
"""Values of a property, each with the restriction that says that an individual has it."""
Holders = dict[int, list[m.ClassExpression]]
"""The terms that may have one combination of values, each with the restrictions that say so."""


class Interpretation(Protocol):
    """What keys need to know of a model."""

    terms: list[int]

    def holds(self, literal: int) -> bool: ...

    def marks(self, term: int) -> Set[int]: ...


def enforce_keys(abox: ABox, model: Interpretation, data: DataValues, gaps: list[Gap]) -> bool:
    """Whether the model obeys every key. If not, a lemma now excludes it."""
    theory, ground = abox.theory, abox.ground
    named, new, lemmas = _named(abox), new_properties(theory), []
    for role, new_property in new.items():
        attached = (data.attach(group) or () for term in model.terms for group in data.groups(model.marks(term)))
        cells = [cell for found in attached for cell, roles in found if role in roles]
        if len(cells) > 1 and not _can_share(cells):
            gaps.append(Gap(Statement(m.FunctionalDataProperty(new_property)), "the key's value was not fixed"))
    for statement, keyed, guard in abox.clausifier.keys:
        key = statement.axiom
        assert isinstance(key, m.HasKey)
        if guard and guard not in model.marks(WORLD):
            continue
        holders: dict[tuple[Hashable, ...], int] = {}
        for term in (term for term in named if keyed in model.marks(term)):
            shared = [_fillers(ground, named, term, property, model.holds) for property in key.object_properties]
            for data_property in key.data_properties:
                values = _values(abox, data, model.marks(term), data_property, new)
                if values is None:
                    gaps.append(Gap(statement, "a key's value is one of a few, which no literal names"))
                shared.append(values or {})
            for combination in product(*shared):
                other = holders.setdefault(combination, term)
                if not model.holds(ground.equality(term, other)):
                    restrictions = [options[value] for options, value in zip(shared, combination, strict=True)]
                    lemmas.append((term, other, keyed, guard, restrictions))
    for lemma in lemmas:
        _state(abox, named, *lemma)
    return not lemmas


def state_keys(abox: ABox, data: DataValues, stated: set[Hashable], *, anchors: bool) -> list[Gap]:
    """Add the lemmas that any model could need, but for those in `stated`. Return the keys that have too many.

    Individuals are grouped by the values that they may be made to have, so those that share none cost nothing.
    """
    ground, named, gaps = abox.ground, _named(abox), []
    for statement, keyed, guard in abox.clausifier.keys:
        assert isinstance(statement.axiom, m.HasKey)
        terms = [term for term in named if keyed in ground.possible(term)]
        holders = _possible_holders(abox, data, statement.axiom, named, terms) if len(terms) > 1 else {}
        if holders is None:
            gaps.append(Gap(statement, KEYED))
            continue
        for values, sharing in holders.items():
            if abox.derivation.links is not None:
                # Those with values of their own each have a shape of their own, and cost less as one part.
                abox.derivation.links.add(tuple(sharing) if len(sharing) > 1 else (*sharing, WORLD))
            if (pairs := _pairs(abox, named, keyed, sharing, anchors)) is None:
                gaps.append(Gap(statement, KEYED))
            for term, other in pairs or ():
                if (lemma := (statement.axiom, guard, values, term, other)) not in stated:
                    stated.add(lemma)
                    _state(abox, named, term, other, keyed, guard, sharing[term])
    return gaps


def _pairs(abox: ABox, named: Named, keyed: int, sharing: Holders, anchors: bool) -> Iterable[tuple[int, int]] | None:
    """The pairs that need a lemma, or None if too many. All can be equated with one that surely has the values."""
    known = abox.ground.solver.known
    for anchor, restrictions in sharing.items() if anchors and len(sharing) > 2 else ():
        having = (abox.affirming(_having(named[anchor], each)) for each in restrictions)
        if abox.ground.mark(anchor, keyed) in known and known.issuperset(having):
            return [(anchor, term) for term in sharing if term != anchor]
    return combinations(sharing, 2) if len(sharing) <= MOST_SHARING else None


def _possible_holders(
    abox: ABox, data: DataValues, key: m.HasKey, named: Named, terms: list[int]
) -> dict[Hashable, Holders] | None:
    """For each combination of values, the terms that may have it. None if the values cannot be listed."""
    ground = abox.ground
    if new_properties(abox.theory):
        return None
    holders: dict[Hashable, Holders] = {}
    for term in terms:
        shared = [
            _fillers(ground, named, term, property, lambda edge: -edge not in ground.solver.known)
            for property in key.object_properties
        ]
        for data_property in key.data_properties:
            if (values := _possible_values(abox.theory, data, ground.possible(term), data_property)) is None:
                return None
            shared.append(values)
        for combination in product(*shared):
            sharing = holders.setdefault(combination, {})
            sharing[term] = [options[value] for options, value in zip(shared, combination, strict=True)]
    return holders


def _named(abox: ABox) -> Named:
    terms = abox.ground.terms if abox.clausifier.keys else ()
    return {term: each for term in terms if isinstance(each := abox.theory.individuals[term], m.NamedIndividual)}


def new_properties(theory: Theory) -> dict[int, m.DataProperty]:
    numbered = theory.roles.numbers.items()
    return {role: each for each, role in numbered if isinstance(each, m.DataProperty) and each.iri.startswith(NEW)}


def _fillers(
    ground: Ground, named: Named, term: int, property: m.ObjectPropertyExpression, holds: Callable[[int], bool]
) -> Shared:
    edges = ground.edges[term].get(ground.theory.roles.number(property), {})
    return {end: m.ObjectHasValue(property, named[end]) for end, edge in edges.items() if end in named and holds(edge)}


def _state(
    abox: ABox, named: Named, term: int, other: int, keyed: int, guard: int, restrictions: list[m.ClassExpression]
) -> None:
    """The two terms are equal, or one is not of the key's class, or lacks one of these values."""
    ground = abox.ground
    literals = [-ground.mark(WORLD, guard or TOP), ground.equality(term, other)]
    for holder in (term, other):
        lacking = (abox.denying(_having(named[holder], value)) for value in restrictions)
        literals += [-ground.mark(holder, keyed), *lacking]
    ground.state(literals)


def _can_share(cells: list[datatypes.ValueSet]) -> bool:
    """Whether one value can be taken from all these cells without its being some other individual's key."""
    common = reduce(and_, cells, datatypes.EVERYTHING)
    return common.size(PLENTY) == PLENTY or (bool(common) and all(cell.size(PLENTY) < PLENTY for cell in cells))


def _having(individual: m.NamedIndividual, restriction: m.ClassExpression) -> m.Atom:
    if isinstance(restriction, m.ObjectHasValue):
        return m.ObjectPropertyAssertion(restriction.property, individual, restriction.value)
    return m.ClassAssertion(restriction, individual)


def _values(
    abox: ABox, data: DataValues, marks: Set[int], property: m.DataProperty, new: dict[int, m.DataProperty]
) -> Shared | None:
    """The values that an element cannot help sharing with another that has them, or None if they have no names."""
    role = abox.theory.roles.number(property)
    found: Shared = {}
    for group in data.groups(marks):
        for cell, roles in data.attach(group) or ():
            if role in roles:
                found |= {new[each]: m.DataSomeValuesFrom(new[each], m.RDFS_LITERAL) for each in roles & new.keys()}
                if (inside := _scarce(abox.theory, group, cell, property)) is None:
                    return None
                found |= inside
    return found


def _possible_values(theory: Theory, data: DataValues, marks: Set[int], property: m.DataProperty) -> Shared | None:
    """All that `_values` can give for some of these marks. Fewer marks have cells that are unions of these."""
    role = theory.roles.number(property)
    found: Shared = {}
    for group in data.groups(marks):
        demands = (theory.data_at_least[mark] for mark in group if mark in theory.data_at_least)
        if wanted := {demand.filler for demand in demands if role in theory.roles.above(demand.role)}:
            for cell, within in data.cells(group):
                if not wanted.isdisjoint(within):
                    if (inside := _scarce(theory, group, cell, property)) is None:
                        return None
                    found |= inside
    return found


def _scarce(theory: Theory, group: Set[int], cell: datatypes.ValueSet, property: m.DataProperty) -> Shared | None:
    """The values of a cell that has too few to give everyone their own, or None if the group does not name them all."""
    if (size := cell.size(PLENTY)) == PLENTY:
        return {}
    restrictions = (theory.data_at_least.get(mark) or theory.data_at_most.get(mark) for mark in group)
    ranges = (theory.concepts.forms[abs(each.filler)] for each in restrictions if each)
    written = (node for form in ranges if isinstance(form, Values) for node in m.walk(form.range))
    literals = {datatypes.value(node): node for node in (*written, *BOOLEANS) if isinstance(node, m.Literal)}
    inside: Shared = {value: m.DataHasValue(property, each) for value, each in literals.items() if value in cell}
    return inside if len(inside) >= size else None
