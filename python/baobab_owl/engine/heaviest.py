"""The heaviest permitted world of a part that has no circuit.

The heaviest world of some of the clauses is put to the search. If that refutes it, the core is one more clause.
Where all clauses are implications, it is a minimum cut: the classes whose isotonic logit is positive. Else, MaxSAT.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.fitting.isotonic import isotonic
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import Part
from baobab_owl.engine.sampling.clauses import LEMMAS, Clause, about_facts, close, numbered
from baobab_owl.logic.sat import Core
from baobab_owl.logic.theory import Gap

Mask = NDArray[np.bool_]

_UNITS = 1e9
"""MaxSAT takes whole weights, so it counts logits in this many parts."""


def heaviest_worlds(compiler: Compiler, part: Part, logits: Floats) -> tuple[Mask, list[Gap]] | None:
    """For (copies, facts) logits: the worlds, and why one may be forbidden after all. None if a copy has no world."""
    grounded = compiler.ground(part)
    close(grounded, compiler.unnamed, LEMMAS)
    search, variables = grounded.search(compiler.unnamed), np.array(grounded.variables)
    numbers = {sign * atom: sign * i for i, atom in enumerate(grounded.variables, 1) for sign in (1, -1)}
    stated: list[Clause] = []
    for family in ([each + 1 for each in family] for family in part.families):
        stated += [tuple(family), *((-one, -other) for one, other in combinations(family, 2))]
    worlds: list[Mask] = []
    clauses = about_facts(numbered(grounded).clauses, len(variables))
    while len(worlds) < len(logits):
        if (world := _heaviest([*clauses, *stated], logits[len(worlds)])) is None:
            return None
        if isinstance(found := search.solve(np.where(world, variables, -variables).tolist()), Core):
            stated.append(tuple(sorted(-numbers[each] for each in found.literals)))
            clauses = about_facts(numbered(grounded).clauses, len(variables))
        else:
            worlds.append(world)
    return np.array(worlds), search.inexact


def _heaviest(clauses: list[Clause], logits: Floats) -> Mask | None:
    certain = [(i if logit > 0 else -i,) for i, logit in enumerate(logits.tolist(), 1) if abs(logit) == np.inf]
    units = {each[0] for each in (*clauses, *certain) if len(each) == 1}
    if () in clauses or any(-each in units for each in units):
        return None
    if all(len(each) == 1 or (len(each) == 2 and each[0] < 0 < each[1]) for each in clauses):
        values, edges = logits.copy(), abs(np.array([each for each in clauses if len(each) == 2], np.intp)) - 1
        values[[abs(each) - 1 for each in units]] = [each * np.inf for each in units]
        children, parents = edges.reshape(-1, 2).T.copy()
        values = isotonic(values, children, parents, np.array([0, len(values)]), len(values))
        return None if np.isnan(values).any() else values > 0
    formula = WCNF()
    formula.extend(map(list, (*clauses, *certain)))
    for atom, logit in enumerate(logits.tolist(), 1):
        if abs(logit) < np.inf:
            formula.append([atom if logit > 0 else -atom], weight=1 + round(abs(logit) * _UNITS))
    with RC2Stratified(formula, blo="full", adapt=True, exhaust=True, minz=True) as solver:
        model = solver.compute()
    return None if model is None else np.isin(np.arange(1, len(logits) + 1), model)
