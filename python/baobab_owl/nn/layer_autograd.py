"""The circuit kernels as differentiable PyTorch functions.

Each kernel call is also a PyTorch operator, which is how `torch.compile` sees it. Eager code calls the function
under the operator, since dispatch costs more than a small circuit does.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from baobab_owl.circuit import kernel, worlds
from baobab_owl.circuit.flat import Circuit
from baobab_owl.circuit.smoothing import smooth
from baobab_owl.errors import InputError

_P = ParamSpec("_P")
_R = TypeVar("_R")
_programs: WeakValueDictionary[int, "Program"] = WeakValueDictionary()


class Program:
    """A circuit and its columns' names under a number, since an operator takes nothing but numbers and tensors."""

    def __init__(self, circuit: Circuit, columns: list[str]) -> None:
        self.circuit, self.columns = circuit, columns
        self.roots, self.handle = len(circuit.roots), id(self)
        _programs[self.handle] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.circuit, self.columns)


def _operator(shapes: Callable[..., Any]) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """`shapes` takes the function's arguments and gives empty tensors like its results."""

    def register(function: Callable[_P, _R]) -> Callable[_P, _R]:
        operator = torch.library.custom_op(f"baobab::{function.__name__.lstrip('_')}", function, mutates_args=())
        operator.register_fake(shapes)

        def call(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
            chosen: Callable[_P, _R] = operator if torch.compiler.is_compiling() else function
            return chosen(*arguments, **keywords)

        return call

    return register


def _host(tensor: Tensor) -> kernel.Floats:
    return np.ascontiguousarray(tensor.numpy(force=True), np.float64)


def _like(array: np.ndarray[Any, Any], tensor: Tensor) -> Tensor:
    result = torch.from_numpy(array.astype(np.float32 if tensor.dtype == torch.float32 else np.float64, copy=False))
    return result if tensor.is_cpu else result.to(tensor.device)


@cache
def _has_triton(device: torch.device) -> bool:
    return (
        device.type == "cuda" and find_spec("triton") is not None and torch.cuda.get_device_capability(device)[0] >= 7
    )


def _sweep_shapes(
    handle: int, roots: int, smoothed: bool, logits: Tensor, seeds: Tensor | None, direction: Tensor | None, flows: bool
) -> tuple[Tensor, Tensor, Tensor]:
    batch, variables = logits.shape
    gradient = logits.new_empty(batch, 0 if seeds is None else variables)
    return logits.new_empty(batch, roots), gradient, logits.new_empty(batch, variables if flows else 0, 2)


@_operator(_sweep_shapes)
def _sweep(
    handle: int, roots: int, smoothed: bool, logits: Tensor, seeds: Tensor | None, direction: Tensor | None, flows: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """`circuit.kernel.sweep` on any device. Those without a kernel of their own borrow the CPU's."""
    circuit = smooth(_programs[handle].circuit) if smoothed else _programs[handle].circuit
    if _has_triton(logits.device):
        from baobab_owl.nn import layer_cuda

        seeds, direction = (None if tensor is None else tensor.contiguous() for tensor in (seeds, direction))
        return layer_cuda.sweep(circuit, logits.contiguous(), seeds, direction, flows)
    counts, gradient, literal_flows = kernel.sweep(
        circuit,
        _host(logits),
        None if seeds is None else _host(seeds),
        None if direction is None else _host(direction),
        flows=flows,
        threads=torch.get_num_threads(),
    )
    return _like(counts, logits), _like(gradient, logits), _like(literal_flows, logits)


class _LogCounts(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, program: Program, eager: bool) -> Tensor:
        """With one root the gradient is known up to a factor, so the same pass can bring it: that is `eager`."""
        seeds = logits.new_ones(len(logits), 1) if eager else None
        counts, gradient, _ = _sweep(program.handle, program.roots, False, logits, seeds, None, False)
        context.program, context.eager = program, eager
        context.save_for_backward(logits, counts.isneginf(), gradient)
        return counts

    @staticmethod
    def backward(context: Any, seeds: Tensor) -> tuple[Tensor, None, None]:
        (logits, impossible, gradient), program = context.saved_tensors, context.program
        if torch.is_grad_enabled():
            positive, negative = literal_flows(program, logits, seeds, smoothed=False).unbind(-1)
            return positive * torch.sigmoid(-logits) - negative * torch.sigmoid(logits), None, None
        if context.eager:
            return gradient * seeds.masked_fill(impossible, 0), None, None
        return _sweep(program.handle, program.roots, False, logits, seeds, None, False)[1], None, None


class _Flows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, seeds: Tensor, program: Program, smoothed: bool) -> Tensor:
        context.program, context.smoothed = program, smoothed
        context.save_for_backward(logits, seeds)
        return _sweep(program.handle, program.roots, smoothed, logits, seeds, None, True)[2]

    @staticmethod
    @once_differentiable
    def backward(context: Any, direction: Tensor) -> tuple[Tensor, Tensor, None, None]:
        """Flows are a gradient, so their Jacobian is symmetric: going back is going forward along `direction`."""
        (logits, seeds), program = context.saved_tensors, context.program
        slopes, gradient, _ = _sweep(program.handle, program.roots, context.smoothed, logits, seeds, direction, False)
        return gradient, slopes, None, None


def log_counts(program: Program, logits: Tensor) -> Tensor:
    """(batch, variables) logits give (batch, roots) log weighted counts. A count of 0 has no gradient."""
    eager = program.roots == 1 and logits.requires_grad and torch.is_grad_enabled()
    counts: Tensor = _LogCounts.apply(logits, program, eager)
    return counts


def literal_flows(program: Program, logits: Tensor, seeds: Tensor, *, smoothed: bool) -> Tensor:
    """(batch, variables, 2). Smoothed, with seeds of 1, these are the posteriors of each variable and its negation."""
    flows: Tensor = _Flows.apply(logits, seeds, program, smoothed)
    return flows


@_operator(lambda handle, logits, count, seed: logits.new_empty(count, *logits.shape))
def choose(handle: int, logits: Tensor, count: int, seed: Tensor | None) -> Tensor:
    """(count, batch, variables) worlds: drawn with a seed, else the heaviest. An impossible row is NaN."""
    rng = None if seed is None else np.random.default_rng(int(seed))
    chosen, log_values = worlds.choose(_programs[handle].circuit, _host(logits), count, rng)
    return _like(np.where(np.isneginf(log_values)[:, None], np.float32("nan"), chosen), logits)


@_operator(lambda handle, logits, evidence: logits.new_empty(()))
def check(handle: int, logits: Tensor, evidence: Tensor | None) -> Tensor:
    """Refuse values that mean nothing. The result is a 0 for compiled code to use, or the call would be dropped."""

    def refuse(faults: Tensor, tensor: Tensor, message: str) -> None:
        if faults.any():
            *row, column = faults.nonzero()[0].tolist()
            place = f"row {', '.join(map(str, row or [0]))}, column {column} ({_programs[handle].columns[column]})"
            raise InputError(message.format(place, tensor[faults][0].item()))

    if not (logits.is_cuda and torch.cuda.is_current_stream_capturing()):
        refuse(logits.isnan(), logits, "the logit in {} is NaN; check the network's input and learning rate")
        if evidence is not None:
            faults = (evidence != evidence.sign()) & ~evidence.isnan()
            refuse(faults, evidence, "the evidence in {} is {:g}; use 1 for true, 0 for false, -1 or NaN for unknown")
    return logits.new_zeros(())
