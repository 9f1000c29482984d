"""Parts to their sets of worlds, with notes of what may be inexact in those."""

from collections.abc import Iterator, Sequence
from itertools import chain

from baobab_owl.engine.grounder import Goal, Grounder
from baobab_owl.engine.part import Part, individuals_in
from baobab_owl.engine.refinement import Refinement
from baobab_owl.engine.solved import Solved
from baobab_owl.logic.theory import Gap
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import UncertainAxiom


class PartCompiler:
    """It sees no knowledge base, so a setting, a part and its goals are all that a result can depend on."""

    def __init__(self, grounder: Grounder) -> None:
        self.grounder, self.setting, self.ground = grounder, grounder.setting, grounder.ground
        self.theory, self.unnamed = grounder.theory, grounder.unnamed
        self.counted: tuple[m.Individual, m.Axiom] | None = None
        """An individual and an axiom whose count of its neighbours hangs on whether they are different."""
        self.left_open: list[Gap] = []
        """Why some outer sets were not met by the inner ones."""
        self._met: set[int] = set()

    def solve(self, part: Part, goals: Sequence[Goal] = (), *, clauses: bool = False) -> Solved:
        """`clauses` asks for the CNF too."""
        loop = Refinement(self.grounder, part, goals)
        return self.noted(loop, loop.projection(only_clauses=True) if clauses else loop.solve())

    def noted(self, loop: Refinement, solved: Solved) -> Solved:
        part, goals = loop.part, loop.goals
        self.left_open += solved.gaps
        for grounded in loop.used:
            self._met |= grounded.abox.marks_met(self.unnamed.witness_solver)
        if (plain := loop.used[0]).part is not part:
            # The note is about the user's own individuals, so ground them, though not what their equality implies.
            plain = self.ground(part, goals)
            plain.close_without_equality([*plain.variables, *plain.denying])
        if not self.counted and (counted := plain.abox.counts_names(_concerned(part, goals))):
            self.counted = counted[0], counted[1].axiom
        return solved

    def gaps(self) -> list[Gap]:
        """Why what was solved so far may have a forbidden world."""
        return [*self.theory.gaps_met(self._met), *self.left_open]


def _concerned(part: Part, goals: Sequence[Goal]) -> Iterator[m.Individual]:
    """Those that are asked about or have uncertain facts, first those with both; then their stated neighbours."""
    claims = (axiom for goal in goals for axiom in (goal if isinstance(goal, tuple) else [goal]))
    facts = (fact.statement.axiom if isinstance(fact, UncertainAxiom) else fact for fact in part.facts)
    asked, scored = (dict.fromkeys(chain.from_iterable(map(individuals_in, each))) for each in (claims, facts))
    own = dict.fromkeys([*filter(scored.__contains__, asked), *asked, *scored])
    yield from own or part.copies[0]
    links = (individuals_in(each.axiom) for each in part.statements if type(each.axiom) is m.ObjectPropertyAssertion)
    yield from dict.fromkeys(each for ends in links if own.keys() & ends for each in ends if each not in own)
