"""Keys: named individuals of a class that share a value of each key property are equal."""

from __future__ import annotations

from collections.abc import Hashable, Set
from functools import reduce
from itertools import product
from operator import and_
from typing import TYPE_CHECKING

from baobab_owl.logic import datatypes
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.data import DataValues
from baobab_owl.logic.normalise import Values
from baobab_owl.logic.theory import NEW, TOP, WORLD, Gap
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

if TYPE_CHECKING:
    from baobab_owl.logic.search import Model

PLENTY = 2**16
"""A cell with this many values can give every individual its own."""
BOOLEANS = m.Literal("true", m.XSD + "boolean"), m.Literal("false", m.XSD + "boolean")


def enforce_keys(abox: ABox, model: Model, data: DataValues, gaps: list[Gap]) -> bool:
    """Whether the model obeys every key. If not, a lemma now excludes it."""
    theory, ground = abox.theory, abox.ground
    terms = ground.terms if abox.clausifier.keys else ()
    named = {term: each for term in terms if isinstance(each := theory.individuals[term], m.NamedIndividual)}
    lemmas = []
    new = {
        role: each
        for each, role in theory.roles.numbers.items()
        if isinstance(each, m.DataProperty) and each.iri.startswith(NEW)
    }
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
            shared: list[dict[Hashable, m.ClassExpression]] = []
            for property in key.object_properties:
                edges = ground.edges[term].get(theory.roles.number(property), {})
                fillers = (other for other, atom in edges.items() if other in named and model.holds(atom))
                shared.append({other: m.ObjectHasValue(property, named[other]) for other in fillers})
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
    for term, other, keyed, guard, restrictions in lemmas:
        literals = [-ground.mark(WORLD, guard or TOP), ground.equality(term, other)]
        for holder in (term, other):
            literals += [-ground.mark(holder, keyed), *(_lacking(abox, named[holder], value) for value in restrictions)]
        ground.state(literals)
    return not lemmas


def _can_share(cells: list[datatypes.ValueSet]) -> bool:
    """Whether one value can be taken from all these cells without its being some other individual's key."""
    common = reduce(and_, cells, datatypes.EVERYTHING)
    return common.size(PLENTY) == PLENTY or (bool(common) and all(cell.size(PLENTY) < PLENTY for cell in cells))


def _lacking(abox: ABox, individual: m.NamedIndividual, restriction: m.ClassExpression) -> int:
    if isinstance(restriction, m.ObjectHasValue):
        return abox.denying(m.ObjectPropertyAssertion(restriction.property, individual, restriction.value))
    return abox.denying(m.ClassAssertion(restriction, individual))


def _values(
    abox: ABox, data: DataValues, marks: Set[int], property: m.DataProperty, new: dict[int, m.DataProperty]
) -> dict[Hashable, m.ClassExpression] | None:
    """The values that an element cannot help sharing with another that has them, or None if they have no names."""
    concepts, role = abox.theory.concepts, abox.theory.roles.number(property)
    found: dict[Hashable, m.ClassExpression] = {}
    for group in data.groups(marks):
        for cell, roles in data.attach(group) or ():
            if role in roles:
                found |= {new[each]: m.DataSomeValuesFrom(new[each], m.RDFS_LITERAL) for each in roles & new.keys()}
            if role in roles and (size := cell.size(PLENTY)) < PLENTY:
                restrictions = (
                    abox.theory.data_at_least.get(mark) or abox.theory.data_at_most.get(mark) for mark in group
                )
                ranges = (concepts.forms[abs(each.filler)] for each in restrictions if each)
                written = (node for form in ranges if isinstance(form, Values) for node in m.walk(form.range))
                literals = {
                    datatypes.value(node): node for node in (*written, *BOOLEANS) if isinstance(node, m.Literal)
                }
                inside = {value: m.DataHasValue(property, each) for value, each in literals.items() if value in cell}
                if len(inside) < size:
                    return None
                found |= inside
    return found
