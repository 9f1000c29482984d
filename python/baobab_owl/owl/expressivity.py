"""Names the description logic that some axioms are written in."""

from collections.abc import Iterable

from baobab_owl.owl import model as m

_LETTERS: dict[str, tuple[type[m.Node], ...]] = {
    "S": (m.TransitiveObjectProperty,),
    "H": (m.SubObjectPropertyOf, m.EquivalentObjectProperties, m.SubDataPropertyOf, m.EquivalentDataProperties),
    "R": (
        m.ObjectPropertyChain,
        m.ObjectHasSelf,
        m.ReflexiveObjectProperty,
        m.IrreflexiveObjectProperty,
        m.AsymmetricObjectProperty,
        m.DisjointObjectProperties,
    ),
    "O": (m.ObjectOneOf, m.ObjectHasValue),
    "I": (m.ObjectInverseOf, m.InverseObjectProperties, m.SymmetricObjectProperty, m.InverseFunctionalObjectProperty),
    "F": (m.FunctionalObjectProperty, m.InverseFunctionalObjectProperty, m.FunctionalDataProperty),
    "D": (m.DataProperty, m.Datatype),
}
_CARDINALITIES = (
    m.ObjectMinCardinality
    | m.ObjectMaxCardinality
    | m.ObjectExactCardinality
    | m.DataMinCardinality
    | m.DataMaxCardinality
    | m.DataExactCardinality
)


def logic_name(axioms: Iterable[m.Axiom]) -> str:
    """A name from ALC up to SROIQ(D). Keys and rules have no letter."""
    kinds: set[type[m.Node]] = set()
    letters: set[str] = set()
    for axiom in axioms:
        for node in () if isinstance(axiom, m.NON_LOGICAL) else m.walk(axiom):
            kinds.add(type(node))
            if isinstance(node, _CARDINALITIES):
                letters.add("N" if node.filler in (m.THING, m.RDFS_LITERAL) else "Q")
    letters |= {letter for letter, telling in _LETTERS.items() if kinds.intersection(telling)}
    roles = "SR" if "R" in letters else ("S" if "S" in letters else "ALC") + "H" * ("H" in letters)
    counting = next((letter for letter in "QNF" if letter in letters), "")
    return roles + "".join(letter for letter in "OI" if letter in letters) + counting + "(D)" * ("D" in letters)
