"""The outer set that stands in for a circuit of the fit which is given up and cannot be sampled.

It is the projection of the clauses alone, less the cores that the search finds with some effort. No permitted world is
lost, and the part's own circuit removes the forbidden ones later. But the fit may give those weight, so it is inexact.
"""

import math

from baobab_owl import codes
from baobab_owl.engine.enumeration import Enumeration
from baobab_owl.engine.grounder import Grounder
from baobab_owl.engine.hope import can_give_up
from baobab_owl.engine.part import Part, individuals_in
from baobab_owl.engine.refinement import rough
from baobab_owl.engine.solved import Diagrammed
from baobab_owl.logic.theory import Gap

UNFINISHED = (
    f"with it, the scores could be fitted only roughly. Score fewer classes, raise {codes.option('timeout')}, "
    f"or use {codes.switch('independent')}, which needs no fit"
)


def takes_outer_set(grounder: Grounder, part: Part) -> bool:
    """The sampler fits many classes, though not beside nominals. Without those or restrictions, no set is cheaper."""
    is_small = not can_give_up(len(part.facts))
    return not part.has_blanks and bool(grounder.setting.shared or (is_small and grounder.theory.origin))


def outer_set(grounder: Grounder, part: Part, effort: float) -> Diagrammed:
    """Its gaps are the axioms with nominals or restrictions."""
    grounded = grounder.ground(part, ())
    outer = rough(grounded).diagrammed()
    loop = Enumeration(grounded, grounder.unnamed, outer, grounded.policy.listable, math.inf, None)
    naming = (each for each in grounder.setting.general if individuals_in(each.axiom))
    gaps = [Gap(each, UNFINISHED) for each in dict.fromkeys([*naming, *grounder.theory.origin.values()])]
    return Diagrammed(outer.diagrams, loop.unrefuted(effort), [], [], gaps)
