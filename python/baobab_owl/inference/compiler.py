"""The stages in order: from a knowledge base and what is asked of it to SDDs over each part's uncertain facts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations
from typing import Literal

from pysdd.sdd import SddNode

from baobab_owl.circuit import vtree
from baobab_owl.circuit.eliminate import Eliminator
from baobab_owl.circuit.project import Projection
from baobab_owl.circuit.sdd import Diagrams
from baobab_owl.inference.enumeration import possible_worlds
from baobab_owl.inference.partition import Part, Partition, individuals_in
from baobab_owl.inference.refutations import new_individual, refutations
from baobab_owl.inference.results import Cited
from baobab_owl.logic import assumptions
from baobab_owl.logic.abox import ABox, Assertion
from baobab_owl.logic.clausify import Clausifier
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.saturate import saturate
from baobab_owl.logic.search import Search
from baobab_owl.logic.theory import WORLD, Gap
from baobab_owl.logic.unify import Unified
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import functional, manchester
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores, UncertainAxiom
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

FEW_FACTS = 5
"""Up to this many uncertain facts in a part, its worlds are decided one by one and nothing is saturated."""
LISTABLE = 1024
"""Up to this many worlds are decided one by one where saturation left a gap."""

Claim = tuple[m.Axiom, ...]
Goal = m.Atom | Claim
"""An atom, or axioms that are asked about together."""
Wanted = Literal["both", "entailed", "possible"]
"""With "entailed", a goal that no world entails gets no possible worlds; with "possible", none is entailed."""


@dataclass(eq=False)
class Grounded:
    """A part's ground theory, with the atom of each uncertain fact and the two literals of each goal."""

    part: Part
    abox: ABox
    variables: list[int] = field(default_factory=list)
    affirming: list[int] = field(default_factory=list)
    denying: list[int] = field(default_factory=list)

    @property
    def families(self) -> list[list[int]]:
        return [[self.variables[position] for position in family] for family in self.part.families]


@dataclass(eq=False)
class Solved:
    """Sets of worlds of one part."""

    diagrams: Diagrams
    permitted: SddNode
    possible: list[SddNode]
    """For each goal, the permitted worlds that are consistent with it."""
    refutable: list[SddNode]
    """For each goal, the permitted worlds that do not entail it."""
    clauses: list[frozenset[int]] = field(default_factory=list)


