"""Parses the axioms of Manchester syntax: frames with their sections, axioms of many operands, and rules."""

from collections.abc import Callable
from functools import partial
from typing import Any

from baobab_owl.errors import InputError
from baobab_owl.owl import grammar
from baobab_owl.owl import model as m
from baobab_owl.owl.grammar import CHARACTERISTICS
from baobab_owl.owl.manchester.expressions import PROPERTIES, ExpressionParser

Parsed = tuple[m.Axiom, tuple[m.Annotation, ...], int]
"""An axiom, its annotations and the token at which it starts."""

FRAMES: dict[str, type[m.Entity]] = {
    "Class:": m.Class,
    "ObjectProperty:": m.ObjectProperty,
    "DataProperty:": m.DataProperty,
    "AnnotationProperty:": m.AnnotationProperty,
    "Datatype:": m.Datatype,
    "Individual:": m.NamedIndividual,
}
LISTS = (
    *("EquivalentClasses:", "DisjointClasses:", "EquivalentProperties:", "DisjointProperties:"),
    *("SameIndividual:", "DifferentIndividuals:"),
)
VARIABLES = "urn:swrl:var#"
BUILT_INS = "http://www.w3.org/2003/11/swrlb#"
_NAMED_ATOMS = {"sameas": "SameIndividualAtom", "differentfrom": "DifferentIndividualsAtom"}


