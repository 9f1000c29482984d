"""The GPU kernel: one Triton launch goes up and down the whole circuit. `circuit.kernel` states the formulas.

A program takes one row at a time and walks the elements in tiles, none of which spans two levels, with a barrier
after each. Node values are float64 logs, so that shares stay accurate under a root of e^-10000; exponentials and
flows have the logits' type.
"""

from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from baobab_owl.circuit.flat import Circuit

_SCRATCH = 1 << 25
"""How many node values all programs hold together."""
_TILES = 128, 2048


class _Layout(NamedTuple):
    tile: int
    bounds: Tensor
    """Tile t has the elements bounds[t]:bounds[t + 1]."""
    parents: Tensor
    primes: Tensor
    subs: Tensor
    roots: Tensor


_layouts: WeakKeyDictionary[Circuit, dict[torch.device, _Layout]] = WeakKeyDictionary()


def _lay_out(circuit: Circuit, device: torch.device) -> _Layout:
    tile = int(np.clip(triton.next_power_of_2(circuit.size // (2 * circuit.depth + 1)), *_TILES))
    levels = pairwise(circuit.starts[circuit.depths].tolist())
    bounds = [*(start for low, high in levels for start in range(low, high, tile)), circuit.size]
    parents = np.repeat(circuit.leaves + np.arange(circuit.nodes), np.diff(circuit.starts))
    arrays = bounds, parents, circuit.primes, circuit.subs, circuit.roots
    return _Layout(tile, *(torch.tensor(array, dtype=torch.int32, device=device) for array in arrays))


def sweep(
    circuit: Circuit, logits: Tensor, seeds: Tensor | None, direction: Tensor | None, flows: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """`circuit.kernel.sweep` for contiguous tensors of one type on one device."""
    layouts = _layouts.setdefault(circuit, {})
    if logits.device not in layouts:
        layouts[logits.device] = _lay_out(circuit, logits.device)
    tile, bounds, *arrays = layouts[logits.device]
    (batch, variables), roots, nodes = logits.shape, len(circuit.roots), circuit.leaves + circuit.nodes
    result = (
        logits.new_empty(batch, roots),
        logits.new_empty(batch, 0 if seeds is None else variables),
        logits.new_empty(batch, variables if flows else 0, 2),
    )
    if batch:
        programs = min(batch, max(1, _SCRATCH // nodes))
        values = logits.new_empty(programs, nodes, dtype=torch.float64)
        tables = logits.new_empty(programs, 1 if direction is None else 3, nodes)
        with torch.cuda.device(logits.get_device()):
            rows[programs,](
                bounds,
                *arrays,
                logits,
                seeds,
                direction,
                *result,
                values,
                tables,
                batch,
                variables,
                nodes,
                len(bounds) - 1,
                roots,
                TILE=tile,
                FLOWS=flows,
                num_warps=min(16, tile // 32),
                num_stages=1,
                enable_fp_fusion=True,
            )
    return result


@triton.jit
def _relative(log: tl.tensor, top: tl.tensor, dtype: tl.constexpr) -> tl.tensor:
    """exp(log - top), and 0 where both are -inf."""
    return tl.exp((log - tl.where(top == -float("inf"), 0.0, top)).to(dtype))


@triton.jit
def _log(x: tl.tensor) -> tl.tensor:
    return tl.where(x > 0, tl.log(tl.where(x > 0, x, 1.0)), -float("inf")).to(tl.float64)


@triton.jit
def _add_runs(
    parent_a: tl.tensor, top_a: tl.tensor, sum_a: tl.tensor, parent_b: tl.tensor, top_b: tl.tensor, sum_b: tl.tensor
) -> tuple[tl.tensor, ...]:
    """Add two runs of elements, each worth sum * exp(top). A new parent starts a new sum."""
    top_a = tl.where(parent_a == parent_b, top_a, -float("inf"))
    top = tl.maximum(top_a, top_b)
    smaller = _relative(tl.minimum(top_a, top_b), top, sum_b.dtype)
    return parent_b, top, tl.where(top_a > top_b, sum_a + sum_b * smaller, sum_b + sum_a * smaller)


@triton.jit
def _tile(
    bounds: tl.tensor, parents: tl.tensor, primes: tl.tensor, subs: tl.tensor, t: tl.tensor, TILE: tl.constexpr
) -> tuple[tl.tensor, ...]:
    """The elements of tile t, padded with FALSE."""
    e = tl.load(bounds + t) + tl.arange(0, TILE)
    inside = e < tl.load(bounds + t + 1)
    return e, tl.load(parents + e, inside, 0), tl.load(primes + e, inside, 0), tl.load(subs + e, inside, 0)


@triton.jit
def _gather(table: tl.tensor, nodes: tl.tensor) -> tl.tensor:
    """Read past the first-level cache, which does not see atomic additions."""
    return tl.load(table + nodes, cache_modifier=".cg")


@triton.jit
def _add(table: tl.tensor, nodes: tl.tensor, amounts: tl.tensor) -> None:
    """Constants are skipped: every thread would queue for them."""
    tl.atomic_add(table + nodes, amounts, (nodes > 1) & (amounts != 0), sem="relaxed")


@triton.jit(do_not_specialize=["batch", "variables", "nodes", "tiles", "root_count"])
def rows(
    bounds: tl.tensor,
    parents: tl.tensor,
    primes: tl.tensor,
    subs: tl.tensor,
    roots: tl.tensor,
    logits: tl.tensor,
    seeds: tl.tensor,
    direction: tl.tensor,
    counts: tl.tensor,
    gradient: tl.tensor,
    flows: tl.tensor,
    values: tl.tensor,
    tables: tl.tensor,
    batch: tl.tensor,
    variables: tl.tensor,
    nodes: tl.tensor,
    tiles: tl.tensor,
    root_count: tl.tensor,
    TILE: tl.constexpr,
    FLOWS: tl.constexpr,
) -> None:
    dtype: tl.constexpr = logits.dtype.element_ty
    program, lanes, leaves = tl.program_id(0).to(tl.int64), tl.arange(0, TILE), 2 * variables + 2
    value = values + program * nodes
    flow = tables + program * nodes * (1 if direction is None else 3)
    slope, bend = flow + nodes, flow + 2 * nodes
    arrived = flow if direction is None else bend

    for row in range(program, batch, tl.num_programs(0)):
        for first in range(0, nodes, TILE):
            i = first + lanes
            literal = (i > 1) & (i < leaves)
            x = tl.load(logits + row * variables + i // 2 - 1, literal, 0.0)
            x = tl.where(i % 2 == 0, x, -x)
            weight = tl.minimum(x, 0.0).to(tl.float64) - _log(1 + tl.exp(-tl.abs(x)))
            tl.store(value + i, tl.where(literal, weight, tl.where(i == 1, 0.0, -float("inf"))), i < leaves)
            if seeds is not None:
                tl.store(flow + i, 0.0, i < nodes)
            if direction is not None:
                tl.store(slope + i, tl.load(direction + row * variables * 2 + i - 2, literal, 0.0), i < nodes)
                tl.store(bend + i, 0.0, i < nodes)
        tl.debug_barrier()

        for t in range(tiles):
            e, parent, prime, sub = _tile(bounds, parents, primes, subs, t, TILE)
            start, end = tl.load(bounds + t), tl.load(bounds + t + 1)
            term = tl.load(value + prime) + tl.load(value + sub)
            # A node that began in the tile before has left its sum so far, which joins this tile's first element.
            unfinished = tl.load(parents + start - 1, start > 0, -1)
            carried = tl.load(value + parent, (e == start) & (parent == unfinished), -float("inf"))
            ones = tl.full([TILE], 1.0, dtype)
            _, top, total = _add_runs(parent, carried, ones, parent, term, ones)
            _, top, total = tl.associative_scan((parent, top, total), 0, _add_runs)
            last = (e < end) & (parent != tl.load(parents + e + 1, e + 1 < end, -1))
            tl.store(value + parent, top + _log(total), last)
            tl.debug_barrier()

        if direction is not None:
            for t in range(tiles):
                _e, parent, prime, sub = _tile(bounds, parents, primes, subs, t, TILE)
                share = _relative(tl.load(value + prime) + tl.load(value + sub), tl.load(value + parent), dtype)
                _add(slope, parent, share * (_gather(slope, prime) + _gather(slope, sub)))
                tl.debug_barrier()

        for first in range(0, root_count, TILE):
            r = first + lanes
            root = tl.load(roots + r, r < root_count, 0)
            count = tl.load(value + root)
            possible = count > -float("inf")
            if direction is None:
                tl.store(counts + row * root_count + r, tl.minimum(count, 0.0), r < root_count)
            else:
                tl.store(counts + row * root_count + r, tl.where(possible, _gather(slope, root), 0.0), r < root_count)
            if seeds is not None:
                _add(flow, root, tl.load(seeds + row * root_count + r, possible, 0.0))
        tl.debug_barrier()

        if seeds is not None:
            for t in range(tiles):
                _e, parent, prime, sub = _tile(bounds, parents, primes, subs, tiles - 1 - t, TILE)
                share = _relative(tl.load(value + prime) + tl.load(value + sub), tl.load(value + parent), dtype)
                part = share * _gather(flow, parent)
                _add(flow, prime, part)
                _add(flow, sub, part)
                if direction is not None:
                    change = _gather(slope, prime) + _gather(slope, sub) - _gather(slope, parent)
                    part = share * _gather(bend, parent) + part * change
                    _add(bend, prime, part)
                    _add(bend, sub, part)
                tl.debug_barrier()

            for first in range(0, variables, TILE):
                v = first + lanes
                inside, column = v < variables, row * variables + v
                i = tl.where(inside, 2 * v + 2, 0)
                positive, negative = _gather(arrived, i), _gather(arrived, i + 1)
                true, false = tl.exp(tl.load(value + i).to(dtype)), tl.exp(tl.load(value + i + 1).to(dtype))
                tl.store(gradient + column, positive * false - negative * true, inside)
                if FLOWS:
                    tl.store(flows + 2 * column, positive, inside)
                    tl.store(flows + 2 * column + 1, negative, inside)
            tl.debug_barrier()
