"""Choosing one of several alternatives by a weighted sum of their features: the conditional logit model."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

_STEPS, _SETTLED = 30, 1e-2


def softmax(logits: ArrayLike) -> Numbers:
    values = np.asarray(logits, np.float64)
    shifted = np.exp(values - values.max(-1, keepdims=True))
    return np.asarray(shifted / shifted.sum(-1, keepdims=True))


def fit(
    features: NDArray[np.floating], offsets: Numbers, targets: Numbers, prior: Numbers, precision: float
) -> Numbers:
    """The likeliest weights under a Gaussian prior, by Newton's method. Without examples they are the prior's.

    `features` is (examples, alternatives, weights). `offsets`, which are added to the logits, and `targets` are
    (examples, alternatives), and an example weighs as much as its targets sum to.
    """
    importance = targets.sum(1, keepdims=True)
    flat = features.reshape(-1, len(prior))

    def predicted(weights: Numbers) -> Numbers:
        return softmax((flat @ weights.astype(flat.dtype)).reshape(offsets.shape) + offsets)

    def loss(weights: Numbers) -> float:
        likelihood = (targets * np.log(predicted(weights) + 1e-300)).sum()
        return float(precision / 2 * ((weights - prior) ** 2).sum() - likelihood)

    weights = prior
    for _ in range(_STEPS if len(features) else 0):
        chances = predicted(weights)
        gradient = (importance * chances - targets).astype(flat.dtype).ravel() @ flat + precision * (weights - prior)
        spread = features - chances[:, None].astype(flat.dtype) @ features
        spread *= np.sqrt(importance * chances)[..., None].astype(flat.dtype)
        spread = spread.reshape(flat.shape)
        step = np.linalg.solve(spread.T @ spread + precision * np.eye(len(prior)), gradient)
        if step @ gradient < _SETTLED:
            break
        before = loss(weights)
        while loss(weights - step) > before:
            step /= 2
        weights = weights - step
    return weights


def fit_logistic(
    features: Numbers, truths: ArrayLike, importance: ArrayLike, prior: Numbers, precision: float
) -> Numbers:
    """The case of two alternatives, of which the second has no features. `features` is (examples, weights)."""
    true = np.asarray(truths, np.float64)
    targets = np.stack([true, 1 - true], 1) * np.asarray(importance).reshape(-1, 1)
    return fit(np.stack([features, np.zeros_like(features)], 1), np.zeros_like(targets), targets, prior, precision)
