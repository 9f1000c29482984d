"""Learn every lemma that the unnamed elements can impose on the individuals.

A search learns a lemma when a model needs it; a circuit stands for all models at once, and needs them all. Once each
kind of individual has had its lemmas, every smallest model of the ground clauses can be completed.
"""

import math
from collections.abc import Hashable
from itertools import combinations, starmap

from baobab_owl import codes
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.candidate_types import situation_of
from baobab_owl.logic.consequences.lemmas import HornLemmas, Questions
from baobab_owl.logic.counting import Clash, state_lemma
from baobab_owl.logic.fixpoint import until_stable
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.keys import state_keys
from baobab_owl.logic.theory import CHILD, WORLD, Gap, Limits
from baobab_owl.logic.type_elimination import TypeElimination
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

TOO_ALIKE = (
    f"it can make named individuals equal in too many ways to list; {codes.switch('unique_names')} rules that out"
)


def saturate(abox: ABox, unnamed: Unnamed, limits: Limits, questions: Questions | None = None) -> list[Gap]:
    """Add the lemmas to the ground theory, and return what they leave out."""
    ground, theory = abox.ground, abox.theory
    gaps: dict[Gap, None] = {}
    clashes: dict[Hashable, list[Clash]] = {}
    learned: dict[Clash, None] = {}
    stated: set[Hashable] = set()
    ground.merging = limits.merging if ground.may_equal is None else math.inf
    horn = HornLemmas(ground, lambda: unnamed.contexts, questions or Questions())
    for _ in until_stable(lambda: (len(stated), horn.count, len(ground.live), len(unnamed.witness_solver.nominals))):
        for term in unnamed.witness_solver.nominals:
            ground.introduce(term)
        ground.close()
        if ground.solver.contradictory:
            return []
        context = tuple(ground.possible(term) for term in (WORLD, *unnamed.witness_solver.nominals))
        situations = [(term, situation_of(ground, unnamed, term)) for term in ground.terms]
        if limits.consequences and theory.at_least and not theory.global_marks:
            before, situations = horn.count, horn.settled(situations)
            abox.unnamed_marks |= unnamed.contexts.met
            if horn.count > before:
                continue
        for term, situation in situations:
            if (situation, context) not in clashes:
                clashes[situation, context] = TypeElimination(
                    abox, unnamed, situation, learned, gaps, limits.types
                ).clashes()
            equated = {pair for clash in clashes[situation, context] for pair in _equated(ground, clash)}
            for clash in clashes[situation, context]:
                if len(equated) > limits.pairs and _equated(ground, clash):
                    gaps[Gap(theory.origin[clash.restrictions[-1]], TOO_ALIKE)] = None
                    continue
                listed = () if clash.is_general(theory) else _listed(ground, term, clash)
                if (term, clash, listed) not in stated:
                    stated.add((term, clash, listed))
                    if crowded := _needs_merging(ground, term, clash, limits.pairs):
                        gaps[Gap(theory.origin[crowded], TOO_ALIKE)] = None
                    else:
                        state_lemma(ground, term, clash, listed, {})
        gaps |= dict.fromkeys(state_keys(abox, unnamed.data, stated, anchors=limits.anchors))
    if ground.unmerged:
        gaps |= dict.fromkeys(Gap(statement, TOO_ALIKE) for statement in sources_of_equality(abox))
    return list(gaps)


def _listed(ground: Ground, term: int, clash: Clash) -> tuple[int, ...]:
    return tuple(sorted({other for mark in clash.restrictions for other in ground.counted(term, mark)}))


def _equated(ground: Ground, clash: Clash) -> list[int]:
    """The equalities between nominals that the lemma offers as a way out. Each multiplies the types to be listed."""
    names, known = ground.theory.nominal_term, ground.solver.known
    facts = sorted(clash.absent) if ground.may_equal is None else ()
    atoms = (ground.mark(other, mark) for other, mark in facts if other > CHILD and mark in names)
    return [atom for atom in atoms if known.isdisjoint((atom, -atom))]


def _needs_merging(ground: Ground, term: int, clash: Clash, most_pairs: int) -> int:
    """An "at most" in the clash that would have too many ways to make its neighbours equal, or 0."""
    known = ground.solver.known
    for mark, room in clash.capacities if ground.may_equal is None else ():
        others = ground.counted(term, mark)
        if 1 < ground.theory.at_most[mark].count - room <= len(others):
            pairs = sum(known.isdisjoint((atom, -atom)) for atom in starmap(ground.equality, combinations(others, 2)))
            if pairs > (0 if ground.unmerged else most_pairs):
                return mark
    return 0


def sources_of_equality(abox: ABox) -> list[Statement]:
    """The number restrictions with too many neighbours, and the axioms that can equate names."""
    ground, theory = abox.ground, abox.theory
    limits = ((term, mark) for term in ground.terms for mark in sorted(ground.possible(term) & theory.at_most.keys()))
    counting = [theory.origin[mark] for term, mark in limits if len(ground.counted(term, mark)) > 1]
    naming = [
        statement
        for statement in (*abox.clausifier.statements, *abox.statements)
        if any(isinstance(node, m.ObjectOneOf | m.SameIndividual | m.HasKey) for node in m.walk(statement.axiom))
    ]
    pair = (each for term in ground.terms_of(ground.unmerged[0]) if (each := theory.individuals[term]))
    return counting + naming or [Statement(m.SameIndividual(tuple(pair)))]
