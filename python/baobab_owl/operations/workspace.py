"""What a worker keeps between requests, in memory and on disk, so that nothing is read or compiled twice."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import msgspec

from baobab_owl import cache
from baobab_owl.errors import InputError
from baobab_owl.files import replacing_only
from baobab_owl.operations import keys
from baobab_owl.operations.choices import chosen_atoms
from baobab_owl.operations.requests import Question, Request
from baobab_owl.operations.sources import file_digest
from baobab_owl.runtime.clock import Stopwatch, nanoseconds
from baobab_owl.runtime.tasks import Attempt

if TYPE_CHECKING:
    from baobab_owl.engine.classification import Earlier
    from baobab_owl.engine.workload import Schedule
    from baobab_owl.logic.rules.assertions import Property
    from baobab_owl.operations.documents import Parser
    from baobab_owl.owl import model as m
    from baobab_owl.owl.knowledge import KnowledgeBase
    from baobab_owl.owl.names import Names
    from baobab_owl.owl.ontology import Document, Ontology
    from baobab_owl.questions.properties import ValuePlan
    from baobab_owl.questions.query import Plan, Scope

T = TypeVar("T")
P = TypeVar("P", "Plan", "ValuePlan")

_KEPT = 4
_WORTH_STORING_SECONDS = 0.25
_ANSWER_SHARE = 0.4
"""Of those seconds, since an answer is replayed without importing the engine."""
_LARGEST_REPLAY_BYTES = 32 << 20

Files = dict[Path, str]
"""The digests of the files that imports were resolved through."""


class _Loaded(msgspec.Struct):
    key: str
    ontology: Ontology
    files: Files

    def identity(self) -> str:
        """It changes with any document that was read, and not with the files that were only looked at."""
        return repr((self.key, [(d.path, d.path and self.files.get(d.path)) for d in self.ontology.documents]))


class Workspace:
    def __init__(self) -> None:
        self.attempt = Attempt()
        self._ontologies: dict[str, _Loaded] = {}
        self._documents: dict[str, Document] = {}
        self._plans: list[tuple[object, Any]] = []
        self._current: tuple[Question, _Loaded] | None = None
        self._knowledge: tuple[Question, KnowledgeBase] | None = None

    @cached_property
    def classified(self) -> Earlier:
        from baobab_owl.engine.classification import Earlier

        return Earlier()

    def ontology(self, question: Question) -> Ontology:
        return self._loaded(question).ontology

    def knowledge_base(self, question: Question) -> KnowledgeBase:
        """The ontology with the question's scores, given facts, assumptions and default prior."""
        if not self._knowledge or self._knowledge[0] is not question:
            self._knowledge = question, self._assemble(question)
        return self._knowledge[1]

    def names(self, question: Question) -> Names:
        return self.knowledge_base(question).names

    def schedule(self, question: Question, *, anytime: bool) -> Schedule:
        from baobab_owl.runtime.scheduling import scheduled

        return partial(scheduled, question.budget(), self.attempt, anytime=anytime, cached=question.cache)

    def plan(
        self,
        question: Question,
        individuals: list[m.NamedIndividual] | None,
        classes: dict[str, m.ClassExpression] | None,
        entailed_only: bool = False,
        anytime: bool = False,
        scope: Scope = "all",
    ) -> tuple[Plan, bool]:
        """The circuits for a query, and whether they are an earlier one's: they are if only probabilities differ."""
        from baobab_owl.questions.query import Plan

        make = partial(Plan, individuals=individuals, classes=classes, scope=scope, entailed_only=entailed_only)
        return self._planned(question, make, anytime, individuals, classes and [*classes.items()], entailed_only, scope)

    def value_plan(
        self, question: Question, individuals: list[m.NamedIndividual] | None, properties: list[Property], anytime: bool
    ) -> tuple[ValuePlan, bool]:
        """The same for property values."""
        from baobab_owl.questions.properties import ValuePlan

        make = partial(ValuePlan, individuals=individuals, properties=properties)
        return self._planned(question, make, anytime, individuals, properties)

    def _planned(self, question: Question, make: Callable[..., P], anytime: bool, *asked: object) -> tuple[P, bool]:
        kb = self.knowledge_base(question)
        shape = keys.plan_shape(kb, *asked)
        plan: P | None = next((plan for known, plan in self._plans if question.cache and known == shape), None)
        reused = True
        if plan is None:
            loaded = self._loaded(question)
            key = keys.plan_key(loaded.identity(), kb, *asked)
            if question.reusable() and (entry := cache.get(key)):
                plan = cast(P, pickle.loads(entry))
            else:
                watch = Stopwatch()
                plan, reused = make(kb, schedule=self.schedule(question, anytime=anytime)), False
                if not plan.complete:
                    return plan, reused
                if question.reusable() and _slow(watch):
                    cache.put(key, pickle.dumps(plan))
        self._plans = [(shape, plan), *(entry for entry in self._plans if entry[1] is not plan)][:_KEPT]
        return plan, reused

    def replayed(self, request: Request, view: Callable[[Any, Workspace], Iterator[T]]) -> Iterator[T]:
        """What `view` yields for the request, from the cache if that is sure to be the same."""
        try:
            with cache.enabled(request.cache), self.guarding(request):
                if isinstance(request, Question) and request.repeatable and not request.paths():
                    yield from self.remembered(request, pickle.dumps(view), lambda: view(request, self))
                else:
                    yield from view(request, self)
        finally:
            self._current = self._knowledge = None

    def guarding(self, request: Request) -> AbstractContextManager[None]:
        """Refuse the outputs that must not be written, before any work, and let the block replace no other file."""
        request.check_outputs()
        outputs = request.paths()
        if isinstance(request, Question) and request.ontologies and any(map(os.path.exists, outputs)):
            from baobab_owl.owl.imports import CATALOG

            ontology = self.ontology(request)
            request.check_outputs(document.path for document in ontology.documents if document.path)
            request.check_outputs(path for path in ontology.files if path.name == CATALOG)
        return replacing_only(outputs if request.overwrite else [])

    def remembered(self, question: Question, label: bytes, compute: Callable[[], Iterator[T]]) -> Iterator[T]:
        """The items of `compute`, which `label` and the question determine. Paths to write to are not counted."""
        if not question.reusable():
            yield from compute()
            return
        key = keys.answer_key(question, label)
        if entry := cache.get(key):
            files, items = pickle.loads(entry)
            if _unchanged(files):
                yield from map(pickle.loads, items)
                return
        watch, items, size = Stopwatch(), [], 0
        for item in compute():
            yield item
            if size <= _LARGEST_REPLAY_BYTES:
                items.append(pickle.dumps(item))
                size += len(items[-1])
        worthy = self.attempt.complete and _slow(watch, _ANSWER_SHARE) and size <= _LARGEST_REPLAY_BYTES
        if worthy and key == keys.answer_key(question, label):
            cache.put(key, pickle.dumps((self._loaded(question).files, items)))

    def _loaded(self, question: Question) -> _Loaded:
        if self._current and self._current[0] is question:
            return self._current[1]
        if not question.ontologies:
            raise InputError("name at least one ontology")
        reading = keys.Reading.of(question)
        if not question.cache:
            self._current = question, _Loaded(os.urandom(16).hex(), _ontology(reading), {})
            return self._current[1]
        key, reusable = reading.key(), question.reusable()
        loaded = self._ontologies.pop(key, None) if reusable else None
        if loaded is None and reusable and (entry := cache.get(key)):
            loaded = pickle.loads(entry)
        if loaded is None or not _unchanged(loaded.files):
            from baobab_owl.operations.documents import Parser

            watch = Stopwatch()
            parser = Parser(self._documents, len(reading.sources) > 1, _WORTH_STORING_SECONDS)
            loaded = _read(reading, key, parser)
            self._documents = parser.kept
            if key != reading.key():  # it changed while it was being read
                reusable, loaded.key = False, os.urandom(16).hex()
            if reusable and _slow(watch) and not parser.kept_most():
                cache.put(key, pickle.dumps(loaded))
        if reusable:
            self._ontologies = dict([*self._ontologies.items(), (key, loaded)][-_KEPT:])
        self._current = question, loaded
        return loaded

    def _assemble(self, question: Question) -> KnowledgeBase:
        from baobab_owl.owl.assemble import knowledge_base

        kb = knowledge_base(
            self.ontology(question),
            scores=[source.readable for source in question.scores],
            families=question.families,
            independent=question.independent,
            given=question.given,
            unique_names=question.unique_names,
            closed=question.closed,
            closed_domain=question.closed_domain,
            carry=question.carry,
        )
        if question.default_prior is None:
            return kb
        from baobab_owl.questions.atoms import with_default_prior

        return with_default_prior(kb, chosen_atoms(question, kb), question.default_prior)


def _ontology(reading: keys.Reading, parser: Parser | None = None) -> Ontology:
    from baobab_owl.owl.loading import load, parse

    return load(
        *(source.readable for source in reading.sources),
        network=reading.network,
        sealed=reading.sealed,
        skip_missing_imports=reading.skip_missing_imports,
        lean=reading.lean,
        parser=parser or parse,
    )


def _read(reading: keys.Reading, key: str, parser: Parser) -> _Loaded:
    started = nanoseconds()
    ontology = _ontology(reading, parser)
    paths = ontology.files if any(document.imports for document in ontology.documents) else []
    # A file that changed while it was being read gets a digest that never matches.
    digests = {p: os.urandom(16).hex() if _changed_since(p, started) else file_digest(p) for p in paths}
    return _Loaded(key, ontology, digests)


def _changed_since(path: Path, moment: int) -> bool:
    return os.path.exists(path) and moment <= path.stat().st_mtime_ns <= nanoseconds()


def _unchanged(files: Files) -> bool:
    return all(file_digest(path) == digest for path, digest in files.items())


def _slow(watch: Stopwatch, share: float = 1.0) -> bool:
    return watch.seconds() >= share * _WORTH_STORING_SECONDS
