"""Projection world by world, with the decision procedure. It is exact wherever that is, and suits few worlds."""

from collections.abc import Sequence, Set

from pysdd.sdd import SddNode

from baobab_owl.circuit.sdd import Diagrams
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.search import Search
from baobab_owl.progress import report


def possible_worlds(
    search: Search, diagrams: Diagrams, switches: Set[int], candidates: dict[int, SddNode]
) -> dict[int, SddNode]:
    """For each literal, those of its candidate worlds in which it can hold.

    A model with a switch on is a model with it off, and a core rules out every world that agrees with it, so far fewer
    worlds are looked at than there are.
    """
    undecided = dict(candidates)
    possible = dict.fromkeys(candidates, diagrams.false)
    for target in candidates:
        while not undecided[target].is_false():
            report("Deciding the worlds one by one")
            world = _pick(diagrams, undecided[target])
            point = diagrams.all_of(map(diagrams.literal, world))
            needed = (diagrams.literal(literal) for literal in world if literal not in switches)
            alike = diagrams.all_of(needed) if switches else point
            assumed = [literal for literal in world if -literal not in switches]
            asked = [literal for literal, rest in undecided.items() if not (rest & point).is_false()]
            for literal, core in search.decide(assumed, asked):
                if core is None:
                    possible[literal] |= alike & candidates[literal]
                    undecided[literal] &= ~alike
                    continue
                excluded = ~diagrams.all_of(map(diagrams.literal, core.literals))
                for other in undecided if literal == TRUE else (literal,):
                    undecided[other] &= excluded
    return possible


def _pick(diagrams: Diagrams, worlds: SddNode) -> Sequence[int]:
    """One of the worlds, with as much true as can be."""
    world = []
    for atom in diagrams.shown:
        with_it = worlds & diagrams.literal(atom)
        world.append(-atom if with_it.is_false() else atom)
        worlds = worlds if with_it.is_false() else with_it
    return world
