"""Between the search's decisions: all open worlds are tried at once, with the lemmas and witnesses that it has found.

The two take turns. A replay comes ever more seldom while it settles less for its effort than the search does.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice

from baobab_owl.compilers.sdd import Diagrams, SddNode
from baobab_owl.effort import spent
from baobab_owl.engine.listing import Listing
from baobab_owl.logic.replay import Replay
from baobab_owl.logic.search import Model, Search, is_blind_to_names
from baobab_owl.logic.witness_solver import Witness
from baobab_owl.progress import report

MOST_WORLDS = 1 << 16
LANES = 1 << 14
"""Up to this many, a lane costs next to nothing. Where the worlds are fewer, each of several literals gets them all."""
MOST_WITNESSES = 2000


class Replaying:
    def __init__(self, search: Search, diagrams: Diagrams, first: float) -> None:
        """The `first` replay comes once the search has taken this effort."""
        self._search, self._diagrams = search, diagrams
        self._since, self._due, self._settled = spent(), first, 0
        self._model: Model | None = None
        self._witnesses: dict[Witness, None] = {}

    def note(self) -> None:
        """The search has just shown, by its last model, that a literal can hold in a world."""
        self._settled += 1
        if self._model is not self._search.last:
            self._model = self._search.last
            self._witnesses |= self._search.witnesses()

    def possible(self, open_: Mapping[int, SddNode]) -> list[tuple[int, SddNode]]:
        """If it is time: literals, each with a function that holds of open worlds only where the literal can."""
        searched = spent() - self._since
        if searched < self._due or not self._model:
            return []
        diagrams, started, found, settled = self._diagrams, spent(), [], 0
        worlds = diagrams.any_of(open_.values())
        if 0 < diagrams.count(worlds) <= MOST_WORLDS and is_blind_to_names(self._search.abox):
            listing = Listing(diagrams, worlds)
            before = dict(zip(open_, listing.bits(list(open_.values())), strict=True))
            left = {literal: bits for literal, bits in before.items() if bits}
            for count in self._passes(listing, left):
                settled += count
                if spent() - started > searched and settled * searched < self._settled * (spent() - started):
                    break
            gained = ((literal, before[literal] ^ bits, bits) for literal, bits in left.items())
            found = [(literal, listing.diagram(inside, outside)) for literal, inside, outside in gained if inside]
        effort = spent() - started
        self._due = effort if settled * searched > self._settled * effort else 2 * max(self._due, effort, 1)
        self._since, self._settled = spent(), 0
        return found

    def _passes(self, listing: Listing, left: dict[int, int]) -> Iterator[int]:
        """Take from `left` the worlds that get a model, and count them. A block of lanes has all worlds."""
        replay = Replay(self._search, islice(reversed(self._witnesses), MOST_WITNESSES))
        size, waiting, blocks = listing.size, deque(left), 1
        while waiting:
            report("Deciding many worlds at once", len(left) - len(waiting), len(left))
            asked: list[tuple[int, int]] = []
            while waiting and len(asked) < blocks:
                if worlds := left[literal := waiting.popleft()]:
                    asked.append((literal, worlds << size * len(asked)))
            if not asked:
                return
            lanes, each_block = sum(where for _, where in asked), sum(1 << size * at for at in range(len(asked)))
            columns = ((atom, lanes & column * each_block) for atom, column in listing.columns.items())
            stated = (pair for atom, where in columns for pair in ((atom, where), (-atom, lanes ^ where)))
            found, count = replay.models(lanes, [*stated, *asked]), 0
            for literal, worlds in left.items():
                if worlds and (holding := found.alive & found.holding(literal) & worlds * each_block):
                    left[literal] ^= (gained := _folded(holding, size, len(asked)))
                    count += gained.bit_count()
            blocks = max(1, LANES // size)
            yield count


def _folded(lanes: int, size: int, blocks: int) -> int:
    """The union of all blocks, in the first."""
    while blocks > 1:
        blocks = (blocks + 1) // 2
        lanes = (lanes >> size * blocks) | (lanes & (1 << size * blocks) - 1)
    return lanes
