"""The classes that the facts can affect. A membership in any other has the bounds 0 and 1.

In every permitted world, a class outside the facts' ⊥-module can be empty, so no membership in it is entailed. One
outside their ⊤-module can have every element, so each is possible. The second needs all the logic to have been read.
"""

from collections.abc import Callable, Iterable, Sequence

from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase

Extract = Callable[[ModuleIndex, Iterable[m.Entity]], list[int]]


def entailable(kb: KnowledgeBase, classes: Sequence[m.Class]) -> list[m.Class]:
    return _in_any(kb, classes, ModuleIndex.bottom)


def affected(kb: KnowledgeBase, classes: Sequence[m.Class]) -> list[m.Class]:
    """Those in which a membership may be entailed or impossible."""
    return list(classes) if kb.ontology.unread else _in_any(kb, classes, ModuleIndex.top, ModuleIndex.bottom)


def _in_any(kb: KnowledgeBase, classes: Sequence[m.Class], *modules: Extract) -> list[m.Class]:
    stated = [each.axiom for each in kb.certain]
    general = [axiom for axiom in stated if not isinstance(axiom, Assertion)]
    facts = [axiom for axiom in stated if isinstance(axiom, Assertion)]
    uncertain = (each.statement.axiom for each in kb.uncertain)
    signature = m.signature([*facts, *kb.scores.predicates, *uncertain, *kb.assumptions.closed])
    index, outside = ModuleIndex(general), set(classes) - signature
    for extract in modules:
        if outside:
            outside -= m.signature(general[position] for position in extract(index, signature))
    return [name for name in classes if name not in outside]
