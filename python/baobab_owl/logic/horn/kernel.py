"""The rules of the Horn core, over integer arrays. The same source is interpreted for small inputs and compiled else.

A context K stands for the elements that have all marks of its core. `K: A` is a fact: they all have the mark A.
`K -ρ→ L` is a link: each has a neighbour in L to which all roles of the set ρ lead. R ∈ ρ includes the superroles.

    CORE    A in the core of K, or A = ⊤                        ⟹  K: A
    CLAUSE  K: A₁ ... K: Aₙ,  A₁ ⊓ ... ⊓ Aₙ ⊑ B                  ⟹  K: B
    EXISTS  K: ∃R.B                                             ⟹  K -R→ B
    PUSH    K -ρ→ L,  K: ∀R.B,  R ∈ ρ                           ⟹  K -ρ→ L ⊓ B
    PULL    K -ρ→ L,  L: ∀R.B,  R⁻ ∈ ρ                          ⟹  K: B         (and K: ⊥ from L: ⊥)
    MERGE   K: ≤1 R.F,  K -ρ→ L,  K -σ→ M,  R ∈ ρ, σ,  L: F,  M: F      ⟹  K -ρ∪σ→ L ⊓ M
    FOLD    K -ρ→ L,  L: ≤1 R.F,  L -σ→ M,  R⁻ ∈ ρ,  R ∈ σ,  K: F,  M: F  ⟹  K -ρ∪σ⁻→ L,  K: ∃σ⁻.⊤,  K: M's core
    COPY    K: {a},  {a}: B                                     ⟹  K: B
    NAME    K is not empty,  K: {a},  K: B                      ⟹  {a}: B
    TELL    K is not empty,  K -ρ→ {a} ⊓ L,  B in L or K: ∀R.B with R ∈ ρ  ⟹  {a}: B

Everything lies in one heap, in the order of its making, so a premise has a lower address than its conclusion. One
context is active at a time: its facts are indexed by mark, and other contexts reach it by messages (as in ELK).
"""

from typing import Any, NamedTuple

# A row of the table of marks. The last four fields are scratch space.
KIND, ROLE, FILLER, NUMBER, WATCHED, FACT, WAITING, STAMP, FLAG = range(9)
MARK_SIZE = 9
PLAIN, CLASS, DATA, NOMINAL, SOME, ALL, LIMIT, EITHER, STATE = range(9)
BOTTOM, TOP, DOUBT = range(3)

# A clause, followed by its body. A row of the table of roles; the inverse of role r is r ^ 1.
SIBLING, WAITER, HEAD, ORIGIN, LENGTH, BODY = range(6)
HAS, LIMITED, LIMITED_EVERYWHERE, DELICATE, ROLE_SIZE = range(5)

# The start of the heap, which is followed by the buckets of contexts. In a TRIAL, a clash stays where it arose.
USED, FIRST, LAST, SPARE, NEWEST, BUCKETS, TURN, AGENDA, EVENTS, CHOICES, DATA_FACTS, STATES, FAULTS, TRIAL, HEADER = (
    range(15)
)

# Facts and messages; links; contexts. A slice is a length and that many numbers, a cell a number and the next cell.
RULE, CONTEXT, NEXT, MARK, ONE, OTHER, FACT_SIZE = range(7)
TARGET, NEXT_IN, REPLACED, SEEN, COPIES, ROLES, MARKS, PREMISES, LINK_SIZE = range(3, 12)
FACTS, OUT, IN, INBOX, QUEUED, OWN, CHAIN, OLDER, ALLS, LIMITS, ALIVE, CLASH, DOUBTED, NAMED, OPEN = range(15)
CONTEXT_SIZE = 15
CORE, CLAUSE, PULL, FOLDED, COPY, NAME, TELL, CHOICE, EXISTS, PUSH, MERGE, FOLD, SAME = range(13)
"""The rules that make facts, then those that make links. SAME is the link without roles that COPY and NAME follow."""
GIVEN = -1
"""In place of the link that shows a context not to be empty: it is an individual's, or that of ⊤."""
FORGOTTEN = -1
"""In place of the clash of a context that an edit has outdated. It is never found or activated again."""


class State(NamedTuple):
    heap: Any
    marks: Any
    clauses: Any
    roles: Any
    under: Any
    """At r * width + s, whether role r implies role s."""
    width: int
    agenda: Any
    """The facts of the active context."""


