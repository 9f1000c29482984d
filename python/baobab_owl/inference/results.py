"""The answers. Their fields are the same in Python, in `--json`, over HTTP and over the bridge."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray


class Cited(msgspec.Struct, frozen=True, omit_defaults=True):
    """One of the user's axioms, named in an answer."""

    axiom: str
    """In Manchester syntax with short names, for people."""
    functional: str
    """In functional syntax with full IRIs, for programs."""
    source: str = ""
    line: int | None = None
    reason: str = ""


class Answer(msgspec.Struct, kw_only=True):
    consistent: bool
    exact: bool
    inexact_axioms: list[Cited] = []
    notes: list[str] = []
    seconds: float = 0.0


class Row(msgspec.Struct, gc=False, omit_defaults=True, kw_only=True):
    """The bounds of one statement: a class membership, a scored property value or an axiom."""

    individual: str | None = None
    class_: str | None = msgspec.field(default=None, name="class")
    """An IRI, or the text of a class expression."""
    property: str | None = None
    object: str | None = None
    axiom: str | None = None
    lower: float
    upper: float
    score: float | None = None


@dataclass(eq=False)
class Block:
    """The bounds of some individuals for some classes. The arrays have the shape (individuals, classes)."""

    individuals: list[str]
    classes: list[str]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    score: NDArray[np.float64]
    """NaN where the atom is unscored."""

    def rows(self, at_least: float = 0.0) -> Iterator[Row]:
        for i, individual in enumerate(self.individuals):
            columns = zip(self.classes, *(a[i].tolist() for a in (self.lower, self.upper, self.score)), strict=True)
            for name, lower, upper, score in columns:
                if lower >= at_least:
                    yield Row(
                        individual=individual,
                        class_=name,
                        lower=lower,
                        upper=upper,
                        score=score if score == score else None,
                    )


class QueryResult(Answer, kw_only=True):
    log_mass: float | None
    """None when no world is permitted."""
    results: list[Row]
    reused: bool = False
    """Whether circuits from an earlier question answered this one."""


class CompileResult(Answer, kw_only=True):
    atoms: int
    models: str
    """A decimal number."""
    nodes: int
    size: int


class CircuitReport(msgspec.Struct, kw_only=True):
    """One of the circuits that `check` tries."""

    name: str
    compiled: bool
    exact: bool = True
    inexact_axioms: list[Cited] = []
    atoms: int = 0
    models: str | None = None
    nodes: int = 0
    size: int = 0
    seconds: float = 0.0


class CheckResult(Answer, kw_only=True):
    compilable: bool
    logic: str
    unsatisfiable_classes: list[str]
    parts: int
    """How many independent parts the ABox has."""
    circuits: list[CircuitReport] = []
    costly_axioms: list[Cited] = []
    costly_individuals: list[str] = []
    advice: list[str] = []