class Compiler:
    def __init__(
        self,
        kb: KnowledgeBase,
        scores: Scores,
        expressions: Sequence[m.ClassExpression] | None,
        goals: Sequence[Goal] = (),
        more: Sequence[Statement] = (),
    ) -> None:
        """Prepare to ask `expressions` (None: all classes) of any individual, and `goals`, with `scores` as the atoms."""
        report("Normalising")
        self.kb = kb
        self.notes: list[str] = []
        self._gaps: list[Gap] = []
        self._met: tuple[set[int], set[int]] = set(), set()
        claims = [goal for goal in goals if isinstance(goal, tuple)]
        self._refutations = {claim: [way for axiom in claim for way in refutations(axiom)] for claim in claims}
        ways = [Statement(axiom) for found in self._refutations.values() for way in found for axiom in way]
        stated = [*kb.certain, *assumptions.closures(kb), *more]
        assertions = [each for each in stated if isinstance(each.axiom, Assertion)]
        general = [each for each in (*stated, *ways) if not isinstance(each.axiom, Assertion)]
        loose = [*(each.statement for each in kb.uncertain), *(Statement(axiom) for claim in claims for axiom in claim)]
        switchable = [each for each in loose if not isinstance(each.axiom, Assertion)]
        asked = [*(expressions or ()), *(goal for goal in goals if not isinstance(goal, tuple))]
        signature = m.signature([*scores.predicates, *asked, *(each.axiom for each in (*assertions, *loose, *ways))])
        if expressions is not None:
            general = [general[i] for i in ModuleIndex([each.axiom for each in general]).star(signature)]
        self.general = general
        self.clausifier = Clausifier(general, switchable)
        self.theory = self.clausifier.theory
        self.unnamed = Unnamed(self.theory)
        self._guards = dict(zip(map(id, switchable), self.theory.guards, strict=True))
        self._claims = {each.axiom: each for each in loose[len(kb.uncertain) :]}

        self.shared = list(
            dict.fromkeys([*self.theory.named(), *chain.from_iterable(map(individuals_in, expressions or ()))])
        )
        """The individuals that any other may be linked to without an assertion saying so."""
        together = [self.shared, *(individuals_in(goal) for goal in goals if not isinstance(goal, tuple))]
        individuals = kb.individuals or [new_individual()]
        self.partition = Partition(individuals, assertions, scores, kb.uncertain, together)
        self.components = self.partition.components()
        entangled = claims or self.shared or self.clausifier.keys or self.theory.global_marks
        if entangled or m.TOP_OBJECT_PROPERTY in signature:
            self.join_parts()

    def join_parts(self) -> None:
        self.components = [list(chain.from_iterable(self.components))]

    def parts(self, role: Callable[[m.Individual], object] = lambda individual: None) -> Iterator[Part]:
        parts = self.partition.parts(self.components, role)
        for done, part in enumerate(parts):
            report("Compiling the independent parts", done, len(parts))
            yield part

    def ground(self, part: Part, goals: Sequence[Goal] = (), *, learned: bool = True) -> Grounded:
        unique_names = assumptions.has_unique_names(self.kb)
        abox = ABox(self.clausifier, part.copies[0], part.statements, unique_names=unique_names, learned=learned)
        grounded, ground = Grounded(part, abox), abox.ground
        taken: set[int] = set()
        for fact in part.facts:
            variable = self._switch(abox, fact.statement) if isinstance(fact, UncertainAxiom) else abox.variable(fact)
            if variable in taken:
                variable = abox.alias(variable, -variable)
            taken.add(variable)
            grounded.variables.append(variable)
        for goal in goals:
            if isinstance(goal, tuple):
                yes, no = ground.helper(object()), ground.helper(object())
                for axiom in goal:
                    ground.state([-yes, self._switch(abox, self._claims[axiom])])
                ground.state([-no, *(self._all_hold(abox, way) for way in self._refutations[goal])])
            else:
                yes, no = abox.affirming(goal), abox.denying(goal)
            grounded.affirming.append(yes)
            grounded.denying.append(no)
        return grounded

    def _switch(self, abox: ABox, statement: Statement) -> int:
        if isinstance(statement.axiom, Assertion):
            return abox.switch(statement)
        return abox.ground.mark(WORLD, self._guards[id(statement)])

    def _all_hold(self, abox: ABox, axioms: list[m.Axiom]) -> int:
        switch = abox.ground.helper(object())
        for axiom in axioms:
            if isinstance(axiom, Assertion):
                abox.add(Statement(axiom), switch)
        return switch

    def solve(
        self, part: Part, goals: Sequence[Goal] = (), *, wanted: Wanted = "both", clauses: bool = False
    ) -> Solved:
        """`clauses` asks for the CNF too."""
        listing = len(part.facts) <= FEW_FACTS and not clauses
        grounded = self.ground(part, goals, learned=listing)
        if wanted == "possible":
            grounded.denying = [TRUE] * len(goals)
        if listing:
            shape = vtree.choose(grounded.variables, (), grounded.abox.ground.terms_of) if part.facts else None
            diagrams = Diagrams(grounded.variables, shape)
            everything = diagrams.all_of(map(diagrams.exactly_one, grounded.families))
            solved = Solved(diagrams, everything, [everything] * len(goals), [everything] * len(goals))
            self._enumerate(grounded, solved, wanted)
        else:
            solved, gaps = self._project(grounded, wanted)
            if gaps and not clauses and self._is_listable(grounded, solved):
                self._enumerate(grounded, solved, wanted)
            else:
                self._gaps += gaps
        for met, found in zip(self._met, grounded.abox.marks_met(self.unnamed.probe), strict=True):
            met |= found
        self._note_unique_names(grounded.abox)
        return solved

    def _project(self, grounded: Grounded, wanted: Wanted) -> tuple[Solved, list[Gap]]:
        ground, variables = grounded.abox.ground, grounded.variables
        report("Grounding")
        ground.close()
        ground.allow([*variables, *grounded.affirming, *grounded.denying])
        gaps = saturate(grounded.abox, self.unnamed)
        unified = Unified(ground, variables)
        eliminator = Eliminator(unified.clauses, set(variables), unified.counting, ground.terms_of)
        atoms = [*variables, *eliminator.counted]
        shape = vtree.choose(atoms, [*unified.clauses, *grounded.families], ground.terms_of) if atoms else None
        diagrams = Diagrams(variables, shape, eliminator.counted)
        projection = Projection(diagrams, eliminator, map(diagrams.exactly_one, grounded.families))
        permitted = projection.permitted

        def worlds(literal: int) -> SddNode:
            if abs(literal := unified.literal(literal)) == TRUE:
                return permitted if literal == TRUE else diagrams.false
            return projection.permitted_with(literal)

        solved = Solved(diagrams, permitted, [], [], unified.clauses)
        for family in grounded.families:
            solved.clauses += [frozenset(family), *(frozenset((-a, -b)) for a, b in combinations(family, 2))]
        for done, (yes, no) in enumerate(zip(grounded.affirming, grounded.denying, strict=True)):
            report("Compiling the questions", done, len(grounded.affirming))
            solved.refutable.append(refutable := worlds(no))
            solved.possible.append(
                diagrams.false if wanted == "entailed" and refutable.id == permitted.id else worlds(yes)
            )
        return solved, gaps

    def _is_listable(self, grounded: Grounded, solved: Solved) -> bool:
        from baobab_owl.circuit.counts import model_counts

        axioms = sum(isinstance(fact, UncertainAxiom) for fact in grounded.part.facts)
        return model_counts(solved.diagrams.flatten([solved.permitted]))[0] <= LISTABLE << min(axioms, 30)

    def _enumerate(self, grounded: Grounded, solved: Solved, wanted: Wanted) -> None:
        """Narrow `solved`, whose sets may have too many worlds, to the right ones."""
        search, diagrams = Search(grounded.abox, self.unnamed), solved.diagrams
        facts = zip(grounded.variables, grounded.part.facts, strict=True)
        switches = {variable for variable, fact in facts if isinstance(fact, UncertainAxiom)}
        candidates = {TRUE: solved.permitted} | dict(zip(grounded.denying, solved.refutable, strict=True))
        found = possible_worlds(search, diagrams, switches, candidates)
        solved.permitted, solved.refutable = found[TRUE], [found[literal] for literal in grounded.denying]
        # A goal is possible in each world that entails it, so only the others need deciding.
        entailed = [solved.permitted & ~refutable for refutable in solved.refutable]
        candidates = {
            literal: diagrams.false if wanted == "entailed" and sure.is_false() else possible & refutable
            for literal, sure, possible, refutable in zip(
                grounded.affirming, entailed, solved.possible, solved.refutable, strict=True
            )
        }
        found = possible_worlds(search, diagrams, switches, candidates)
        solved.possible = [sure | found[literal] for literal, sure in zip(grounded.affirming, entailed, strict=True)]
        self._gaps += search.gaps

    def _note_unique_names(self, abox: ABox) -> None:
        if not self.notes and (found := abox.counts_names()):
            individual, statement = found
            self.notes.append(
                f"A count over the named fillers of {manchester.render(individual, self.kb.names)} hangs on whether "
                f"they are different individuals, which OWL does not assume ({self.cite(statement).axiom}). "
                "If they are, use --unique-names."
            )

    def inexact(self) -> list[Cited]:
        """The axioms that may have left a forbidden world in what was solved so far."""
        gaps = {gap.statement.axiom: gap for gap in (*self.theory.gaps_met(*self._met), *self._gaps)}
        return [self.cite(gap.statement, gap.reason) for gap in gaps.values()]

    def cite(self, statement: Statement, reason: str = "") -> Cited:
        where = statement.location
        texts = manchester.render(statement.axiom, self.kb.names), functional.render(statement.axiom)
        return Cited(*texts, where.source if where else "", where.line if where else None, reason)
