"""Model counts and weighted counts."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baobab_owl.circuit.flat import FALSE, TRUE, Circuit, leaf
from baobab_owl.circuit.smoothing import smooth

Floats = NDArray[np.float64]

_CHUNK = 1 << 21
"""How many node values NumPy holds at a time."""
_SMALL = 8_000_000
"""The elements times rows that NumPy evaluates in less time than Numba takes to load."""


def model_counts(circuit: Circuit, given: Iterable[int] = ()) -> list[int]:
    """For each root, how many assignments to all the variables satisfy it and the given literals."""
    facts = {leaf(literal) for literal in given}
    if any(fact ^ 1 in facts for fact in facts):
        return [0] * len(circuit.roots)
    # A node holds in the share count / 2^degree of all assignments, so omitted variables need no care.
    count = np.ones(circuit.leaves + circuit.nodes, object)
    degree = np.ones(circuit.leaves + circuit.nodes, np.int64)
    for fact in (TRUE, *facts):
        count[fact ^ 1] = degree[fact] = degree[fact ^ 1] = 0
    for level in circuit.levels():
        degrees = degree[level.primes] + degree[level.subs]
        degree[level.nodes] = np.maximum.reduceat(degrees, level.starts)
        gaps = np.repeat(degree[level.nodes], level.widths) - degrees
        count[level.nodes] = np.add.reduceat((count[level.primes] * count[level.subs]) << gaps, level.starts)
    return [count[root] << (circuit.variables - len(facts) - int(degree[root])) for root in circuit.roots]


def log_counts(circuit: Circuit, probabilities: ArrayLike) -> Floats:
    """The log of each root's weighted model count: (batch, variables) probabilities give (batch, roots) logs.

    A variable weighs p when true and 1 - p when false. The log is -inf exactly where the count is 0.
    """
    logits = to_logits(circuit, probabilities)
    if _is_large(circuit, len(logits)):
        from baobab_owl.circuit.kernel import sweep

        return sweep(circuit, logits).counts
    result = np.empty((len(logits), len(circuit.roots)))
    for rows in chunks(circuit, len(logits)):
        result[rows] = log_values(circuit, logits[rows])[circuit.roots].T
    return np.minimum(result, 0.0, out=result)


def marginals(circuit: Circuit, probabilities: ArrayLike) -> tuple[Floats, Floats]:
    """The first root's log count, (batch,), and each variable's probability given that root, (batch, variables).

    A variable that is forced gets exactly 0 or 1. Where the count is 0, the probabilities are NaN.
    """
    logits = to_logits(circuit, probabilities)
    circuit = smooth(circuit)
    if _is_large(circuit, 2 * len(logits)):
        from baobab_owl.circuit.kernel import sweep

        counts, _, flows = sweep(circuit, logits, np.ones((len(logits), 1)), flows=True)
    else:
        counts, flows = np.empty((len(logits), 1)), np.empty((*logits.shape, 2))
        for rows in chunks(circuit, len(logits)):
            values = log_values(circuit, logits[rows])
            counts[rows] = np.minimum(values[circuit.roots].T, 0.0)
            flows[rows] = _flows(circuit, values)[2 : circuit.leaves].T.reshape(flows[rows].shape)
    with np.errstate(invalid="ignore"):
        return counts[:, 0], flows[..., 0] / (flows[..., 0] + flows[..., 1])


def _flows(circuit: Circuit, values: Floats) -> Floats:
    """How much of the root's weight passes through each node, shaped like `values`."""
    possible = values > -np.inf
    flows, divisors = np.zeros_like(values), np.where(possible, values, 0.0)
    flows[circuit.roots] = possible[circuit.roots]
    for level in reversed(list(circuit.levels())):
        parents = np.repeat(np.arange(level.nodes.start, level.nodes.stop), level.widths)
        parts = flows[parents] * np.exp(values[level.primes] + values[level.subs] - divisors[parents])
        np.add.at(flows, level.primes, parts)
        np.add.at(flows, level.subs, parts)
    return flows


def _is_large(circuit: Circuit, batch: int) -> bool:
    return batch * (circuit.size + circuit.leaves) > _SMALL


def to_logits(circuit: Circuit, probabilities: ArrayLike) -> Floats:
    """log p - log (1 - p), for probabilities shaped (batch, variables)."""
    p = np.ascontiguousarray(probabilities, np.float64)
    if p.ndim != 2 or p.shape[1] != circuit.variables:
        raise ValueError(f"expected probabilities shaped (batch, {circuit.variables}), not {p.shape}")
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("a probability is outside [0, 1]")
    with np.errstate(divide="ignore"):
        return np.log(p) - np.log1p(-p)


def chunks(circuit: Circuit, batch: int) -> Iterator[slice]:
    """Runs of rows whose node values fit in memory together."""
    step = max(1, _CHUNK // (circuit.leaves + circuit.size))
    return (slice(start, start + step) for start in range(0, batch, step))


def log_values(circuit: Circuit, logits: Floats, plus: np.ufunc = np.logaddexp) -> Floats:
    """Every node's log weight, shaped (nodes, batch). With `np.maximum` as `plus`, that of its best branch."""
    values = np.empty((circuit.leaves + circuit.nodes, len(logits)))
    values[FALSE], values[TRUE] = -np.inf, 0.0
    values[2 : circuit.leaves : 2] = -np.logaddexp(0.0, -logits.T)
    values[3 : circuit.leaves : 2] = -np.logaddexp(0.0, logits.T)
    for level in circuit.levels():
        values[level.nodes] = plus.reduceat(values[level.primes] + values[level.subs], level.starts)
    return values