def _new(heap: Any, size: int) -> int:
    at: int = heap[USED]
    if at + size >= len(heap):
        raise MemoryError("the Horn core's heap is full")
    heap[USED] = at + size
    return at


def _append(heap: Any, slice_: int, number: int) -> None:
    """To the slice that was made last."""
    heap[_new(heap, 1)] = number
    heap[slice_] += 1


def _prepend(heap: Any, field: int, number: int) -> None:
    cell = _new(heap, 2)
    heap[cell], heap[cell + 1], heap[field] = number, heap[field], cell


def _contains(heap: Any, slice_: int, number: int) -> bool:
    at: int = slice_ + heap[slice_]
    while at > slice_ and heap[at] != number:
        at -= 1
    return at > slice_


def wake(heap: Any, context: int) -> None:
    if not heap[context + QUEUED]:
        heap[context + QUEUED] = -1
        heap[heap[LAST] + QUEUED if heap[FIRST] > 0 else FIRST] = context
        heap[LAST] = context


def send(heap: Any, context: int, mark: int, rule: int, one: int, other: int) -> None:
    if heap[context + CLASH]:
        return
    message = heap[SPARE]
    if message:
        heap[SPARE] = heap[message + NEXT]
    else:
        message = _new(heap, FACT_SIZE)
    heap[message + RULE], heap[message + MARK], heap[message + ONE], heap[message + OTHER] = rule, mark, one, other
    heap[message + NEXT], heap[context + INBOX] = heap[context + INBOX], message
    wake(heap, context)


def find(heap: Any, context: int, mark: int) -> int:
    """A fact of any context, or 0."""
    fact: int = heap[context + FACTS]
    while fact and heap[fact + MARK] != mark:
        fact = heap[fact + NEXT]
    return fact


def _flag(s: State, slice_: int, value: int) -> None:
    for at in range(slice_ + 1, slice_ + 1 + s.heap[slice_]):
        s.marks[s.heap[at] * MARK_SIZE + FLAG] = value


def _context(s: State, core: int) -> int:
    heap, code = s.heap, 0
    size = heap[core]
    for at in range(core + 1, core + 1 + size):
        code += heap[at] * (heap[at] + 40503) % 2147483647
    bucket = HEADER + code % heap[BUCKETS]
    context: int = heap[bucket]
    _flag(s, core, 1)
    while context:
        own, shared = heap[context + OWN], 0
        for at in range(own + 1, own + 1 + heap[own]):
            shared += s.marks[heap[at] * MARK_SIZE + FLAG]
        if shared == size == heap[own] and heap[context + CLASH] != FORGOTTEN:
            break
        context = heap[context + CHAIN]
    _flag(s, core, 0)
    if not context:
        context = _new(heap, CONTEXT_SIZE)
        heap[context + OWN], heap[context + CHAIN], heap[context + OLDER] = core, heap[bucket], heap[NEWEST]
        heap[bucket] = heap[NEWEST] = context
        heap[context + NAMED] = 1 if size == 1 and s.marks[heap[core + 1] * MARK_SIZE + KIND] == NOMINAL else 0
        heap[context + ALIVE] = GIVEN if size == 0 or heap[context + NAMED] else 0
        wake(heap, context)
    return context


def _single(heap: Any, number: int) -> int:
    slice_ = _new(heap, 2)
    heap[slice_], heap[slice_ + 1] = 1, number
    return slice_


def _core_of(heap: Any, mark: int) -> int:
    return _new(heap, 1) if mark == TOP else _single(heap, mark)


def begin(s: State, marks: Any, contexts: Any) -> None:
    """Make a context for each mark."""
    for index in range(len(marks)):
        contexts[index] = _context(s, _core_of(s.heap, marks[index]))


def _derive(s: State, context: int, mark: int, rule: int, one: int, other: int) -> None:
    heap = s.heap
    if s.marks[mark * MARK_SIZE + FACT]:
        return
    fact = s.marks[mark * MARK_SIZE + FACT] = s.agenda[heap[AGENDA]] = _new(heap, FACT_SIZE)
    heap[fact + RULE], heap[fact + CONTEXT], heap[fact + NEXT] = rule, context, heap[context + FACTS]
    heap[fact + MARK], heap[fact + ONE], heap[fact + OTHER] = mark, one, other
    heap[context + FACTS] = fact
    heap[AGENDA] += 1
    if mark == BOTTOM:
        heap[context + CLASH] = fact
    elif mark == DOUBT:
        heap[context + DOUBTED] = fact


