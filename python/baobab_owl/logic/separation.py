"""The axioms by which individuals that no assertion links can bear on each other.

Without any, consistent parts that share no individual have models that can stand side by side.
"""

from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.rules.syntax import spans
from baobab_owl.owl import model as m


def is_universal(axiom: m.Axiom) -> bool:
    return m.TOP_OBJECT_PROPERTY in m.signature([axiom])


def joins_elements(axiom: m.Axiom) -> bool:
    """Whether it can link any element to others, by a nominal or the top property."""
    if isinstance(axiom, Assertion):
        return is_universal(axiom)
    return any(isinstance(node, m.Individual) or node == m.TOP_OBJECT_PROPERTY for node in m.walk(axiom))


def entangles(axiom: m.Axiom) -> bool:
    """Keys and rules link only named individuals."""
    return isinstance(axiom, m.HasKey) or (isinstance(axiom, m.DLSafeRule) and spans(axiom)) or joins_elements(axiom)
