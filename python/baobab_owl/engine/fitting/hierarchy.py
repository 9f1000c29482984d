"""The fit where the axioms only put named classes under each other. It needs no circuit.

The marginals that a hierarchy allows are those in which no class is likelier than its superclass, and the nearest are
the isotonic regression of the scores' logits. In a forest, the distribution of greatest entropy with those marginals
lets each class depend on its parent alone:

    q(c) = μ(c) / μ(parent)        θ(c) = logit q(c) + the sum over c's children d of log (1 - q(d))
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import Floats, log_sigmoid
from baobab_owl.circuit.flat import distinct, spans
from baobab_owl.engine.fitting.isotonic import Indexes
from baobab_owl.engine.fitting.newton import LEAST_KAPPA
from baobab_owl.owl import model as m

Inclusion = tuple[m.Class, m.Class]

_ABOUT_EDGES = (
    m.SubObjectPropertyOf
    | m.EquivalentObjectProperties
    | m.InverseObjectProperties
    | m.TransitiveObjectProperty
    | m.SymmetricObjectProperty
    | m.ReflexiveObjectProperty
)


def inclusions(axiom: m.Axiom) -> list[Inclusion] | None:
    """The pairs of a subclass and a superclass that say just what the axiom says, if any do."""
    match axiom:
        case m.SubClassOf(sub, sup):
            below = _named(sub.operands if isinstance(sub, m.ObjectUnionOf) else [sub])
            above = _named(sup.operands if isinstance(sup, m.ObjectIntersectionOf) else [sup])
            return list(product(below, above)) or None
        case m.EquivalentClasses(operands) if named := _named(operands):
            return list(pairwise([*named, named[0]]))
    return None


def only_relates(axiom: m.Axiom) -> bool:
    """Whether it holds once some element is in every class, and every property relates all elements.

    Such axioms, as `part_of some X` in the Gene Ontology, add nothing to a hierarchy that has no other kind beside it.
    """
    match axiom:
        case m.SubClassOf(m.Class(), m.ObjectSomeValuesFrom(_, m.Class())):
            return m.NOTHING not in (names := m.signature([axiom])) and m.BOTTOM_OBJECT_PROPERTY not in names
    return isinstance(axiom, _ABOUT_EDGES) and m.BOTTOM_OBJECT_PROPERTY not in m.signature([axiom])


def _named(expressions: Sequence[m.ClassExpression]) -> list[m.Class]:
    """None of them, unless all are named classes other than the top and the bottom."""
    named = [each for each in expressions if isinstance(each, m.Class) and each not in m.TOP_AND_BOTTOM]
    return named if len(named) == len(expressions) else []


class Hierarchy:
    def __init__(self, scored: Sequence[object], pairs: Iterable[Inclusion]) -> None:
        """A scored class goes by its position. The classes that nobody is scored on are bridged here, once for all."""
        numbers = {each: number for number, each in enumerate(scored)}
        edges = np.array([numbers.setdefault(each, len(numbers)) for pair in pairs for each in pair], np.intp)
        self._keep(len(numbers), *np.divmod(distinct(edges[::2] * len(numbers) + edges[1::2]), len(numbers)))
        self._keep(len(scored), *self.edges(np.zeros(len(scored), np.intp), np.arange(len(scored))))

    def _keep(self, classes: int, children: Indexes, parents: Indexes) -> None:
        self._classes, self._parents = classes, parents[np.argsort(children, kind="stable")]
        self._counts = np.bincount(children, minlength=classes)
        self._starts = self._counts.cumsum() - self._counts

    def edges(self, subjects: NDArray[np.integer], classes: NDArray[np.integer]) -> tuple[Indexes, Indexes]:
        """For scored atoms, sorted by subject and class: the positions of each and of the nearest ones above it."""
        keys = subjects.astype(np.int64) * self._classes + classes
        origins, reached, passed = np.arange(len(keys)), classes, np.empty(0, np.int64)
        found = [(origins[:0], origins[:0])]
        while len(origins):
            counts = self._counts[reached]
            origins, reached = origins.repeat(counts), self._parents[spans(self._starts[reached], counts)]
            wanted = keys[origins] + (reached - classes[origins])
            places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            scored = keys[places] == wanted
            found.append((origins[scored & (places != origins)], places[scored & (places != origins)]))
            onward = np.setdiff1d(distinct(origins[~scored] * self._classes + reached[~scored]), passed, True)
            (origins, reached), passed = np.divmod(onward, self._classes), np.append(passed, onward)
        children, parents = map(np.concatenate, zip(*found, strict=True))
        if len(found) > 2:  # two ways past unscored classes may end at one class
            children, parents = np.divmod(distinct(children * len(keys) + parents), len(keys))
        return children, parents

    @cached_property
    def ranks(self) -> Indexes:
        """For each class, how many it is under. That falls strictly along an edge, unless the two are equivalent."""
        parents = [each.tolist() for each in np.split(self._parents, self._starts[1:])]

        def above(start: int) -> int:
            found, pending = {start}, [start]
            for each in pending:
                pending += (new := set(parents[each]) - found)
                found |= new
            return len(found)

        return np.array([above(start) for start in range(self._classes)])


def tangled(count: int, children: Indexes, parents: Indexes) -> NDArray[np.bool_]:
    """The nodes that keep a graph from being a forest: those with several parents, and those on or under a cycle."""
    above = np.full(count + 1, count)
    above[children] = parents
    for _ in range(count.bit_length()):
        if (above == count).all():
            break
        above = above[above]
    return (above[:count] != count) | (np.bincount(children, minlength=count) > 1)  # type: ignore[no-any-return]


def forest_weights(marginals: Floats, children: Indexes, parents: Indexes) -> tuple[Floats, Floats]:
    """From finite logits of μ: θ, and terms that add up to minus the log of the permitted worlds' weight under θ.

    A class that is as likely as its parent is taken to be a little less so, which leaves every world some weight.
    """
    above = np.full_like(marginals, np.inf)
    above[children] = marginals[parents]
    log_rest = log_sigmoid(-marginals) + np.log(-np.expm1(np.minimum(marginals - above, -LEAST_KAPPA)))
    logits = log_sigmoid(marginals) - log_sigmoid(above) - log_rest
    logits += np.bincount(parents, log_rest[children], len(marginals))
    log_rest[children] = 0.0
    return logits, log_rest - log_sigmoid(-logits)