def _try(s: State, context: int, clause: int) -> None:
    """CLAUSE. A clause is tried when its rarest premise holds, and then waits for one that is missing."""
    marks, clauses = s.marks, s.clauses
    if marks[clauses[clause + HEAD] * MARK_SIZE + FACT]:
        return
    for at in range(clause + BODY, clause + BODY + clauses[clause + LENGTH]):
        row = clauses[at] * MARK_SIZE
        if not marks[row + FACT]:
            clauses[clause + WAITER] = marks[row + WAITING] if marks[row + STAMP] == s.heap[TURN] else 0
            marks[row + WAITING], marks[row + STAMP] = clause, s.heap[TURN]
            return
    _derive(s, context, clauses[clause + HEAD], CLAUSE, clause, 0)


def _fire(s: State, context: int, row: int) -> None:
    clause = s.marks[row + WATCHED]
    while clause:
        _try(s, context, clause)
        clause = s.clauses[clause + SIBLING]
    clause = s.marks[row + WAITING] if s.marks[row + STAMP] == s.heap[TURN] else 0
    while clause:
        later = s.clauses[clause + WAITER]
        _try(s, context, clause)
        clause = later


def _link(heap: Any, context: int, rule: int, roles: int, core: int, premises: int, copies: int) -> int:
    link = _new(heap, LINK_SIZE)
    heap[link + RULE], heap[link + CONTEXT], heap[link + NEXT] = rule, context, heap[context + OUT]
    heap[link + ROLES], heap[link + MARKS], heap[link + PREMISES], heap[link + COPIES] = roles, core, premises, copies
    heap[context + OUT] = link
    heap[EVENTS] += 1
    return link


def _admit(s: State, context: int, fact: int) -> None:
    """EXISTS, and the lists of the facts that other rules look for."""
    heap, marks = s.heap, s.marks
    mark = heap[fact + MARK]
    row = mark * MARK_SIZE
    kind = marks[row + KIND]
    if kind == SOME:
        roles, core = _single(heap, marks[row + ROLE]), _core_of(heap, marks[row + FILLER])
        _link(heap, context, EXISTS, roles, core, _single(heap, fact), marks[row + NUMBER])
    elif kind in (ALL, LIMIT):
        _prepend(heap, context + (ALLS if kind == ALL else LIMITS), fact)
    elif kind in (EITHER, DATA, STATE):
        _prepend(heap, CHOICES if kind == EITHER else DATA_FACTS if kind == DATA else STATES, fact)
    elif kind == NOMINAL and not (heap[context + NAMED] and heap[fact + RULE] == CORE):
        _link(heap, context, SAME, _new(heap, 1), _single(heap, mark), _single(heap, fact), 1)


def _leads(s: State, link: int, role: int) -> bool:
    roles = s.heap[link + ROLES]
    at: int = roles + s.heap[roles]
    while at > roles and not s.under[s.heap[at] * s.width + role]:
        at -= 1
    return bool(at > roles)


def _has_role(s: State, link: int, field: int, inverse: int) -> bool:
    roles, found = s.heap[link + ROLES], 0
    for at in range(roles + 1, roles + 1 + s.heap[roles]):
        found |= s.roles[(s.heap[at] ^ inverse) * ROLE_SIZE + field]
    return found != 0


def _nominal(s: State, link: int) -> int:
    core = s.heap[link + MARKS]
    for at in range(core + 1, core + 1 + s.heap[core]):
        if s.marks[s.heap[at] * MARK_SIZE + KIND] == NOMINAL:
            return int(s.heap[at])
    return 0


def _union(heap: Any, first: int, second: int, inverse: int) -> int:
    union = _new(heap, 1)
    for at in range(first + 1, first + 1 + heap[first]):
        _append(heap, union, heap[at])
    for at in range(second + 1, second + 1 + heap[second]):
        if not _contains(heap, first, heap[at] ^ inverse):
            _append(heap, union, heap[at] ^ inverse)
    return union


def _counted(s: State, link: int, row: int) -> int:
    """Whether the limit in this row counts the link: the fact that qualifies its end, -1 if none is needed, or 0."""
    if s.heap[link + REPLACED] or not _leads(s, link, s.marks[row + ROLE]):
        return 0
    if s.marks[row + FILLER] == TOP:
        return -1
    return find(s.heap, s.heap[link + TARGET], s.marks[row + FILLER]) if s.heap[link + TARGET] else 0


