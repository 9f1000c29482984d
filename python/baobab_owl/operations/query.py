"""The operation `query`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

import msgspec

from baobab_owl import codes
from baobab_owl.errors import InputError, Location
from baobab_owl.operations.choices import chosen_classes, chosen_individuals, chosen_properties
from baobab_owl.operations.options import Probability, option
from baobab_owl.operations.requests import ValueSelection
from baobab_owl.operations.sources import Source
from baobab_owl.operations.workspace import Workspace
from baobab_owl.progress import report
from baobab_owl.runtime.clock import Stopwatch

if TYPE_CHECKING:
    from baobab_owl.questions.legend import Legend
    from baobab_owl.questions.query import Scope
    from baobab_owl.questions.results import Block, QueryResult, Row


class Query(ValueSelection, tag="query", kw_only=True):
    """How probable are class memberships, property values or an axiom."""

    classes: Annotated[
        list[str], option("only this class, or a class expression in Manchester syntax", "C", "--class")
    ] = []
    axiom: Annotated[str | None, option('ask about an axiom, such as "Flu SubClassOf Fever"')] = None
    at_least: Annotated[Probability, option("only rows with lower >= P", "P")] = 0.0
    truth: Annotated[Source | None, option("judge the scores and the posteriors by a table of 0s and 1s", "FILE")] = (
        None
    )
    plot: Annotated[Path | None, option("with the truth, draw their reliability as .png, .svg or .pdf", "FILE")] = None

    repeatable: ClassVar[bool] = True
    cheaper: ClassVar[str] = (
        f"ask about fewer individuals or classes, as {codes.option('atoms', 'scored')} does; "
        f"{codes.operation('check')} names what costs most"
    )

    def run(self, workspace: Workspace) -> Iterator[QueryResult]:
        head, blocks = self.answer(workspace)
        yield head.with_rows(blocks, self.at_least, [each.iri for each in workspace.knowledge_base(self).individuals])

    def answer(self, workspace: Workspace, scope: Scope = "all") -> tuple[QueryResult, Iterator[Block]]:
        """The answer without its class memberships, and those as arrays. They may hold cells below `at_least`."""
        if self.plot and not self.truth:
            raise InputError(
                f"the plot holds the scores to the truth; name its table with {codes.option('truth')}",
                codes.place("plot"),
            )
        if self.asks_values and (self.axiom is not None or self.truth):
            other = codes.option("truth" if self.truth else "axiom")
            raise InputError(f"ask for property values without {other}", codes.place("properties"))
        if self.asks_values and not self.classes:
            return _values(self, workspace, self.at_least, estimates=True), iter(())
        if self.axiom is not None:
            return self._about_axiom(self.axiom, workspace), iter(())
        if self.truth:
            return self._evaluated(self.truth, workspace, scope)
        return posterior_blocks(self, workspace, self.at_least, scope)

    def in_blocks(self, workspace: Workspace) -> Iterator[QueryResult | Block]:
        """The answer without its class memberships, and then those."""
        head, blocks = self.answer(workspace)
        yield head
        yield from blocks

    def with_legend(self, workspace: Workspace) -> Iterator[QueryResult | tuple[list[Block], Legend, list[str]]]:
        """As `in_blocks`, but with all blocks at once, what their entities are called, and the individuals' order."""
        head, blocks = self.answer(workspace)
        yield head
        kb, legend = workspace.knowledge_base(self), self.legend(workspace)
        legend.include(kb, (iri for row in head.results for iri in (row.individual, row.property, row.object) if iri))
        for block in (whole := list(blocks)):
            legend.include(kb, chain(block.individuals, block.classes))
        yield whole, legend, [each.iri for each in kb.individuals if each.iri in legend.written]

    def legend(self, workspace: Workspace) -> Legend:
        from baobab_owl.questions.legend import Legend

        kb = workspace.knowledge_base(self)
        return Legend.of(kb, chosen_individuals(self, kb) or [], chosen_classes(self, kb) or {})

    def _about_axiom(self, axiom: str, workspace: Workspace) -> QueryResult:
        if self.individuals or self.classes:
            raise InputError("ask either about an axiom or about individuals and classes", codes.place("axiom"))
        if self.truth:
            raise InputError("a truth table judges scores, not an axiom; leave one of them out", codes.place("axiom"))
        from baobab_owl.owl.manchester import parse_axiom
        from baobab_owl.questions.query import query_axiom

        kb = workspace.knowledge_base(self)
        result = Stopwatch().stamp(
            query_axiom(kb, parse_axiom(axiom, kb.names), axiom, workspace.schedule(self, anytime=True))
        )
        return msgspec.structs.replace(result, results=[row for row in result.results if row.reaches(self.at_least)])

    def _evaluated(self, table: Source, workspace: Workspace, scope: Scope) -> tuple[QueryResult, Iterator[Block]]:
        from baobab_owl.owl import truth
        from baobab_owl.questions import evaluation

        if self.plot:
            from baobab_owl.questions import reliability

            reliability.check_format(self.plot)
        kb, location = workspace.knowledge_base(self), Location(table.name)
        truths, notes = truth.read(table.readable, kb)
        evaluation.refuse_strangers(truths, kb, location)
        head, stream = posterior_blocks(self, workspace, 0.0, scope)
        blocks = list(stream)
        report("Judging the scores and the posteriors")
        cells = evaluation.judged(truths, kb, chosen_classes(self, kb) or {}, blocks, head.results)
        head.results = [row for row in head.results if row.reaches(self.at_least)]
        head.notes += notes
        chosen = self.individuals or self.classes
        if cells:
            head.evaluation = evaluation.evaluate(cells)
            if self.plot:
                reliability.draw(cells, head.evaluation, self.plot)
        elif head.consistent and head.complete:
            raise InputError(f"no cell{' that was asked about' if chosen else ''} has a score and a truth", location)
        elif self.plot:
            head.notes.append(f"There are no posteriors to judge, so {self.plot} was not drawn.")
        if head.consistent and not head.complete:
            head.notes.append("Individuals without a circuit are judged by their estimates, and only if they have any.")
        elif head.consistent and not chosen:
            head.notes += evaluation.left_out(cells, truths, kb)
        return head, iter(blocks)


