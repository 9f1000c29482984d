"""A round of sampling for one copy.

Independent islands each do the whole work: the fit, the mixing and the conditioning. All may stall short of the fit, or
mix too little. So the estimate comes from their merged worlds, which are searched further and mixed for longer, and
the tally measures how far the islands lie from it.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baobab_owl.engine.sampling import population
from baobab_owl.engine.sampling.clauses import left_out
from baobab_owl.engine.sampling.conditioning import condition
from baobab_owl.engine.sampling.core import Core
from baobab_owl.engine.sampling.lanes import WIDTH
from baobab_owl.engine.sampling.mixing import mix
from baobab_owl.engine.sampling.population import Bits
from baobab_owl.engine.sampling.projection import project
from baobab_owl.engine.sampling.propagation import joined, packed
from baobab_owl.engine.sampling.sampler import Copy
from baobab_owl.engine.sampling.tally import Survey, Tally
from baobab_owl.machine import side_by_side

_ISLANDS, _MOST_LOOKS = 4, 8
_WORDS, _SWEEPS, _EPOCHS = 16, 32, 2
"""For an island of the first round. It searches for the fit on its share of the words, and surveys them all."""
_MOST_WORDS, _MOST_WORDS_CHECKED = 256, 64
"""More worlds are surveyed in several populations."""


def _unpacked(x: Bits) -> NDArray[np.bool_]:
    """(worlds, variables)"""
    return np.unpackbits(np.ascontiguousarray(x).view(np.uint8), axis=1).T.astype(np.bool_)


class Islands:
    def __init__(self, copy: Copy, seed: int, tally: Tally) -> None:
        self._copy, self._sampler, self._seed, self._tally = copy, copy.sampler, seed, tally
        self._pack()

    def _pack(self) -> None:
        self._prior = joined(self._sampler.prior, packed(self._tally.learnt, len(self._copy.scores)))

    def some_worlds(self, count: int) -> NDArray[np.bool_]:
        """(count, facts)"""
        x = self._fitted(_WORDS, _EPOCHS, rng := np.random.default_rng(self._seed))
        core = Core(replace(self._copy, is_pinned=np.ones(len(x), np.bool_)), self._prior, x)
        x, _, _ = core.conditioned(core.mixed(_WORDS, _SWEEPS, rng), rng)
        return _unpacked(x[core.places, : count // 64 + 1])[:count]

    def round(self) -> None:
        """Add one to the tally, unless too few worlds are permitted. Each takes about twice as long as the last."""
        number, self._tally.rounds = self._tally.rounds, self._tally.rounds + 1
        streams = (rng := np.random.default_rng([self._seed, number])).spawn(_ISLANDS)
        trial = self._copy.drawn(_WORDS, rng)[0]
        is_searched = not self._kept(trial).all() or bool(self._forbidden(trial).any())
        is_mixed = is_searched or self._sampler.is_related
        longer = (number + 1) // 3 if is_mixed else 0
        words = min(total := _WORDS << number - longer >> (not is_mixed), _MOST_WORDS)
        epochs, sweeps = _EPOCHS << longer, is_mixed * _SWEEPS << longer >> is_searched  # A search mixes too.
        looks = _MOST_LOOKS if is_mixed and not is_searched else 1  # A search's errors outweigh those of chance.

        def surveys(cores: list[Core], times: int) -> list[Survey]:
            def survey(own: int) -> Survey | None:
                core = cores[own] if cores else self._core(self._fitted(times * words, epochs, streams[own]))
                return core.survey(times * words, times * sweeps, looks, streams[own])

            found = side_by_side(lambda own: Survey.mean(survey(own) for _ in range(total // words)), range(_ISLANDS))
            return list(filter(None, found))

        islands = merged = list[Core]()
        if is_searched:
            fits = list(side_by_side(partial(self._fitted, words // _ISLANDS, epochs), streams))
            islands = [self._core(each) for each in fits]
            merged = _ISLANDS * [self._merged(np.hstack(fits), epochs, rng)]
        early, late = surveys(islands, 1), surveys(merged, 2)
        if len(early) == _ISLANDS and (best := Survey.mean(late)):
            # A population cannot be fitted more closely than to one world.
            self._tally.add(early, best, is_searched / (64 * words), 128 * total * len(late))

    def _core(self, x: Bits) -> Core:
        return Core(self._copy, self._prior, x)

    def _fitted(self, words: int, epochs: int, rng: np.random.Generator) -> Bits:
        x, counts = self._copy.drawn(words, rng)
        if not self._kept(x).all():
            stays = np.isinf(self._copy.scores) | self._sampler.in_family
            population.lower(x, self._prior, np.where(stays, np.inf, counts * rng.uniform(0.5, 1, len(x))))
            self._keep_prior(x, rng)
            self._project(x, epochs, rng)
        return x

    def _merged(self, x: Bits, epochs: int, rng: np.random.Generator) -> Core:
        for _ in range(2):
            self._learn(x, rng)
            mix(x, self._prior, self._kept(x), _SWEEPS // 2, rng)
            self._project(x, epochs, rng)
        return self._core(x)

    def _project(self, x: Bits, epochs: int, rng: np.random.Generator) -> None:
        project(x, self._prior, self._sampler.edges, self._copy.scores, self._sampler.family_of, epochs, rng)

    def _forbidden(self, x: Bits) -> Bits:
        """(1, words): the worlds that the prior should forbid. Beside evidence, there is no telling which."""
        sampler = self._sampler
        return (
            ~sampler.decided(x[sampler.shown], sampler.asked[:0])[0] if sampler.is_all_prior else np.zeros_like(x[:1])
        )

    def _learn(self, x: Bits, rng: np.random.Generator) -> None:
        """Give the prior the clauses that were left out of it and that these worlds break."""
        words = np.flatnonzero(forbidden := self._forbidden(x))[:_MOST_WORDS_CHECKED]
        worlds = _unpacked(x[:, words])[_unpacked(forbidden[:, words])[:, 0]]
        if len(words) and (found := left_out(self._sampler.theory, worlds)):
            self._tally.learnt += found
            self._pack()
            self._keep_prior(x, rng)

    def _keep_prior(self, x: Bits, rng: np.random.Generator) -> None:
        kept, wide = self._kept(x), np.tile(x, max(WIDTH // x.shape[1], 1))
        rescue = self._copy.rescues[rng.integers(2)]
        condition(wide, self._prior, kept, np.flatnonzero(~kept), rescue, np.zeros(len(x)), rng)
        x[:] = wide[:, : x.shape[1]]

    def _kept(self, x: Bits) -> NDArray[np.bool_]:
        """For each of the prior's clauses, whether all worlds keep it."""
        kept: NDArray[np.bool_] = ~population.broken(x, self._prior)
        return kept
