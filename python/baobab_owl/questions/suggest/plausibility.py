"""Whether a subsumption that does not follow is plausible: how likely are the single edges that would give it?"""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from baobab_owl.circuit.counts import sigmoid
from baobab_owl.progress import report
from baobab_owl.questions.suggest.features import Features
from baobab_owl.questions.suggest.ranker import STAGE, Ranker
from baobab_owl.questions.suggest.regression import Numbers, fit_logistic
from baobab_owl.questions.suggest.standing import Taxonomy, gathered

EXAMPLES = 300
_PRIOR, _PRECISION = np.array([3.0, 0.9, -0.6, -0.3]), 3.0
_TINY = 1e-7


class Plausibility:
    """The score of `A SubClassOf B` rises with the summed chances of the edges from above A to below B.

    It is calibrated so that hidden subsumptions and near misses weigh the same, which puts the verdict at one half.
    """

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker
        self._last: dict[int, Numbers] = {}

    def score(self, sub: int, sup: int) -> float:
        chances = self._chances(sub)
        enough = chances[self._ranker.standing.taxonomy.below.row(sup)]
        return float(sigmoid(_inputs(enough, chances) @ self._weights))

    def given(self, sub: int, enough: Sequence[float]) -> float:
        """For any statement about this class, given the chances of edges that entail it."""
        return float(sigmoid(_inputs(enough, self._chances(sub)) @ self._weights))

    def _chances(self, sub: int) -> Numbers:
        """The next class that is asked about often has the same ancestors."""
        above = self._ranker.standing.taxonomy.above.row(sub)
        self._last = {each: self._last[each] for each in above if each in self._last}
        return self._summed(self._ranker.features, sub, self._last)

    def _summed(self, features: Features, sub: int, known: dict[int, Numbers]) -> Numbers:
        """For each class, the chances that it is a missing parent of this one or of one above it."""
        above = features.standing.taxonomy.above.row(sub)
        for evidence in features.of([each for each in above if each not in known]):
            known[evidence.subject] = self._ranker.chances(evidence)
        return np.asarray(np.sum([known[each] for each in above], 0))

    @cached_property
    def _weights(self) -> Numbers:
        return self._ranker.kept("plausibility", self._fit)

    def _fit(self) -> Numbers:
        examples = list(self._examples())
        truths = np.array([true for _, true in examples], np.bool_)
        importance = np.where(truths, 1, truths.sum() / max((~truths).sum(), 1))
        inputs = np.reshape([each for each, _ in examples], (-1, len(_PRIOR)))
        return fit_logistic(inputs, truths, importance, _PRIOR, _PRECISION)

    def _examples(self) -> Iterator[tuple[Numbers, bool]]:
        """Of a subject, or a class below it: what it lost, and a near miss of each kind."""
        rng, whole, folds = random.Random(0), self._ranker.standing.taxonomy, self._ranker.folds
        share = min(1, 1.5 * EXAMPLES / max(sum(len(trials) for _, trials in folds), 1))
        chosen = [(features, rng.sample(trials, round(share * len(trials)))) for features, trials in folds]
        done, total = 0, sum(len(trials) for _, trials in chosen)
        for features, trials in chosen:
            rest, known = features.standing.taxonomy, dict[int, Numbers]()
            for trial in trials:
                report(STAGE, done := done + 1, total)
                sub = rng.choice(rest.below.row(trial.subject)) if rng.random() < 0.3 else trial.subject
                lost = (trial.lost if rng.random() < 0.3 else trial.direct).tolist()
                lost = [each for each in lost if each not in rest.above.row(sub)]
                asked = [(rng.choice(lost), True)] if lost else []
                asked += [(rng.choice(each), False) for each in near_misses(whole, sub) if each]
                chances = self._summed(features, sub, known)
                yield from ((_inputs(chances[rest.below.row(sup)], chances), true) for sup, true in asked)


def near_misses(taxonomy: Taxonomy, sub: int) -> list[list[int]]:
    """The siblings of a class, its cousins, its parents' siblings and those of higher classes, all unrelated."""
    parents = taxonomy.parents.row(sub)
    siblings = gathered(taxonomy.children, parents)
    uncles = np.setdiff1d(gathered(taxonomy.children, gathered(taxonomy.parents, parents)), parents)
    cousins = np.setdiff1d(gathered(taxonomy.children, uncles), siblings)
    higher = np.setdiff1d(gathered(taxonomy.children, taxonomy.above.row(sub)), [*siblings, *uncles])
    broad = higher[np.diff(taxonomy.children.starts)[higher] > 0]
    related = [*taxonomy.above.row(sub), *taxonomy.below.row(sub)]
    return [np.setdiff1d(each, related).tolist() for each in (siblings, cousins, uncles, broad)]


def _inputs(enough: Sequence[float] | Numbers, chances: Numbers) -> Numbers:
    """Many edges that would each suffice gather some chance by their number alone."""
    return np.log([np.e, np.sum(enough) + _TINY, chances.sum() + _TINY, max(len(enough), 1)])