class FrameParser(ExpressionParser):
    def iri(self) -> str:
        if self.at_name() and self.peek().startswith("<"):
            self.at += 1
            return self.tokens[self.at - 1][1:-1]
        return self.entity((*FRAMES.values(),), "a name").iri

    def annotations(self) -> tuple[m.Annotation, ...]:
        if not self.accept("annotations:"):
            return ()
        self.descend()
        annotations = self.separated(self._annotation, ",")
        self.descend(-1)
        return annotations

    def _annotation(self) -> m.Annotation:
        nested = self.annotations()
        annotated = self.entity(m.AnnotationProperty, "an annotation property")
        value: m.AnnotationValue
        if self.at_literal():
            value = self.literal()
        elif self.peek().startswith("_:"):
            value = self.individual()  # type: ignore[assignment]
        else:
            value = m.IRI(self.iri())
        return m.Annotation(annotated, value, nested)

    def frame(self) -> list[Parsed]:
        """What follows a keyword that stands at the top level of a document."""
        keyword, start = self.peek(), self.at
        if keyword not in (*FRAMES, *LISTS, "Rule:"):
            raise self.unexpected("a keyword, such as Class:, Individual: or SubClassOf:")
        self.at += 1
        annotations = self.annotations()
        if keyword not in FRAMES:
            return [(self._rule() if keyword == "Rule:" else self._list_axiom(keyword), annotations, start)]
        subject = self.subject(FRAMES[keyword])
        parsed: list[Parsed] = [(m.Declaration(subject), annotations, start)] if isinstance(subject, m.Entity) else []
        sections = self.sections(subject)
        while self.peek() in sections or self.peek() == "Annotations:":
            self.at += 1
            keyword = self.tokens[self.at - 1]
            if keyword in sections:
                parsed += self.section(sections[keyword])
            elif self.at_name() or self.peek() == "Annotations:":
                parsed += self.separated(partial(self._annotation_assertion, subject), ",")
        return parsed

    def subject(self, kind: type[m.Entity]) -> m.Node:
        readers: dict[type[m.Entity], Callable[[], m.Node]] = {
            m.Class: self.class_expression,
            m.ObjectProperty: self.object_property,
            m.NamedIndividual: self.individual,
        }
        return readers[kind]() if kind in readers else self.entity(kind, "a name")

    def _annotation_assertion(self, subject: m.Node) -> Parsed:
        if not isinstance(subject, m.Entity | m.AnonymousIndividual):
            raise InputError("only an entity or an anonymous individual can be annotated")
        start, annotation = self.at, self._annotation()
        about = m.IRI(subject.iri) if isinstance(subject, m.Entity) else subject
        return m.AnnotationAssertion(annotation.property, about, annotation.value), annotation.annotations, start

    def section(self, item: Callable[[], m.Axiom]) -> tuple[Parsed, ...]:
        def annotated() -> Parsed:
            start, annotations = self.at, self.annotations()
            return item(), annotations, start

        return self.separated(annotated, ",")

    def sections(self, s: Any) -> dict[str, Callable[[], m.Axiom]]:
        """For each section that the subject can have, what reads one of its items."""
        expression, role = self.class_expression, self.object_property
        if isinstance(s, m.ClassExpression):
            return {
                "SubClassOf:": lambda: m.SubClassOf(s, expression()),
                "SuperClassOf:": lambda: m.SubClassOf(expression(), s),
                "EquivalentTo:": lambda: m.EquivalentClasses((s, expression())),
                "DisjointWith:": lambda: m.DisjointClasses((s, expression())),
                "DisjointUnionOf:": lambda: self._disjoint_union(s),
                "HasKey:": lambda: self._key(s),
            }
        if isinstance(s, m.ObjectPropertyExpression):
            return {
                "Domain:": lambda: m.ObjectPropertyDomain(s, expression()),
                "Range:": lambda: m.ObjectPropertyRange(s, expression()),
                "Characteristics:": lambda: self.characteristic()(s),
                "SubPropertyOf:": lambda: m.SubObjectPropertyOf(s, role()),
                "SuperPropertyOf:": lambda: m.SubObjectPropertyOf(role(), s),
                "SubPropertyChain:": lambda: m.SubObjectPropertyOf(self.chain(), s),
                "EquivalentTo:": lambda: m.EquivalentObjectProperties((s, role())),
                "DisjointWith:": lambda: m.DisjointObjectProperties((s, role())),
                "InverseOf:": lambda: m.InverseObjectProperties(s, role()),
            }
        if isinstance(s, m.DataProperty):
            other = partial(self.entity, m.DataProperty, "a data property")
            return {
                "Domain:": lambda: m.DataPropertyDomain(s, expression()),
                "Range:": lambda: m.DataPropertyRange(s, self.data_range()),
                "Characteristics:": lambda: self.characteristic()(s),
                "SubPropertyOf:": lambda: m.SubDataPropertyOf(s, other()),
                "SuperPropertyOf:": lambda: m.SubDataPropertyOf(other(), s),
                "EquivalentTo:": lambda: m.EquivalentDataProperties((s, other())),
                "DisjointWith:": lambda: m.DisjointDataProperties((s, other())),
            }
        if isinstance(s, m.AnnotationProperty):
            return {
                "Domain:": lambda: m.AnnotationPropertyDomain(s, m.IRI(self.iri())),
                "Range:": lambda: m.AnnotationPropertyRange(s, m.IRI(self.iri())),
                "SubPropertyOf:": lambda: m.SubAnnotationPropertyOf(s, self.entity(m.AnnotationProperty, "a property")),
            }
        if isinstance(s, m.Datatype):
            return {"EquivalentTo:": lambda: m.DatatypeDefinition(s, self.data_range())}
        return {
            "Types:": lambda: m.ClassAssertion(expression(), s),
            "Facts:": lambda: self.fact(s),
            "SameAs:": lambda: m.SameIndividual((s, self.individual())),
            "DifferentFrom:": lambda: m.DifferentIndividuals((s, self.individual())),
        }

    def _disjoint_union(self, subject: m.ClassExpression) -> m.Axiom:
        if not isinstance(subject, m.Class):
            raise InputError("DisjointUnionOf needs a named class on its left")
        return m.DisjointUnion(subject, self._until_annotations(self.class_expression))

    def _until_annotations(self, parse: Callable[[], Any]) -> tuple[Any, ...]:
        items = [parse()]
        while self.peek(1) != "Annotations:" and self.accept(","):
            items.append(parse())
        return tuple(items)

    def _key(self, subject: m.ClassExpression) -> m.Axiom:
        keys = [*self._until_annotations(self.property)]
        while self.at_name():
            keys += self._until_annotations(self.property)
        data = tuple(key for key in keys if isinstance(key, m.DataProperty))
        return m.HasKey(subject, tuple(key for key in keys if key not in data), data)

    def chain(self) -> m.ObjectPropertyExpression | m.ObjectPropertyChain:
        roles = self.separated(self.object_property, "o")
        return m.ObjectPropertyChain(roles) if len(roles) > 1 else roles[0]

    def characteristic(self) -> Callable[[Any], m.Axiom]:
        name = next((name for name in CHARACTERISTICS if self.accept(name.lower(), name.lower() + ":")), None)
        if name is None:
            raise self.unexpected("one of " + ", ".join(CHARACTERISTICS))

        def axiom(subject: m.ObjectPropertyExpression | m.DataProperty) -> m.Axiom:
            if not isinstance(subject, m.DataProperty):
                return CHARACTERISTICS[name](subject)  # type: ignore[no-any-return]
            if name != "Functional":
                raise InputError(f"a data property can be Functional, but not {name}")
            return m.FunctionalDataProperty(subject)

        return axiom

    def fact(self, subject: m.Individual, negative: bool = False) -> m.Axiom:
        negative ^= self.accept("not")
        return self.assertion(self.property(self.at_literal(1)), subject, negative)

    def assertion(
        self, asserted: m.ObjectPropertyExpression | m.DataProperty, subject: m.Individual, negative: bool
    ) -> m.Axiom:
        if isinstance(asserted, m.DataProperty):
            of_data = m.NegativeDataPropertyAssertion if negative else m.DataPropertyAssertion
            return of_data(asserted, subject, self.literal())
        of_objects = m.NegativeObjectPropertyAssertion if negative else m.ObjectPropertyAssertion
        return of_objects(asserted, subject, self.individual())

    def _list_axiom(self, keyword: str) -> m.Axiom:
        name = keyword.removesuffix(":")
        operands: tuple[Any, ...]
        if name.endswith("Properties"):
            operands = self.separated(self.property, ",")
            kinds = {"Data" if isinstance(operand, m.DataProperty) else "Object" for operand in operands}
            if len(kinds) > 1:
                raise InputError(f"{name} cannot mix object and data properties")
            name = name.replace("Properties", kinds.pop() + "Properties")
        else:
            operands = self.separated(self.class_expression if name.endswith("Classes") else self.individual, ",")
        return getattr(m, name)(operands)  # type: ignore[no-any-return]

    def _rule(self) -> m.Axiom:
        body = () if self.peek() == "->" else self.separated(self._rule_atom, ",", "^")
        self.expect("->")
        has_head = self.at_name() or self.peek() in ("(", "{")
        return m.DLSafeRule(body, self.separated(self._rule_atom, ",", "^") if has_head else ())

    def _rule_atom(self) -> m.RuleAtom:
        token = self.peek()
        predicate: m.Node | None = None
        if token.lower() in _NAMED_ATOMS and not self.knows(PROPERTIES):
            kind = _NAMED_ATOMS[token.lower()]
            self.at += 1
        elif self.peek(1) == "(" and token.isalnum() and not self.at_inverse() and not self.knows((*FRAMES.values(),)):
            kind, predicate = "BuiltInAtom", m.IRI(BUILT_INS + token)
            self.at += 1
        elif self._data_ahead(0):
            kind, predicate = "DataRangeAtom", self.data_range()
        elif self.at_inverse() or (self.knows(PROPERTIES) and self.peek(1) == "("):
            predicate = self.property()
            kind = "DataPropertyAtom" if isinstance(predicate, m.DataProperty) else "ObjectPropertyAtom"
        elif self.at_name() and self.peek(1) == "(" and not self.knows(m.Class) and not self.at_not():
            kind, predicate = "BuiltInAtom", m.IRI(self.iri())
        else:
            kind, predicate = "ClassAtom", self.class_expression()
        self.expect("(")
        arguments = self.separated(self._rule_argument, ",")
        if grammar.RULE_ATOMS[kind][1] not in (None, len(arguments)):
            raise InputError(f"{token} has the wrong number of arguments")
        self.expect(")")
        return m.RuleAtom(kind, predicate, arguments)

    def _rule_argument(self) -> m.Variable | m.Individual | m.Literal:
        token = self.peek()
        if not token.startswith("?"):
            return self.literal() if self.at_literal() else self.individual()
        self.at += 1
        if token != "?":
            return m.Variable(VARIABLES + token[1:])
        return m.Variable(self.iri())
