"""Whether the models of a part fit beside every model of the rest, although they share the nominals.

They do if, in every world, the part *only points* at the nominals: it asks nothing of them that does not follow without
it, it counts no two that may be equal, and nothing that could be said of a nominal reaches back along its edges.
A lone individual may also equal a nominal that *settles* it, by being surely in or surely outside each of its classes:
it can then be that nominal in every model.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, product

from baobab_owl.effort import Exhausted
from baobab_owl.engine.grounded import Grounded, Wanted
from baobab_owl.engine.grounder import Grounder
from baobab_owl.engine.part import Part, axiom_of, individuals_in
from baobab_owl.engine.projection import Saturated
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.sat import Core
from baobab_owl.logic.search import Search
from baobab_owl.logic.theory import is_users
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement


class Pointing:
    def __init__(self, grounder: Grounder, parts: Iterable[Part], classes: Sequence[m.ClassExpression]) -> None:
        """The `parts`, and the `classes` that may be asked, have all that could be said of a nominal."""
        base = grounder.setting.base
        assert base
        self._grounder, self.base = grounder, base
        self._shared = set(map(grounder.theory.term, base.copies[0]))
        for expression, sign in product(classes, (1, -1)):
            grounder.clausifier.literal(m.ClassAssertion(expression, base.copies[0][0]), sign)
        self._mentioned = {mark for part in parts for mark in grounder.ground(part).abox.mentioned}
        self.equals = cache(lambda part: self.may_equal(closed(grounder, part)))
        self._settles = cache(self._is_settled)

    @cached_property
    def _alone(self) -> Saturated:
        return Saturated(self._grounder.ground(self.base), self._grounder.unnamed, "both")

    @cached_property
    def _search(self) -> Search:
        return self._grounder.ground(self.base).search(self._grounder.unnamed)

    def may_equal(self, grounded: Grounded) -> list[m.Individual]:
        """The shared individuals that the clauses alone let a member be. No lemma need be spent on finding those."""
        ground = grounded.abox.ground
        pairs = map(ground.terms_of, ground.unmerged)
        terms = {term for pair in pairs if not self._shared.issuperset(pair) for term in pair}
        return [each for term in sorted(terms & self._shared) if (each := ground.theory.individuals[term])]

    def is_unsettled(self, part: Part) -> bool:
        """Whether a member may be a nominal that does not settle it."""
        exists = m.ClassAssertion(m.THING, part.copies[0][0])
        axioms = [exists, *(each.axiom for each in part.statements), *map(axiom_of, part.facts)]
        return not all(
            isinstance(axiom, m.ClassAssertion)
            and individuals_in(axiom) == part.copies[0]
            and self._settles(m.ClassAssertion(axiom.expression, nominal))
            for nominal, axiom in product(self.equals(part), axioms)
        )

    def _is_settled(self, atom: m.ClassAssertion) -> bool:
        """Unique names and rules tell an individual with a name from one without."""
        if self._grounder.setting.unique_names or not is_users(atom.individual):
            return False
        abox = self._search.abox
        return any(isinstance(self._search.solve([literal(atom)]), Core) for literal in (abox.affirming, abox.denying))

    def strays(self, part: Part) -> bool:
        """Whether it does more than point, in a world where it cannot be a nominal that settles it."""
        if self.is_unsettled(part):
            return True
        apart = (Statement(m.DifferentIndividuals((part.copies[0][0], nominal))) for nominal in self.equals(part))
        return not self._points(self._grounder.ground(replace(part, statements=[*part.statements, *apart])), "both")

    def strays_under(self, part: Part, goals: Sequence[m.Atom], wanted: Wanted) -> bool:
        """Lemmas for all the goals are costly, so the clauses alone are looked at first."""
        ground = closed(self._grounder, part, goals, wanted).abox.ground
        if ground.unmerged or not _asks_nothing(ground, self._alone.grounded.abox.ground, self._shared):
            return True
        return not self._points(self._grounder.ground(part, goals), wanted)

    def _points(self, grounded: Grounded, wanted: Wanted) -> bool:
        """Edges that fail for one part would fail for most, so the whole attempt is then given up."""
        unnamed, shared = self._grounder.unnamed, self._shared
        ground, alone = grounded.abox.ground, self._alone.grounded.abox.ground
        if self._alone.gaps or Saturated(grounded, unnamed, wanted).gaps:
            return False
        if ground.solver.contradictory:
            return True
        equal = (atom for term in shared for other, atom in ground.equal[term].items() if other not in shared)
        if any(-atom not in ground.solver.known for atom in equal) or not _asks_nothing(ground, alone, shared):
            return False
        pointed: defaultdict[int, set[int]] = defaultdict(set)
        for each, term in product((ground, unnamed.witness_solver), shared):
            for role, ends in each.edges[term].items():
                if ends.keys() - shared:
                    pointed[role].add(term)
        if pointed and (_counts_names(alone, pointed) or _reaches_back(alone, shared, set(pointed), self._mentioned)):
            raise Exhausted
        return True


def closed(grounder: Grounder, part: Part, goals: Sequence[m.Atom] = (), wanted: Wanted = "both") -> Grounded:
    """With the clauses that its facts and goals can set off, but for those of equality."""
    grounded = grounder.ground(part, goals)
    literals = grounded.denying if wanted == "entailed" else grounded.literals
    grounded.close_without_equality([*grounded.variables, *literals])
    return grounded


def _asks_nothing(ground: Ground, alone: Ground, shared: set[int]) -> bool:
    """Whether each clause about the shared terms follows from what is known of them without the part."""
    names = {atom: name for name, atom in ground.helpers.items()}

    def in_base(literal: int) -> int:
        """The same literal there, or 0."""
        atom = abs(literal)
        if not shared.issuperset(ground.terms_of(atom)):
            return 0
        key = ground.keys.get(atom)
        same = alone.helpers.get(names[atom], 0) if not key else alone.mark(*key) if len(key) == 2 else alone.edge(*key)
        return same if literal > 0 else -same

    return all(
        alone.solver.core([-same for same in map(in_base, clause) if same]) is not None
        for clause in (*((literal,) for literal in ground.solver.trail), *ground.solver.remaining())
        if any(_is_state(ground, abs(literal), shared) for literal in clause)
    )


def _is_state(ground: Ground, atom: int, shared: set[int]) -> bool:
    """Whether the atom says more of a shared term than that another has an edge to it."""
    key, terms = ground.keys.get(atom), ground.terms_of(atom)
    return not shared.isdisjoint(terms) and (shared.issuperset(terms) or len(key or ()) == 2)


def _counts_names(alone: Ground, pointed: dict[int, set[int]]) -> bool:
    """Whether a count may rely on the difference of two shared terms that a question could make equal."""
    counted = {-some.role for some in alone.theory.at_least.values() if some.count > 1}
    pairs = (pair for role in counted & pointed.keys() for pair in combinations(pointed[role], 2))
    return any(alone.solver.core([alone.equality(*pair)]) is None for pair in pairs)


def _reaches_back(alone: Ground, shared: set[int], roles: set[int], mentioned: set[int]) -> bool:
    """Whether a shared term may come to restrict its neighbours on these roles, beyond what it surely does."""
    theory = alone.theory
    if any(role in theory.roles.composite or theory.roles.disjoint.get(role) for role in roles):
        return True
    if any(link in roles or -link in roles for links, _ in theory.roles.irregular.values() for link in links):
        return True
    if any(not roles.isdisjoint(links) for chains in theory.roles.chains.values() for links, _ in chains):
        while theory.unfold:  # An automaton's states are there to be seen only once it is unfolded.
            theory.unfold.popitem()[1]()
    reaching = {mark for mark in range(theory.marks + 1) if theory.limited_role(mark) in roles}
    if not reaching.isdisjoint(theory.at_most.keys() | theory.fillers() | mentioned):
        return True
    return not all(
        mark in alone.certain[term] or any(-alone.mark(term, cause) in alone.solver.known for cause in clause.body)
        for clause in theory.clauses
        for mark in reaching.intersection(clause.head)
        for term in shared
    )
