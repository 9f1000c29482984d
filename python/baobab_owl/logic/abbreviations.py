"""Defined classes that no other axiom relies on. Each is only a short name for its definition.

Such a class needs no clause that obliges its members to the definition: an element that is seen to meet the definition
meets it already. A search is thus spared a second set of neighbours, made to show what the first one shows.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

Definition = tuple[m.Class, m.ClassExpression, Statement]


def abbreviations(certain: Sequence[Statement], kept: Iterable[m.Node]) -> list[Definition]:
    """The classes that occur in one definition, in those of other such classes, and nowhere else, nor in `kept`.

    Each comes after those that it uses.
    """
    definitions: dict[m.Entity, Definition] = {}
    others: list[m.Node] = [m.THING, m.NOTHING, *kept]
    for statement in certain:
        match statement.axiom:
            case m.EquivalentClasses((m.Class() as name, meaning) | (meaning, m.Class() as name)) if (
                name not in definitions and not isinstance(meaning, m.Class)
            ):
                definitions[name] = name, meaning, statement
            case _:
                others.append(statement.axiom)
    used = {name: m.signature([meaning]) for name, (_, meaning, _) in definitions.items()}
    users = Counter(m.signature(others) if definitions else ())
    users.update(entity for entities in used.values() for entity in entities)
    free = [name for name in definitions if not users[name]]
    for entity in free:
        users.subtract(used[entity])
        free += (each for each in used[entity] if each in definitions and not users[each])
    return [definitions[name] for name in reversed(free)]
