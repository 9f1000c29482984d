"""The decision procedure: find a model of the ground clauses; complete it with unnamed elements or learn why not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial

from baobab_owl.effort import spend
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.counting import Clash
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.keys import enforce_keys, new_properties
from baobab_owl.logic.pigeonholes import state_shortages
from baobab_owl.logic.quotient import Quotient
from baobab_owl.logic.sat import TRUE, Core
from baobab_owl.logic.theory import TOP, WORLD, Gap
from baobab_owl.logic.unnamed import Incomplete, Surroundings, Unnamed
from baobab_owl.logic.witness_solver import Element, Witness
from baobab_owl.progress import report

CROWDED = "a nominal limits how many neighbours it has, and more unnamed individuals point to it than were tried"
WIDEST = 16
"""How many classes one term is tried in at once, while they do not exclude each other."""
SWEEP = 8
"""Once so many literals were ruled out one by one, all that follows from the assumptions is derived in one sweep."""
SHUNNED = 64
"""How many models' equalities are barred in search of fewer. An enumeration would offer each of its members in turn."""
PATIENCE = 20
"""After a failure, this many terms in a row, and an eighth of all, may teach nothing before a model is dropped."""

Pair = tuple[int, int]
"""Two terms, the lesser first."""


class Model:
    """The marks and edges of the terms in one model of a ground theory."""

    def __init__(self, ground: Ground, true: set[int]) -> None:
        self.ground = ground
        self.true = true
        self._chosen: defaultdict[int, set[int]] = defaultdict(set)
        self._marks: dict[int, Set[int]] = {}
        self._settled = len(ground.solver.trail)
        for atom in true:
            if key := ground.keys.get(atom):
                for term, mark in ground.marks_of(key):
                    self._chosen[term].add(mark)
        nominals, names = ground.theory.nominal_term, (*self._chosen.items(), *ground.same.items())
        self.standing: dict[int, int] = {}
        """For a term that equals later ones, the last of them."""
        for term, marks in names:
            for other in map(nominals.__getitem__, nominals.keys() & marks):
                if other > self.standing.get(term, term):
                    self.standing[term] = other
        self.terms = [term for term in ground.terms if term not in self.standing]
        """One term for each element."""

    def holds(self, literal: int) -> bool:
        atom = abs(literal)
        return (atom in self.true or atom in self.ground.solver.known) == (literal > 0)

    def marks(self, term: int) -> Set[int]:
        term = self.standing.get(term, term)
        if term not in self._marks:
            own = self.ground.certain.get(term, set()) | self._chosen.get(term, set())
            self._marks[term] = (
                own if term == WORLD else own | {TOP, self.ground.theory.nominal(term)} | self.marks(WORLD)
            )
        return self._marks[term]

    def neighbours(self, term: int, role: int) -> list[int]:
        edges, true, known = self.ground.edges[term].get(role, {}), self.true, self.ground.solver.known
        return [end for end, atom in edges.items() if (atom in true or atom in known) and end not in self.standing]

    def unlike(self, earlier: "Model") -> set[int]:
        """The terms whose marks, edges or neighbours may not be what they were in an earlier model."""
        ground, theory = self.ground, self.ground.theory
        atoms = ground.keys.keys() & {*(self.true ^ earlier.true), *ground.solver.trail[earlier._settled :]}
        changed = {term for atom in atoms for term in ground.terms_of(atom)}
        if WORLD in changed or len(changed) > len(self.terms) // 2:
            return set(ground.live)
        counted = {each.filler for table in (theory.at_least, theory.at_most) for each in table.values()}
        facts = (fact for atom in atoms for fact in ground.marks_of(ground.keys[atom]))
        fillers = {term for term, mark in facts if mark in counted or mark in theory.nominal_term}
        edges = (edge for term in fillers for ends in ground.edges[term].values() for edge in ends.items())
        return changed | {end for end, atom in edges if self.holds(atom)}


