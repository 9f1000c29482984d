"""The three main operations: check, compile and query."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.service.choices import chosen_atoms, chosen_classes, chosen_individuals, named_classes
from baobab_owl.service.requests import Probability, Question, Selection, refuse_overwriting
from baobab_owl.service.workspace import Workspace

if TYPE_CHECKING:
    from baobab_owl.circuit.saved import SavedCircuit
    from baobab_owl.inference.compile import Compiled
    from baobab_owl.inference.query import Plan
    from baobab_owl.inference.results import Block, CheckResult, CompileResult, QueryResult, Row
    from baobab_owl.owl import model as m
    from baobab_owl.owl.knowledge import KnowledgeBase


class Check(Question, tag="check", kw_only=True):
    """Can the ontology be compiled, how exactly, and if not, why not."""

    anytime: ClassVar[bool] = True
    patience: ClassVar[float | None] = 60.0
    repeatable: ClassVar[bool] = True

    def run(self, workspace: Workspace) -> Iterator[CheckResult]:
        kb = workspace.knowledge_base(self)
        from baobab_owl.inference.check import check

        return check(kb)

    def refuted(self, result: Any) -> bool:
        return not (result.consistent and result.compilable)


class Compile(Selection, tag="compile", kw_only=True):
    """Compile the permitted assignments to the chosen atoms into a circuit, and count them."""

    output: Path | None = None
    cnf: Path | None = None
    sdd: Path | None = None

    repeatable: ClassVar[bool] = True

    def run(self, workspace: Workspace) -> Iterator[CompileResult]:
        if self.paths():
            yield next(self.with_circuit(workspace))[0]
        else:
            yield self._compile(workspace).result

    def with_circuit(self, workspace: Workspace) -> Iterator[tuple[CompileResult, SavedCircuit]]:
        from baobab_owl.circuit import saved

        def compute() -> Iterator[tuple[CompileResult, SavedCircuit]]:
            compiled = self._compile(workspace)
            yield compiled.result, saved_circuit(compiled, workspace.knowledge_base(self))

        refuse_overwriting(self.paths(), self.inputs())
        [(result, circuit)] = compute() if self.cnf or self.sdd else workspace.remembered(self, b"circuit", compute)
        if self.output:
            saved.save(circuit, self.output)
        yield result, circuit

    def _compile(self, workspace: Workspace) -> Compiled:
        kb = workspace.knowledge_base(self)
        named_classes(self, kb)
        from baobab_owl.inference.compile import compile_atoms

        return compile_atoms(kb, chosen_atoms(self, kb), cnf=self.cnf, sdd=self.sdd)


class Query(Selection, tag="query", kw_only=True):
    """How probable are class memberships, or an axiom."""

    axiom: str | None = None
    at_least: Probability = 0.0

    repeatable: ClassVar[bool] = True

    def run(self, workspace: Workspace) -> Iterator[QueryResult]:
        kb = workspace.knowledge_base(self)
        if self.axiom is None:
            plan, reused = _plan(self, workspace, self.at_least)
            yield msgspec.structs.replace(plan.evaluate(kb, self.at_least), reused=reused)
            return
        if self.individuals or self.classes:
            raise InputError("ask either about an axiom or about individuals and classes", Location("--axiom"))
        from baobab_owl.inference.query import query_axiom
        from baobab_owl.owl.manchester import parse_axiom

        result = query_axiom(kb, parse_axiom(self.axiom, kb.names), self.axiom, workspace.schedule(self, anytime=True))
        yield msgspec.structs.replace(result, results=[row for row in result.results if row.reaches(self.at_least)])

    def in_blocks(self, workspace: Workspace) -> Iterator[QueryResult | Block]:
        """The answer without its class memberships, and then those."""
        head, blocks = posterior_blocks(self, workspace, self.at_least)
        yield head
        yield from blocks

    def streamed(self, workspace: Workspace) -> tuple[QueryResult, Iterator[Row]]:
        """The answer, and all its rows apart from it, made as they are taken."""
        if self.axiom is not None:
            result = next(self.run(workspace))
            return result, iter(result.results)
        return posterior_rows(self, workspace, self.at_least)


def posterior_blocks(question: Selection, workspace: Workspace, at_least: float) -> tuple[QueryResult, Iterator[Block]]:
    plan, reused = _plan(question, workspace, at_least)
    head, blocks = plan.stream(workspace.knowledge_base(question), at_least)
    head.reused = reused
    return head, blocks


def posterior_rows(question: Selection, workspace: Workspace, at_least: float) -> tuple[QueryResult, Iterator[Row]]:
    head, blocks = posterior_blocks(question, workspace, at_least)
    return head, chain(chain.from_iterable(block.rows(at_least) for block in blocks), head.results)


def _plan(question: Selection, workspace: Workspace, at_least: float) -> tuple[Plan, bool]:
    kb = workspace.knowledge_base(question)
    individuals, classes = chosen_individuals(question, kb), chosen_classes(question, kb)
    return workspace.plan(question, individuals, classes, at_least > 0, anytime=isinstance(question, Query))


def saved_circuit(compiled: Compiled, kb: KnowledgeBase) -> SavedCircuit:
    """The circuit with its atoms named, as it is stored and as a layer takes it."""
    from baobab_owl.circuit.saved import SavedAtom, SavedCircuit
    from baobab_owl.owl import functional, grammar, manchester
    from baobab_owl.owl.knowledge import UncertainAxiom

    scores = kb.scores.by_atom()

    def described(atom: m.Atom | UncertainAxiom) -> SavedAtom:
        if isinstance(atom, UncertainAxiom):
            axiom = atom.statement.axiom
            name = manchester.render(axiom, kb.names)
            return SavedAtom(name=name, axiom=functional.render(axiom), probability=atom.probability)
        predicate, subject, target = [*grammar.iris_of(atom), ""][:3]
        name = kb.names.atom(atom)
        return SavedAtom(name=name, predicate=predicate, subject=subject, object=target, probability=scores.get(atom))

    result = compiled.result
    inexact = [cited.axiom for cited in result.inexact_axioms]
    return SavedCircuit(compiled.circuit, [*map(described, compiled.atoms)], compiled.families, result.exact, inexact)
