"""Counterexamples in which one new individual is exempt from some axioms, while every other element obeys them all.

Such a model is a model of the remaining axioms. The ABox is grounded and completed once, for any number of statements
and of sets of axioms. That there is no such model shows nothing.
"""

from collections.abc import Iterable, Sequence

from baobab_owl.engine.refutations import new_individual
from baobab_owl.logic.abox import ABox
from baobab_owl.logic.search import Model, Search
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement

_OF_ELEMENTS = (
    m.SubClassOf
    | m.EquivalentClasses
    | m.DisjointClasses
    | m.DisjointUnion
    | m.ObjectPropertyDomain
    | m.ObjectPropertyRange
    | m.DataPropertyDomain
    | m.DataPropertyRange
    | m.FunctionalObjectProperty
    | m.InverseFunctionalObjectProperty
    | m.FunctionalDataProperty
)
_OF_EDGES = m.SubObjectPropertyOf | m.SymmetricObjectProperty | m.TransitiveObjectProperty


class Exemption:
    def __init__(self, axioms: Sequence[m.Axiom], *, reuse: bool = True) -> None:
        # Keys and rules follow paths by clauses of their own, which know of no exemption.
        has_paths = any(isinstance(each, m.HasKey | m.DLSafeRule) for each in axioms)
        kinds = _OF_ELEMENTS if has_paths else _OF_ELEMENTS | _OF_EDGES
        loose = [each for each in axioms if isinstance(each, kinds)]
        fixed = [Statement(each) for each in axioms if not isinstance(each, kinds)]
        self._someone = new_individual()
        abox, switches = ABox.of(fixed, list(map(Statement, loose)), exempt=self._someone)
        abox.term(self._someone)
        self._switches = dict(zip(loose, switches, strict=True))
        self._search = Search(abox, Unnamed(abox.theory, reuse=reuse))
        self.intact = True
        """False once a search was interrupted, which may have left it half done."""

    def allows(self, expressions: Iterable[m.ClassExpression], without: Iterable[m.Axiom]) -> bool:
        """True only if, without those axioms, an element can be in all the expressions."""
        abox, search, self.intact = self._search.abox, self._search, False
        off = set(map(self._switches.get, without))
        member = [abox.affirming(m.ClassAssertion(each, self._someone)) for each in expressions]
        found = search.solve([*member, *(each for each in self._switches.values() if each not in off)])
        self.intact = True
        return isinstance(found, Model) and not search.inexact
