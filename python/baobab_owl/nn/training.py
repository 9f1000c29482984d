"""The training loop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from baobab_owl.errors import InputError
from baobab_owl.nn.methods import Method


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    decay: float = 0.0
    """Decoupled weight decay. At 0 the optimiser is plain Adam."""
    anneal: bool = False
    """Whether the rate falls linearly to 0."""


def fit(method: Method, inputs: Tensor, labels: Tensor, schedule: Schedule) -> Iterator[float]:
    """Train, and yield each epoch's mean loss. At every yield the method is in evaluation mode, ready to predict."""
    if len(inputs) != len(labels):
        raise InputError(f"there are {len(inputs):,} inputs but {len(labels):,} rows of labels; give a row for each")
    batches = math.ceil(len(inputs) / schedule.batch)
    for turn in range(method.turns):
        learner = method.eval().begin(turn)
        optimiser = torch.optim.AdamW(learner.parameters(), schedule.rate, weight_decay=schedule.decay, fused=True)
        for epoch in range(schedule.epochs):
            learner.train()
            total = 0.0
            for step, rows in enumerate(torch.randperm(len(inputs)).tensor_split(batches), epoch * batches):
                if schedule.anneal:
                    optimiser.param_groups[0]["lr"] = schedule.rate * (1 - step / (schedule.epochs * batches))
                losses = method.loss(inputs[rows], labels[rows])
                total += losses.sum().item()
                if not math.isfinite(total):
                    row = int(rows[losses.nan_to_num(torch.inf).argmax()])
                    raise InputError(
                        f"the loss of row {row} is not finite; check its inputs, and that its labels agree"
                    )
                optimiser.zero_grad()
                torch.autograd.backward(losses.mean())
                optimiser.step()
            learner.eval()
            yield total / len(inputs)
