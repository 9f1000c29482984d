"""A model that costs nothing to try: one element, in every class and related to itself by every object property.

Ontologies that never say "not", as many large ones do not, have this model, so none of their classes is empty.
"""

from collections.abc import Iterable
from functools import cache

from baobab_owl.logic.normalise import And, AtLeast, Normaliser
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


def has_one_element_model(concepts: Normaliser, statements: Iterable[Statement]) -> bool:
    roles = concepts.roles
    if roles.data or roles.disjoint or m.BOTTOM_OBJECT_PROPERTY in roles.numbers:
        return False

    @cache
    def holds(concept: int) -> bool:
        match concepts.forms[abs(concept)]:
            case And(operands):
                return all(map(holds, operands)) == (concept > 0)
            case AtLeast(count, _, filler):
                return (count == 1 and holds(filler)) == (concept > 0)
        return concept > 0

    named = (holds(concept) for name, concept in concepts.abbreviations.items() if name != m.NOTHING)
    said = (any(map(holds, parts)) for each in statements for parts in concepts.disjunctions(each.axiom))
    return all(named) and all(said)
