"""The sets of worlds that a part's ground clauses permit, by the compiler that suits them.

An SDD is begun first: it is canonical, needs no Numba, and can be far smaller than any decomposition predicts. As its
work grows, the clauses are decomposed with a small share of that effort. Once the predicted cost of compiling them
top-down is in proportion to the SDD's work, the SDD is given up.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from baobab_owl.compilers.decomposition import MOST_WORK, Decomposition
from baobab_owl.compilers.eliminate import Eliminator
from baobab_owl.compilers.gated import Gated
from baobab_owl.compilers.project import Projection
from baobab_owl.compilers.sdd import Diagrams, SddNode, implies
from baobab_owl.compilers.vtree import Layout
from baobab_owl.effort import spent
from baobab_owl.engine.grounded import Grounded, Wanted
from baobab_owl.engine.hope import TooWide, hope
from baobab_owl.engine.policy import PATIENCE
from baobab_owl.engine.solved import Diagrammed, Solved
from baobab_owl.engine.wide import Wide
from baobab_owl.logic.consequences.lemmas import Questions
from baobab_owl.logic.polarity import MergedPolarities
from baobab_owl.logic.sat import TRUE
from baobab_owl.logic.saturate import TOO_ALIKE, saturate
from baobab_owl.logic.theory import Gap
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.progress import report

STATES_PER_ELEMENT = 10
"""How many predicted states are risked for each element that the SDD has made."""
ELEMENTS_PER_TRIANGLE = 10
"""This keeps the ordering of a hopeless graph to a small share of the SDD's time."""
ELEMENTS_PER_EFFORT, QUESTION_ELEMENTS_PER_EFFORT = 2, 6
MOST_STATES = 1e9
"""A hierarchy with so many predicted states takes more nodes than the top-down compiler allows."""


class Saturated:
    """A ground theory, given all the lemmas that can be listed. The gaps say what cannot."""

    def __init__(self, grounded: Grounded, unnamed: Unnamed, wanted: Wanted) -> None:
        report("Grounding")
        self.grounded, self._wanted, started = grounded.asking(wanted), wanted, spent()
        ground, affirming, denying = grounded.abox.ground, grounded.affirming, self.grounded.denying
        lemmas = partial(_lemmas, grounded, unnamed)
        ground.allow([*grounded.variables, *denying])
        gaps = None
        if wanted == "entailed":
            gaps = lemmas()
            affirming = [-TRUE if ground.is_idle(-no) else yes for yes, no in zip(affirming, denying, strict=True)]
        if gaps is None or any(yes > TRUE and (yes not in ground.keys or ground.is_idle(yes)) for yes in affirming):
            ground.allow(affirming)
            gaps = lemmas(Questions(grounded.variables, [*affirming, *denying]))
        self._affirming, self.gaps, self.effort = affirming, gaps, spent() - started

    @property
    def lacks_equalities(self) -> bool:
        return any(gap.reason == TOO_ALIKE for gap in self.gaps)

    @property
    def equalities(self) -> int:
        """How many the clauses state and leave open."""
        ground = self.grounded.abox.ground
        atoms = {atom for others in ground.equal.values() for atom in others.values()}
        return sum(ground.solver.known.isdisjoint((atom, -atom)) for atom in atoms)

    def projected(self) -> Solved:
        return projected(self.grounded, self._affirming, self.gaps, self._wanted)


def _lemmas(grounded: Grounded, unnamed: Unnamed, questions: Questions | None = None) -> list[Gap]:
    lemmas = partial(saturate, grounded.abox, unnamed, grounded.policy.limits, questions)
    if hope.get() == math.inf:
        return lemmas()
    if (gaps := unnamed.within(hope.get(), lemmas)) is None:
        raise TooWide
    return gaps


def projected(grounded: Grounded, affirming: list[int], gaps: list[Gap], wanted: Wanted) -> Solved:
    compilers = _Compilers(grounded, affirming, gaps, wanted)
    if (patience := grounded.policy.top_down) is None:
        return compilers.by_sdd()
    rival = _Rival(compilers, patience)
    with suppress(_Overtaken):
        return compilers.by_sdd(rival)
    assert rival.decomposition
    return compilers.wide(rival.decomposition)


