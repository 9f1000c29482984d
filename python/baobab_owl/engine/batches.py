"""The goals of a part, compiled a few at a time where all at once takes too much effort.

Only one goal is ever assumed, but saturation prepares for an individual that is in all the classes that are asked
about, and their combinations can be too many. The size of a batch grows while batches are cheap, and shrinks when not.
"""

from collections.abc import Sequence
from functools import partial

from baobab_owl.effort import spent
from baobab_owl.engine.bounds import Circuits
from baobab_owl.engine.grounded import Wanted
from baobab_owl.engine.grounder import Goal, Grounder
from baobab_owl.engine.part import Part
from baobab_owl.engine.part_compiler import PartCompiler
from baobab_owl.engine.refinement import GRACE, Refinement
from baobab_owl.engine.solved import Solved
from baobab_owl.owl import model as m
from baobab_owl.progress import report

PER_GOAL = 50
"""A batch is given up after the grace, twice the effort for no goals, and this much for each goal."""
PER_COPY = 10
"""Roughly what a goal or a fact adds to the effort of compiling one copy of a part with blanks alone."""

Compiled = tuple[Circuits, PartCompiler]


def compile_goals(
    shared: Grounder, part: Part, goals: Sequence[Goal], wanted: Wanted, effort: float
) -> Compiled | None:
    """The circuits, and the compiler with its notes. Neither depends on what `shared` was used for before.

    What earlier parts have left in it changes the effort that this one takes. So it serves only where effort cannot
    decide between an exact answer and an inexact one.

    None if it takes more effort, or has blanks and is inexact or takes as much as its copies would apart.
    """

    def compiled(grounder: Grounder) -> Compiled | None:
        return grounder.unnamed.within(effort, _Batches(grounder, part, goals, wanted).run)

    def is_safe() -> bool:
        return part.is_listable(shared.setting.policy) or not shared.theory.has_restrictions

    if part.has_blanks:
        apart = GRACE + len(part.copies) * (len(goals) + len(part.facts)) * PER_COPY
        effort = min(effort, shared.setting.policy.patience * apart)
    if is_safe():
        found = compiled(shared)
    if not is_safe() or (found and found[1].left_open):  # A part's own assertions and goals may bring restrictions.
        found = compiled(shared.unused())
    return None if found and part.has_blanks and found[1].left_open else found


class _Batches:
    def __init__(self, grounder: Grounder, part: Part, goals: Sequence[Goal], wanted: Wanted) -> None:
        self._grounder, self._part, self._goals, self._wanted = grounder, part, goals, wanted
        self._policy = policy = grounder.setting.policy
        self._large, self._lone = part.is_large(policy), grounder.setting.is_lone(part)
        backward = len(part.facts) > policy.backward or (len(part.copies) == 1 and not part.is_listable(policy))
        facts = enumerate(part.facts if backward and not part.has_blanks else (), 1)
        self._numbers: dict[Goal, int] = {fact: number for number, fact in facts if isinstance(fact, m.Atom)}
        """The goals that a backward pass answers."""

    def run(self) -> Compiled:
        """Without the goals, the part shows what each batch must take, and how many worlds there are to decide."""
        started, others, loop = spent(), len(set(self._goals).difference(self._part.facts)), self._loop(self._goals)
        bare = self._loop([]).solve() if self._lone and others > self._policy.batch else None
        worlds = bare.count() if bare else None
        if self._large or (not bare or bare.gaps if self._lone else others < 2):
            found: Solved | Compiled = loop.solve(worlds)
        else:
            found = loop.in_turns(partial(self._in_batches, GRACE + 2 * (spent() - started)), worlds)
        compiler = PartCompiler(self._grounder)
        return (
            (self._circuits(self._goals, compiler.noted(loop, found)), compiler) if isinstance(found, Solved) else found
        )

    def _loop(self, batch: Sequence[Goal]) -> Refinement:
        return Refinement(
            self._grounder, self._part, [each for each in batch if each not in self._numbers], self._wanted
        )

    def _circuits(self, batch: Sequence[Goal], solved: Solved) -> Circuits:
        return Circuits.of(solved, [self._numbers.get(goal, 0) for goal in batch], self._large)

    def _in_batches(self, patience: float) -> Compiled:
        goals, compiler = self._goals, PartCompiler(self._grounder)
        # Linked individuals share much among their goals, and one goal alone takes at least their grounding.
        per_goal = PER_GOAL if self._lone else len(compiler.theory.clauses) * len(self._part.copies[0])
        found, done, size = [], 0, len(goals)
        while batch := goals[done : done + size]:
            report("Compiling the questions", done, len(goals))
            started, loop = spent(), self._loop(batch)
            if solved := self._attempt(loop, patience + len(batch) * per_goal) if len(batch) > 1 else loop.solve():
                found.append(self._circuits(batch, compiler.noted(loop, solved)))
                done, size = done + len(batch), 2 * size
                if len(batch) == 1:  # If it took more than the batches were given, their size was not at fault.
                    size = len(goals) if spent() - started > patience else size
                    patience = max(patience, 4 * (spent() - started))
            else:
                size = max(1, len(batch) // 4)
        return Circuits.joined(found), compiler

    def _attempt(self, loop: Refinement, effort: float) -> Solved | None:
        """None where fewer goals may do better: it takes more effort, or leaves a gap about one individual."""
        tried = partial(self._grounder.unnamed.within, self._policy.patience * effort)
        outer = tried(loop.projection)
        if not (outer and outer.gaps and self._lone):
            return outer and loop.closed(outer)
        found = tried(partial(loop.closed, outer))
        return found if found and not found.gaps else None
