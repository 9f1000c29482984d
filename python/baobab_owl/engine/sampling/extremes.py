"""Evidence that no sampled world has, such as a label that parts two tied classes.

The population says nothing of the variables on which all its worlds agree. Those of them that are joined to such
evidence are therefore fixed in two extreme ways, as in a permitted world with few facts and in one with many. All else
is conditioned on that as usual. In a hierarchy, more true classes make no class less likely (the FKG inequality), so
the truth lies between the two results.
"""

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import Floats
from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.sampling.conditioning import condition
from baobab_owl.engine.sampling.lanes import WIDTH
from baobab_owl.engine.sampling.population import ALL, NONE, Bits, counted
from baobab_owl.engine.sampling.propagation import Clauses, implied, joined, packed


def between(
    x: Bits, f: Clauses, active: NDArray[np.bool_], rescues: list[Indexes], rng: np.random.Generator
) -> tuple[Bits, Floats]:
    """Twice the worlds, which keep the inactive clauses too, and how far each variable's share is in doubt."""
    (low, some), (high, others) = (_extreme(x, f, active, each, rng) for each in rescues)
    gaps = abs(counted(low) - counted(high)) / (64 * x.shape[1])
    # Where the rescues agree, the lack of a gap shows nothing.
    return np.hstack([low, high]), (gaps + np.equal(*rescues) * (some + others)) / 2


def _extreme(
    x: Bits, f: Clauses, active: NDArray[np.bool_], rescue: Indexes, rng: np.random.Generator
) -> tuple[Bits, Floats]:
    rows, counts, unmet = 64 * x.shape[1], counted(x), np.flatnonzero(~active)
    common = np.where(counts % rows, rescue < 0, counts > 0)  # No cluster passes a variable that varies.
    mended = np.where(common, ALL, NONE)[:, None].repeat(WIDTH, axis=1)
    condition(mended, f, active.copy(), unmet, rescue, np.zeros(len(x)), rng)
    changed = np.flatnonzero((mended[:, 0] > 0) != common)
    units = implied(f, 2 * changed + common[changed])
    units = units[np.argsort(np.where(units & 1, counts[units >> 1], rows - counts[units >> 1]), kind="stable")]
    order, active = np.append(len(active) + np.arange(len(units)), unmet), np.pad(active, (0, len(units)))
    x, doubts = x.copy(), np.zeros(len(x))
    condition(x, joined(f, packed([], len(x)), units), active, order, rescue, doubts, rng)
    return x, doubts
