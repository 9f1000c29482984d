"""The unnamed part of a model: witnesses, each of which has the neighbours that its own marks ask for.

They are cached globally, and counted by an integer program as in algebraic tableaux.

A witness is trusted until its own neighbourhood fails. The clash then becomes a lemma that excludes it, and those who
relied on it look again. Witnesses may rely on each other in cycles, which unravel into infinite trees, so there is no
bound on depth; the search ends because every failure excludes one of finitely many types.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cached_property, partial
from itertools import chain

import msgspec

from baobab_owl.effort import T, spend, within
from baobab_owl.logic.consequences.contexts import Contexts
from baobab_owl.logic.counting import Clash, Fact, state_lemma
from baobab_owl.logic.data import DataValues
from baobab_owl.logic.ground import Ground
from baobab_owl.logic.integers import fill
from baobab_owl.logic.theory import CHILD, PARENT, TOP, WORLD, Theory
from baobab_owl.logic.witness_solver import Context, Element, Features, NoWitness, Witness, WitnessSolver
from baobab_owl.owl import model as m

MAX_NEW_NOMINALS = 24
SHARED = 3
"""So many witnesses that were found for other demands are tried before a new one is sought."""
DIRECT_LEMMA = 3
"""Up to this many neighbours that use an "at most" are named in a lemma; more are counted."""

Filling = dict[Witness, int]


class Surroundings(msgspec.Struct):
    """An element with the terms that are its neighbours."""

    ground: Ground
    term: int
    element: Element
    neighbours: Callable[[int], list[int]]
    """By role, one term for each neighbour."""
    marks: Context


class Incomplete(msgspec.Struct):
    """An element that cannot be completed. Learning from that is put off while a model is being looked at."""

    around: Surroundings
    clashes: list[Clash]
    using: dict[int, list[int]]
    """For each "at most", the terms that use it."""


class Rivals(msgspec.Struct):
    """Demands that compete for the same capacities, and the witnesses that meet them."""

    demands: list[int]
    limits: set[int]
    filling: Filling


class Unnamed:
    def __init__(self, theory: Theory, *, reuse: bool = True) -> None:
        """Without `reuse`, each demand gets a witness of its own, and all are forgotten as soon as one may not fit."""
        self.theory, self.reuse = theory, reuse
        self.data = DataValues(theory)
        self._start()

    @cached_property
    def contexts(self) -> Contexts:
        """These can be taken up again wherever effort ran out."""
        return Contexts(self.theory, self.data)

    def _start(self) -> None:
        self.witness_solver = WitnessSolver(self.theory)
        self.witness_solver.solver.remembers = self.reuse
        self.doubts: set[int] = set()
        """The "at most" marks of nominals that may have too many unnamed neighbours."""
        self._context: Context = lambda term: frozenset()
        self._seen: dict[int, Set[int]] = {}
        self._needed: dict[Fact, list[Witness]] = {}
        """The witnesses that need a mark of a nominal or of WORLD."""
        self._linked: defaultdict[int, list[Witness]] = defaultdict(list)
        """Those with an edge to a nominal."""
        self._witnesses: dict[tuple[Features, frozenset[int]], list[Witness]] = {}
        self._alike: defaultdict[object, deque[Witness]] = defaultdict(partial(deque, maxlen=SHARED))
        """The latest witnesses under the same roles and universal restrictions, whatever their features."""
        self._refusals: dict[Features, list[NoWitness]] = {}
        self._unchecked: list[Witness] = []
        self._new_nominals: dict[tuple[int, int], list[int]] = {}

    def within(self, effort: float, attempt: Callable[[], T]) -> T | None:
        """None if the attempt needs more. It may have left a witness half checked, so all are then forgotten."""
        if (found := within(effort, attempt)) is None:
            self.forget(chain.from_iterable(self._witnesses.values()))  # Another search may still hold some.
            self._start()
        return found

    def enter(self, context: Context) -> None:
        """From now on the nominals and the global marks are as given. Witnesses that may not fit are forgotten."""
        self.witness_solver.catch_up()
        before, self._seen, self._context = self._seen, {}, context
        gained = [(term, mark) for term, marks in before.items() for mark in self.marks(term) - marks]
        gained = [fact for fact in gained if self.constrains(*fact)]
        lost = {(term, mark) for term, mark in self._needed if mark not in self.marks(term)}
        sweeping = any(term == WORLD for term, _ in gained) if self.reuse else gained or lost
        if sweeping or self.doubts or self.witness_solver.outgrown:
            self.forget(chain.from_iterable(self._witnesses.values()))
            self._witnesses, self._unchecked, self._needed, self.doubts, self._seen = {}, [], {}, set(), {}
            self.witness_solver.outgrown = False
            return
        self.forget(witness for fact in lost for witness in self._needed.pop(fact))
        for term, mark in gained:
            linked = self._linked[term] = [witness for witness in self._linked[term] if witness.alive]
            self.forget(witness for witness in linked if witness.is_hindered_by(term, mark))

    def forget(self, witnesses: Iterable[Witness]) -> None:
        """With all that rely on them."""
        for witness in (unfit := list(witnesses)):
            if witness.alive:
                witness.alive = False
                unfit += witness.users

    def constrains(self, term: int, mark: int) -> bool:
        """Whether this mark, on a nominal or on WORLD, can make a witness unfit."""
        theory = self.theory
        return (
            term == WORLD or mark in theory.nominal_term or theory.limited_role(mark) in self.witness_solver.edges[term]
        )

    def marks(self, term: int) -> Set[int]:
        if term not in self._seen:
            self._seen[term] = self._context(term)
        return self._seen[term]

    def find(self, parent: Element, features: Features) -> Witness | NoWitness:
        theory = self.theory
        roles = {role for mark in features if mark > 0 for role in theory.roles.above(theory.at_least[mark].role)}
        triggers = parent.triggers_on(roles)
        spend(2 + len(self._refusals.get(features, ())) // 4)
        known = self._witnesses.setdefault((features, frozenset(triggers)), [])
        known[:] = [witness for witness in known if witness.alive]
        for witness in known:
            if witness.fits(parent):
                return witness
        for refusal in self._refusals.get(features, ()):
            if refusal.applies(parent, self.marks):
                return refusal
        alike = self._alike[frozenset(roles), frozenset(triggers)]
        if shared := next((each for each in alike if each.alive and each.take_on(features, parent)), None):
            known.append(shared)
            return shared
        # One that is found without its parent's names fits the most parents.
        nameless = self.reuse and bool(parent.identity)
        found = self.witness_solver.find(parent, features, triggers, self.marks, nameless=nameless)
        if isinstance(found, Witness) and nameless and not found.fits(parent):
            found = self.witness_solver.find(parent, features, triggers, self.marks)
        if isinstance(found, Witness) and not found.from_parent <= roles and not found.fits(parent):
            found = self.witness_solver.find(parent, features, theory.universal.keys() & parent.marks, self.marks)
        if isinstance(found, Witness):
            known.append(found)
            if self.reuse:
                alike.appendleft(found)
            for fact in ((term, mark) for term, marks in found.needs.items() if term != PARENT for mark in marks):
                self._needed.setdefault(fact, []).append(found)
            for term in (term for term in found.roles if term > CHILD):
                self._linked[term].append(found)
            self._unchecked.append(found)
        else:
            self._refusals.setdefault(features, []).append(found)
        return found

    def settle(self) -> None:
        """Check every witness, and every witness that those need, until all that are alive are sound."""
        while self._unchecked:
            witness = self._unchecked.pop()
            if not witness.alive:
                continue
            found = None if self._crowds_a_nominal(witness) else self.complete(self._surroundings(witness))
            if isinstance(found, list):
                witness.children = found
                for child in found:
                    child.users[witness] = None
                continue
            if found:
                self.learn(found)
            witness.alive = False
            self._unchecked += witness.users

    def _surroundings(self, witness: Witness) -> Surroundings:
        """Of its neighbours, a witness takes for granted only what it needs of them, and so fits any that have that."""
        marks: dict[int, Set[int]] = {}
        for term in sorted(witness.roles):
            name = self.theory.nominal(term)
            first = next((earlier for earlier in marks if term > CHILD and name in marks[earlier]), term)
            marks[first] = witness.marks if term == CHILD else {TOP, *marks.get(first, ()), *witness.needs[term]}
        return Surroundings(
            self.witness_solver,
            CHILD,
            witness,
            lambda role: [term for term in marks if role in witness.roles[term]],
            marks.__getitem__,
        )

    def _crowds_a_nominal(self, witness: Witness) -> bool:
        """The NN rule (Horrocks and Sattler): a nominal that admits n neighbours cannot count copies, so name n."""
        theory, witness_solver = self.theory, self.witness_solver
        for term, roles in witness.roles.items():
            if term <= CHILD or theory.nominal(term) in witness.parent_identity:
                continue
            for mark in self.marks(term) & theory.at_most.keys():
                limit = theory.at_most[mark]
                if -limit.role not in roles or limit.filler in witness.marks:
                    continue
                if (term, mark) not in self._new_nominals:
                    if sum(map(len, self._new_nominals.values())) + limit.count > MAX_NEW_NOMINALS:
                        self.doubts.add(mark)
                        continue
                    names = (m.AnonymousIndividual(f"neighbour {term} {mark} {i}") for i in range(limit.count))
                    self._new_nominals[term, mark] = list(map(theory.term, names))
                exempt = [
                    -witness_solver.mark(term, mark),
                    -witness_solver.edge(term, limit.role, CHILD),
                    witness_solver.mark(CHILD, limit.filler),
                ]
                witness_solver.state(
                    exempt + [witness_solver.equality(CHILD, name) for name in self._new_nominals[term, mark]]
                )
                return True
        return False

    def complete(self, around: Surroundings) -> list[Witness] | Incomplete:
        """The witnesses that complete an element's neighbourhood, or why none can."""
        theory, marks = self.theory, around.element.marks
        if conflict := self.data.conflict(marks):
            return Incomplete(around, [Clash.among(conflict)], {})
        demands, using = {}, {}
        for mark in sorted(theory.at_least.keys() & marks):
            some = theory.at_least[mark]
            served = sum(some.filler in around.marks(term) for term in around.neighbours(some.role))
            if served < some.count:
                demands[mark] = some.count - served
        for mark in sorted(theory.at_most.keys() & marks):
            limit = theory.at_most[mark]
            using[mark] = [term for term in around.neighbours(limit.role) if limit.filler not in around.marks(term)]
        room = {mark: theory.at_most[mark].count - len(users) for mark, users in using.items()}
        clashes = [Clash(capacities=((mark, -1),)) for mark, left in room.items() if left < 0]
        filling = {} if clashes else self.fill(around.element, demands, room, clashes)
        return Incomplete(around, clashes, using) if clashes else list(filling)

    def learn(self, failure: Incomplete) -> None:
        for clash in failure.clashes:
            self._learn(failure.around, clash, failure.using)

    def _learn(self, around: Surroundings, clash: Clash, using: dict[int, list[int]]) -> None:
        theory = self.theory
        if clash.is_general(theory):
            clash.add_to(theory)
            return
        named = {mark: using[mark][: theory.at_most[mark].count - room] for mark, room in clash.capacities}
        if all(len(users) <= DIRECT_LEMMA for users in named.values()):
            listed = {user for users in named.values() for user in users}
        else:
            edges = around.ground.edges[around.term]
            listed, named = {term for mark in named for term in edges.get(theory.at_most[mark].role, ())}, {}
        state_lemma(around.ground, around.term, clash, listed, named)

    def fill(
        self, parent: Element, demands: Mapping[int, int], room: Mapping[int, int], clashes: list[Clash]
    ) -> Filling:
        """Meet each demand alone, then jointly those that overrun a capacity. What fails is added to `clashes`."""
        groups = [Rivals([mark], set(), {}) for mark in demands]
        barren: set[int] = set()  # where no neighbour can be had at all, the other demands would only say so again
        for group in sorted(groups, key=lambda group: self.theory.at_least[group.demands[0]].filler != TOP):
            some, before = self.theory.at_least[group.demands[0]], len(clashes)
            if some.role not in barren:
                self._solve(parent, group, demands, room, clashes)
            if some.filler == TOP and len(clashes) > before:
                barren.add(some.role)
        while not clashes:
            used: Counter[int] = Counter()
            for witness, copies in (entry for group in groups for entry in group.filling.items()):
                for mark in (mark for role in witness.from_parent for mark in self.theory.limits_on.get(role, ())):
                    used[mark] += copies * (mark in room and witness.uses(mark))
            if not (mark := min((mark for mark in used if used[mark] > room.get(mark, 0)), default=0)):
                break
            rivals = [group for group in groups if any(witness.uses(mark) for witness in group.filling)]
            joint = Rivals([each for rival in rivals for each in rival.demands], {mark}, {})
            joint.limits.update(*(rival.limits for rival in rivals))
            groups = [group for group in groups if all(group is not rival for rival in rivals)] + [joint]
            self._solve(parent, joint, demands, room, clashes)
        total: Filling = {}
        for group in groups:
            for witness, copies in group.filling.items():
                total[witness] = total.get(witness, 0) + copies
        return total

    def _solve(
        self, parent: Element, group: Rivals, demands: Mapping[int, int], room: Mapping[int, int], clashes: list[Clash]
    ) -> None:
        """Fill a group. While one more mark on the parent is all that is missing, go on as if it were there."""
        own, limits = {mark: demands[mark] for mark in group.demands}, {mark: room[mark] for mark in group.limits}
        while isinstance(found := self._share(parent, own, limits), Clash):
            clashes.append(found)
            missing = next(iter(found.absent), (WORLD, 0))
            if len(found.absent) != 1 or missing[0] != PARENT or found.terms or missing[1] in parent.marks:
                return
            parent = Element(self.theory, parent.marks | {missing[1]})
        group.filling = found

    def _share(self, parent: Element, demands: dict[int, int], room: dict[int, int]) -> Filling | Clash:
        """Count with the best kinds of neighbour that no refusal rules out, until the kinds that are used exist."""
        if len(demands) == 1 and not room:
            ((mark, count),) = demands.items()
            alone = self.find(parent, frozenset(demands))
            return {alone: count} if isinstance(alone, Witness) else Clash(((mark, 1),)) | alone.conditions
        refusals: list[NoWitness] = []
        kinds = [frozenset({*demands, *(-mark for mark in room)})]
        while (counts := _count(kinds, demands, room)) is not None:
            found = {i: self.find(parent, kinds[i]) for i in counts}
            refused = [refusal for refusal in found.values() if isinstance(refusal, NoWitness)]
            if not refused:
                filling: Filling = {}
                for i, witness in found.items():
                    assert isinstance(witness, Witness)
                    filling[witness] = filling.get(witness, 0) + counts[i]
                return filling
            for refusal in refused:
                refusals.append(refusal)
                kinds = _without(kinds, refusal.features)
        return _smallest_clash(self.theory, kinds, demands, room, refusals)


