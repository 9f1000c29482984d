"""The fit where at most one of the classes can hold, and nothing else constrains them, as under a softmax.

The marginals allowed are those whose sum is at most 1. The nearest have the scores' odds times one factor t ≤ 1, and
they fix the distribution: θ(c) = log μ(c) - log (1 - the sum).

With the likeliest class set apart, the sum is 1 where h = log (the sum of the others) - log (1 - μ(likeliest)) is 0.
That loses no digits, and its slope in log t stays between 1 and 2, so Newton's method takes few steps.
"""

import math

import numpy as np

from baobab_owl.circuit.counts import Floats, log_sigmoid, marginals_at
from baobab_owl.circuit.flat import Circuit
from baobab_owl.engine.fitting.newton import LEAST_KAPPA, Fitted

_SETTLED, _MOST_STEPS = 1e-12, 100


def is_exclusive(circuit: Circuit, switches: int) -> bool:
    """If n + 1 worlds have each of n classes true once, one has none of them and each other has one."""
    classes = circuit.variables - switches
    (log_count,), (marginals,) = marginals_at(circuit, np.array([[np.inf] * switches + [0.0] * classes]))
    has_as_many = abs(log_count + classes * math.log(2) - math.log(classes + 1)) < 0.1 / (classes + 1)
    return bool(has_as_many and np.all(abs(marginals[switches:] * (classes + 1) - 1) < 0.1))


def fit_exclusive(switches: int, scores: Floats) -> Fitted:
    """As `Newton.fit`, but every world has its weight at once. A blank has the score 0."""
    fitted = Fitted(scores.copy(), scores.copy(), np.empty(len(scores)), np.empty(len(scores), np.bool_))
    logits, marginals, scores = fitted.logits[:, switches:], fitted.marginals[:, switches:], scores[:, switches:]
    others, likeliest = np.exp(scores), (np.arange(len(scores)), scores.argmax(axis=1))
    first, others[likeliest] = others[likeliest], 0.0
    with np.errstate(all="ignore"):
        factor = np.fmin((first * others.sum(axis=1)) ** -0.5, 1.0)  # right for two classes
        for _ in range(_MOST_STEPS):
            odds, inverse_room = others * factor[:, np.newaxis], 1 + first * factor
            true = odds / (1 + odds)
            excess = np.log((total := true.sum(axis=1)) * inverse_room)
            if not (active := (excess > _SETTLED) | (excess < -_SETTLED) & (factor < 1)).any():
                break
            slope = 2 - (true * true).sum(axis=1) / total - 1 / inverse_room
            np.minimum(factor * np.exp(-excess / slope), 1.0, out=factor, where=active)
        marginals += np.log(factor)[:, np.newaxis]
        log_none = np.log(-np.expm1(np.minimum(excess, -LEAST_KAPPA)) / inverse_room)
        logits[:] = log_sigmoid(marginals) - log_none[:, np.newaxis]
        fitted.log_counts[:] = log_sigmoid(-logits).sum(axis=1) + np.log1p(np.exp(logits).sum(axis=1))
    fitted.settled[:] = ~active
    if (rows := first == np.inf).any():
        certain = scores[rows] == np.inf
        clash = certain.sum(axis=1) > 1
        logits[rows] = scores[rows]
        marginals[rows] = np.where(clash[:, np.newaxis], np.nan, np.where(certain, np.inf, -np.inf))
        fitted.log_counts[rows] = np.where(clash, -np.inf, log_sigmoid(-scores[rows]).sum(axis=1, where=~certain))
    return fitted