def _five(heap: Any, limit: int, first: int, second: int, one: int, other: int) -> int:
    at = _new(heap, 6)
    heap[at], heap[at + 1], heap[at + 2], heap[at + 3], heap[at + 4], heap[at + 5] = 5, limit, first, second, one, other
    return at


def _merge(s: State, context: int, limit: int) -> None:
    heap = s.heap
    row, kept, reason = heap[limit + MARK] * MARK_SIZE, 0, 0
    link = heap[context + OUT] if s.marks[row + NUMBER] == 1 else 0
    while link:
        qualified = _counted(s, link, row)
        if qualified and kept:
            roles = _union(heap, heap[kept + ROLES], heap[link + ROLES], 0)
            core = _union(heap, heap[kept + MARKS], heap[link + MARKS], 0)
            copies = max(heap[kept + COPIES], heap[link + COPIES])
            heap[kept + REPLACED] = heap[link + REPLACED] = 1
            kept = _link(heap, context, MERGE, roles, core, _five(heap, limit, kept, link, reason, qualified), copies)
        elif qualified:
            kept, reason = link, qualified
        link = heap[link + NEXT]


def _push(s: State, context: int, link: int) -> int:
    """The link, or one that replaces it."""
    heap, marks = s.heap, s.marks
    cell, core, premises = heap[context + ALLS], heap[link + MARKS], 0
    seen, newest = heap[link + SEEN], heap[cell] if cell else 0
    heap[link + SEEN] = newest
    while cell and heap[cell] > seen:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        if _leads(s, link, marks[row + ROLE]):
            if not premises:
                premises = _single(heap, link)
                _flag(s, core, 1)
            if not marks[marks[row + FILLER] * MARK_SIZE + FLAG]:
                marks[marks[row + FILLER] * MARK_SIZE + FLAG] = 1
                _append(heap, premises, heap[cell])
        cell = heap[cell + 1]
    if not premises:
        return link
    if heap[premises] > 1:
        core = _union(heap, core, _new(heap, 1), 0)
        for at in range(premises + 2, premises + 1 + heap[premises]):
            _append(heap, core, marks[heap[heap[at] + MARK] * MARK_SIZE + FILLER])
        heap[link + REPLACED] = 1
        link = _link(heap, context, PUSH, heap[link + ROLES], core, premises, heap[link + COPIES])
        heap[link + SEEN] = newest
    _flag(s, core, 0)
    return link


def _attach(s: State, context: int, link: int, target: int) -> None:
    """PULL and COPY, of what the target has so far."""
    heap = s.heap
    heap[link + TARGET], heap[link + NEXT_IN], heap[target + IN] = target, heap[target + IN], link
    heap[EVENTS] += _has_role(s, link, LIMITED, 0)
    if heap[target + CLASH] and not heap[TRIAL]:
        _derive(s, context, BOTTOM, PULL, link, heap[target + CLASH])
    fact = heap[target + FACTS] if heap[link + RULE] == SAME else 0
    while fact:
        _derive(s, context, heap[fact + MARK], COPY, link, fact)
        fact = heap[fact + NEXT]
    cell = heap[target + ALLS]
    while cell:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        if _leads(s, link, s.marks[row + ROLE] ^ 1):
            _derive(s, context, s.marks[row + FILLER], PULL, link, heap[cell])
        cell = heap[cell + 1]


def _tell(s: State, context: int, link: int) -> None:
    """NAME and TELL, of what is new."""
    heap = s.heap
    target, seen, core = heap[link + TARGET], heap[link + SEEN], heap[link + MARKS]
    if heap[link + RULE] == SAME:
        fact = heap[link + SEEN] = heap[context + FACTS]
        while fact > seen:
            if heap[fact + RULE] != COPY or heap[fact + ONE] != link:
                send(heap, target, heap[fact + MARK], NAME, link, fact)
            fact = heap[fact + NEXT]
        return
    for at in range(core + 1, core + 1 + (0 if seen or heap[core] == 1 else heap[core])):
        send(heap, target, heap[at], TELL, link, 0)
    cell = heap[context + ALLS]
    heap[link + SEEN] = heap[cell] if cell else 1
    while cell and heap[cell] > seen:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        if _leads(s, link, s.marks[row + ROLE]):
            send(heap, target, s.marks[row + FILLER], TELL, link, heap[cell])
        cell = heap[cell + 1]