class Search:
    def __init__(
        self, abox: ABox, unnamed: Unnamed, *, pigeonholes: bool = True, sweeps: bool = True, quotient: bool = False
    ) -> None:
        """With `quotient`, a model gives the values only of the atoms that were made before it."""
        self.abox, self._pigeonholes, self._sweeps = abox, pigeonholes, sweeps
        self.ground = abox.ground
        self._quotient = Quotient(self.ground) if quotient and is_blind_to_names(abox) else None
        self.ground.prepare_for_search()
        self.ground.lazy, self.ground.solver.remembers = True, unnamed.reuse
        self.unnamed = unnamed
        self.gaps: list[Gap] = []
        """Why one of the models found so far may not be a real one."""
        self.last: Model | None = None
        """The model that was looked at last."""
        self._children: dict[int, list[Witness]] = {}
        """The witnesses that completed each term in the last model."""
        self._suspects: set[int] = set()
        """The terms that failed last."""

    @property
    def inexact(self) -> list[Gap]:
        """Its own gaps and the theory's. A core is always real."""
        return self.abox.gaps(self.unnamed.witness_solver) + self.gaps

    def solve(self, assumptions: Sequence[int]) -> Model | Core:
        ground = self.ground
        ground.allow(assumptions)
        earlier = None
        while True:
            for term in self.unnamed.witness_solver.nominals:
                ground.introduce(term)
            ground.close()
            found = ground.solver.solve(assumptions, earlier=earlier)
            if isinstance(found, Core):
                return found
            earlier = found
            if ground.wake(found.true):
                continue
            model = Model(ground, found.true)
            alike = not ground.make_alike(model.true, only_names=bool(self._quotient))
            alike = alike and not (self._quotient and self._quotient.align(model.true, model.standing))
            if alike and self._complete(model) and enforce_keys(self.abox, model, self.unnamed.data, self.gaps):
                self.gaps += [Gap(ground.theory.origin[mark], CROWDED) for mark in self.unnamed.doubts]
                return model
            if self._pigeonholes:
                state_shortages(ground, model.holds)

    def witnesses(self) -> dict[Witness, None]:
        """The unnamed neighbours of the terms in the model that was just returned."""
        assert self.last
        return {witness: None for term in self.last.terms for witness in self._children[term]}

    def equalities(self, assumptions: Sequence[int], granted: Set[Pair]) -> set[Pair]:
        """The equal terms of a model under these satisfiable assumptions, with few pairs beyond those granted."""
        ground, names = self.ground, self.ground.theory.nominal_term
        seen, barred, tried = set(granted), list[int](), list[set[Pair]]()
        while True:
            if isinstance(found := self.solve([*assumptions, *barred]), Core):
                barred.remove(max(set(barred).intersection(found.literals)))
                continue
            pairs = ((term, names[mark]) for term in ground.terms for mark in found.marks(term) if mark in names)
            equal = {(term, other) for term, other in pairs if term < other}
            if equal <= seen:
                return equal
            tried.append(equal)
            if len(tried) > SHUNNED:
                return min(tried, key=lambda each: len(each - granted))
            barred += (-ground.equality(*pair) for pair in sorted(equal - seen))
            seen |= equal

    def _complete(self, model: Model) -> bool:
        """Whether unnamed elements can complete the model. If not, a lemma now excludes it."""
        unnamed, ground = self.unnamed, self.ground
        terms = len(ground.live)
        unnamed.enter(model.marks)
        for term in model.unlike(self.last) if self.last else ():
            self._children.pop(term, None)
        spend(10 + terms)
        self.last, children = model, self._children
        unchecked = [term for term in model.terms if term not in children or not _are_alive(children[term])]
        while True:
            if failures := self._failures(model, sorted(unchecked, key=lambda term: term not in self._suspects)):
                self._suspects = {failure.around.term for failure in failures}
                for failure in failures:
                    unnamed.learn(failure)
                return False
            unnamed.settle()
            if not (unchecked := [term for term in model.terms if not _are_alive(children[term])]):
                return terms == len(ground.live.keys() | unnamed.witness_solver.nominals)

    def _failures(self, model: Model, terms: list[int]) -> list[Incomplete]:
        """Find each term's children, until enough has failed to make another model worth its cost."""
        theory = self.ground.theory
        failures: list[Incomplete] = []
        general: set[Clash] = set()
        idle = 0
        for term in terms:
            element = Element(theory, model.marks(term))
            around = Surroundings(self.ground, term, element, partial(model.neighbours, term), model.marks)
            found = self.unnamed.complete(around)
            if isinstance(found, list):
                self._children[term] = found
            elif not general.issuperset(found.clashes):
                failures.append(found)
                general.update(clash for clash in found.clashes if clash.is_general(theory))
                idle = 0
            idle += bool(failures)
            if idle > PATIENCE + len(terms) // 8:
                break
        return failures

    def decide(
        self, assumptions: Sequence[int], literals: Iterable[int], *, eager: bool = False
    ) -> Iterator[tuple[int, Core | None]]:
        """For each literal, the assumptions that rule it out, or None if it can hold with them all.

        Many literals are tried at once, and each model found speaks for all the literals that it happens to satisfy.
        Unless `eager`, the first model is one of the assumptions alone.
        """
        todo, assumed = _Undecided(self.ground, literals), set(assumptions)
        batch = todo.batch() if eager else {}
        reason: list[int] = []
        found: Model | Core | None = None
        refuted = 0
        while True:
            spend(5 + len(assumptions) // 8)
            if isinstance(found, Core) or not self._sweeps:  # the SAT solver takes time for every atom that there is
                found = self._same_core(reason, batch) or self._quick_core(assumptions, batch)
            else:
                found = None
            found, reason = found or self.solve([*assumptions, *batch]), []
            if isinstance(found, Model):
                yield from ((literal, None) for literal in todo.take_satisfied(found))
                todo.width = min(2 * todo.width, WIDEST)
                batch.clear()
            elif len(culprits := [lit for lit in found.literals if lit in batch and lit not in assumed]) == 1:
                del todo.literals[culprits[0]], batch[culprits[0]]
                reason = [literal for literal in found.literals if literal != culprits[0]]
                yield culprits[0], Core(reason[:])
                if len(found.literals) == 1:
                    self.ground.state([-culprits[0]])
                if (refuted := refuted + 1) == SWEEP and self._sweeps:
                    for literal, causes in self.ground.solver.consequences(assumptions).items():
                        if -literal in todo.literals:
                            del todo.literals[-literal]
                            batch.pop(-literal, None)
                            yield -literal, Core(sorted(causes))
                    reason = []
            elif not culprits:
                yield from ((literal, found) for literal in todo.literals)
                return
            else:
                todo.width = max(1, todo.width // 2)
                for culprit in culprits[1:]:
                    del batch[culprit]
            for literal in todo.take_refuted():
                batch.pop(literal, None)
                reason = []
                yield literal, Core([])
            if not batch:
                if not todo.literals:
                    return
                report("Deciding class memberships", todo.total - len(todo.literals), todo.total)
                batch = todo.batch()

    def _same_core(self, reason: list[int], batch: dict[int, None]) -> Core | None:
        """An atom that ruled one out often rules out the next. The SAT solver would derive all its effects anew."""
        if len(reason) != 1 or min(reason[0], literal := next(iter(batch))) <= TRUE or literal == reason[0]:
            return None
        self.ground.allow([literal])
        self.ground.close()
        return Core([reason[0], literal]) if self.ground.solver.excludes(reason[0], literal) else None

    def _quick_core(self, assumptions: Sequence[int], batch: dict[int, None]) -> Core | None:
        """A conflict among the clauses so far, which is much cheaper to find than a model."""
        if len(batch) < 2:
            return None
        self.ground.allow(batch)
        self.ground.close()
        if len(batch) == 2 and min(batch) > TRUE and self.ground.solver.excludes(*batch):
            return Core(list(batch))
        return self.ground.solver.core([*assumptions, *batch])


def is_blind_to_names(abox: ABox) -> bool:
    """Whether all terms obey the same clauses, and nothing but those and the restrictions is asked of a model."""
    clausifier = abox.clausifier
    return not (clausifier.keys or clausifier.program or abox.theory.exempt or new_properties(abox.theory))


def _are_alive(witnesses: list[Witness]) -> bool:
    return not witnesses or all(witness.alive for witness in witnesses)


class _Undecided:
    def __init__(self, ground: Ground, literals: Iterable[int]) -> None:
        self.literals = dict.fromkeys(literals)
        self.total = len(self.literals)
        self.width = 1
        self._ground = ground
        self._negative = [literal for literal in self.literals if literal < 0]
        self._positive: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        known, self._seen = ground.solver.known, len(ground.solver.trail)
        self._true = [literal for literal in self.literals if literal in known]
        self._false = [literal for literal in self.literals if -literal in known]
        """Those that are settled, and may not have been taken yet."""
        for literal in self.literals:
            if literal > 0:
                self._positive[ground.terms_of(literal)].append(literal)

    def _take(self, literals: Iterable[int]) -> Iterator[int]:
        for literal in literals:
            if literal in self.literals:
                del self.literals[literal]
                yield literal

    def _catch_up(self) -> None:
        trail = self._ground.solver.trail
        settled, self._seen = trail[self._seen :], len(trail)
        self._true += settled
        self._false += (-literal for literal in settled)

    def take_satisfied(self, model: Model) -> Iterator[int]:
        self._catch_up()
        settled, self._true = self._true, []
        return self._take([*settled, *model.true, *filter(model.holds, self._negative)])

    def take_refuted(self) -> Iterator[int]:
        self._catch_up()
        settled, self._false = self._false, []
        return self._take(settled)

    def batch(self) -> dict[int, None]:
        """All the negative literals, which seldom exclude each other; or else a few positive ones for each term."""
        self._negative = [literal for literal in self._negative if literal in self.literals]
        for terms, literals in list(self._positive.items()):
            while literals and literals[-1] not in self.literals:
                literals.pop()
            if not literals:
                del self._positive[terms]
        each = max(1, self.width // max(1, len(self._positive)))
        last = (literal for literals in self._positive.values() for literal in literals[: -each - 1 : -1])
        return dict.fromkeys(self._negative or filter(self.literals.__contains__, last))