def _count(kinds: list[Features], demands: Mapping[int, int], room: Mapping[int, int]) -> dict[int, int] | None:
    return fill([(kind, frozenset(mark for mark in room if -mark not in kind)) for kind in kinds], demands, room)


def _without(kinds: list[Features], refused: Features) -> list[Features]:
    """The largest subsets of the kinds that do not have all the refused features."""
    kept = [kind for kind in kinds if not refused <= kind]
    cut = dict.fromkeys(kind - {feature} for kind in kinds if refused <= kind for feature in sorted(refused))
    spend(len(kinds) // 20 + len(cut) * len(kept) // 100)
    # The kinds are no subsets of each other, so neither are those that each lack one of the refused features.
    return kept + [kind for kind in cut if not any(map(kind.__lt__, kept))]


def _smallest_clash(
    theory: Theory, kinds: list[Features], demands: dict[int, int], room: dict[int, int], refusals: list[NoWitness]
) -> Clash:
    """Drop restrictions, ease their numbers and drop refusals, for as long as the numbers still do not add up."""
    demands, room = dict(demands), dict(room)
    for bounds in (room, demands):
        for mark in list(bounds):
            bound = bounds.pop(mark)
            if _count(kinds, demands, room) is not None:
                bounds[mark] = bound
    for mark, count in demands.items():
        demands[mark] = bisect_left(
            range(count), True, 1, key=lambda n: _count(kinds, demands | {mark: n}, room) is None
        )
    for mark, left in room.items():
        more = range(left + 1, theory.at_most[mark].count + 1)
        room[mark] += bisect_left(more, True, key=lambda n: _count(kinds, demands, room | {mark: n}) is not None)
    everything = frozenset({*demands, *(-mark for mark in room)})
    needed = [refusal for refusal in dict.fromkeys(refusals) if refusal.features <= everything]
    for refusal in [refusal for refusal in needed if refusal.conditions != Clash()]:
        kinds = [everything]
        for other in needed:
            kinds = kinds if other is refusal else _without(kinds, other.features)
        if _count(kinds, demands, room) is None:
            needed.remove(refusal)
    clash = Clash(tuple(demands.items()), tuple(room.items()))
    for refusal in needed:
        clash |= refusal.conditions
    return clash


def descendants(witnesses: list[Witness]) -> Iterator[Witness]:
    seen = dict.fromkeys(witnesses)
    found = list(seen)
    for witness in found:
        yield witness
        for child in witness.children:
            if child not in seen:
                seen[child] = None
                found.append(child)
