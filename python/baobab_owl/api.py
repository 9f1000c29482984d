"""The Python API. Each call runs in a worker process that keeps to its budget and stays warm for the next.

result = baobab_owl.query("clinic.ttl", scores={("ann", "Flu"): 0.7}, individuals="ann")
for row in result.results:
    print(row.class_, row.lower, row.upper)
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

import msgspec

from baobab_owl.catalogue import request_type
from baobab_owl.circuit.saved import SavedCircuit
from baobab_owl.errors import BaobabError as BaobabError
from baobab_owl.errors import InputError as InputError
from baobab_owl.errors import OverBudget as OverBudget
from baobab_owl.operations import calls
from baobab_owl.operations.calls import shutdown as shutdown
from baobab_owl.operations.compile import Compile
from baobab_owl.operations.completions import ListCompletions
from baobab_owl.operations.explain import Explain
from baobab_owl.operations.keywords import OntologySource, request_from, taking, with_callers_names
from baobab_owl.operations.query import Query
from baobab_owl.operations.requests import Request
from baobab_owl.operations.sources import Source as Source
from baobab_owl.operations.tasks import View
from baobab_owl.questions.check.results import CheckResult
from baobab_owl.questions.results import Block, CompileResult, QueryResult

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from baobab_owl.learning import PredictResult
    from baobab_owl.nn.learner import TrainResult
    from baobab_owl.operations.changes import AnnotateResult
    from baobab_owl.questions.completions import CompletionsResult, ShortcutsResult
    from baobab_owl.questions.explain import results as why
    from baobab_owl.questions.hierarchy import ClassifyResult
    from baobab_owl.questions.suggest.results import SuggestResult
    from baobab_owl.questions.verify.judging import VerifyResult

R_co = TypeVar("R_co", covariant=True)


class Function(Protocol[R_co]):
    def __call__(self, *ontologies: OntologySource, **options: Any) -> R_co: ...


def _function(name: str) -> Function[Any]:
    """The function that returns the last result of an operation."""
    kind = request_type(name)

    def function(*ontologies: OntologySource, **options: Any) -> Any:
        return calls.call(request_from(kind, ontologies, options), options.get("progress"))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = kind.__doc__
    return taking(kind)(function)


check: Function[CheckResult] = _function("check")
classify: Function[ClassifyResult] = _function("classify")
annotate: Function[AnnotateResult] = _function("annotate")
explain: Function[why.ExplainResult] = _function("explain")
steps: Function[why.StepsResult] = _function("steps")
implicants: Function[why.ImplicantsResult] = _function("implicants")
influences: Function[why.InfluencesResult] = _function("influences")
missing: Function[why.MissingResult] = _function("missing")
repairs: Function[why.RepairsResult] = _function("repairs")
completions: Function[CompletionsResult] = _function("completions")
shortcuts: Function[ShortcutsResult] = _function("shortcuts")
suggest: Function[SuggestResult] = _function("suggest")
verify: Function[VerifyResult] = _function("verify")
train: Function[TrainResult] = _function("train")
predict: Function[PredictResult] = _function("predict")


class Compilation(CompileResult, kw_only=True):
    circuit: SavedCircuit
    """What `compile -o` saves, and what `WmcLayer` is built from."""


@taking(Compile)
def compile(*ontologies: OntologySource, **options: Any) -> Compilation:
    """Compile the permitted assignments to the chosen atoms into a circuit, and count them."""
    request = request_from(Compile, ontologies, options)
    result, circuit = calls.call(request, options.get("progress"), Compile.with_circuit)
    return Compilation(**msgspec.structs.asdict(result), circuit=circuit)


@taking(Query)
def query(*ontologies: OntologySource, executor: Executor | None = None, **options: Any) -> QueryResult:
    """Bounds on the probability of class memberships, or of an axiom. A changed probability recompiles nothing.

    With an `executor`, the independent parts are compiled on it, and the rest is done in this process.
    """
    request = request_from(Query, ontologies, options)
    head, (blocks, legend, order) = _items(request, Query.with_legend, executor, options)
    result = cast(QueryResult, head).with_rows(blocks, cast(Query, request).at_least, order)
    result.legend = with_callers_names(legend, options.get("scores"))
    return result


@taking(Query)
def query_blocks(
    *ontologies: OntologySource, executor: Executor | None = None, **options: Any
) -> tuple[QueryResult, Iterator[Block]]:
    """As `query`, for answers too large to hold: the class memberships come apart, as arrays, when they are taken."""
    items = _items(request_from(Query, ontologies, options), Query.in_blocks, executor, options)
    return cast(QueryResult, next(items)), cast(Iterator[Block], items)


@taking(Explain, limit=0)
def iter_justifications(*ontologies: OntologySource, **options: Any) -> Iterator[why.Justification]:
    """The justifications as they are found, by default all. Leaving the loop stops the search."""
    request = request_from(Explain, ontologies, options, limit=options.get("limit", 0))
    return calls.stream(request, Explain.one_by_one, options.get("progress"))


@taking(ListCompletions, limit=0)
def iter_completions(*ontologies: OntologySource, **options: Any) -> Iterator[dict[str, bool]]:
    """The completions as they are taken, by default all, each as the value of every atom by its name."""
    request = request_from(ListCompletions, ontologies, options, limit=options.get("limit", 0))
    return calls.stream(request, ListCompletions.one_by_one, options.get("progress"))


def _items(request: Request, view: View[Any], executor: Executor | None, options: dict[str, Any]) -> Iterator[Any]:
    progress = options.get("progress")
    return calls.here(request, view, executor, progress) if executor else calls.stream(request, view, progress)
