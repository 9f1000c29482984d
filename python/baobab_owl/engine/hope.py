"""Giving a part up for estimates, where the caller can use them, by counted effort and predicted cost."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from baobab_owl.engine.part import Part
from baobab_owl.engine.policy import Policy

T = TypeVar("T")

USUAL_HOPE = 600_000
_PER_INDIVIDUAL = 300
_FEW_FACTS = 64
"""A part with no more is not given up for its lemmas or its width, since deciding its worlds may still finish it."""
IN_ALL = 10
"""So many times its hope is the most that a part gets, unless its worlds can be listed."""

hope = ContextVar("hope", default=math.inf)
"""The effort that goes into a part's lemmas, or into an SDD that is predicted to be too large."""


class TooWide(Exception):
    pass


def can_give_up(facts: int) -> bool:
    return facts > _FEW_FACTS


def hope_for(part: Part, effort: float) -> float:
    return effort + _PER_INDIVIDUAL * len(part.copies[0]) if can_give_up(len(part.facts)) else math.inf


def most_for(part: Part, effort: float, policy: Policy) -> float:
    return math.inf if part.is_listable(policy) else IN_ALL * (effort + _PER_INDIVIDUAL * len(part.copies[0]))


def hoping(effort: float, attempt: Callable[[], T]) -> T | None:
    """None if the part is given up."""
    token = hope.set(effort)
    try:
        return attempt()
    except TooWide:
        return None
    finally:
        hope.reset(token)
