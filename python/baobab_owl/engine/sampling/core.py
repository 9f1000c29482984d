"""A fitted population on those variables that need sampling, and what it says of the goals after the evidence."""

import numpy as np

from baobab_owl.circuit.counts import Floats, log_sigmoid
from baobab_owl.engine.sampling import population
from baobab_owl.engine.sampling.conditioning import condition, redraw
from baobab_owl.engine.sampling.extremes import between
from baobab_owl.engine.sampling.mixing import mix
from baobab_owl.engine.sampling.population import ALL, Bits
from baobab_owl.engine.sampling.propagation import Clauses, joined
from baobab_owl.engine.sampling.reduction import blocks, peeled, renamed, ties
from baobab_owl.engine.sampling.sampler import Copy
from baobab_owl.engine.sampling.tally import Survey

_BETWEEN_LOOKS = 12
"""The sweeps between two looks at one population."""
_CHUNKS, _REDRAWS = 4, 12
"""Evidence other than labels comes in so many parts. After each, the independent facts are redrawn so often."""


class Core:
    def __init__(self, copy: Copy, prior: Clauses, x: Bits) -> None:
        """`x` keeps the clauses of the prior."""
        sampler, self._copy, rows = copy.sampler, copy, 64 * x.shape[1]
        before = population.counted(x) / rows
        # A tie that the labels might part is not taken: there the two rescues differ.
        first, block = blocks(
            ties(sampler.edges if sampler.reduces else sampler.edges[:, :0], before, *copy.rescues), len(x)
        )
        stays, anchors = peeled(prior := renamed(prior, block), np.bincount(block, copy.is_pinned) > 0)
        self._rows, self._x = first[stays], x[first[stays]]
        self.places = anchors[block]
        """For each fact, the variable that it is or that it hangs under, or -1."""
        own = np.where(stays[block], self.places, -1)
        prior, evidence = renamed(prior, np.where(stays, anchors, -1)), renamed(sampler.evidence, own)
        forced = 2 * own[copy.forced >> 1] + (copy.forced & 1)
        self._f = joined(prior, evidence, units=list(dict.fromkeys(forced[forced >= 0].tolist())))
        clauses, ends = np.arange(len(self._f.starts) - 1), np.cumsum([len(prior.starts) - 1, len(evidence.starts) - 1])
        self._is_prior, (_, self._evidence, self._units) = clauses < ends[0], np.split(clauses, ends)
        self._free = np.flatnonzero(sampler.is_free[self._rows])
        np.copyto(before, copy.wanted, where=abs(before - copy.wanted) * rows < 1)  # without the rounding
        np.copyto(before, np.exp(log_sigmoid(copy.scores)), where=sampler.is_free)
        above = np.append(before[self._rows], 1.0)[self.places]
        self._before, self._is_unseen = before, ~stays[block] & (above == 0)
        """Whether a fact hangs under a variable that no world has, so that its factor is not known."""
        self._factors = np.divide(before, above, out=1.0 * stays[block], where=~stays[block] & (above > 0)).clip(0, 1)

    def mixed(self, words: int, sweeps: int, rng: np.random.Generator) -> Bits:
        x = np.tile(self._x, words // self._x.shape[1])
        if len(self._free) and words > self._x.shape[1]:
            x[self._free] = self._copy.drawn(words, rng)[0][self._rows[self._free]]
        mix(x, self._f, self._is_prior, sweeps, rng)
        return x

    def conditioned(self, before: Bits, rng: np.random.Generator) -> tuple[Bits, Floats, float]:
        """New worlds, how far each variable's share is in doubt, and the log of the evidence's probability."""
        copy, f, no_rescue = self._copy, self._f, np.empty(0, np.intp)
        x, active, doubts = before.copy(), self._is_prior.copy(), np.zeros(len(before))
        log_mass = condition(x, f, active, self._units, no_rescue, doubts, rng)
        for some in np.array_split(rng.permutation(self._evidence), _CHUNKS) if len(self._evidence) else ():
            log_mass += condition(x, f, active, some, no_rescue, doubts, rng)
            for _ in range(_REDRAWS):
                redraw(x, f, active, before, self._free, rng)
        if not active.all():
            x, more = between(x, f, active, [each[self._rows] for each in copy.rescues], rng)
            doubts, log_mass = doubts + more, log_mass + np.log(0.5 / (64 * before.shape[1]))
        labels = f.literals[f.starts[self._units]]
        doubts[labels[labels & 1 == 0] >> 1] = 0.0  # A false one may stand for a tie that the labels part after all.
        drawn = copy.forced[copy.sampler.is_free[copy.forced >> 1]]  # These were drawn as they must be.
        return x, doubts, log_mass + log_sigmoid(copy.scores[drawn >> 1] * (1 - 2 * (drawn & 1))).sum()

    def survey(self, words: int, sweeps: int, most: int, rng: np.random.Generator) -> Survey | None:
        """None if no world is permitted.

        Few worlds inform on unlikely evidence, and a little mixing renews them. So there is a look for each nat,
        up to the most.
        """
        looks = [self._look(x := self.mixed(words, sweeps, rng), rng)]
        for _ in range(1, min(int(-looks[0].log_mass), most) if looks[0] else 0):
            mix(x, self._f, self._is_prior, _BETWEEN_LOOKS, rng)
            looks.append(self._look(x, rng))
        return Survey.mean(looks)

    def _look(self, before: Bits, rng: np.random.Generator) -> Survey | None:
        sampler, own = self._copy.sampler, self._copy.sampler.own
        x, doubts, log_mass = self.conditioned(before, rng)
        x, rows = np.vstack([x, np.full(x.shape[1], ALL)]), 64 * x.shape[1]
        can, open_ = sampler.decided(x[self.places[sampler.shown]], sampler.asked)
        permitted, undecided = population.counted(np.stack([can[0], open_[0]]))
        if not permitted:
            return None
        above = (population.counted(x, can[0]) / permitted)[self.places]
        after, doubts = self._factors * above, np.append(doubts, 0.0)[self.places]
        doubts = np.where(self._is_unseen, above + doubts, self._factors * doubts)
        doubts[self._copy.forced >> 1] = 0.0
        found = np.empty((len(own), 3))
        found[own > 0] = np.column_stack([after, after, doubts])[own[own > 0] - 1]
        if len(sampler.asked):
            denied, affirmed = population.counted(can[1:], can[0])[sampler.questions] / permitted
            guessed = population.counted(open_[1:], can[0])[sampler.questions].max(axis=0) / permitted
            found[own == 0] = np.column_stack([1 - denied, affirmed, guessed + doubts.max(initial=0.0)])
        # The fit should have known of a forbidden world, where evidence may simply remove it.
        found[:, 2] += 1 - permitted / rows if sampler.is_fitted else undecided / (permitted + undecided)
        return Survey(found, np.stack([self._before, after]), log_mass + np.log((permitted + undecided) / rows))
