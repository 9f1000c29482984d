"""Whether parts that share nominals can still be compiled apart.

They can if, in every world, each part only points at the nominals: it asks nothing of them that is not certain, and
nothing that could be said of a nominal reaches back along those edges. Models of the parts then fit together, whatever
a question about one of them does to the nominals.
"""

from collections.abc import Callable, Iterable

from baobab_owl.inference.part import Part
from baobab_owl.inference.solving import Grounded
from baobab_owl.logic.ground import Ground, Key
from baobab_owl.logic.saturate import saturate
from baobab_owl.logic.unnamed import Unnamed


def only_point_at(base: Part, parts: Iterable[Part], ground_of: Callable[[Part], Grounded], unnamed: Unnamed) -> bool:
    """`base` has the nominals and whatever is linked to them; `ground_of` grounds a part together with it."""
    alone = ground_of(base).abox
    shared, theory = set(alone.ground.terms), alone.theory
    if saturate(alone, unnamed):
        return False
    settled, mentioned = _settled(alone.ground, shared), set(alone.mentioned)
    roles: set[int] = set()
    for part in parts:
        grounded = ground_of(part)
        ground = grounded.abox.ground
        ground.allow(grounded.variables)
        if saturate(grounded.abox, unnamed) or not _settled(ground, shared) <= settled:
            return False
        for clause in ground.solver.remaining():
            own = any(not shared.issuperset(ground.terms_of(abs(literal))) for literal in clause)
            if own and any(_is_state(ground, abs(literal), shared) for literal in clause):
                return False
        mentioned |= grounded.abox.mentioned
        for each in (ground, unnamed.probe):
            roles.update(role for term in shared for role, ends in each.edges[term].items() if ends.keys() - shared)
    if any(role in theory.roles.composite or theory.roles.disjoint.get(role) for role in roles):
        return False
    reaching = {mark for mark in range(theory.marks + 1) if theory.limited_role(mark) in roles}
    if not reaching.isdisjoint(theory.all_but.keys() | theory.fillers() | mentioned):
        return False
    ground = alone.ground
    return all(
        mark in ground.certain[term] or any(-ground.mark(term, cause) in ground.solver.known for cause in clause.body)
        for clause in theory.clauses
        for mark in reaching.intersection(clause.head)
        for term in shared
    )


def _is_state(ground: Ground, atom: int, shared: set[int]) -> bool:
    """Whether the atom says more of a shared term than that another has an edge to it."""
    key, terms = ground.keys.get(atom), ground.terms_of(atom)
    return key is not None and (shared.issuperset(terms) if len(key) == 3 else not shared.isdisjoint(terms))


def _settled(ground: Ground, shared: set[int]) -> set[tuple[bool, Key]]:
    literals = (literal for literal in ground.solver.trail if _is_state(ground, abs(literal), shared))
    return {(literal > 0, ground.keys[abs(literal)]) for literal in literals}
