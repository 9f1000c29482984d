"""Which ways the engine may take. Every policy gives the same exact answers; they differ in what they cost."""

import msgspec

from baobab_owl.logic.theory import Limits

PATIENCE = 1_000_000
"""This many SDD elements are made in about the time that Numba takes to load."""


class Policy(msgspec.Struct, frozen=True, kw_only=True):
    affected: bool = True
    """Of all classes, compile only those that the facts can affect."""
    blanks: bool = True
    """Give one shape to individuals that differ only in which facts they have."""
    symmetry: bool = True
    """Count interchangeable neighbours by their kinds."""
    kinds: int = 256
    """The most kinds that they may be of."""
    apart: bool = True
    """Keep parts apart that only point at the nominals, or can be one that settles them."""
    crowd: int = 12
    """If more uncertain parts than this may be nominals that do not, a query keeps all apart, and is inexact."""
    links: bool = True
    """Let a rule link only the individuals that it can fire on, and not all."""
    labels: bool = True
    """Take an assertion about a scored class as the value of its variable."""
    quick_fit: bool = True
    """Without it, all scored classes are fitted as one group, in full, on their circuit and with dense matrices."""
    top_down: int | None = PATIENCE
    """Consider the top-down compiler once an SDD has taken this many elements. None: never."""
    trees: bool = True
    """State a large disjointness axiom along a tree of its classes, and not pair by pair."""
    walks: bool = True
    """Find the values of non-simple properties by joining edges. Without it, each value gets an atom."""
    shapes: int = 5
    """The fewest shapes that are worth making one."""
    horn: bool = True
    """Take from the Horn core what it derives. Without it, the search decides every subsumption and membership."""
    one_element: bool = True
    """Let `check` find nothing empty, without classifying, where one element can be in every class."""
    choices: bool = True
    """Let the Horn core choose disjuncts, and so rule subsumptions out."""
    few_open: int = 200
    """Up to so many classes that the Horn core leaves open are searched first. It chooses only if that takes long."""
    properties: bool = True
    """Let the Horn core try to classify all properties at once. Without it, they go by modules."""
    search: bool = True
    """Decide worlds one by one. Without it, whatever projection leaves open is inexact."""
    replay: float = 20_000
    """After this effort on deciding worlds, the open ones are tried all at once, in turns with the search."""
    quotient: bool = True
    """In deciding worlds, let one of several equal terms stand for all. Without it, each gets all marks and edges."""
    spanning: bool = True
    """Copy marks and edges along a spanning forest of the settled equalities, and not along each of them."""
    anchors: bool = True
    """Equate those that may share a key with one that surely has its values, and not pair by pair."""
    reuse: bool = True
    """Let the search share witnesses among demands, keep them while they fit, and try its last choices first."""
    inert: bool = True
    """Let a model stand for the worlds that differ only in classes of which nothing is said."""
    listable: int = 4096
    """So many worlds are decided one by one, whatever effort that takes."""
    merging: int = 3000
    """About how many clauses an outer set may spend on individuals that are perhaps equal."""
    pairs: int = 6
    """How many pairs of neighbours that are perhaps equal an outer set takes into account under one count."""
    lazy: bool = True
    """Where more terms than those pairs may be equal, first let the search find the equalities that are needed."""
    types: int = 1500
    """How many types saturation tries for one restriction, or one group of them, before it leaves the rest open."""
    consequences: bool = True
    """Derive by the Horn rules the lemmas of unnamed elements that make no choice. Without it, types are listed."""
    pigeonholes: bool = True
    """Let the search count named individuals by matching."""
    sweeps: bool = True
    """Let the search settle memberships by forward chaining, before it asks the SAT solver about each."""
    large: int = 50
    """In a part with more individuals, a bound is the posterior of an indicator where it can be."""
    backward: int = 64
    """In a part with more facts, one backward pass gives the bounds of the scored atoms."""
    batch: int = 16
    """So many goals about one individual are compiled at once, whatever effort that takes."""
    swept: int = 500
    """Up to so many individuals are put in a row in the vtree, where their links form a narrow band."""
    reduction: bool = True
    """Sample tied classes as one, and derive the branches that hang under one class from that class."""
    turn: int = 1000
    """The effort of the first turn that a part gets in the search for certified ranges. Each next one is twice that."""
    cubes: int = 100_000
    """How many undecided cubes that search keeps among all the parts. Each may keep a thousandth of them."""
    exemption: bool = True
    """Rule out further justifications with one model of the ABox, in which one individual is exempt from axioms."""
    traced: int = 40
    """Justifications among fewer premises are searched for in less time than the Horn core takes to trace them."""
    switched: int = 300
    """Making an oracle for justifications costs about as much as switching on so many premises in the one at hand."""
    chains: int = 8
    """More property chains are slow to switch on and off, so the justifications that need none are sought first."""
    failures: int = 8
    """After so many worlds have given no justification with the same axioms, a circuit speaks for all the others."""
    patience: float = 1.0
    """Scales the effort of each attempt that has another way to fall back on."""

    @property
    def limits(self) -> Limits:
        return Limits(self.merging, self.pairs, self.types, self.consequences, self.anchors)


DEFAULT = Policy()
