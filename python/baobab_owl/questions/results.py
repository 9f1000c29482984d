"""The answers. Their fields are the same in Python, in `--json`, over HTTP and over the bridge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from baobab_owl.engine.cited import Cited
from baobab_owl.questions import notebook
from baobab_owl.questions.legend import Legend, Naming
from baobab_owl.questions.openness import is_open

if TYPE_CHECKING:
    import pandas

_ROWS_AT_ONCE = 20_000
_FIT_ERROR = 1e-6

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]


def slack(probability: ArrayLike) -> Any:
    """How far rounding and the fit may leave a bound from this value. It shrinks to nothing at 0 and 1."""
    near = np.asarray(probability)
    return np.minimum(np.minimum(near, 1 - near) / 100, _FIT_ERROR)


@lru_cache(1)
def _threshold(at_least: float) -> float:
    return at_least - float(slack(at_least))


class Answer(msgspec.Struct, kw_only=True):
    consistent: bool
    exact: bool
    inexact_axioms: list[Cited] = []
    notes: list[str] = []
    seconds: float = 0.0

    def __repr__(self) -> str:
        return notebook.brief(self)

    def _repr_html_(self) -> str:
        return notebook.html(self)


class Row(msgspec.Struct, gc=False, omit_defaults=True, repr_omit_defaults=True, kw_only=True):
    """The bounds of one statement: a class membership, a property value or an axiom."""

    individual: str | None = None
    class_: str | None = msgspec.field(default=None, name="class")
    """An IRI, or the text of a class expression: for a property value, `<property> value <object>`."""
    property: str | None = None
    object: str | None = None
    value: str | None = None
    """The text of a data value, which has a `datatype` and may have a `language`."""
    datatype: str | None = None
    language: str | None = None
    axiom: str | None = None
    lower: float
    upper: float
    score: float | None = None
    lower_min: float | None = None
    """Only in a part that was over budget, where `lower` is 0 and `upper` 1: the ranges that the true bounds are in."""
    lower_max: float | None = None
    upper_min: float | None = None
    upper_max: float | None = None
    lower_estimate: float | None = None
    """In such a part too: estimates of the true bounds, and the half-width of a 95% interval about each."""
    upper_estimate: float | None = None
    error: float | None = None

    def reaches(self, probability: float) -> bool:
        """Whether the lower bound is known, or else estimated, to be this high. Only what is known reaches 1."""
        estimate = self.lower_estimate if probability < 1 else None
        return (estimate or self.lower_min or self.lower) >= _threshold(probability)


def ranged(row: Row, ranges: NDArray[np.float64]) -> Row:
    row.lower_min, row.lower_max, row.upper_min, row.upper_max = ranges[:4].tolist()
    if ranges[6] == ranges[6]:
        row.lower_estimate, row.upper_estimate, row.error = ranges[4:].tolist()
    return row


@dataclass(eq=False)
class Block:
    """The bounds of some individuals for some classes. The arrays have the shape (individuals, classes)."""

    individuals: list[str]
    classes: list[str]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    score: NDArray[np.float64]
    """NaN where the atom is unscored."""
    ranges: NDArray[np.float64] | None = None
    """Only in a part that was over budget: the `UNFINISHED` fields along a third axis, NaN where there is none."""
    skips_open: bool = False
    """Whether `rows` leaves out the atoms with the bounds 0 and 1."""

    def best(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The lower and upper bounds, or else their estimates. NaN where there is neither."""
        return (self.lower, self.upper) if self.ranges is None else (self.ranges[..., 4], self.ranges[..., 5])

    def among(self, classes: list[str]) -> "Block":
        """With these classes, which include its own. The further ones have the bounds 0 and 1."""
        position = {name: column for column, name in enumerate(classes)}
        own = [position[name] for name in self.classes]

        def widened(values: NDArray[np.float64], others: ArrayLike) -> NDArray[np.float64]:
            wide = np.full((len(values), len(classes), *values.shape[2:]), others, np.float64)
            wide[:, own] = values
            return wide

        lower, upper, score = widened(self.lower, 0), widened(self.upper, 1), widened(self.score, np.nan)
        ranges = None if self.ranges is None else widened(self.ranges, (0, 0, 1, 1, 0, 1, 0))
        return Block(self.individuals, classes, lower, upper, score, ranges, self.skips_open)

    def rows(self, at_least: float = 0.0) -> Iterator[Row]:
        return chain.from_iterable(map(self.rows_at, self.cells(at_least)))

    def cells(self, at_least: float = 0.0) -> Iterator[Cells]:
        """Where the rows are, some thousands at a time."""
        least = self.lower if self.ranges is None else self.ranges[..., 0]
        if self.ranges is not None and at_least < 1:
            least = np.fmax(least, self.ranges[..., 4])
        shown = least >= _threshold(at_least)
        if self.skips_open:
            shown &= ~is_open(self.lower, self.upper)
        for start in range(0, len(least), step := 1 + _ROWS_AT_ONCE // (1 + len(self.classes))):
            chosen, columns = np.nonzero(shown[start : start + step])
            if len(chosen):
                yield chosen + start, columns

    def rows_at(self, cells: Cells) -> list[Row]:
        lower, upper, score = self.lower[cells], self.upper[cells], self.score[cells]
        lowers = lower.tolist()
        uppers = lowers if np.array_equal(lower, upper) else upper.tolist()  # a float less for each of millions
        scores = np.where(score == score, score, np.array(None)).tolist()
        individuals, classes = self.individuals, self.classes
        rows = [
            Row(individual=individuals[i], class_=classes[j], lower=lower, upper=upper, score=score)
            for i, j, lower, upper, score in zip(
                *(each.tolist() for each in cells), lowers, uppers, scores, strict=True
            )
        ]
        return rows if self.ranges is None else list(map(ranged, rows, self.ranges[cells]))


class Conflict(msgspec.Struct, gc=False):
    """How surprising an individual's scores are to the ontology, in nats."""

    individual: str
    conflict: float


class Measures(msgspec.Struct):
    """How well some probabilities fit the truth. docs/evaluation.md has the definitions."""

    log_loss: float
    """In nats, summed over an individual's cells and averaged over the individuals."""
    brier: float
    auprc: float | None
    """None when no cell is true."""
    ece: float
    certain_and_wrong: int
    """How many cells had the probability 0 and are true, or 1 and are false. Each counts as 36 nats, not infinity."""


class Evaluation(msgspec.Struct):
    """The scores and the posteriors, judged on the same cells: those that are scored and have a truth."""

    scores: Measures
    posteriors: Measures
    individuals: int
    cells: int
    true_cells: int
    better: int
    """How many individuals' log loss fell by more than rounding."""
    worse: int


class QueryResult(Answer, kw_only=True, dict=True):
    log_mass: float | None
    """None when no world is permitted."""
    results: list[Row]
    conflicts: list[Conflict] = []
    """The greatest first, without those near 0."""
    complete: bool = True
    """False when a part was over budget. Then `exact` is false too, and `log_mass` may be too high."""
    reused: bool = False
    """Whether circuits from an earlier question answered this one."""
    evaluation: Evaluation | None = None
    """Only with a truth table."""
    stand_ins: dict[str, str] = {}
    """For the text of each scored expression, the IRI of the class that its scores are stored under."""

    @cached_property
    def legend(self) -> Legend:
        """What the IRIs are called. `baobab_owl.query` sets it. It is no field, so the JSON is without it."""
        return Legend()

    def with_values(self, values: "QueryResult") -> Self:
        """Add the answer to a question about property values in the same knowledge base."""
        self.consistent &= values.consistent
        self.exact &= values.exact
        self.complete &= values.complete
        self.reused &= values.reused
        self.inexact_axioms = list(dict.fromkeys(self.inexact_axioms + values.inexact_axioms))
        self.notes = list(dict.fromkeys(self.notes + values.notes))
        asked = {row.property for row in values.results}
        self.results = [row for row in self.results if row.property not in asked] + values.results
        return self

    def with_rows(self, blocks: Iterable[Block], at_least: float, order: Sequence[str]) -> Self:
        """Add the rows of the blocks to `results`, with the individuals in this order."""
        rows = list(chain.from_iterable(block.rows(at_least) for block in blocks)) + self.results
        position: dict[str | None, int] = {individual: number for number, individual in enumerate(order)}
        rows.sort(key=lambda row: position.get(row.individual, 0))
        self.results = rows
        return self

    def to_pandas(
        self,
        wide: bool = False,
        *,
        names: Naming = "written",
        ids: Naming = "written",
        value: Literal["lower", "upper", "score", "lower_estimate", "upper_estimate", "error"] = "lower",
        unscored: bool = False,
    ) -> "pandas.DataFrame":
        """The rows as a table: a line for each or, if `wide`, the shape and order of the score table.

        Args:
            names: what classes and properties are called: as `written` in the scores, by `label`, `curie` or `iri`.
            ids: the same for individuals. `written` gives a DataFrame's ids back as they were, integers too.
            value: what the cells of a wide table hold. They are NaN where nothing is known.
            unscored: add the individuals and classes that have no score to a wide table.
        """
        from baobab_owl.questions import frames

        return frames.wide(self, names, ids, value, unscored) if wide else frames.long(self, names, ids)

    def _repr_html_(self) -> str:
        return notebook.html(self, self.legend.shown)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), self.__dict__


class CompileResult(Answer, kw_only=True):
    atoms: int
    models: str
    """A decimal number."""
    nodes: int
    size: int
