"""The normal form of the Horn core: marks, each of which stands for a class expression, and Horn clauses over them.

Read with those expressions, every clause follows from the axioms that are its origin. A mark that `require`s an
expression makes the expression hold of its carriers; one that `detect`s it is derived of whatever is in it. What the
rules cannot capture implies DOUBT, which stands for owl:Thing and only says that a context may not give a model.
"""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from baobab_owl.logic.horn import kernel as k
from baobab_owl.logic.horn.kernel import BOTTOM, DOUBT, TOP
from baobab_owl.logic.roles import UNIVERSAL, Chain, Property, Roles, transition
from baobab_owl.owl import model as m

Origin = tuple[int, ...]
"""The positions of some axioms."""
EAGER = 2000
"""So many states of automata are unfolded in advance, beside two for each mark. The others wait until they are met."""


def index(role: int) -> int:
    """The kernel's number for a signed role."""
    return 2 * abs(role) + (role < 0)


class Rules:
    def __init__(self, property_axioms: Iterable[tuple[m.Axiom, int]]) -> None:
        self.roles = Roles((axiom, position + 1) for axiom, position in property_axioms)
        self.marks: list[int] = []
        self.meanings: list[m.ClassExpression] = []
        self.clauses: list[int] = [0]
        self.origins: list[Origin] = []
        """A clause's ORIGIN is the position of its axiom, or else ~i for the entry i of this list."""
        self.has_marks: dict[int, int] = {}
        self.limited: set[int] = set()
        """The roles whose neighbours some mark counts."""
        self.limited_everywhere: set[int] = set()
        """Those whose limit holds of all elements, but is derived only of those with a link."""
        self.loop_tested: set[int] = set()
        self.loops: dict[int, int] = {}
        self.disjunctions: list[int] = []
        self.none = self.origin(())
        self._names: dict[int, Property] = {}
        self._paths: dict[int, dict[int, Origin]] = {}
        self._made: dict[tuple[int, ...], int] = {}
        self._starts: dict[tuple[int, int], int] = {}
        self._folded: deque[tuple[int, int, int]] = deque()
        self._waiting: dict[int, tuple[int, int]] = {}
        self._openings: dict[int, int] = {}
        self._unwatched: list[int] = []
        self._uses: Counter[int] = Counter()
        self._universals: list[tuple[int, int, int]] = []
        self._closed: set[tuple[int, ...]] = set()
        for meaning in (m.NOTHING, m.THING, m.THING):
            self.mark(meaning)

    def mark(self, meaning: m.ClassExpression, kind: int = k.PLAIN, role: int = 0, filler: int = 0, n: int = 0) -> int:
        self.marks += kind, role, filler, n, 0, 0, 0, 0, 0
        self.meanings.append(meaning)
        return len(self.meanings) - 1

    def origin(self, positions: Iterable[int]) -> int:
        self.origins.append(tuple(positions))
        return -len(self.origins)

    def imply(self, premise: int, head: int, origin: int) -> None:
        at = premise * k.MARK_SIZE + k.WATCHED
        self.marks[at], sibling = len(self.clauses), self.marks[at]
        self.clauses += sibling, 0, head, origin, 1, premise

    def add(self, body: Sequence[int], head: int, origin: int) -> None:
        if len(body) < 2:
            self.imply(body[0] if body else TOP, head, origin)
        else:
            self._unwatched.append(len(self.clauses))
            self.clauses += 0, 0, head, origin, len(body), *body

    def body(self, clause: int) -> list[int]:
        return self.clauses[clause + k.BODY : clause + k.BODY + self.clauses[clause + k.LENGTH]]

    def either(self, options: Sequence[int]) -> int:
        if not (mark := self._made.get(key := (k.EITHER, *options))):
            meaning = m.ObjectUnionOf(tuple(self.meanings[each] for each in options))
            mark = self._made[key] = self.mark(meaning, k.EITHER, filler=len(self.clauses))
            self.disjunctions.append(mark)
            self.clauses += 0, 0, 0, self.none, len(options), *options
        return mark

    def options(self, mark: int) -> list[int]:
        return self.body(self.marks[mark * k.MARK_SIZE + k.FILLER])

    def property(self, role: int) -> Property:
        if abs(role) not in self._names:
            self._names = {n: each for each, n in self.roles.numbers.items() if isinstance(each, Property)}
        name = self._names[abs(role)]
        return m.ObjectInverseOf(name) if role < 0 and isinstance(name, m.ObjectProperty) else name

    def object_property(self, role: int) -> m.ObjectPropertyExpression:
        name = self.property(role)
        assert not isinstance(name, m.DataProperty)
        return name

    def path(self, sub: int, sup: int) -> Origin:
        """The fewest axioms by which one role implies another."""
        pending = [] if sub in self._paths else [sub]
        paths = self._paths.setdefault(sub, {sub: ()})
        for role in pending:
            for above, guard in self.roles.supers.get(role, ()):
                if above not in paths:
                    paths[above] = (*paths[role], guard - 1)
                    pending.append(above)
        return paths[sup]

    def has(self, role: int) -> int:
        """The mark of a context with a link, a loop or a value in this role."""
        if role not in self.has_marks:
            signed = (role,) if role in self.roles.data else (role, -role)
            for each in signed:
                name = self.property(each)
                self.has_marks[each] = self.mark(
                    m.DataSomeValuesFrom(name, m.RDFS_LITERAL)
                    if isinstance(name, m.DataProperty)
                    else m.ObjectSomeValuesFrom(name, m.THING)
                )
            for each in signed:
                for above, guard in list(self.roles.supers.get(each, ())):
                    self.imply(self.has_marks[each], self.has(above), guard - 1)
        return self.has_marks[role]

    def loop(self, role: int) -> int:
        role = abs(role)
        if role not in self.loops:
            mark = self.loops[role] = self.mark(m.ObjectHasSelf(self.object_property(role)))
            for each in (role, -role):
                self.imply(mark, self.has(each), self.none)
            for above, guard in list(self.roles.supers.get(role, ())):
                self.imply(mark, self.loop(above), guard - 1)
        return self.loops[role]

    def some(self, count: int, role: int, filler: int, meaning: m.ClassExpression) -> int:
        mark = self.mark(meaning, k.SOME, index(role), filler, min(count, 2**30))
        self.imply(mark, self.has(role), self.none)
        return mark

    def limit(self, count: int, role: int, filler: int, meaning: m.ClassExpression) -> int:
        self.limited.add(role)
        if role in self.roles.composite:
            self.imply(TOP, DOUBT, self.none)
        return self.mark(meaning, k.LIMIT, index(role), filler, min(count, 2**30 - 1))

    def along_links(self, role: int, filler: int) -> int:
        """A mark that gives the filler to the other end of each link in this role."""
        if not (mark := self._made.get(key := (k.ALL, role, filler))):
            meaning = m.ObjectAllValuesFrom(self.object_property(role), self.meanings[filler])
            mark = self._made[key] = self.mark(meaning, k.ALL, index(role), filler)
            self._universals.append((mark, role, filler))
        return mark

    def only(self, role: int, filler: int) -> int:
        """The same along every path that implies the role."""
        if filler == TOP:
            return TOP
        if role not in self.roles.composite:
            return self.along_links(role, filler)
        if not (start := self._starts.get((role, filler))):
            meaning = m.ObjectAllValuesFrom(self.object_property(role), self.meanings[filler])
            start = self._starts[role, filler] = self.mark(meaning)
            self._folded.append((start, role, filler))
        return start

    def _along(self, chain: Chain, filler: int) -> int:
        for role in reversed(chain):
            filler = self.only(role, filler)
        return filler

    def _unfold(self, start: int, role: int, filler: int) -> None:
        """The automaton of a role R, from `start` = ∀R.filler to `end` = ∃R⁻.start."""
        roles = self.roles
        same = [each for each in sorted(roles.above(role)) if role in roles.above(each)]
        end = filler
        if any(chain[0] in same for each in same for chain, _ in roles.chains.get(each, ())):
            end = self.mark(m.ObjectSomeValuesFrom(self.object_property(-role), self.meanings[start]))
            self.imply(end, filler, self.none)
        self.imply(start, self.along_links(role, end), self.none)
        states = start, end
        for each in same:
            up = self.path(each, role) if each != role else ()
            for chain, guard in roles.chains.get(each, ()):
                down = (axiom for link in chain if link in same and link != role for axiom in self.path(role, link))
                source, links, target = transition(chain, same)
                origin = self.origin((guard - 1, *up, *down))
                self.imply(states[source], self._along(links, states[target]), origin)
            for sub, guard in roles.subs.get(each, ()):
                if sub in roles.composite and sub not in same and abs(sub) != UNIVERSAL:
                    self.imply(start, self.only(sub, end), self.origin((guard - 1, *up)))

    def _once(self, body: tuple[int, ...], head: int) -> None:
        if (key := (head, *body)) not in self._closed:
            self._closed.add(key)
            self.add(body, head, self.none)

    def opening(self, state: int) -> int:
        """Unfold a STATE mark from a new mark, and give the clause that leads to that. Call `close` afterwards."""
        if state not in self._openings:
            start = self.mark(self.meanings[state])
            self.marks[state * k.MARK_SIZE + k.KIND], self._openings[state] = k.PLAIN, len(self.clauses)
            self.imply(state, start, self.none)
            self._unfold(start, *self._waiting.pop(state))
        return self._openings[state]

    def close(self) -> None:
        """Add what follows from the marks so far, and index each clause by its rarest premise."""
        most = len(self.meanings) + (EAGER if self._openings else EAGER + 2 * len(self.meanings))
        while self._folded:
            start, role, filler = self._folded.popleft()
            if len(self.meanings) < most:
                self._unfold(start, role, filler)
            else:
                self.marks[start * k.MARK_SIZE + k.KIND], self._waiting[start] = k.STATE, (role, filler)
        for mark, role, filler in self._universals if self.loops else ():
            if abs(role) in self.loops:
                self._once((mark, self.loops[abs(role)]), filler)
        for role, mark in self.loops.items():
            if not self.limited.isdisjoint((role, -role)) or self.roles.disjoint.get(role):
                self._once((mark,), DOUBT)
        for role, mark in self.has_marks.items() if self.roles.disjoint else ():
            above = self.roles.above(role)
            for one, other, guard in [(each, *pair) for each in above for pair in self.roles.disjoint.get(each, ())]:
                if other in above and (BOTTOM, mark) not in self._closed:
                    self._closed.add((BOTTOM, mark))
                    self.imply(mark, BOTTOM, self.origin((guard - 1, *self.path(role, one), *self.path(role, other))))
        bodies = list(map(self.body, self._unwatched))
        self._uses.update(mark for body in bodies for mark in body)
        for clause, body in zip(self._unwatched, bodies, strict=True):
            at = min(body, key=self._uses.__getitem__) * k.MARK_SIZE + k.WATCHED
            self.clauses[clause + k.SIBLING], self.marks[at] = self.marks[at], clause
        self._unwatched.clear()

    def outline(self) -> tuple[int, ...]:
        """It changes with what is known of the roles. Links that were made before may then be wrong."""
        return len(self.limited), len(self.limited_everywhere)

    def role_tables(self) -> tuple[list[int], bytearray, int]:
        roles = self.roles
        width = index(-(UNIVERSAL + 1 + len(roles.numbers))) + 1
        table, under = [0] * (width * k.ROLE_SIZE), bytearray(width * width)
        delicate = {role for role, others in roles.disjoint.items() if others} | self.loop_tested
        for role, mark in self.has_marks.items():
            above, row = roles.above(role), index(role)
            flags = (not each.isdisjoint(above) for each in (self.limited, self.limited_everywhere, delicate))
            table[row * k.ROLE_SIZE : (row + 1) * k.ROLE_SIZE] = mark, *map(int, flags)
            for each in above:
                under[row * width + index(each)] = 1
        return table, under, width