def predicted(grounded: Grounded) -> Decomposition | None:
    """A decomposition of the clauses alone, without goals, lemmas or equality. The grounding is used up."""
    grounded.close_without_equality(grounded.variables)
    return _Compilers(replace(grounded, denying=[]), [], [], "both").gated.decomposed(MOST_WORK // 10)


def looks_too_wide(decomposition: Decomposition | None) -> bool:
    """It is only a prediction, since an SDD may be far smaller."""
    return decomposition is None or decomposition.states > MOST_STATES


class _Overtaken(Exception):
    pass


class _Rival:
    """Watches the SDD's work, and raises `_Overtaken` when the top-down compiler is the better bet."""

    def __init__(self, compilers: "_Compilers", patience: int) -> None:
        self._compilers, self._due = compilers, float(patience)
        self._hope = hope.get() * ELEMENTS_PER_EFFORT
        self.decomposition: Decomposition | None = None

    def __call__(self, elements: int) -> None:
        if elements > self._hope:
            self._hope = math.inf
            self.decomposition = self.decomposition or self._compilers.gated.decomposed(MOST_WORK // 10)
            if looks_too_wide(self.decomposition):
                raise TooWide
        if elements < self._due:
            return
        work = max(elements, PATIENCE)
        self.decomposition = self.decomposition or self._compilers.gated.decomposed(work // ELEMENTS_PER_TRIANGLE)
        self._due = self.decomposition.states / STATES_PER_ELEMENT if self.decomposition else 4 * work
        if work >= self._due:
            raise _Overtaken


class _OneQuestion:
    """Watches the work on a goal's condition. No decomposition predicts that: for ancestry it dwarfs the states."""

    def __init__(self) -> None:
        self._most = math.inf

    def __call__(self, elements: int) -> None:
        self._most = min(self._most, elements + hope.get() * QUESTION_ELEMENTS_PER_EFFORT)
        if elements > self._most:
            raise TooWide


class _Compilers:
    def __init__(self, grounded: Grounded, affirming: list[int], gaps: list[Gap], wanted: Wanted) -> None:
        self._grounded, self._affirming, self._gaps, self._wanted = grounded, affirming, gaps, wanted
        ground, variables = grounded.abox.ground, grounded.variables
        self._merged = merged = MergedPolarities(ground, variables)
        asked = map(merged.literal, [*affirming, *grounded.denying])
        self._eliminator = Eliminator(merged.clauses, set(variables), asked, merged.counting, merged.owners)
        self._layout = Layout([*merged.clauses, *grounded.families], merged.owners, grounded.policy.swept)
        self._shape = self._layout.shape([*variables, *self._eliminator.counted])

    @cached_property
    def gated(self) -> Gated:
        return Gated.of(self._eliminator, self._grounded.variables, self._grounded.families)

    def by_sdd(self, watch: Callable[[int], None] | None = None) -> Diagrammed:
        diagrams = self._diagrams()
        if watch:
            watch(0)
        diagrams.watch = watch
        projection = Projection(diagrams, self._eliminator, self._grounded.families, self._layout)
        permitted = projection.permitted()
        diagrams.watch = None
        known = diagrams.true if self._grounded.part.is_large(self._grounded.policy) else permitted
        conditions = self._conditions(diagrams, projection, known)
        return Diagrammed(diagrams, permitted, *conditions, self._gaps, self._merged.clauses)

    def wide(self, decomposition: Decomposition) -> Wide:
        diagrams = self._diagrams()
        conditions: tuple[list[SddNode], list[SddNode]] = [], []
        if self._affirming:
            projection = Projection(diagrams, self._eliminator, self._grounded.families, self._layout, wide=True)
            conditions = self._conditions(diagrams, projection, diagrams.true)
        return Wide(self.gated, decomposition, diagrams, *conditions, self._gaps, self._merged.clauses, self.by_sdd)

    def _diagrams(self) -> Diagrams:
        return Diagrams(self._grounded.variables, self._shape, self._eliminator.counted)

    def _conditions(
        self, diagrams: Diagrams, projection: Projection, known: SddNode
    ) -> tuple[list[SddNode], list[SddNode]]:
        """The affirming and the denying condition of each goal. Every permitted world satisfies `known`."""

        def condition(literal: int) -> SddNode:
            if abs(literal := self._merged.literal(literal)) == TRUE:
                return diagrams.true if literal == TRUE else diagrams.false
            diagrams.watch = _OneQuestion()
            return projection.condition(literal)

        affirming, denying = [], []
        for done, (yes, no) in enumerate(zip(self._affirming, self._grounded.denying, strict=True)):
            report("Compiling the questions", done, len(self._affirming))
            denying.append(doubt := condition(no))
            unwanted = self._wanted == "entailed" and implies(known, doubt)
            affirming.append(diagrams.false if unwanted else condition(yes))
        diagrams.watch = None
        return affirming, denying
