"""The property values and equalities that some world of a part may entail, found without trying every pair.

Whatever a world entails is true in each of its models. So it is among the atoms of one model for each world, and among
the live atoms of a saturated theory. Those that are settled hold in every world, and the rest are asked as goals.
"""

import sys
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, product

from msgspec.structs import replace

from baobab_owl.engine.grounded import Grounded
from baobab_owl.engine.grounder import Grounder
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.part import Part
from baobab_owl.engine.refinement import AT_ONCE, GRACE
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.assumptions import closures
from baobab_owl.logic.rules.assertions import Link, Property, expose, live_links, named_terms
from baobab_owl.logic.saturate import saturate
from baobab_owl.logic.search import Model
from baobab_owl.logic.theory import Gap
from baobab_owl.logic.walks import Walks, has_trees
from baobab_owl.owl import model as m

Value = tuple[m.NamedIndividual, Property, m.NamedIndividual | m.Literal]

_PER_WORLD = 60
"""About the effort of searching one world for its values."""


@dataclass(eq=False)
class Values:
    sure: list[Value] = field(default_factory=list)
    doubtful: list[Value] = field(default_factory=list)
    """Any other that a world entails is among these, unless there are gaps."""
    gaps: list[Gap] = field(default_factory=list)
    has_world: bool = False
    """Whether a model was found."""


@dataclass(eq=False)
class _Possible:
    grounded: Grounded
    holds: Callable[[int], bool]
    """Accepts every atom that some world entails."""
    gaps: list[Gap]
    has_world: bool = False
    refuted: Set[int] = frozenset()
    """Atoms that no world entails, though `holds` may accept them."""


class Finder:
    def __init__(self, compiler: Compiler, properties: Sequence[Property]) -> None:
        """It joins the compiler's parts where a value may follow from several, as by a path through a nominal."""
        self._setting, self._policy = compiler.setting, compiler.setting.policy
        self._first = self._grounder = Grounder(self._setting, {})
        clausifier, roles = self._first.clausifier, self._first.theory.roles
        composite = [each for each in properties if roles.number(each) in roles.composite]
        if compiler.detached and (composite or not compiler.detached.only_point):
            compiler.join_parts()
        kb, paths = compiler.kb, clausifier.program.paths
        stated = (each.axiom for each in (*kb.certain, *closures(kb), *(each.statement for each in kb.uncertain)))
        general = (each.axiom for each in clausifier.statements)
        can_walk = composite and self._policy.walks and has_trees(general, stated, roles)
        self._walked = [each for each in composite if can_walk and not paths.is_universal(roles.number(each))]
        self._exposed = [each for each in properties if each not in self._walked]

    def values(self, part: Part, subjects: Set[m.Individual]) -> Values:
        """Those of the part's first copy. A part without a world has none."""
        self._grounder = self._first.shared()
        for property in self._exposed:
            expose(self._grounder.clausifier.program, property)
        possible = self._possible(part)
        abox = possible.grounded.abox
        if abox.ground.solver.contradictory:
            return Values()
        met = abox.gaps(self._grounder.unnamed.witness_solver)
        found = Values(gaps=[*met, *possible.gaps], has_world=possible.has_world)
        own, base = set(part.copies[0]), set(self._setting.base.copies[0] if self._setting.base else ())
        named = {term: each for term, each in named_terms(abox).items() if each in own or each in base}
        asked = {term for term, each in named.items() if each in subjects}
        for start, property, end, is_sure in self._links(possible, asked):
            value = named.get(end) if isinstance(end, int) else end
            if value is not None and (named[start] in own or value in own):
                (found.sure if is_sure else found.doubtful).append((named[start], property, value))
        return found

    def _links(self, possible: _Possible, terms: Set[int]) -> Iterator[tuple[int, Property, int | m.Literal, bool]]:
        abox, known = possible.grounded.abox, possible.grounded.abox.ground.solver.known
        for start, property, end, atom in self._live(abox):
            if start in terms and possible.holds(atom) and atom not in possible.refuted:
                yield start, property, end, atom in known
        if self._walked:
            surely, perhaps = Walks(abox), Walks(abox, possible.holds)
            for property in self._walked:
                sure, every = (each.of(abox.theory.roles.number(property)) for each in (surely, perhaps))
                for start in sorted(every.keys() & terms):
                    ends = sure.get(start, ())
                    yield from ((start, property, end, end in ends) for end in sorted(every[start]) if end > 0)

    def _live(self, abox: ABox) -> Iterator[Link]:
        return live_links(abox, self._exposed)

    def _possible(self, part: Part) -> _Possible:
        policy, unnamed = self._policy, self._grounder.unnamed
        if not part.facts:
            return self._of_one_world(part)
        if part.is_listable(policy):
            if part.worlds > policy.listable * AT_ONCE:
                found = unnamed.within(
                    policy.patience * (GRACE + _PER_WORLD * part.worlds), partial(self._saturated, part)
                )
                if found and not found.gaps:
                    return found
            return self._of_each_world(part)
        if (found := self._saturated(part)).gaps:
            effort = policy.patience * (GRACE + _PER_WORLD * policy.listable)
            return unnamed.within(effort, partial(self._saturated, part, merges_all=True)) or found
        return found

    def _saturated(self, part: Part, *, merges_all: bool = False) -> _Possible:
        grounded, policy = self._grounder.ground(part), self._policy
        limits = (replace(policy, merging=sys.maxsize, pairs=sys.maxsize) if merges_all else policy).limits
        ground = grounded.abox.ground
        ground.allow(grounded.variables)
        gaps = saturate(grounded.abox, self._grounder.unnamed, limits)
        return _Possible(grounded, lambda atom: -atom not in ground.solver.known, gaps)

    def _of_each_world(self, part: Part) -> _Possible:
        grounded = self._grounder.ground(part)
        search, known = grounded.search(self._grounder.unnamed), grounded.abox.ground.solver.known
        models = (found for world in _worlds(grounded) if isinstance(found := search.solve(world), Model))
        true = set(chain.from_iterable(model.true for model in models))
        return _Possible(grounded, lambda atom: atom in true or atom in known, search.gaps)

    def _of_one_world(self, part: Part) -> _Possible:
        """The search decides the atoms of a model, and then looks for one without those that it could deny."""
        grounded = self._grounder.ground(part)
        search, known = grounded.search(self._grounder.unnamed), grounded.abox.ground.solver.known
        if not isinstance(model := search.solve([]), Model):
            grounded.abox.ground.add([])
            return _Possible(grounded, known.__contains__, [])
        chosen = {atom for *_, atom in self._live(grounded.abox) if atom in model.true}
        refuted = set()
        for literal, core in search.decide([], [-atom for atom in sorted(chosen)]) if chosen else ():
            if core is None:
                refuted.add(-literal)
            else:
                grounded.abox.ground.add([-literal])
        if chosen and self._walked and isinstance(less := search.solve([-each for each in sorted(refuted)]), Model):
            model = less
        return _Possible(grounded, model.holds, search.gaps, True, refuted)


def _worlds(grounded: Grounded) -> Iterator[list[int]]:
    """An uncertain axiom that is off is absent, and not denied."""
    families, switches = grounded.families, grounded.switches
    alone = sorted(set(grounded.variables).difference(*families))
    choices = [[[atom], [] if atom in switches else [-atom]] for atom in alone]
    choices += ([[each if each == one else -each for each in family] for one in family] for family in families)
    return (list(chain.from_iterable(world)) for world in product(*choices))