def _fold(s: State, context: int, link: int) -> None:
    heap, marks = s.heap, s.marks
    target = heap[link + TARGET]
    cell = heap[target + LIMITS]
    while cell:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        own = marks[marks[row + FILLER] * MARK_SIZE + FACT]
        onward = (
            heap[target + OUT] if own and marks[row + NUMBER] == 1 and _leads(s, link, marks[row + ROLE] ^ 1) else 0
        )
        while onward:
            qualified = _counted(s, onward, row)
            if qualified:
                core, roles, premises, gains = heap[onward + MARKS], heap[onward + ROLES], 0, False
                for at in range(core + 1, core + 1 + heap[core]):
                    if not marks[heap[at] * MARK_SIZE + FACT]:
                        premises = premises or _five(heap, heap[cell], link, onward, own, qualified)
                        _derive(s, context, heap[at], FOLDED, premises, 0)
                for at in range(roles + 1, roles + 1 + heap[roles]):
                    if not _leads(s, link, heap[at] ^ 1):
                        premises, gains = premises or _five(heap, heap[cell], link, onward, own, qualified), True
                        _derive(s, context, s.roles[(heap[at] ^ 1) * ROLE_SIZE + HAS], FOLDED, premises, 0)
                if gains:
                    heap[link + REPLACED] = 1
                    roles = _union(heap, heap[link + ROLES], roles, 1)
                    _link(heap, context, FOLD, roles, heap[link + MARKS], premises, heap[link + COPIES])
                    return
            onward = heap[onward + NEXT]
        cell = heap[cell + 1]


def _settle(s: State, context: int) -> None:
    """Apply the rules about links once to each link of the active context."""
    heap = s.heap
    cell = heap[context + LIMITS]
    while cell:
        _merge(s, context, heap[cell])
        cell = heap[cell + 1]
    later = heap[context + OUT]
    while later:
        link = later
        later = heap[link + NEXT]
        while later and heap[later + REPLACED]:
            later = heap[link + NEXT] = heap[later + NEXT]
        if heap[link + REPLACED]:
            continue
        nominal = _nominal(s, link)
        if not nominal:
            link = _push(s, context, link)
        if not heap[link + TARGET]:
            nominal = _nominal(s, link)
            heap[link + SEEN] = 0 if nominal else heap[link + SEEN]
            _attach(s, context, link, _context(s, _single(heap, nominal) if nominal else heap[link + MARKS]))
        target = heap[link + TARGET]
        if heap[context + ALIVE] and nominal:
            _tell(s, context, link)
        elif heap[context + ALIVE] and not heap[target + ALIVE]:
            heap[target + ALIVE] = link
            wake(heap, target)
        if _has_role(s, link, LIMITED, 1):
            _fold(s, context, link)


def _publish(s: State, context: int, old: int, known: int) -> None:
    """PULL and COPY, of the facts after the first `old` ones and of the universals after the cell `known`."""
    heap = s.heap
    link = 0 if heap[TRIAL] and heap[context + CLASH] else heap[context + IN]
    while link:
        source = heap[link + CONTEXT]
        if heap[link + REPLACED]:
            pass
        elif heap[context + CLASH]:
            send(heap, source, BOTTOM, PULL, link, heap[context + CLASH])
        elif heap[link + RULE] == SAME:
            for index in range(old, heap[AGENDA]):
                send(heap, source, heap[s.agenda[index] + MARK], COPY, link, s.agenda[index])
        else:
            cell = heap[context + ALLS]
            while cell != known:
                row = heap[heap[cell] + MARK] * MARK_SIZE
                if _leads(s, link, s.marks[row + ROLE] ^ 1):
                    send(heap, source, s.marks[row + FILLER], PULL, link, heap[cell])
                cell = heap[cell + 1]
            if _has_role(s, link, LIMITED, 0) or _has_role(s, link, LIMITED, 1):
                wake(heap, source)
        link = heap[link + NEXT_IN]


def _load(s: State, context: int) -> int:
    heap, count = s.heap, 0
    fact = heap[context + FACTS]
    while fact:
        s.marks[heap[fact + MARK] * MARK_SIZE + FACT] = s.agenda[count] = fact
        count += 1
        fact = heap[fact + NEXT]
    heap[AGENDA] = count
    return count


