"""Model counts and weighted counts."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baobab_owl.circuit.flat import FALSE, TRUE, Circuit, leaf
from baobab_owl.circuit.smoothing import smooth

Floats = NDArray[np.float64]

OPEN = float(np.finfo(np.float64).tiny), float(np.nextafter(1, 0))
"""The least and the greatest probability of what is neither refuted nor entailed."""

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
    return log_counts_at(circuit, to_logits(circuit, probabilities))


def log_counts_at(circuit: Circuit, logits: Floats) -> Floats:
    """`log_counts` for logits, which reach weights that a probability would round to 0 or 1."""
    if is_large(circuit, len(logits)):
        from baobab_owl.circuit.kernel import sweep

        return sweep(circuit, np.ascontiguousarray(logits)).counts
    result = np.empty((len(logits), len(circuit.roots)))
    for rows in chunks(circuit, len(logits)):
        result[rows] = log_values(circuit, logits[rows])[circuit.roots].T
    return np.minimum(result, 0.0, out=result)


def marginals(circuit: Circuit, probabilities: ArrayLike) -> tuple[Floats, Floats]:
    """The first root's log count, (batch,), and each variable's probability given that root, (batch, variables).

    A variable that is forced gets exactly 0 or 1. Where the count is 0, the probabilities are NaN.
    """
    return marginals_at(circuit, to_logits(circuit, probabilities))


def marginals_at(circuit: Circuit, logits: Floats) -> tuple[Floats, Floats]:
    counts, flows = literal_flows(circuit, logits)
    with np.errstate(invalid="ignore"):
        return counts, flows[..., 0] / (flows[..., 0] + flows[..., 1])


def rough_marginals(circuit: Circuit, logits: Floats) -> Floats:
    """Given the only root, without smoothing: a branch that omits a variable gives it its own weight.

    That subtracts, so even a forced variable may be a rounding away from 0 or 1.
    """
    true, false = np.moveaxis(_swept(circuit, logits, 1)[1], 2, 0)
    found: Floats = true + (1 - true - false) * np.exp(log_sigmoid(logits))
    return found


def literal_flows(circuit: Circuit, logits: Floats, calls: int = 1) -> tuple[Floats, Floats]:
    """The first root's log count, and the probabilities of v and of not v given that root, (batch, variables, 2).

    `calls` is about how many like this one there will be.
    """
    return _swept(smooth(circuit), logits, calls)


def _swept(circuit: Circuit, logits: Floats, calls: int) -> tuple[Floats, Floats]:
    if is_large(circuit, 2 * calls * len(logits)):
        from baobab_owl.circuit.kernel import sweep

        counts, _, flows = sweep(circuit, np.ascontiguousarray(logits), np.ones((len(logits), 1)), flows=True)
    else:
        counts, flows = np.empty((len(logits), 1)), np.empty((*logits.shape, 2))
        for rows in chunks(circuit, len(logits)):
            values = log_values(circuit, logits[rows])
            counts[rows] = np.minimum(values[circuit.roots].T, 0.0)
            flows[rows] = _flows(circuit, values)[2 : circuit.leaves].T.reshape(flows[rows].shape)
    return counts[:, 0], flows


def _flows(circuit: Circuit, values: Floats) -> Floats:
    """How much of the root's weight passes through each node, shaped like `values`."""
    possible = values > -np.inf
    flows, divisors = np.zeros_like(values), np.where(possible, values, 0.0)
    flows[circuit.roots] = possible[circuit.roots]
    for level in reversed(list(circuit.levels())):
        shares = np.exp(values[level.primes] + values[level.subs] - divisors[level.nodes].repeat(level.widths, 0))
        # Large logs leave shares whose sum is a rounding away from 1.
        sums = np.maximum(np.add.reduceat(shares, level.starts), 0.5)
        parts = shares * (flows[level.nodes] / sums).repeat(level.widths, 0)
        np.add.at(flows, level.primes, parts)
        np.add.at(flows, level.subs, parts)
    return flows


def possible_literals(circuit: Circuit, logits: Floats) -> NDArray[np.bool_]:
    """Whether v, and whether not v, holds in some world of the first root that has weight: (batch, variables, 2).

    A flow of 0 does not tell, since it may have underflowed. The rows are taken eight to a byte.
    """
    circuit = smooth(circuit)
    literals = np.packbits(np.stack([logits > -np.inf, logits < np.inf], 2).reshape(len(logits), -1).T, axis=1)
    holds = np.zeros((circuit.leaves + circuit.nodes, literals.shape[1]), np.uint8)
    holds[TRUE], holds[2 : circuit.leaves] = 255, literals
    levels = list(circuit.levels())
    for level in levels:
        holds[level.nodes] = np.bitwise_or.reduceat(holds[level.primes] & holds[level.subs], level.starts)
    used = np.zeros_like(holds)
    used[circuit.roots] = holds[circuit.roots]
    for level in reversed(levels):
        parts = used[level.nodes].repeat(level.widths, 0) & holds[level.primes] & holds[level.subs]
        np.bitwise_or.at(used, level.primes, parts)
        np.bitwise_or.at(used, level.subs, parts)
    found = np.unpackbits(used[2 : circuit.leaves], axis=1, count=len(logits))
    return found.T.reshape(*logits.shape, 2).astype(np.bool_)


def is_large(circuit: Circuit, batch: int) -> bool:
    return batch * (circuit.size + circuit.leaves) > _SMALL


def to_logits(circuit: Circuit, probabilities: ArrayLike) -> Floats:
    """log p - log (1 - p), for probabilities shaped (batch, variables)."""
    p = np.ascontiguousarray(probabilities, np.float64)
    if p.ndim != 2 or p.shape[1] != circuit.variables:
        raise ValueError(f"expected probabilities shaped (batch, {circuit.variables}), not {p.shape}")
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("a probability is outside [0, 1]")
    return logit(p)


def logit(p: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(p) - np.log1p(-p)


def sigmoid(logits: Floats) -> Floats:
    return np.exp(log_sigmoid(logits))


def log_sigmoid(logits: Floats) -> Floats:
    """The log of the probability with this logit."""
    logs: Floats = np.minimum(logits, 0.0) - np.log1p(np.exp(-abs(logits)))
    return logs


def chunks(circuit: Circuit, batch: int) -> Iterator[slice]:
    """Runs of rows whose node values fit in memory together."""
    step = max(1, _CHUNK // (circuit.leaves + circuit.size))
    return (slice(start, start + step) for start in range(0, batch, step))


def log_values(circuit: Circuit, logits: Floats, plus: np.ufunc = np.logaddexp) -> Floats:
    """Every node's log weight, shaped (nodes, batch). With `np.maximum` as `plus`, that of its best branch."""
    values = np.empty((circuit.leaves + circuit.nodes, len(logits)))
    values[FALSE], values[TRUE] = -np.inf, 0.0
    values[2 : circuit.leaves : 2] = log_sigmoid(logits.T)
    values[3 : circuit.leaves : 2] = log_sigmoid(-logits.T)
    for level in circuit.levels():
        values[level.nodes] = plus.reduceat(values[level.primes] + values[level.subs], level.starts)
    return values
