"""From sets of worlds to circuits, and from circuits and probabilities to the bounds of a part's goals.

A bound is a share of the permitted worlds' weight. Most are the ratio of two roots. In a large part that would take a
root for each individual, so there a bound is, where it can be, the posterior of one variable.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pysdd.sdd import SddNode

from baobab_owl.circuit.counts import Floats, log_counts, marginals
from baobab_owl.circuit.flat import FALSE, Builder, Circuit, first_root
from baobab_owl.circuit.indicators import is_small, with_indicators
from baobab_owl.inference.solving import Solved
from baobab_owl.progress import report

CELLS = 1 << 20
"""How many bounds are held at a time."""
_ALMOST_ONE = np.nextafter(1, 0)


@dataclass(eq=False)
class Circuits:
    circuit: Circuit
    """Its first root is the permitted worlds."""
    roots: NDArray[np.intp]
    """(3, goals): the roots of the worlds that entail a goal, that do not, and that are consistent with it."""
    indicated: Circuit | None
    """The permitted worlds, over the facts and then some indicators."""
    variables: NDArray[np.intp]
    """(2, goals): the variables of `indicated` whose posteriors are the lower and the upper bound. 0: use the roots."""

    @staticmethod
    def of(solved: Solved, facts: Sequence[int], indicate: bool) -> "Circuits":
        """For each goal, `facts` has the variable of the fact that it is, or 0 if it is the next of those solved."""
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
        indicated, variables = None, np.zeros((2, len(facts)), np.intp)
        if functions:
            indicated, variables[*zip(*functions, strict=True)] = with_indicators(
                diagrams, permitted, list(functions.values())
            )
        return Circuits(diagrams.flatten(list(nodes.values())), roots, indicated, variables)

    @staticmethod
    def joined(batches: Sequence["Circuits"]) -> "Circuits":
        """The goals of all the batches, none of which has indicators."""
        if len(batches) == 1:
            return batches[0]
        builder, tops, roots = Builder(batches[0].circuit.variables), list[int](), []
        for batch in batches:
            roots.append(np.where(batch.roots > 0, batch.roots + len(tops), 0))
            tops += builder.include(batch.circuit)[0].tolist()
        indicated = next((batch.indicated for batch in batches if batch.indicated), None)
        return Circuits(
            builder.circuit(tops), np.hstack(roots), indicated, np.hstack([each.variables for each in batches])
        )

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

    def bounds(self, weights: Floats) -> tuple[Floats, Floats]:
        """(copies, goals) for (copies, facts) weights. A lower bound is 1 only if no world of weight doubts it."""
        counts, (pairs, of_goal) = log_counts(self.circuit, weights), self._pairs
        entailing, doubting = counts[:, pairs[0]], counts[:, pairs[1]]
        lower = np.exp(entailing - np.logaddexp(entailing, doubting))
        lower = np.where(doubting > -np.inf, np.minimum(lower, _ALMOST_ONE), 1.0)[:, of_goal]
        upper = np.minimum(np.exp(counts - counts[:, :1]), 1.0)[:, self.roots[2]]
        if self.indicated:
            posteriors = _posteriors(self.indicated, weights, self.variables)
            for bound, variables in zip((lower, upper), self.variables, strict=True):
                bound[:, variables > 0] = posteriors[:, variables[variables > 0] - 1]
        same = (self.roots[0] == self.roots[2]) & (self.variables[0] == self.variables[1])
        return lower, np.where(same, lower, np.maximum(upper, lower))


def _posteriors(circuit: Circuit, facts: Floats, asked: NDArray[np.intp]) -> Floats:
    """(copies, variables). An `asked` one that rounds to 1 stays there only if the worlds without it weigh nothing."""
    weights = np.pad(facts, ((0, 0), (0, circuit.variables - facts.shape[1])), constant_values=0.5)
    posteriors = marginals(circuit, weights)[1]
    wanted = np.bincount(asked.ravel(), minlength=circuit.variables + 1)[1:] > 0
    suspects = np.argwhere((posteriors == 1) & (weights < 1) & wanted)
    for start in range(0, len(suspects), step := max(1, CELLS // weights.shape[1])):
        copies, columns = suspects[start : start + step].T
        without = weights[copies]
        without[np.arange(len(copies)), columns] = 0
        posteriors[copies, columns] = np.where(log_counts(circuit, without)[:, 0] > -np.inf, _ALMOST_ONE, 1)
    return posteriors
