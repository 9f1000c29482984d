"""The steps of `check`, from what its user needs first to what is only good to know."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from baobab_owl import codes
from baobab_owl.effort import within
from baobab_owl.engine.cited import Cited
from baobab_owl.engine.hope import TooWide
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.refutations import new_individual
from baobab_owl.engine.workload import Finished, Outcome, Schedule, Workload, in_turn
from baobab_owl.logic.assumptions import certainties
from baobab_owl.logic.profiles.outline import outline
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores
from baobab_owl.questions.check import advice
from baobab_owl.questions.check.certainties import (
    Verdict,
    about,
    bearing_on_classes,
    consistency,
    emptiness,
    nominals_in,
)
from baobab_owl.questions.check.counting import counted
from baobab_owl.questions.check.keeping import Kept
from baobab_owl.questions.check.language import described
from baobab_owl.questions.check.results import CheckResult, CircuitReport
from baobab_owl.questions.query import Plan
from baobab_owl.questions.results import QueryResult

FACTS, CLASSES = "the ABox and its uncertain facts", "all classes of one individual"
AT_ONCE = 200_000
"""Scores that compile with this effort settle consistency on the way, and need no advice."""
_PROPERTIES_LEFT = "Which object properties are unsatisfiable took too much effort to decide."
_KINDS = m.Class, m.ObjectProperty, m.DataProperty


def check(
    kb: KnowledgeBase, schedule: Schedule = in_turn, cached: bool = False, policy: Policy = DEFAULT
) -> Iterator[CheckResult]:
    """Ever fuller answers. Each is right if the work is stopped there, and the last is `finished`."""
    return _Check(kb, schedule, cached, policy).steps()


class _Check:
    def __init__(self, kb: KnowledgeBase, schedule: Schedule, cached: bool, policy: Policy) -> None:
        self.kb, self.schedule, self.cached, self.policy = kb, schedule, cached, policy
        self._too_wide = self._complete = False
        self.sure = certainties(kb)
        self.forms = outline(self.sure.certain)
        closures = {id(each) for each in self.sure.certain[len(kb.certain) :]}
        stated = [
            *(each for each in self.forms if id(each) not in closures),
            *(each.statement for each in kb.uncertain),
        ]
        self.result = described(kb, stated)

    def steps(self) -> Iterator[CheckResult]:
        yield replace(self.result, advice=[advice.MORE])
        core, is_all = bearing_on_classes(self.sure, self.forms)
        yield from self._classes(core, is_all)
        if self.result.consistent is not False:
            yield from self._facts()
        if self.result.consistent:
            yield from self._circuits()
        else:
            self._set(consistent=False, exact=True, inexact_axioms=[], conflicts=[], compilable=True)
            self._set(unsatisfiable_classes=[], unsatisfiable_properties=[])
        yield replace(self.result, finished=True)

    def _set(self, **fields: object) -> None:
        self.result = replace(self.result, **fields)

    def _settle(self, consistent: bool | None, inexact: list[Cited]) -> None:
        every = list({each.functional: each for each in (*self.result.inexact_axioms, *inexact)}.values())
        self._set(
            consistent=consistent, exact=consistent is not None and self._complete and not every, inexact_axioms=every
        )

    @cached_property
    def _costs(self) -> advice.Costs:
        return advice.Costs(self.kb)

    @cached_property
    def _costliest(self) -> dict[str, object]:
        return {"costly_axioms": self._costs.axioms(self.forms), "costly_individuals": self._costs.individuals()}

    def _so_far(self, *tips: str) -> CheckResult:
        """The answer if the work that comes next does not end."""
        return replace(self.result, advice=[*tips, advice.MORE], **self._costliest)

    def _classes(self, core: KnowledgeBase, is_all: bool) -> Iterator[CheckResult]:
        kept = Kept[Verdict](self.cached and not core.ontology.unread, "classes", lambda: _content(core))
        known = kept.get()
        for verdict, last in [(known, True)] if known else emptiness(core, self.policy):
            self._set(unsatisfiable_classes=[*verdict.classes], unsatisfiable_properties=[*verdict.properties])
            consistent = verdict.consistent if is_all or not verdict.consistent else None
            if last:
                self._complete = verdict.complete
                self._settle(consistent, verdict.inexact)
            else:
                yield replace(self._so_far(), consistent=consistent)
        if verdict.complete and not known:
            kept.put(verdict)
        elif not (verdict.complete or verdict.inexact):
            self._set(notes=[*self.result.notes, _PROPERTIES_LEFT])

    def _evaluated(self) -> QueryResult | None:
        """None if a part was given up, as a query would give it up for estimates."""
        with suppress(TooWide):
            return Plan(self.kb, scope="scored atoms", schedule=self._wholly, policy=self.policy).stream(self.kb)[0]
        self._too_wide = True
        return None

    def _wholly(self, work: Workload) -> Sequence[Outcome]:
        outcomes = self.schedule(work)
        if any(isinstance(each, Finished) and each.given_up for each in outcomes):
            raise TooWide
        return outcomes

    def _facts(self) -> Iterator[CheckResult]:
        """Without uncertain facts there is one world, and its circuit is a constant."""
        kb = self.kb
        is_uncertain = bool(len(kb.scores) or kb.uncertain)
        yield replace(self.result, advice=[advice.MORE])
        if kb.individuals:
            self._set(parts=len(Compiler(kb, kb.scores, ()).components))
        if is_uncertain:
            yield self._so_far(advice.FEWER)
        answer = within(self.policy.patience * AT_ONCE, self._evaluated) if is_uncertain else None
        if self.result.consistent is None and answer and answer.exact:
            self._settle(answer.consistent, [])
        elif self.result.consistent is None:
            yield self._so_far()
            self._settle(*consistency(self.sure, self.schedule)[:2])
        if self.result.consistent and is_uncertain and not answer:
            yield self._so_far(advice.FEWER)
            yield (given_up := self._so_far(advice.FEWER, *self._costs.assumptions(), advice.ESTIMATES))
            if self._too_wide or not (answer := self._evaluated()):
                self.result = given_up
                return
        self._set(compilable=True)
        if answer and not answer.consistent:
            self._settle(False, [])
        elif answer:
            self._set(conflicts=answer.conflicts[: advice.MOST], notes=[*self.result.notes, *self._notes(answer)])

    def _notes(self, answer: QueryResult) -> Iterator[str]:
        for note in answer.notes[len(self.kb.notes) :]:
            is_tip = codes.switch("unique_names") in note
            if not is_tip or advice.allows(self.kb, replace(self.kb.assumptions, unique_names=True)):
                yield note

    def _circuits(self) -> Iterator[CheckResult]:
        kb, classes = self.kb, self.kb.ontology.entities(m.Class)
        facts = len(kb.scores) + len(kb.uncertain)
        reports = [
            CircuitReport(name=FACTS, compiled=not facts, atoms=facts, models=None if facts else "1"),
            CircuitReport(name=CLASSES, compiled=False, atoms=len(classes) + len(kb.uncertain)),
        ]
        if facts:
            yield replace(self.result, circuits=reports[:])
            reports[0] = counted(FACTS, kb, self.cached)
            if self.result.compilable and reports[0].reason:
                reports[0].reason += " A query about these facts does without it."
        yield replace(self.result, circuits=reports[:])
        alone = _with_someone(kb, nominals_in(self.forms), classes)
        kept = Kept[CircuitReport](self.cached and not kb.ontology.unread, "circuit", lambda: _content(alone))
        reports[1] = kept.get() or counted(CLASSES, alone, self.cached)
        if reports[1].exact:
            kept.put(reports[1])
        self._set(circuits=reports)
        if self.result.compilable and not reports[1].compiled:
            self._set(advice=[advice.WITHOUT_ALL_CLASSES])


def _with_someone(kb: KnowledgeBase, nominals: list[m.Individual], classes: list[m.Class]) -> KnowledgeBase:
    """The class and property axioms, the nominals, and a new individual with a score for each class."""
    alone, size = about(kb.with_(scores=Scores()), nominals), len(classes)
    nowhere = np.full(size, -1, np.int32)
    columns = np.zeros(size, np.int32), np.arange(size, dtype=np.int32), nowhere, np.full(size, 0.5), nowhere
    return alone.with_(scores=Scores([new_individual()], [*classes], *columns))  # type: ignore[list-item]


def _content(kb: KnowledgeBase) -> str:
    """All but the scores."""
    signature = sorted(f"{type(each).__name__} {each.iri}" for each in kb.ontology.signature if type(each) in _KINDS)
    axioms = [each.axiom for each in kb.certain], [each.statement.axiom for each in kb.uncertain]
    return repr((axioms, signature, kb.individuals, kb.assumptions, list(kb.stand_ins)))
