"""The theory's clauses are stated of particular terms, and of the edges between them.

An atom says that a term carries a mark, or that an edge joins two terms. Equality is the mark of a nominal, and an
edge from a term to itself is the mark of a loop. Only the clauses whose bodies can become true are stated: an atom is
live once it is settled true, is allowed by the caller, or heads a clause that is not yet satisfied. Every other atom
is false in the smallest models.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from functools import cache

import msgspec

from baobab_owl.graphs import DisjointSets
from baobab_owl.logic.sat import TRUE, Literals, Solver
from baobab_owl.logic.theory import BOTTOM, TOP, WORLD, DLClause, Theory, is_users

Key = tuple[int, int] | tuple[int, int, int]
"""(term, mark) or (term, role, term)."""
Group = tuple[int, int]
"""Terms that are pairwise different: a number, and the atom under which they are."""

IDENTITY = 0
"""In place of a role: a term's only neighbour is the element that it names."""


class Need(msgspec.Struct, frozen=True):
    """Unless one of some literals holds, so many different ones of the places are a term's neighbours."""

    term: int
    role: int
    count: int
    places: tuple[int, ...]
    unless: tuple[int, ...]
    filler: int = TOP
    """A mark that those neighbours carry."""


class Ground:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.solver = Solver()
        self.keys: dict[int, Key] = {}
        self.live: dict[int, dict[int, int]] = {WORLD: {}}
        """term -> mark -> atom"""
        self.certain: defaultdict[int, set[int]] = defaultdict(set)
        self.same: defaultdict[int, set[int]] = defaultdict(set)
        """Those of the certain marks that are other terms' names."""
        self.edges: defaultdict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        """term -> role -> term -> atom, for the live edges, in both directions."""
        self.equal: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self.unique_names = False
        self.different: defaultdict[int, set[int]] = defaultdict(set)
        """For each term, the groups of pairwise different terms that it is in."""
        self.different_if: defaultdict[int, set[Group]] = defaultdict(set)
        """The same, for the groups that have a guard."""
        self.may_equal: Set[tuple[int, int]] | None = None
        """If given, any other two terms are different. The lesser comes first."""
        self.helpers: dict[Hashable, int] = {}
        self.owners: dict[int, tuple[int, ...]] = {}
        """The terms that a helper atom is about."""
        self.counting: set[int] = set()
        """The helper atoms that make up large counters."""
        self.needs: list[Need] = []
        """What some of the clauses say, in a form that can be counted."""
        self.merging: float = math.inf
        """How many more clauses may say that terms which are perhaps equal are alike."""
        self.unmerged: list[int] = []
        """The equalities that were left without those clauses, since they would have been more."""
        self.lazy = False
        """Whether the atoms among which a clause offers a choice stay idle until they are woken."""
        self.spanning = True
        """Whether settled equalities copy only along a spanning forest. A path of them does for both its ends."""
        self.news: list[tuple[Key, int]] | None = None
        """If a list, it is told each mark and edge that becomes live, with its atom."""
        self.derive: Callable[[], bool] = bool
        """States what rules make of the news, and returns whether it did anything."""
        self._searching = False
        self._loose: list[int] = []
        self._loose_terms: set[int] = set()
        self._united = DisjointSets[int]()
        self._atoms: dict[Key, int] = {}
        self._groups = 0
        self._carried: set[int] = set()
        self._equality_atoms: defaultdict[int, dict[int, int]] = defaultdict(dict)
        """term -> later term -> atom"""
        self._universals: defaultdict[int, dict[int, list[tuple[int, int]]]] = defaultdict(dict)
        self._allowed: set[int] = set()
        self._done: set[int] = set()
        self._waiting: list[int] = []
        self._equalities: dict[int, None] = {}
        self._newcomers: list[int] = []
        self._clauses_seen = len(theory.clauses)
        self._trail_seen = 0

    @property
    def terms(self) -> list[int]:
        return [term for term in self.live if term != WORLD]

    def is_element(self, term: int) -> bool:
        """Whether this term's marks are decided here."""
        return term != WORLD

    def introduce(self, term: int) -> None:
        if term not in self.live:
            self.live[term] = {}
            self._newcomers.append(term)

    def mark(self, term: int, mark: int) -> int:
        """The atom that says that a term carries a mark."""
        if mark <= TOP:
            return TRUE if mark == TOP else -TRUE
        if atom := self._atoms.get((term, mark)):
            return atom
        theory = self.theory
        if mark in theory.global_marks and term != WORLD:
            return self.mark(WORLD, mark)
        if (other := theory.nominal_term.get(mark)) is None:
            return self._new((term, mark))
        if other <= term:
            return TRUE if other == term else self.mark(other, theory.nominal(term))
        if self._are_different(term, other):
            return -TRUE
        atom = self._equality_atoms[term][other] = self._new((term, mark))
        for _, guard in sorted(self.different_if[term] & self.different_if[other]) if self._groups else ():
            self.add((-guard, -atom))
        return atom

    def literal(self, term: int, signed_mark: int) -> int:
        return self.mark(term, signed_mark) if signed_mark >= 0 else -self.mark(term, -signed_mark)

    def equality(self, term: int, other: int) -> int:
        return self.mark(term, self.theory.nominal(other))

    def edge(self, source: int, role: int, target: int) -> int:
        if source == target:
            return self.mark(source, self.theory.loop(role))
        key = (source, role, target) if role > 0 else (target, -role, source)
        return self._atoms.get(key) or self._new(key)

    def existing(self, key: Key) -> int:
        """The atom of a mark that is no name, or of an edge of a property; 0 if none was made."""
        if len(key) == 3 and key[0] == key[2]:
            key = key[0], self.theory.loop(key[1])
        return self._atoms.get(key, 0)

    def helper(self, key: Hashable, *owners: int) -> int:
        if key not in self.helpers:
            self.helpers[key] = self.solver.new_atom()
            self.owners[self.helpers[key]] = owners
        return self.helpers[key]

    def terms_of(self, atom: int) -> tuple[int, ...]:
        if (key := self.keys.get(atom)) is None:
            return self.owners.get(atom, ())
        if len(key) == 3:
            return key[0], key[2]
        other = self.theory.nominal_term.get(key[1])
        return (key[0],) if other is None else (key[0], other)

    def possible(self, term: int) -> frozenset[int]:
        """The marks that a term may carry."""
        known = self.solver.known
        return frozenset(mark for mark, atom in self.live.get(term, {}).items() if -atom not in known)

    def counted(self, term: int, mark: int) -> list[int]:
        """The terms that an "at least" or an "at most" of this term may count."""
        theory, known = self.theory, self.solver.known
        sign, restriction = (-1, theory.at_least[mark]) if mark in theory.at_least else (1, theory.at_most[mark])
        edges = self.edges[term].get(restriction.role, {})
        excused = {other for other in edges if sign * self.mark(other, restriction.filler) in known}
        return [other for other, edge in edges.items() if -edge not in known and other not in excused]

    def _new(self, key: Key) -> int:
        atom = self._atoms[key] = self.solver.new_atom()
        self.keys[atom] = key
        return atom

    def limit_equality(self, pairs: Set[tuple[int, int]]) -> None:
        """Keep only the models in which no other terms are equal."""
        self.may_equal = pairs
        for atom, key in list(self.keys.items()):
            if len(self.marks_of(key)) == 2 and self.terms_of(atom) not in pairs:
                self.add([-atom])

    def _are_different(self, term: int, other: int) -> bool:
        if self.may_equal is not None and (term, other) not in self.may_equal:
            return True
        named = (is_users(self.theory.individuals[each]) for each in (term, other))
        return (self.unique_names and all(named)) or not self.different[term].isdisjoint(self.different[other])

    def differ(self, terms: Set[int], guard: int) -> None:
        """Make terms pairwise different under a guard. That takes a clause only for the equalities that get an atom."""
        self._groups += 1
        for term in sorted(terms):
            self.different_if[term].add((self._groups, guard))
            atoms = self._equality_atoms[term]
            for other in sorted(atoms.keys() & terms):
                self.add((-guard, -atoms[other]))

    def add(self, literals: Sequence[int]) -> None:
        """Add a clause whose negative literals come first."""
        clause = self.solver.add(literals)
        for literal in () if self.lazy and clause and clause[-2] > 0 else clause:
            if literal > 0 and literal not in self._done:
                self._waiting.append(literal)

    def imply(self, term: int, unless: list[int], head: Sequence[int]) -> None:
        """Add the clause that one of these negative literals holds, or the term has one of the marks."""
        names = self.theory.nominal_term
        if len(head) < 2 or names.keys().isdisjoint(head):
            self.add(unless + [self.mark(term, mark) for mark in head])
            return
        others = [self.mark(term, mark) for mark in head if mark not in names]
        places = tuple(names[mark] for mark in head if mark in names)
        # A search tries the options in order. Terms that each begin elsewhere are not made equal to each other.
        first = term % len(places)
        self.add([*unless, *others, *(self.equality(term, each) for each in places[first:] + places[:first])])
        self.needs.append(Need(term, IDENTITY, 1, places, (*unless, *others)))

    def state(self, literals: Iterable[int]) -> None:
        """Add a clause whose literals come in any order."""
        self.add(sorted(literals, key=lambda literal: literal > 0))

    def allow(self, literals: Iterable[int]) -> None:
        """Prepare for these literals to be assumed."""
        for literal in literals:
            if literal > 0 and literal not in self._done:
                self._allowed.add(literal)
                self._waiting.append(literal)

    def wake(self, atoms: Set[int]) -> bool:
        """Prepare for these atoms to hold. Return whether any was idle."""
        idle = (atoms - self._done) & self.keys.keys()
        self.allow(sorted(idle))
        return bool(idle)

    def is_idle(self, literal: int) -> bool:
        """Whether this is a mark or an edge that nothing has asked for so far."""
        return literal in self.keys and literal not in self._done

    def close(self) -> None:
        """State every clause whose body is live. What is settled goes first and equality last, which spares most."""
        solver, trail = self.solver, self.solver.trail
        while not solver.contradictory:
            if self._clauses_seen < len(self.theory.clauses):
                self.catch_up()
            elif self._newcomers:
                self._welcome(self._newcomers.pop())
            elif self._trail_seen < len(trail):
                atom = trail[self._trail_seen]
                self._trail_seen += 1
                if key := self.keys.get(atom):
                    for term, mark in self.marks_of(key):
                        self.certain[term].add(mark)
                        if mark in self.theory.nominal_term:
                            self.same[term].add(mark)
                    self._enliven(atom, key)
            elif self._waiting:
                if (key := self.keys.get(atom := self._waiting.pop())) is None:
                    continue
                if len(key) == 2 and key[1] in self.theory.nominal_term:
                    self._equalities[atom] = None
                elif self._is_wanted(atom, solver.known.isdisjoint):
                    self._enliven(atom, key)
            elif self.derive():
                continue
            elif self._equalities:
                self._merge()
            else:
                return

    def _is_wanted(self, atom: int, is_open: Callable[[Literals], bool]) -> bool:
        if atom in self._done or -atom in self.solver.known:
            return False
        return atom in self._allowed or any(map(is_open, self.solver.occurs[atom]))

    def _merge(self) -> None:
        open_clauses: dict[int, bool] = {}  # by identity, since an enumeration's clause is long and met for each member

        def is_open(clause: Literals) -> bool:
            if id(clause) not in open_clauses:
                open_clauses[id(clause)] = self.solver.known.isdisjoint(clause)
            return open_clauses[id(clause)]

        atoms, self._equalities = [atom for atom in self._equalities if self._is_wanted(atom, is_open)], {}
        self.merging -= sum(len(self.live.get(term, ())) for atom in atoms for term in self.terms_of(atom))
        if self.merging < 0:
            self.unmerged += atoms
        else:
            for atom in atoms:
                self._enliven(atom, self.keys[atom])

    def prepare_for_search(self) -> None:
        """From now on take in what is learned, and make perhaps equal terms alike only where a model asks for it."""
        if not self._searching:
            self._searching = True
            self._waiting += self.unmerged
            self.merging, self.unmerged = math.inf, []
            self._state_everywhere([clause for clause in self.theory.clauses[: self._clauses_seen] if clause.learned])

    def is_loose(self, term: int) -> bool:
        """Whether it may equal a term to which its marks and edges are not copied."""
        return term in self._loose_terms

    def make_alike(self, true: Set[int], *, only_names: bool = False) -> bool:
        """Add the clauses of equality that a model with these atoms violates. Return whether there were any."""
        known, names, clauses = self.solver.known, self.theory.nominal_term, []

        def held(atoms: dict[int, int]) -> set[int]:
            return {key for key, atom in atoms.items() if atom in true or atom in known}

        def copied(live: dict[int, int]) -> dict[int, int]:
            return {name: live[name] for name in names.keys() & live.keys()} if only_names else live

        marks = cache(lambda term: held(copied(self.live[term])))
        ends = cache(lambda term: {} if only_names else {role: held(each) for role, each in self.edges[term].items()})
        for equality in [atom for atom in self._loose if atom in true or atom in known]:
            term, other = self.terms_of(equality)
            for one, two in ((term, other), (other, term)):
                copies = [(self.live[one][mark], self.mark(two, mark)) for mark in sorted(marks(one) - marks(two))]
                for role, targets in ends(one).items():
                    lacking = sorted(targets.difference(ends(two).get(role, ())))
                    copies += [(self.edges[one][role][end], self.edge(two, role, end)) for end in lacking]
                clauses += [(-equality, -atom, copy) for atom, copy in copies if not (copy in true or copy in known)]
        for clause in clauses:
            self.state(clause)
        return bool(clauses)

    def marks_of(self, key: Key) -> tuple[tuple[int, int], ...]:
        """The (term, mark) pairs that an atom stands for: none for an edge, two for an equality."""
        if len(key) == 3:
            return ()
        other = self.theory.nominal_term.get(key[1])
        return (key,) if other is None else (key, (other, self.theory.nominal(key[0])))

    def catch_up(self) -> None:
        """State the clauses that the theory has gained."""
        clauses = self.theory.clauses[self._clauses_seen :]
        self._clauses_seen += len(clauses)
        self._state_everywhere(clauses)

    def _state_everywhere(self, clauses: list[DLClause]) -> None:
        for clause in clauses:
            if (first := clause.body[0]) not in self._carried:
                continue
            for term in [term for term, live in self.live.items() if first in live and self.is_element(term)]:
                self._instantiate(term, (clause,))

    def _welcome(self, term: int) -> None:
        if self.is_element(term):
            for mark in (TOP, self.theory.nominal(term)):
                self.certain[term].add(mark)
                self._carry(term, mark, TRUE)
            for mark, atom in list(self.live[WORLD].items()):
                self._carry(term, mark, atom)

    def _enliven(self, atom: int, key: Key) -> None:
        if atom in self._done:
            return
        self._done.add(atom)
        if len(key) == 3:
            self._join(*key, atom)
            return
        term, mark = key
        if term == WORLD:
            self.live[WORLD][mark] = atom
            for element in filter(self.is_element, list(self.live)):
                self._carry(element, mark, atom)
        elif mark in self.theory.nominal_term:
            self._equate(term, self.theory.nominal_term[mark], atom)
        else:
            self._carry(term, mark, atom)
            if role := self.theory.loop_role.get(mark):
                self._join(term, role, term, atom)

    def _carry(self, term: int, mark: int, atom: int) -> None:
        theory = self.theory
        if unfold := theory.unfold.pop(mark, None):
            unfold()
        if self._clauses_seen < len(theory.clauses):
            self.catch_up()
        self.introduce(term)
        self.live[term][mark] = atom
        self._carried.add(mark)
        if self.news is not None:
            self.news.append(((term, mark), atom))
        if universal := theory.universal.get(mark):
            role, filler = universal
            self._universals[term].setdefault(role, []).append((atom, filler))
            for target, edge in self.edges[term].get(role, {}).items():
                self.add((-atom, -edge, self.mark(target, filler)))
        if not self.is_element(term):
            return
        self._instantiate(term, theory.watching.get(mark, ()))
        if (some := theory.at_least.get(mark)) and some.filler in theory.nominal_term:
            self.add((-atom, self.edge(term, some.role, theory.nominal_term[some.filler])))
        if term in self.equal:
            for other, equality in self.equal[term].items():
                self._copy(equality, atom, other, mark)

    def _instantiate(self, term: int, clauses: Iterable[DLClause]) -> None:
        live = self.live[term]
        for clause in clauses:
            for mark in clause.body:
                if mark not in live:
                    break
            else:
                if clause.names and self.theory.nominal(term) in clause.names:
                    continue
                if self._searching or not clause.learned:
                    self.imply(term, [-live[mark] for mark in clause.body], clause.head)

    def _join(self, source: int, role: int, target: int, atom: int) -> None:
        roles, bearer = self.theory.roles, self.theory.exempt
        if self.news is not None:
            self.news.append(((source, role, target), atom))
        for sup, guard in roles.supers.get(role, ()):
            switch = self.mark(bearer, guard) if guard and bearer in (WORLD, source, target) else TRUE
            self.state((-atom, -switch, self.edge(source, sup, target)))
        for other, guard in roles.disjoint.get(role, ()):
            self.state((-atom, -self.mark(WORLD, guard or TOP), -self.edge(source, other, target)))
        for start, step, end in ((source, role, target), (target, -role, source)):
            self.introduce(start)
            self.edges[start].setdefault(step, {})[end] = atom
            for trigger, filler in self._universals[start].get(step, ()):
                self.add((-trigger, -atom, self.mark(end, filler)) if filler != BOTTOM else (-trigger, -atom))
            for other, equality in self.equal.get(start, {}).items():
                self.add((-equality, -atom, self.edge(other, step, end)))

    def _equate(self, term: int, other: int, atom: int) -> None:
        """Equal terms carry the same marks and have the same edges."""
        for one, two in ((term, other), (other, term)):
            self._carry(one, self.theory.nominal(two), atom)
        if atom in self.solver.known:
            if self.spanning and not self._united.unite((term, other)):
                return
        elif self._searching and self.is_element(term):
            self._loose.append(atom)
            self._loose_terms.update((term, other))
            return
        for one, two in ((term, other), (other, term)):
            self.equal[one][two] = atom
            for mark, carried in list(self.live[one].items()):
                self._copy(atom, carried, two, mark)
            for role, targets in self.edges[one].items():
                for target, edge in targets.items():
                    self.add((-atom, -edge, self.edge(two, role, target)))

    def _copy(self, equality: int, atom: int, term: int, mark: int) -> None:
        if self.is_element(term):
            self.state((-equality, -atom, self.mark(term, mark)))
