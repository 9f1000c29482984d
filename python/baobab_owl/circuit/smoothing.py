"""The variables under each node, and the smooth circuit in which no branch omits one."""

from functools import cache
from itertools import pairwise
from weakref import WeakKeyDictionary

from baobab_owl.circuit.flat import FALSE, TRUE, Builder, Circuit, first_root, leaf

_MOST_BITS = 1 << 33


class Scopes:
    """The set of variables that each node mentions. Raises ValueError unless the circuit is decomposable.

    Equal sets share a number. A set is `bits << low`, over the variables in the order in which a walk meets them,
    so that neighbours in the circuit are neighbours in the set and its bits stay short.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.order = _walk_order(circuit)
        self.sets = [(circuit.variables, 0), *((position, 1) for position in range(circuit.variables))]
        self.sizes = [0] + [1] * circuit.variables
        self._numbers = {members: number for number, members in enumerate(self.sets)}
        self._bits = 0
        self._unions: dict[tuple[int, int], int] = {}
        self.of_node = [0] * circuit.leaves
        for position, variable in enumerate(self.order):
            self.of_node[leaf(variable)] = self.of_node[leaf(-variable)] = position + 1
        self.of_element: list[int] = []

        of_node, sizes, union = self.of_node, self.sizes, self.union
        primes, subs = circuit.primes.tolist(), circuit.subs.tolist()
        for start, end in pairwise(circuit.starts.tolist()):
            whole = 0
            for element in range(start, end):
                prime, sub = of_node[primes[element]], of_node[subs[element]]
                both = union(prime, sub)
                if sizes[both] != sizes[prime] + sizes[sub]:
                    raise ValueError(f"the prime and the sub of element {element} share a variable")
                self.of_element.append(both)
                if both != whole:
                    whole = union(whole, both)
            of_node.append(whole)

    def union(self, first: int, second: int) -> int:
        number = self._unions.get((first, second))
        if number is None:
            (a_low, a), (b_low, b) = self.sets[first], self.sets[second]
            low = min(a_low, b_low)
            members = low, a << (a_low - low) | b << (b_low - low)
            number = self._unions[first, second] = self._numbers.setdefault(members, len(self.sets))
            if number == len(self.sets):
                self.sets.append(members)
                self.sizes.append(members[1].bit_count())
                self._bits += members[1].bit_length()
                if self._bits > _MOST_BITS:
                    raise ValueError("the sets of variables under its nodes take more than a gigabyte")
        return number


def _walk_order(circuit: Circuit) -> list[int]:
    starts, primes, subs = circuit.starts.tolist(), circuit.primes.tolist(), circuit.subs.tolist()
    leaves, stack = circuit.leaves, circuit.roots.tolist()
    seen = bytearray(leaves + circuit.nodes)
    met = []
    while stack:
        node = stack.pop()
        if not seen[node]:
            seen[node] = True
            if node >= leaves:
                start, end = starts[node - leaves], starts[node - leaves + 1]
                stack += subs[start:end]
                stack += primes[start:end]
            elif node > TRUE:
                met.append(node // 2)
    return list(dict.fromkeys([*met, *range(1, circuit.variables + 1)]))


_smoothed: WeakKeyDictionary[Circuit, Circuit] = WeakKeyDictionary()


def smooth(circuit: Circuit) -> Circuit:
    """The first root alone, with `v or not v` conjoined wherever a branch omits v. Remembered per circuit."""
    if circuit.is_smooth and len(circuit.roots) == 1:
        return circuit
    if circuit not in _smoothed:
        _smoothed[circuit] = first_root(circuit) if circuit.is_smooth else _smooth(circuit)
    return _smoothed[circuit]


def _smooth(circuit: Circuit) -> Circuit:
    scopes, builder = Scopes(circuit), Builder(circuit.variables)

    @cache
    def free(low: int, bits: int) -> int:
        """A tautology over a set of variables. Splitting at round positions lets overlapping sets share nodes."""
        if bits == 0:
            return TRUE
        if bits == 1:
            variable = scopes.order[low]
            return builder.decision([(leaf(variable), TRUE), (leaf(-variable), TRUE)])
        if unused := (bits & -bits).bit_length() - 1:
            return free(low + unused, bits >> unused)
        high = low + bits.bit_length() - 1
        shift = (low ^ high).bit_length() - 1
        cut = (high >> shift << shift) - low
        return builder.decision([(free(low, bits & ((1 << cut) - 1)), free(low + cut, bits >> cut))])

    @cache
    def widened(node: int, whole: int, part: int) -> int:
        (low, bits), (part_low, part_bits) = scopes.sets[whole], scopes.sets[part]
        return builder.decision([(node, free(low, bits ^ (part_bits << (part_low - low))))])

    node = list(range(circuit.leaves))
    elements = list(zip(circuit.primes.tolist(), circuit.subs.tolist(), scopes.of_element, strict=True))
    for (start, end), whole in zip(pairwise(circuit.starts.tolist()), scopes.of_node[circuit.leaves :], strict=True):
        node.append(
            builder.decision(
                [
                    (node[prime], node[sub] if part == whole else widened(node[sub], whole, part))
                    for prime, sub, part in elements[start:end]
                ]
            )
        )
    root = int(circuit.roots[0])
    low, bits = scopes.sets[scopes.of_node[root]]
    rest = FALSE if root == FALSE else free(0, ((1 << circuit.variables) - 1) ^ (bits << low))
    return builder.circuit([builder.decision([(node[root], rest)])])
