"""What is to be sampled: the clauses that the copies of a part share, and each copy's scores and labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pysat.solvers import Minisat22

from baobab_owl.circuit.counts import Floats, log_sigmoid, logit
from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.sampling import population
from baobab_owl.engine.sampling.clauses import Clause, Numbered, beyond
from baobab_owl.engine.sampling.population import Bits
from baobab_owl.engine.sampling.projection import regressed
from baobab_owl.engine.sampling.propagation import Clauses, coded, implied, joined, packed, vivified
from baobab_owl.engine.sampling.reduction import renamed


class Sampler:
    """What the copies of a part share."""

    def __init__(
        self,
        theory: Numbered,
        known: list[Clause],
        prior: list[Clause],
        families: list[list[int]],
        own: list[int],
        *,
        reduces: bool = True,
    ) -> None:
        """All worlds obey `known`, and the fit `prior`. `own` has the fact that each goal is, from 1, or 0."""
        self.theory, self.families, self.own = beyond(theory, known), families, np.array(own, np.intp)
        facts, self.is_all_prior, self.reduces = theory.facts, known is prior, reduces
        evidence, prior = vivified(sorted(set(known).difference(prior)), facts), vivified(prior, facts)
        self.is_fitted, self.is_related = bool(prior) or self.is_all_prior, bool(prior)
        prior = [*(tuple(each + 1 for each in family) for family in families), *prior]
        self.prior, self.evidence = packed(prior, facts), packed(evidence, facts)
        self._all, self._is_empty = joined(self.prior, self.evidence), () in (*prior, *evidence)
        self.family_of = np.full(facts, -1, np.intp)
        for number, family in enumerate(families):
            self.family_of[family] = number
        self.in_family = self.family_of >= 0
        self.is_free = np.diff(self.prior.first_use[::2]) == 0
        pairs = [(-a - 1, b - 1) for a, b in (each for each in prior if len(each) == 2) if a < 0 < b]
        edges = np.array(pairs, np.intp).reshape(-1, 2)
        self.edges = edges[~self.in_family[edges].any(axis=1)].T.copy()
        self._ask(packed(self.theory.clauses, theory.atoms), coded([*theory.denying, *theory.affirming]))
        self._is_watched = np.isin(np.arange(facts), np.append(self.shown, self.evidence.literals >> 1)) | (not reduces)
        self.solver = Minisat22(bootstrap_with=[list(each) for each in (*prior, *evidence, *theory.clauses) if each])
        for family in families:
            self._at_most_one([each + 1 for each in family])

    def _ask(self, rest: Clauses, asked: Indexes) -> None:
        """Number the atoms that forward chaining needs. The helpers that are in no clause share the last number."""
        used = np.unique(np.append(rest.literals, asked[asked < 2 * self.theory.facts]) >> 1)
        places = np.full(self.theory.atoms + 1, len(used))
        places[used] = np.arange(len(used))
        self.shown, self._rest = used[used < self.theory.facts], renamed(rest, places)
        self.asked, questions = np.unique(2 * places[asked >> 1] + (asked & 1), return_inverse=True)
        self.questions = questions.reshape(2, -1)
        """For each goal that is no fact, which of `asked` denies it and which affirms it."""

    def _at_most_one(self, members: list[int]) -> None:
        first = max(self.solver.nof_vars(), self.theory.facts) + 1
        for seen, member in enumerate(members, first):
            self.solver.add_clause([-member, seen])
            if seen > first:
                self.solver.append_formula([[1 - seen, seen], [1 - seen, -member]])

    def decided(self, x: Bits, literals: Indexes) -> tuple[Bits, Bits]:
        """For no literal and then each of these: the worlds in which it can hold, and those that a guess left open.

        `x` has the facts of `shown`.
        """
        can, open_ = np.zeros((2, 1 + len(literals), x.shape[1]), np.uint64)
        atoms = np.zeros((len(self._rest.first_use) // 2, x.shape[1]), np.uint64)
        atoms[: len(x)] = x
        population.decide(atoms, len(x), self._rest, np.arange(len(self._rest.starts) - 1), literals, can, open_)
        return can, open_

    def copy(self, marginals: Floats, labels: Floats) -> "Copy | None":
        """`labels` is infinite where a fact is settled. None if no world is permitted."""
        facts, odds = self.theory.facts, logit(marginals)
        settled = np.flatnonzero(np.isinf(labels) | np.isinf(odds))
        signs = np.sign(np.where(np.isinf(labels), labels, odds)[settled]).astype(np.intp)
        units, rescues = ((settled + 1) * signs).tolist(), []
        for sign in (-1, 1):
            self.solver.set_phases([sign * each for each in range(1, facts + 1)])
            if self._is_empty or not self.solver.solve(units):
                return None
            rescues.append(np.where(np.isin(np.arange(1, facts + 1), self.solver.get_model()), -1, 0))
        certain = np.flatnonzero(np.isinf(odds))
        certain = implied(self.prior, 2 * certain + (odds[certain] < 0))
        odds[certain >> 1] = np.where(certain & 1, -np.inf, np.inf)
        wanted, forced = np.exp(log_sigmoid(regressed(odds, self.edges))), implied(self._all, coded(units))
        forced = forced[np.lexsort([-abs(wanted[forced >> 1] - (forced & 1)), forced & 1])]
        free = forced[self.is_free[forced >> 1]]
        wanted[free >> 1] = 1 - (free & 1)
        scores = np.where(self.in_family & (odds < np.inf), log_sigmoid(odds), odds)
        return Copy(self, scores, wanted, self._is_watched | np.isinf(labels), forced, rescues)


@dataclass(eq=False)
class Copy:
    sampler: Sampler
    scores: Floats
    """Logits, and in a family logs."""
    wanted: Floats
    """The marginals that the hierarchy alone would give."""
    is_pinned: NDArray[np.bool_]
    """The facts that must be sampled, whatever their place in the hierarchy."""
    forced: Indexes
    """The literals that the labels imply, the most probable first, but the true classes before the false ones.

    Worlds without a class say nothing of its subclasses, which are far more than the superclasses."""
    rescues: list[Indexes]
    """Two permitted worlds, with -1 for true: one with few facts, and one with many."""

    def drawn(self, words: int, rng: np.random.Generator) -> tuple[Bits, Indexes]:
        """Worlds with the wanted marginals, in which a likelier class holds wherever a less likely one does."""
        rows = 64 * words
        counts = np.minimum(self.wanted * rows + (rounding := rng.random()), rows).astype(np.intp)
        x = population.nested(counts, np.argsort(counts), rng.permutation(rows))
        for family in self.sampler.families:
            shares = self.wanted[family].cumsum()
            ends = np.minimum(shares / shares[-1] * rows + rounding, rows).astype(np.intp)
            within = population.nested(ends, np.arange(len(ends)), rng.permutation(rows))
            x[family] = within
            x[family[1:]] &= ~within[:-1]
            counts[family] = np.diff(ends, prepend=0)
        population.shuffle(x, np.flatnonzero(self.sampler.is_free), rng)
        return x, counts