def _unload(s: State) -> None:
    for index in range(s.heap[AGENDA]):
        row = s.heap[s.agenda[index] + MARK] * MARK_SIZE
        s.marks[row + FACT] = 0
    s.heap[AGENDA] = 0


def _activate(s: State, context: int) -> int:
    """Returns the number of its facts."""
    heap = s.heap
    heap[TURN] += 1
    old, known, links = _load(s, context), heap[context + ALLS], heap[context + OUT]
    if not old:
        core = heap[context + OWN]
        _derive(s, context, TOP, CORE, 0, 0)
        for at in range(core + 1, core + 1 + heap[core]):
            _derive(s, context, heap[at], CORE, 0, 0)
    while heap[context + INBOX]:
        message = heap[context + INBOX]
        _derive(s, context, heap[message + MARK], heap[message + RULE], heap[message + ONE], heap[message + OTHER])
        heap[context + INBOX], heap[message + NEXT], heap[SPARE] = heap[message + NEXT], heap[SPARE], message
    fired, events = 0, -1
    while not heap[context + CLASH] and (events != heap[EVENTS] or max(fired, old) < heap[AGENDA]):
        while old < heap[AGENDA] and fired < heap[AGENDA] and not heap[context + CLASH]:
            row = heap[s.agenda[fired] + MARK] * MARK_SIZE
            _fire(s, context, row)
            if fired >= old and s.marks[row + KIND] > CLASS:
                _admit(s, context, s.agenda[fired])
            fired += 1
        events = heap[EVENTS]
        if heap[context + OUT] and not heap[context + CLASH]:
            _settle(s, context)
    if old < heap[AGENDA] or links != heap[context + OUT]:
        _publish(s, context, old, known)
    count: int = heap[AGENDA]
    _unload(s)
    return count


def saturate(s: State, effort: int, until: int) -> int:
    """Go on until nothing is left to do, so many facts were looked at, or the heap is used up to `until`."""
    heap, spent = s.heap, 0
    while heap[FIRST] > 0 and spent < effort and heap[USED] < until:
        context = heap[FIRST]
        heap[FIRST], heap[context + QUEUED] = heap[context + QUEUED], 0
        if not heap[context + CLASH]:
            spent += _activate(s, context)
    return spent


# What follows checks whether the saturated contexts unravel into a model.


def _is_unmet(s: State, fact: int) -> bool:
    """Whether the loaded context, which has this disjunction, has none of its disjuncts."""
    clause = s.marks[s.heap[fact + MARK] * MARK_SIZE + FILLER]
    for at in range(clause + BODY, clause + BODY + s.clauses[clause + LENGTH]):
        if s.marks[s.clauses[at] * MARK_SIZE + FACT]:
            return False
    return not s.heap[s.heap[fact + CONTEXT] + CLASH]


def unmet(s: State, found: Any) -> int:
    """List and count those disjunctions, and forget the others."""
    field, count, loaded = CHOICES, 0, 0
    while s.heap[field]:
        cell = s.heap[field]
        if s.heap[s.heap[cell] + CONTEXT] != loaded:
            loaded = s.heap[s.heap[cell] + CONTEXT]
            _unload(s)
            _load(s, loaded)
        if _is_unmet(s, s.heap[cell]):
            found[count], field = s.heap[cell], cell + 1
            count += 1
        else:
            s.heap[field] = s.heap[cell + 1]
    _unload(s)
    return count


def _neighbours(s: State, context: int, row: int) -> int:
    link, count = s.heap[context + OUT], 0
    while link:
        count += s.heap[link + COPIES] if _counted(s, link, row) else 0
        link = s.heap[link + NEXT]
    return count


def _individual(heap: Any, context: int) -> int:
    """The context of the individual that a context stands for, or 0."""
    link = 0 if heap[context + NAMED] else heap[context + OUT]
    while link and heap[link + RULE] != SAME:
        link = heap[link + NEXT]
    return int(heap[link + TARGET] if link else context if heap[context + NAMED] else 0)


