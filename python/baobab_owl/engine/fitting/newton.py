"""The fit on any circuit, by Newton's method along a path.

Let l be the scores' logits, and m(θ) the logits of the marginals when the circuit's variables have the logits θ. For
a family's classes, both are logs instead. The θ that solves

    m(θ) + κ (θ - l) = l

has the least sum of KL(μᵢ ‖ pᵢ), plus κ times the divergence of its distribution from the one at θ = l. So as κ falls
from 1 towards 0, μ goes to the nearest marginals, and the distribution to the one of greatest entropy that has them.

Scores that the circuit allows leave θ moderate. For others θ grows as 1 / κ, and the worlds that the nearest marginals
leave no room for come to weigh next to nothing. Fitting those marginals once more gives these worlds about κ.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from baobab_owl.circuit.counts import OPEN, Floats, is_large, literal_flows, possible_literals
from baobab_owl.circuit.flat import Circuit
from baobab_owl.circuit.smoothing import smooth

if TYPE_CHECKING:
    from baobab_owl.circuit.covariance import SparseSystem

Mask = NDArray[np.bool_]

LEAST_KAPPA = 1e-9
_GREATEST_LOGIT = 1e7
"""κ stops falling before θ outgrows this, where a float still holds it to 1e-9."""
_NEAR_PATH = 30.0
"""κ falls once the equation is met to within this many times κ."""
_FALL = 10.0
"""By this factor, or up to its square where the equation is met more closely."""
_SETTLED = 0.01
"""At the last κ it must be met to within this many times κ, as the lightest worlds weigh about κ."""
_ROUNDING = 2e-14
"""Of the largest logit."""
_LINEAR = 0.1
"""m is about linear over this distance. A step that ends so near is taken, since the next one mends what it upset."""
_USUAL_STEPS, _MOST_STEPS, _MOST_HALVINGS = 20, 300, 30
_RESOLUTION, _PLAIN_RESOLUTION = 1e-28, 1e-13
"""The least variance that a sparse system can show, as a share of μ: with two floats a number, and with one."""
_HELD = 1e30
"""On the diagonal, it keeps a variable where it is."""
TINY = 1e-290
_MOST_SPARSE_STEPS = 3_000_000
_WRITING, _TAKING = 500, 0.25
"""Writing out one step of a sparse system, and taking it, cost about as much as evaluating this many elements."""


class Fitted(NamedTuple):
    """Each has a row for each row of scores."""

    logits: Floats
    """θ."""
    marginals: Floats
    """m(θ). Where a variable is forced it is that of 0 or 1, and it is NaN throughout where no world has weight."""
    log_counts: Floats
    settled: Mask
    """False where the equation could not be met."""

    def update(self, rows: Mask, others: "Fitted") -> None:
        for whole, part in zip(self, others, strict=True):
            whole[rows] = part


class _Walk(msgspec.Struct, eq=False):
    """Where some rows are on the path. Unless said, an array is shaped (rows, scored variables)."""

    rows: NDArray[np.intp]
    scores: Floats
    """(rows, variables): l."""
    free: Mask
    """Whether some worlds have the variable true and some false. The others stay as they are."""
    kappa: Floats
    """(rows, 1)."""
    shift: Floats
    """θ - l."""
    true: Floats
    """μ."""
    spread: Floats
    """1 - μ, or 1 in a family."""
    excess: Floats
    """m(θ) - l."""
    log_counts: Floats

    def only(self, rows: NDArray[np.intp] | Mask) -> "_Walk":
        return _Walk(*(each[rows] for each in astuple(self)))

    def residual(self) -> Floats:
        return self.excess + self.kappa * self.shift

    def distance(self) -> Floats:
        residual = self.residual()
        lengths: Floats = np.sqrt(np.einsum("ij,ij->i", residual, residual))
        return lengths


class Newton:
    def __init__(self, circuit: Circuit, switches: int, in_family: Mask, rows: int, *, sparse: bool = True) -> None:
        """Prepare to fit about so many rows. The first variables are switches, which are certain in every row.

        Many rows are solved through the circuit's sparse structure, unless `sparse` is off. The path is the same.
        """
        self._circuit, self._scored, self._in_family = smooth(circuit), slice(switches, None), in_family[switches:]
        self._variables = range(circuit.variables)[self._scored]
        self._system: SparseSystem | None = None
        self._sweeps = rows * len(self._variables) * _USUAL_STEPS
        """What the dense way takes."""
        if sparse and is_large(self._circuit, 2 * self._sweeps):
            from baobab_owl.circuit import covariance

            with suppress(covariance.TooDense):
                cost = _WRITING + _TAKING * rows * _USUAL_STEPS
                worthwhile = min(int(self._sweeps * self._circuit.size / cost), _MOST_SPARSE_STEPS)
                self._system = covariance.SparseSystem(self._circuit, self._variables, worthwhile)
        self.cells = circuit.variables * (1 if self._system else len(self._variables))
        """How many numbers a row takes at a time."""

    def fit(self, scores: Floats) -> Fitted:
        """For the (rows, variables) logits of scores."""
        fitted = self._follow(scores, self._system)
        for row in np.flatnonzero(~fitted.settled) if self._system else ():
            fitted.update(np.arange(len(scores)) == row, self._follow(scores[[row]], None))
        return fitted

    def _follow(self, scores: Floats, system: "SparseSystem | None") -> Fitted:
        can_hold, can_fail = np.moveaxis(possible_literals(self._circuit, scores), 2, 0)
        forced = np.where(can_hold, np.inf, np.where(can_fail, -np.inf, np.nan))
        np.minimum(forced[:, self._scored], 0.0, out=forced[:, self._scored], where=self._in_family)
        fitted = Fitted(scores.copy(), forced, np.empty(len(scores)), np.zeros(len(scores), np.bool_))
        free = (can_hold & can_fail)[:, self._scored]
        start = _Walk(np.arange(len(scores)), scores, free, np.ones((len(scores), 1)), *np.zeros((5, *free.shape)))
        walk, stuck = self._moved(start, 0.0), np.zeros(len(scores), np.bool_)
        for steps_left in reversed(range(_MOST_STEPS)):
            kappa, error = walk.kappa[:, 0], abs(walk.residual()).max(axis=1)
            size = abs(walk.shift).max(axis=1)
            least = np.maximum(LEAST_KAPPA, kappa * size / _GREATEST_LOGIT)
            last = (kappa <= 2 * least) | (error + size == 0)
            settled = last & (error <= _SETTLED * kappa + _ROUNDING * size)
            lower = np.maximum(least, np.clip(error / _NEAR_PATH, kappa / _FALL**2, kappa / _FALL))
            np.copyto(kappa, lower, where=~last & (error <= _NEAR_PATH * kappa))
            if (done := settled | stuck | (steps_left == 0)).any():
                self._record(walk.only(done), settled[done], fitted)
                walk = walk.only(~done)
            if not len(walk.rows):
                break
            direction = self._sparse_step(walk, system) if system else self._dense_step(walk)
            walk, stuck = self._searched(walk, direction * walk.free)
        return fitted

    def _record(self, walk: _Walk, settled: Mask, fitted: Fitted) -> None:
        cells = walk.rows, self._scored
        fitted.logits[cells] += walk.shift
        odds = np.log(np.minimum(walk.true, OPEN[1]) / walk.spread)
        fitted.marginals[cells] = np.where(walk.free, odds, fitted.marginals[cells])
        fitted.log_counts[walk.rows], fitted.settled[walk.rows] = walk.log_counts, settled

    def _logits(self, walk: _Walk) -> Floats:
        logits = walk.scores.copy()
        logits[:, self._scored] += walk.shift
        return logits

    def _flows(self, logits: Floats) -> tuple[Floats, Floats]:
        log_counts, flows = literal_flows(self._circuit, logits, max(1, self._sweeps // len(logits)))
        return log_counts, flows[:, self._scored]

    def _moved(self, start: _Walk, step: Floats | float) -> _Walk:
        walk = replace(start, shift=start.shift + step)
        walk.log_counts, flows = self._flows(self._logits(walk))
        walk.true, walk.spread = np.maximum(flows[..., 0], TINY), np.maximum(flows[..., 1], TINY)
        walk.spread[:, self._in_family] = 1.0
        odds: Floats = np.log(walk.true / walk.spread)
        walk.excess = np.where(walk.free, odds - walk.scores[:, self._scored], 0.0)
        return walk

    def _sparse_step(self, walk: _Walk, system: "SparseSystem") -> Floats:
        """The derivative of m is C / D, where C is the covariance matrix, and D is μ (1 - μ) or in a family μ."""
        floor = _RESOLUTION * walk.true
        variances = walk.true * walk.spread + floor
        extra = np.where(walk.free, floor + walk.kappa * variances, _HELD)
        doubled = (extra - _PLAIN_RESOLUTION * walk.true).min(axis=1) < 0
        return system.solve(self._logits(walk), extra, -variances * walk.residual(), doubled)

    def _dense_step(self, walk: _Walk) -> Floats:
        """Row i of that derivative follows from the marginals given either value of i. The rarer loses no digits."""
        each, rarer = range(len(self._variables)), walk.true < 0.5
        given = self._logits(walk)[:, np.newaxis].repeat(len(each), axis=1)
        given[:, each, self._variables] = np.where(rarer, np.inf, -np.inf)
        marginals = self._flows(given.reshape(-1, self._circuit.variables))[1][..., 0]
        slopes = marginals.reshape(-1, len(each), len(each)) - walk.true[:, np.newaxis]
        factors = np.where(rarer, 1 / walk.spread, -np.where(self._in_family, 1 - walk.true, 1.0) / walk.true)
        slopes *= (factors * walk.free)[..., np.newaxis] * walk.free[:, np.newaxis]
        slopes[:, each, each] += walk.kappa
        return np.asarray(np.linalg.solve(slopes, -walk.residual()[..., np.newaxis])[..., 0], np.float64)

    def _searched(self, start: _Walk, direction: Floats) -> tuple[_Walk, Mask]:
        """Go the whole step if that brings the equation nearer, and else less. Also say where no step does."""
        direction[~np.isfinite(direction)] = 0.0
        bound, walk = np.maximum(start.distance(), _LINEAR), self._moved(start, direction)
        failed = walk.distance() > bound
        for halvings in range(1, _MOST_HALVINGS):
            if not len(rows := np.flatnonzero(failed)):
                break
            shorter = self._moved(start.only(rows), direction[rows] / 2**halvings)
            for whole, part in zip(astuple(walk), astuple(shorter), strict=True):
                whole[rows] = part
            failed[rows] = shorter.distance() > bound[rows]
        return walk, failed
