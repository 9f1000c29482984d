"""Which parts can be compiled apart although they share nominals, each with a copy of what is certain of those.

If no part strays (see `pointing.py`) and nothing about the nominals is uncertain, any question may be asked of any one
part: the others fit beside its model. Otherwise the strays join the nominals' part, and so do those that stray under a
question about them. The rest fit beside each model of that joined part, whatever is asked of either.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, product

from baobab_owl.engine.grounded import Grounded, Wanted
from baobab_owl.engine.grounder import Grounder
from baobab_owl.engine.hope import USUAL_HOPE
from baobab_owl.engine.part import Part
from baobab_owl.engine.partition import Partition
from baobab_owl.engine.pointing import Pointing, closed
from baobab_owl.engine.refinement import GRACE
from baobab_owl.logic.saturate import TOO_ALIKE, sources_of_equality
from baobab_owl.logic.theory import Gap
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

PER_PART = 1000
"""About the effort that one more part adds to the search of one world."""

Members = list[m.Individual]


@dataclass(frozen=True)
class Asked:
    """Of whom a compiler's classes will be asked, and for what."""

    individuals: Set[m.Individual] | None = None
    """None: everyone."""
    wanted: Wanted = "both"
    roughly: bool = False
    """Whether outer sets will do, where the exact ones are out of reach."""

    def of(self, individual: m.Individual) -> bool:
        return self.individuals is None or individual in self.individuals


ANYTHING = Asked()


@dataclass(frozen=True)
class Detached:
    components: list[Members]
    """That of the nominals comes first."""
    only_point: bool = False
    """Whether all of them do. If not, property values and equalities may follow from several together."""
    gaps: list[Gap] = field(default_factory=list)


def detach(
    grounder: Grounder,
    partition: Partition,
    assertions: Iterable[Statement],
    classes: Sequence[m.ClassExpression],
    asked: Asked,
) -> Detached | None:
    """Give the setting its base. None if all parts must be joined, or if finding out takes more than it can save."""
    setting, components, program = grounder.setting, partition.components(), grounder.clausifier.program
    if program.relates or program.paths.composed:  # A rule or a chain may lead from one part to the next.
        return None
    members = next(component for component in components if setting.shared[0] in component)
    others = [component for component in components if component is not members]
    differences = (each.axiom for each in assertions if isinstance(each.axiom, m.DifferentIndividuals))
    separates_others = not all(set(members).issuperset(each.individuals) for each in differences)
    if len(others) < 2 or (separates_others and not setting.unique_names):
        return None
    (own,) = partition.parts([members], lambda individual: None)
    setting.base = base = replace(own, facts=[], families=[])
    parts = partition.parts(others, lambda individual: None, blanks=True)
    facts, within = sum(len(part.facts) * len(part.copies) for part in parts), grounder.unnamed.within
    # Each shape pays for its copy of the base, and the whole check may take as long as searching the joined worlds.
    share = (GRACE + PER_PART * (len(others) + facts)) / len(parts)
    effort = setting.policy.patience * PER_PART * (2 ** min(facts + len(own.facts), 100) * len(others) - len(parts))
    if not (effort > 0 and within(share, partial(closed, grounder, base))):
        return None
    return within(effort, lambda: _Division(grounder, partition, classes, asked, [own, *parts]).of(others))


class _Division:
    def __init__(
        self,
        grounder: Grounder,
        partition: Partition,
        classes: Sequence[m.ClassExpression],
        asked: Asked,
        parts: list[Part],
    ) -> None:
        """The first of the parts is that of the nominals, with its uncertain facts."""
        self._grounder, self._partition, self._classes, self._asked = grounder, partition, classes, asked
        self._own, *self._parts = parts
        self._pointing = Pointing(grounder, parts, classes)

    def of(self, others: list[Members]) -> Detached | None:
        pointing, parts, members = self._pointing, self._parts, self._own.copies[0]
        unsettled = list(self._those(parts, pointing.is_unsettled))
        if not (unsettled or self._own.facts or any(self._those(parts, pointing.strays))):
            return Detached([members, *others], only_point=not any(map(pointing.equals, parts)))
        if self._asked.roughly and (crowd := self._crowd(unsettled, others)):
            return Detached([members, *others], gaps=[Gap(each, TOO_ALIKE) for each in sources_of_equality(crowd.abox)])
        if pointing.strays(pointing.base):  # Then every part would, at the price of its lemmas.
            return None
        rest = _without(others, unsettled)
        rest = _without(rest, self._those(self._partition.parts(rest, self._asked.of, blanks=True), self._strays))
        apart = set(chain(*rest))
        return Detached([[each for each in chain(members, *others) if each not in apart], *rest]) if rest else None

    def _goals(self, part: Part) -> list[m.Atom]:
        return [m.ClassAssertion(*pair) for pair in product(self._classes, filter(self._asked.of, part.copies[0]))]

    def _strays(self, part: Part) -> bool:
        pointing, goals = self._pointing, self._goals(part)
        return pointing.strays_under(part, goals, self._asked.wanted) if goals else pointing.strays(part)

    def _crowd(self, unsettled: list[Part], others: list[Members]) -> Grounded | None:
        """One of the uncertain parts that may be nominals, if they are too many to be joined.

        Projection is exponential in those that may be so by their facts. Each that may be so under a question takes the
        refinement one more projection of them all.
        """
        grounder, most = self._grounder, self._grounder.setting.policy.crowd
        if sum(len(part.copies) for part in unsettled if part.facts) > most:
            return closed(grounder, next(part for part in unsettled if part.facts))
        base, count, clauses = _size(closed(grounder, self._pointing.base)), 0, 0
        equal = {copy[0] for part in self._those(self._parts, self._pointing.equals) for copy in part.copies}
        for part in self._partition.parts(others, lambda each: (self._asked.of(each), each in equal), blanks=True):
            goals = self._goals(part) if part.facts else []
            if goals and self._pointing.may_equal(found := closed(grounder, part, goals, self._asked.wanted)):
                count, clauses = count + len(part.copies), clauses + len(part.copies) * (_size(found) - base)
                if count > most and count * clauses > USUAL_HOPE:
                    return found
        return None

    def _those(self, parts: Iterable[Part], test: Callable[[Part], object]) -> Iterator[Part]:
        """A part with blanks has the worlds of all its copies, so only if it meets the test need they be looked at."""
        for part in filter(test, parts):
            yield from filter(test, self._partition.parts(part.copies, self._asked.of)) if part.has_blanks else [part]


def _size(grounded: Grounded) -> int:
    return len(grounded.abox.ground.solver.clauses)


def _without(components: list[Members], parts: Iterable[Part]) -> list[Members]:
    gone = {copy[0] for part in parts for copy in part.copies}
    return [each for each in components if each[0] not in gone]