def _is_answered(s: State, context: int, link: int, individual: int) -> bool:
    """Whether the individual at the end of a link has a link back, in each role that a limit of its own counts."""
    heap = s.heap
    roles = heap[link + ROLES]
    for at in range(roles + 1, roles + 1 + heap[roles]):
        role, cell = heap[at] ^ 1, heap[individual + LIMITS]
        while cell and not s.under[role * s.width + s.marks[heap[heap[cell] + MARK] * MARK_SIZE + ROLE]]:
            cell = heap[cell + 1]
        if cell or s.roles[role * ROLE_SIZE + LIMITED_EVERYWHERE]:
            back = heap[individual + OUT] if heap[context + NAMED] else 0
            while back and (heap[back + REPLACED] or heap[back + TARGET] != context or not _leads(s, back, role)):
                back = heap[back + NEXT]
            if not back:
                return False
    return True


def _is_told(s: State, context: int, link: int) -> bool:
    """Whether the individual at the end of a link has all that NAME and TELL would give it."""
    heap = s.heap
    target, core = heap[link + TARGET], heap[link + MARKS]
    fact = heap[context + FACTS]
    while fact:
        row = heap[fact + MARK] * MARK_SIZE
        copied = heap[fact + RULE] == COPY and heap[fact + ONE] == link
        if heap[link + RULE] == SAME and not copied and not find(heap, target, heap[fact + MARK]):
            return False
        if s.marks[row + KIND] == ALL and _leads(s, link, s.marks[row + ROLE]):  # noqa: SIM102
            if not find(heap, target, s.marks[row + FILLER]):
                return False
        fact = heap[fact + NEXT]
    at: int = core + heap[core]
    while at > core and find(heap, target, heap[at]):
        at -= 1
    return bool(at == core)


def _link_fits(s: State, context: int, link: int) -> bool:
    heap = s.heap
    target = heap[link + TARGET]
    if heap[target + NAMED] and not heap[context + ALIVE] and not _is_told(s, context, link):
        return False
    delicate, limited = _has_role(s, link, DELICATE, 0), _has_role(s, link, LIMITED, 1)
    if delicate and heap[heap[link + ROLES]] > 1:
        return False
    individual = _individual(heap, target) if delicate or limited or heap[link + COPIES] > 1 else 0
    if individual:
        return not delicate and heap[link + COPIES] == 1 and _is_answered(s, context, link, individual)
    cell = heap[target + LIMITS] if limited else 0
    while cell:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        most = s.marks[row + NUMBER]
        counted = (
            most > 1 and _leads(s, link, s.marks[row + ROLE] ^ 1) and find(heap, context, s.marks[row + FILLER]) != 0
        )
        if counted and _neighbours(s, target, row) >= most:
            return False
        cell = heap[cell + 1]
    return True


def _fault(s: State, context: int) -> int:
    """A fact or link for which the context does not fit into a model, or 0.

    A context that stands for an individual, and is not the individual's own, leaves its neighbours to that one.
    """
    heap = s.heap
    fault: int = heap[context + CLASH] or heap[context + DOUBTED]
    own = heap[context + NAMED] != 0 or _individual(heap, context) == 0
    cell, link = heap[context + LIMITS] if own else 0, heap[context + OUT]
    while cell and not fault:
        row = heap[heap[cell] + MARK] * MARK_SIZE
        if _neighbours(s, context, row) > s.marks[row + NUMBER]:
            while not _counted(s, link, row):
                link = heap[link + NEXT]
            fault = max(heap[cell], link)
        cell = heap[cell + 1]
    while link and not fault:
        if not heap[link + REPLACED] and (own or heap[link + RULE] == SAME) and not _link_fits(s, context, link):
            fault = link
        link = heap[link + NEXT]
    return fault


def audit(s: State, doubted: Any) -> None:
    """Open the contexts that are doubted or do not fit, those that link to an open one, and all individuals or none."""
    heap = s.heap
    context, heap[FAULTS] = heap[NEWEST], 0
    while context:
        heap[context + OPEN] = _fault(s, context)
        if heap[context + OPEN] and heap[TRIAL]:
            _prepend(heap, FAULTS, heap[context + OPEN])
        context = heap[context + OLDER]
    for each in doubted:
        heap[each + OPEN] = 1
    _spread(heap, NAMED, False)


