"""Tells the kind of an undeclared property from its use in axioms. Assertions alone leave it an annotation property."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from baobab_owl.owl import model as m
from baobab_owl.owl.model import OWL, RDFS
from baobab_owl.owl.ontology import Triple
from baobab_owl.owl.rdf.expressions import INVERSE_OF, ON_CLASS, ON_DATA_RANGE, ON_PROPERTY, Expressions, Malformed
from baobab_owl.owl.rdf.graph import CHARACTERISTICS, TYPE, Term, is_blank

_FILLERS = (OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "hasValue", ON_CLASS, ON_DATA_RANGE)
_SAME_KIND = (RDFS + "subPropertyOf", OWL + "equivalentProperty", OWL + "propertyDisjointWith")
_CHAIN, _RANGE, _FUNCTIONAL = OWL + "propertyChainAxiom", RDFS + "range", OWL + "FunctionalProperty"
_TELLING = {*_SAME_KIND, _CHAIN, _RANGE, INVERSE_OF}


def infer_property_kinds(triples: Iterable[Triple], expressions: Expressions) -> None:
    kinds = expressions.kinds
    related: defaultdict[Term, list[Term]] = defaultdict(list)
    logical: list[Term] = []

    def settle(first: Term, kind: type[m.Entity]) -> None:
        pending = [first]
        for term in pending:
            if isinstance(term, str) and not is_blank(term) and kinds.property(term) is None:
                kinds.of[kind].add(term)
                pending += related.get(term, ())

    def by_filler(term: Term, filler: Term) -> None:
        if isinstance(term, str) and kinds.property(term) is None:
            settle(term, m.DataProperty if expressions.is_data_range(filler) else m.ObjectProperty)

    telling = [t for t in triples if t[1] in _TELLING or (t[1] == TYPE and t[2] in CHARACTERISTICS)]
    for subject, predicate, value in telling:
        if predicate in _SAME_KIND:
            related[subject].append(value)
            related[value].append(subject)
    for term, others in related.items():
        if kind := m.ObjectProperty if is_blank(term) else isinstance(term, str) and kinds.property(term):
            for other in others:
                settle(other, kind)
    for parts in expressions.parts.values():
        if INVERSE_OF in parts:
            settle(parts[INVERSE_OF], m.ObjectProperty)
        if ON_PROPERTY in parts:
            logical.append(parts[ON_PROPERTY])
            for predicate in _FILLERS:
                if predicate in parts:
                    by_filler(parts[ON_PROPERTY], parts[predicate])
    for subject, predicate, value in telling:
        if predicate == _RANGE:
            if is_blank(value) or value in kinds.of[m.Class] or expressions.is_data_range(value):
                by_filler(subject, value)
        elif predicate == INVERSE_OF:
            settle(subject, m.ObjectProperty)
            settle(value, m.ObjectProperty)
        elif predicate == _CHAIN:
            with suppress(Malformed):
                for term in (subject, *expressions.items(value)):
                    settle(term, m.ObjectProperty)
        elif predicate == TYPE and value != _FUNCTIONAL:
            settle(subject, m.ObjectProperty)
        elif predicate != RDFS + "subPropertyOf":
            logical.append(subject)

    # What is left is counted, functional, equivalent or disjoint, so it is logical; its values tell of which kind.
    if unsettled := [term for term in logical if isinstance(term, str) and kinds.property(term) is None]:
        with_literals = {predicate for _, predicate, value in triples if not isinstance(value, str)}
        for term in sorted(unsettled, key=lambda term: term not in with_literals):
            settle(term, m.DataProperty if term in with_literals else m.ObjectProperty)