def posterior_blocks(
    question: ValueSelection, workspace: Workspace, at_least: float, scope: Scope = "all", estimates: bool = True
) -> tuple[QueryResult, Iterator[Block]]:
    kb, scope = workspace.knowledge_base(question), "scored atoms" if question.atoms == "scored" else scope
    watch = Stopwatch()
    individuals, classes = chosen_individuals(question, kb), chosen_classes(question, kb)
    plan, reused = workspace.plan(question, individuals, classes, at_least > 0, estimates, scope)
    head, blocks = plan.stream(kb, at_least)
    head.reused, head.stand_ins = reused, {text: named.iri for named, text in kb.stand_ins.items()}
    if question.asks_values and head.consistent:
        head.with_values(_values(question, workspace, at_least, estimates))
    return watch.stamp(head), blocks


def _values(question: ValueSelection, workspace: Workspace, at_least: float, estimates: bool) -> QueryResult:
    kb, watch = workspace.knowledge_base(question), Stopwatch()
    asked = chosen_individuals(question, kb), chosen_properties(question, kb)
    plan, reused = workspace.value_plan(question, *asked, estimates)
    result = plan.evaluate(kb, at_least)
    result.reused = reused
    if question.atoms == "scored":
        result.results = [row for row in result.results if row.score is not None]
    return watch.stamp(result)


def posterior_rows(
    question: ValueSelection, workspace: Workspace, at_least: float, estimates: bool
) -> tuple[QueryResult, Iterator[Row]]:
    head, blocks = posterior_blocks(question, workspace, at_least, estimates=estimates)
    return head, chain(chain.from_iterable(block.rows(at_least) for block in blocks), head.results)