def _spread(heap: Any, together: int, replaced: bool) -> None:
    """Open what links to an open context, perhaps by a replaced link; and all or none of those with this field."""
    stack, everyone = 0, False
    for _ in range(2):
        context = heap[NEWEST]
        while context:
            if heap[context + OPEN] or (everyone and heap[context + together]):
                heap[context + OPEN], heap[context + QUEUED], stack = 1, stack, context
            context = heap[context + OLDER]
        while stack:
            context = stack
            stack, heap[context + QUEUED] = heap[context + QUEUED], 0
            everyone |= heap[context + together] != 0
            link = heap[context + IN]
            while link:
                source = heap[link + CONTEXT]
                if (replaced or not heap[link + REPLACED]) and not heap[source + OPEN]:
                    heap[source + OPEN], heap[source + QUEUED], stack = 1, stack, source
                link = heap[link + NEXT_IN]


# What follows brings the saturated contexts up to date after an edit.


def cited(clauses: Any, gone: Any, found: Any) -> int:
    """List and count the clauses whose axiom is flagged as gone."""
    clause, count = 1, 0
    while clause < len(clauses):
        if clauses[clause + ORIGIN] >= 0 and gone[clauses[clause + ORIGIN]]:
            found[count] = clause
            count += 1
        clause += BODY + clauses[clause + LENGTH]
    return count


def forget(s: State) -> None:
    """Forget each context that used a clause whose head has changed, and all to which it may have passed something.

    Facts pass against the links, and from contexts that are not empty to the individuals.
    """
    heap = s.heap
    context = heap[NEWEST]
    while context:
        fact = heap[context + FACTS]
        while fact and (heap[fact + RULE] != CLAUSE or s.clauses[heap[fact + ONE] + HEAD] == heap[fact + MARK]):
            fact = heap[fact + NEXT]
        heap[context + OPEN], context = fact, heap[context + OLDER]
    _spread(heap, ALIVE, True)
    field = NEWEST
    while heap[field]:
        context = heap[field]
        link = heap[context + OUT] if heap[context + OPEN] else 0
        while link:
            heap[link + REPLACED], link = 1, heap[link + NEXT]
        if heap[context + OPEN]:
            heap[context + CLASH], heap[field] = FORGOTTEN, heap[context + OLDER]
        else:
            field = context + OLDER


def catch_up(s: State, since: int, context: int, until: int) -> int:
    """CLAUSE, for the clauses from an address on, in this context and the older ones, which were saturated without.

    Returns the context that is left to do once the heap is used up to `until`, or 0.
    """
    heap, clauses = s.heap, s.clauses
    while context and heap[USED] < until:
        fact = heap[context + FACTS]
        while fact:
            clause = s.marks[heap[fact + MARK] * MARK_SIZE + WATCHED]
            while clause >= since:
                at = clause + BODY + clauses[clause + LENGTH]
                while at > clause + BODY and find(heap, context, clauses[at - 1]):
                    at -= 1
                if at == clause + BODY:
                    send(heap, context, clauses[clause + HEAD], CLAUSE, clause, 0)
                clause = clauses[clause + SIBLING]
            fact = heap[fact + NEXT]
        context = heap[context + OLDER]
    return context


# What follows reads the result.


def classes(s: State, contexts: Any, starts: Any, found: Any) -> None:
    """The numbers of the classes of each context without a clash, in rows. With no room in `found`, only count."""
    heap, count = s.heap, 0
    for index in range(len(contexts)):
        fact = 0 if heap[contexts[index] + CLASH] else heap[contexts[index] + FACTS]
        while fact:
            row = heap[fact + MARK] * MARK_SIZE
            if s.marks[row + KIND] == CLASS:
                if len(found):
                    found[count] = s.marks[row + NUMBER]
                count += 1
            fact = heap[fact + NEXT]
        starts[index + 1] = count


def reduce(starts: Any, above: Any, covered: Any, direct: Any) -> None:
    """Of a preorder in rows, flag in `direct` the equivalents with 2 and the direct parents with 1.

    What lies above a node is equivalent to it exactly if its own row is as long.
    """
    for node in range(len(starts) - 1):
        size = starts[node + 1] - starts[node]
        for at in range(starts[node + 1] - 1, starts[node] - 1, -1):
            parent = above[at]
            length = starts[parent + 1] - starts[parent]
            if length < size and covered[parent] != node + 1:
                for further in range(starts[parent], starts[parent + 1]):
                    if starts[above[further] + 1] - starts[above[further]] < length:
                        covered[above[further]] = node + 1
        for at in range(starts[node], starts[node + 1]):
            parent = above[at]
            direct[at] = 2 if starts[parent + 1] - starts[parent] == size else 0 if covered[parent] == node + 1 else 1
