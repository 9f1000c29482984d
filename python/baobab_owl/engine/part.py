"""A part of the ABox that is compiled on its own."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from baobab_owl.engine.policy import Policy
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores, UncertainAxiom
from baobab_owl.owl.ontology import Statement

NEVER, SURELY = -1, -2
"""The rows of the probabilities 0 and 1."""


@dataclass(eq=False)
class Part:
    """Linked individuals with their assertions and uncertain facts. The first copy stands for all."""

    statements: list[Statement]
    facts: list[m.Atom | UncertainAxiom]
    families: list[list[int]]
    """Positions in `facts`."""
    copies: list[list[m.Individual]] = field(default_factory=list)
    rows: list[NDArray[np.intp]] = field(default_factory=list)
    """For each copy and fact, its place among the `probabilities`."""
    has_blanks: bool = False
    """Whether some copies lack some of the facts."""
    switched: dict[int, int] = field(default_factory=dict)
    """For a scored atom that some copies lack, the position of the earlier fact that says whether it is scored."""

    @property
    def worlds(self) -> int:
        return math.prod(map(len, self.families)) << (len(self.facts) - sum(map(len, self.families)))

    def is_listable(self, policy: Policy) -> bool:
        """Whether the search decides all its worlds where it must, so that effort has no bearing on the answer."""
        return policy.search and self.worlds <= policy.listable

    def is_large(self, policy: Policy) -> bool:
        return len(self.copies[0]) > policy.large

    @property
    def has_one_subject(self) -> bool:
        return len({each for fact in self.facts for each in individuals_in(axiom_of(fact))}) == 1

    def extend(self, facts: Sequence[m.Atom | UncertainAxiom], rows: NDArray[np.intp], scores: Scores) -> None:
        """Add facts, and the families of their rows."""
        families: defaultdict[tuple[object, int], list[int]] = defaultdict(list)
        for position, (fact, row) in enumerate(zip(facts, rows.tolist(), strict=True), len(self.facts)):
            if isinstance(fact, m.ClassAssertion) and scores.family[row] >= 0:
                families[fact.individual, scores.family[row]].append(position)
        self.facts += facts
        self.families += families.values()


def probabilities(kb: KnowledgeBase) -> NDArray[np.float64]:
    """Those of the scores, of the uncertain axioms, and of SURELY and NEVER."""
    return np.concatenate([kb.scores.probability, [axiom.probability for axiom in kb.uncertain], [1.0, 0.0]])


def axiom_of(fact: m.Atom | UncertainAxiom) -> m.Axiom:
    return fact.statement.axiom if isinstance(fact, UncertainAxiom) else fact


def individuals_in(node: m.Node) -> list[m.Individual]:
    match node:
        case m.ClassAssertion(m.Class(), subject) | m.DataPropertyAssertion(_, subject, _):
            return [subject]
        case m.ClassAssertion(m.ObjectComplementOf(m.Class()), subject):
            return [subject]
        case m.ObjectPropertyAssertion(_, subject, target):
            return [subject, target]
    return [inner for inner in m.walk(node) if isinstance(inner, m.Individual)]
