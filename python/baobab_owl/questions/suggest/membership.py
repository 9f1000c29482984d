"""The chance that an individual is in a class: directly, or through one below it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from baobab_owl.circuit.counts import sigmoid
from baobab_owl.logic.horn.saturation import Integers
from baobab_owl.questions.suggest.ranker import Ranker
from baobab_owl.questions.suggest.regression import Numbers, fit_logistic
from baobab_owl.questions.suggest.standing import gathered

LEAST = 0.001
"""Text makes nothing certain or impossible: a score stays so far from 0 and 1."""
_PRIOR, _PRECISION = np.array([0.0, 1.0, 0.0, 0.0]), 30.0
_LIKELIEST, _FITTED = 256, 48


class Membership:
    """The ranker divides one missing type among the classes, but an individual may lack several.

    So the share of a class, with all below it, is recalibrated by a logistic regression on the same trials.
    """

    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self._taxonomy = ranker, ranker.standing.taxonomy
        known = ranker.standing.known
        typed = np.count_nonzero(np.diff(known.starts))
        self._usual = np.log((np.bincount(known.above, minlength=self._taxonomy.size) + 0.5) / (typed + 1))

    def _inputs(self, chances: Numbers, classes: Integers) -> Numbers:
        """For each of the classes: 1, its share's logit, the log of its part of all shares, and that of its size."""
        above = self._taxonomy.above
        likeliest = np.argsort(-chances, kind="stable")[:_LIKELIEST]
        weights = np.repeat(chances[likeliest], np.diff(above.starts)[likeliest])
        share = np.bincount(gathered(above, likeliest), weights, len(chances))[classes]
        part, share = np.maximum(share / (chances.sum() or 1), 1e-6), np.clip(share, 1e-6, 1 - LEAST)
        return np.stack([np.ones(len(classes)), np.log(share / (1 - share)), np.log(part), self._usual[classes]], 1)

    @cached_property
    def _weights(self) -> Numbers:
        return self.ranker.kept("membership", self._fit)

    def _fit(self) -> Numbers:
        inputs, truths, importance = [np.empty((0, len(_PRIOR)))], list[bool](), list[float]()
        for trial, evidence in self.ranker.trials():
            own = self._inputs(self.ranker.chances(evidence), evidence.candidates)
            chosen = np.argsort(-own[:, 1], kind="stable")[:_FITTED]
            inputs.append(own[chosen])
            truths += np.isin(evidence.candidates[chosen], trial.lost).tolist()
            importance += [trial.weight] * len(chosen)
        return fit_logistic(np.concatenate(inputs), truths, importance, _PRIOR, _PRECISION)

    def scores(self, subjects: Sequence[int]) -> Iterator[tuple[Numbers, Numbers]]:
        """For every class, the ranker's chance and the score, which is at least that of any class below it.

        A class that is not open has 0 for both.
        """
        below, above = self._taxonomy.above.pairs()
        for evidence in self.ranker.features.of(subjects):
            chances, candidates = self.ranker.chances(evidence), evidence.candidates
            own, scores = np.zeros((2, len(chances)))
            own[candidates] = np.clip(sigmoid(self._inputs(chances, candidates) @ self._weights), LEAST, 1 - LEAST)
            np.maximum.at(scores, above, own[below])
            yield chances, np.where(own > 0, scores, 0)
