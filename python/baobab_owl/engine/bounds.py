"""From sets of worlds to circuits, and from circuits and probabilities to the bounds of a part's goals.

A bound is a share of the permitted worlds' weight. Most are the ratio of two roots. In a large part that would take a
root for each individual, so there a bound is, where it can be, the posterior of one variable.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import OPEN, Floats, log_counts_at, marginals_at, possible_literals, sigmoid
from baobab_owl.circuit.flat import FALSE, Builder, Circuit, first_root
from baobab_owl.compilers.indicators import is_small, with_indicators
from baobab_owl.compilers.sdd import SddNode
from baobab_owl.engine.solved import Solved
from baobab_owl.engine.wide import Wide
from baobab_owl.progress import report

CELLS = 1 << 20
"""How many bounds are held at a time."""


@dataclass(eq=False)
class Circuits:
    circuit: Circuit
    """Its first root is the permitted worlds."""
    roots: NDArray[np.intp]
    """(3, goals): the roots of the worlds that entail a goal, that do not, and that are consistent with it."""
    indicated: list[Circuit]
    """Each is the permitted worlds, over the facts and then some indicators, whose numbers run on through the list."""
    variables: NDArray[np.intp]
    """(2, goals): the variables of `indicated` whose posteriors are the lower and the upper bound. 0: use the roots."""

    @staticmethod
    def of(solved: Solved, facts: Sequence[int], indicate: bool) -> "Circuits":
        """For each goal, `facts` has the variable of the fact that it is, or 0 if it is the next of those solved."""
        if isinstance(solved, Wide) and (circuits := _of_wide(solved, facts)):
            return circuits
        solved = solved.diagrammed()
        diagrams, permitted = solved.diagrams, solved.permitted
        answers = zip(solved.affirming, solved.denying, strict=True)
        indicate = indicate and not permitted.is_true()
        nodes, functions = {permitted.id: permitted}, dict[tuple[int, int], SddNode]()
        places: dict[int, int] = {diagrams.true.id: permitted.id}
        rows = []

        def root(condition: SddNode) -> int:
            if condition.id not in places:
                worlds = permitted & condition
                places[condition.id] = nodes.setdefault(worlds.id, worlds).id
            return places[condition.id]

        for goal, fact in enumerate(facts):
            report("Compiling the questions", goal, len(facts))
            row = [permitted.id] * 3
            if fact:
                functions[0, goal] = functions[1, goal] = diagrams.manager.literal(fact)
            else:
                yes, no = next(answers)
                if indicate and is_small(no):
                    functions[0, goal] = ~no
                else:
                    row[:2] = root(~no), root(no)
                if indicate and is_small(yes):
                    functions[1, goal] = yes
                else:
                    row[2] = root(yes)
            rows.append(row)
        position = {key: index for index, key in enumerate(nodes)}
        roots = np.array([position[key] for row in rows for key in row], np.intp).reshape(-1, 3).T
        indicated, variables = [], np.zeros((2, len(facts)), np.intp)
        if functions:
            wider, numbers = with_indicators(diagrams, permitted, list(functions.values()))
            indicated, variables[*zip(*functions, strict=True)] = [wider], numbers
        return Circuits(diagrams.flatten(list(nodes.values())), roots, indicated, variables)

    @staticmethod
    def joined(batches: Sequence["Circuits"]) -> "Circuits":
        """The goals of all the batches."""
        if len(batches) == 1:
            return batches[0]
        facts = batches[0].circuit.variables
        builder, tops, roots = Builder(facts), list[int](), []
        indicated, variables = list[Circuit](), []
        for batch in batches:
            roots.append(np.where(batch.roots > 0, batch.roots + len(tops), 0))
            tops += builder.include(batch.circuit)[0].tolist()
            before = sum(each.variables - facts for each in indicated)
            variables.append(np.where(batch.variables > facts, batch.variables + before, batch.variables))
            indicated += (each for each in batch.indicated if each.variables > facts)
        indicated = indicated or next((batch.indicated for batch in batches if batch.indicated), [])
        circuit = builder.circuit(tops, is_smooth=all(batch.circuit.is_smooth for batch in batches))
        return Circuits(circuit, np.hstack(roots), indicated, np.hstack(variables))

    @cached_property
    def permitted(self) -> Circuit:
        return first_root(self.circuit)

    @cached_property
    def _pairs(self) -> tuple[NDArray[np.intp], list[int]]:
        """The distinct pairs of an entailing and a doubting root, and the pair of each goal. Many goals share one."""
        pairs: dict[tuple[int, int], int] = {}
        of_goal = [pairs.setdefault(pair, len(pairs)) for pair in zip(*self.roots[:2].tolist(), strict=True)]
        return np.array(list(pairs), np.intp).reshape(-1, 2).T, of_goal

    def never_entailed(self) -> NDArray[np.bool_]:
        never: NDArray[np.bool_] = self.circuit.roots[self.roots[0]] == FALSE
        return never

    def always_possible(self) -> NDArray[np.bool_]:
        always: NDArray[np.bool_] = (self.roots[2] == 0) & (self.variables[1] == 0)
        return always

    def bounds(self, logits: Floats) -> tuple[Floats, Floats]:
        """(copies, goals) for (copies, facts) logits. However little a world weighs, it keeps a bound from 0 or 1."""
        counts, (pairs, of_goal) = log_counts_at(self.circuit, logits), self._pairs
        lower = share(counts[:, pairs[0]], counts[:, pairs[1]])[:, of_goal]
        upper = np.where(counts > -np.inf, np.clip(np.exp(counts - counts[:, :1]), OPEN[0], 1), 0.0)[:, self.roots[2]]
        if self.indicated:
            first, *others = (_posteriors(circuit, logits) for circuit in self.indicated)
            posteriors = np.hstack([first, *(each[:, logits.shape[1] :] for each in others)])
            for bound, variables in zip((lower, upper), self.variables, strict=True):
                bound[:, variables > 0] = posteriors[:, variables[variables > 0] - 1]
        same = (self.roots[0] == self.roots[2]) & (self.variables[0] == self.variables[1])
        return lower, np.where(same, lower, np.maximum(upper, lower))


def _of_wide(solved: Wide, facts: Sequence[int]) -> Circuits | None:
    """Every bound is a posterior, or the share of all worlds or of none."""
    answers, literal = zip(solved.affirming, solved.denying, strict=True), solved.diagrams.manager.literal
    pairs = ((literal(fact), ~literal(fact)) if fact else next(answers) for fact in facts)
    if (indicated := solved.indicated([condition for yes, no in pairs for condition in (~no, yes)])) is None:
        return None
    variables = np.array(indicated.variables, np.intp).reshape(-1, 2).T
    entailed, possible = np.array(indicated.sometimes, np.bool_).reshape(-1, 2).T
    roots = np.stack([~entailed, entailed & (variables[0] == 0), ~possible]).astype(np.intp)
    circuit = replace(solved.permitted, roots=np.array([solved.permitted.roots[0], FALSE], np.int32))
    return Circuits(circuit, roots, indicated.circuits if variables.any() else [], variables)


def share(yes: Floats, no: Floats) -> Floats:
    """yes / (yes + no), from their logs. It is 0 or 1 only where one is nothing, and NaN where both are."""
    with np.errstate(invalid="ignore"):
        odds = yes - no
    shares = sigmoid(odds)
    return np.where(np.isfinite(odds), np.clip(shares, *OPEN), shares)


def _posteriors(circuit: Circuit, facts: Floats) -> Floats:
    """(copies, variables). One that rounds to 0 or 1 stays there only if the other worlds weigh nothing."""
    logits = np.pad(facts, ((0, 0), (0, circuit.variables - facts.shape[1])))
    posteriors = marginals_at(circuit, logits)[1]
    if ((posteriors == 0) | (posteriors == 1))[np.isfinite(logits)].any():
        return np.where(possible_literals(circuit, logits).all(axis=2), np.clip(posteriors, *OPEN), posteriors)
    return posteriors
