"""Reads OBO flat files, with the meaning that the OBO 1.4 specification gives them in OWL."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import functional, grammar, iris, limits
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Document, Statement

SYNTAX = "OBO"
OBO = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

_ANNOTATIONS = {
    "name": m.RDFS + "label",
    "comment": m.RDFS + "comment",
    "remark": m.RDFS + "comment",
    "is_obsolete": m.OWL + "deprecated",
    "def": OBO + "IAO_0000115",
    "replaced_by": OBO + "IAO_0100001",
    "expand_expression_to": OBO + "IAO_0000424",
    "expand_assertion_to": OBO + "IAO_0000425",
    "is_anti_symmetric": OBO + "IAO_0000427",
    "xref": IN_OWL + "hasDbXref",
    "subset": IN_OWL + "inSubset",
    "alt_id": IN_OWL + "hasAlternativeId",
    "namespace": IN_OWL + "hasOBONamespace",
    "format-version": IN_OWL + "hasOBOFormatVersion",
}
_CHARACTERISTICS = {
    "is_transitive": m.TransitiveObjectProperty,
    "is_symmetric": m.SymmetricObjectProperty,
    "is_asymmetric": m.AsymmetricObjectProperty,
    "is_reflexive": m.ReflexiveObjectProperty,
    "is_functional": m.FunctionalObjectProperty,
    "is_inverse_functional": m.InverseFunctionalObjectProperty,
}
_LOGICAL_QUALIFIERS = ("cardinality", "minCardinality", "maxCardinality", "all_some", "all_only")
_GCI = ("gci_relation", "gci_filler")
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_QUALIFIERS = rf"(?:\{{(?P<qualifiers>(?:\s*+[^\s=,{{}}]++\s*+=\s*+(?:{_QUOTED}|[^,{{}}]*+)\s*+,?)++)\}})"
_TAIL = re.compile(rf"{_QUOTED}|\\.|{_QUALIFIERS}\s*+(?:!.*)?$|(?P<comment>(?<!\S)!)")
_WORD = re.compile(rf'{_QUOTED}|[\[\]]|(?:[^\s\\,\[\]"]++|\\.)++')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


class _Clause(NamedTuple):
    tag: str
    value: str
    qualifiers: list[tuple[str, str]]
    line: int

    def words(self, least: int) -> list[str]:
        words = _WORD.findall(self.value)
        if len(words) < least:
            raise InputError(f"{self.tag} needs {least} values" if least > 1 else f"{self.tag} needs a value")
        return words


@dataclass
class _Stanza:
    kind: str
    line: int
    clauses: list[_Clause] = field(default_factory=list)

    def values(self, tag: str) -> list[str]:
        return [clause.value for clause in self.clauses if clause.tag == tag]


def read(text: str, source: str, base: str, scope: int) -> Document:
    reader = _Reader(source, base, scope)
    try:
        reader.read(text)
    except InputError as error:
        raise InputError(error.message, Location(source, reader.line)) from None
    return reader.document


def _plain(word: str) -> str:
    text = word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word
    return _unescaped(text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text) if "\\" in text else text


def _clause(tag: str, rest: str, line: int) -> _Clause:
    if "!" in rest or "{" in rest:
        for found in _TAIL.finditer(rest):
            if found.lastgroup:
                pairs = re.findall(rf"([^\s=,]+)\s*=\s*({_QUOTED}|[^,]*)", found["qualifiers"] or "")
                return _Clause(tag, rest[: found.start()].strip(), [(k, _plain(v.strip())) for k, v in pairs], line)
    return _Clause(tag, rest.strip(), [], line)


class _Reader:
    def __init__(self, source: str, base: str, scope: int) -> None:
        self.document = Document(source, SYNTAX, prefixes={"obo": OBO, "oboInOwl": IN_OWL})
        self.line = 1
        self._base, self._scope = base, scope
        self._ontology = "TEMP"
        self._iris: dict[str, str] = {}
        self._spaces = dict(grammar.STANDARD_PREFIXES)
        self._metadata: set[str] = set()
        self._class_level: set[str] = set()

    def read(self, text: str) -> None:
        header, *stanzas = self._stanzas(text)
        self._ontology = next(iter(header.values("ontology")), self._ontology)
        self._spaces |= {words[0]: words[1] for value in header.values("idspace") if len(words := value.split()) > 1}
        merged: defaultdict[tuple[str, str], list[_Clause]] = defaultdict(list)
        for stanza in stanzas:
            self.line = stanza.line
            if len(names := stanza.values("id")) != 1 or not names[0]:
                raise InputError(f"a [{stanza.kind}] needs one id")
            merged[stanza.kind, names[0]] += stanza.clauses
            if stanza.kind == "Typedef":
                self._learn_relation(names[0], stanza)
        for clause in header.clauses:
            self.line = clause.line
            self._header_clause(clause)
        for (kind, name), clauses in merged.items():
            self._entity(kind, name, clauses)

    def _stanzas(self, text: str) -> list[_Stanza]:
        stanzas = [_Stanza("", 1)]
        for self.line, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not line or line[0] == "!":
                continue
            tag, colon, rest = line.partition(":")
            if opening := line[0] == "[" and re.match(r"\[(Term|Typedef|Instance)\]", line):
                stanzas.append(_Stanza(opening[1], self.line))
            elif colon and len(tag.split()) == 1:
                stanzas[-1].clauses.append(_clause(tag.strip(), rest, self.line))
            else:
                raise InputError(f"expected 'tag: value', [Term], [Typedef] or [Instance], found {line[:60]!r}")
        return stanzas

    def _learn_relation(self, name: str, stanza: _Stanza) -> None:
        """A relation with a bare name, such as part_of, has the IRI of its cross-reference, by choice BFO's or RO's."""
        references = [value.split()[0] for value in stanza.values("xref") if ":" in value]
        if references and ":" not in name:
            self._iris[name] = self._iri(min(references, key=lambda each: not each.startswith(("BFO:", "RO:"))))
        if "true" in stanza.values("is_metadata_tag"):
            self._metadata.add(self._iri(name))
        if "true" in stanza.values("is_class_level"):
            self._class_level.add(self._iri(name))

    def _iri(self, name: str) -> str:
        if name not in self._iris:
            space, colon, local = _plain(name).partition(":")
            if not colon:
                iri = f"{self._ontology if iris.is_absolute(self._ontology) else OBO + self._ontology}#{space}"
            elif space in ("http", "https", "ftp", "urn"):
                iri = f"{space}:{local}"
            elif space in self._spaces:
                iri = self._spaces[space] + local
            else:
                iri = f"{OBO}{space}{'#_' if '_' in local else '_'}{local}"
            self._iris[name] = iri.replace(" ", "%20")
        return self._iris[name]

    def _add(self, axiom: m.Axiom, annotations: tuple[m.Annotation, ...] = ()) -> None:
        self.document.statements.append(Statement(axiom, annotations, Location(self.document.source, self.line)))

    def _header_clause(self, clause: _Clause) -> None:
        document, tag, value = self.document, clause.tag, clause.value
        if tag == "ontology":
            document.iri = value if iris.is_absolute(value) else f"{OBO}{value}.owl"
        elif tag == "data-version":
            document.version_iri = f"{OBO}{self._ontology}/{value}/{self._ontology}.owl".replace(" ", "%20")
        elif tag == "import":
            is_file = "." in value or ":" in value
            document.imports.append(iris.resolve(value, self._base) if is_file else f"{OBO}{value}.owl")
        elif tag == "owl-axioms":
            for statement in functional.read(_unescaped(value), document.source, self._scope).statements:
                self._add(statement.axiom, statement.annotations)
        elif tag in ("subsetdef", "synonymtypedef"):
            name, *description = clause.words(1)
            defined = m.AnnotationProperty(self._iri(name))
            kind, said = ("SubsetProperty", "comment") if tag == "subsetdef" else ("SynonymTypeProperty", "label")
            self._add(m.Declaration(defined))
            self._add(m.SubAnnotationPropertyOf(defined, m.AnnotationProperty(IN_OWL + kind)))
            for word in description[:1]:
                self._add(
                    m.AnnotationAssertion(
                        m.AnnotationProperty(m.RDFS + said), m.IRI(defined.iri), m.Literal(_plain(word))
                    )
                )
        else:
            document.annotations.append(self._annotation(clause))
            if tag.startswith("treat-xrefs-as"):
                where = Location(document.source, clause.line)
                document.notes.append(f"{where}: the macro {tag} is not expanded; expand it first, as ROBOT does.")

    def _entity(self, kind: str, name: str, clauses: list[_Clause]) -> None:
        iri = self._iri(name)
        relation = m.AnnotationProperty if iri in self._metadata else m.ObjectProperty
        entity = {"Term": m.Class, "Instance": m.NamedIndividual}.get(kind, relation)(iri)
        self.line = clauses[0].line
        self._add(m.Declaration(entity))
        operands: dict[str, list[tuple[m.ClassExpression, _Clause]]] = {"intersection_of": [], "union_of": []}
        for clause in clauses:
            self.line = clause.line
            if isinstance(entity, m.Class) and clause.tag in operands:
                operands[clause.tag].append((self._expression(clause), clause))
            elif axioms := list(self._logical(entity, clause)):
                for axiom in axioms:
                    self._add(axiom, self._qualifiers(clause, (*_LOGICAL_QUALIFIERS, *_GCI)))
            else:
                annotation = self._annotation(clause)
                self._add(
                    m.AnnotationAssertion(annotation.property, m.IRI(iri), annotation.value), annotation.annotations
                )
            if clause.tag == "alt_id":
                self._merged_into(entity, self._iri(clause.value))
        for combine, pairs in zip((m.ObjectIntersectionOf, m.ObjectUnionOf), operands.values(), strict=True):
            if pairs:
                self.line = pairs[0][1].line
                expression: Any = combine(tuple(operand for operand, _ in pairs)) if pairs[1:] else pairs[0][0]
                annotations = [a for _, clause in pairs for a in self._qualifiers(clause, _LOGICAL_QUALIFIERS)]
                self._add(m.EquivalentClasses((m.Class(iri), expression)), tuple(dict.fromkeys(annotations)))

    def _merged_into(self, entity: m.Entity, former: str) -> None:
        self._add(m.Declaration(type(entity)(former)))
        facts: dict[str, m.AnnotationValue] = {
            "is_obsolete": m.Literal("true", m.XSD + "boolean"),
            "replaced_by": m.IRI(entity.iri),
        }
        for tag, value in facts.items():
            self._add(m.AnnotationAssertion(self._property(tag), m.IRI(former), value))

    def _logical(self, entity: Any, clause: _Clause) -> Iterator[m.Axiom]:
        tag = clause.tag

        def named(kind: Any, position: int = 0) -> Any:
            return kind(self._iri(clause.words(position + 1)[position]))

        if tag == "relationship" and named(str) in self._metadata:
            return
        if isinstance(entity, m.Class):
            if tag in ("is_a", "relationship"):
                yield m.SubClassOf(self._in_context(entity, clause), self._expression(clause))
            elif tag in ("equivalent_to", "disjoint_from"):
                pair = self._in_context(entity, clause), named(m.Class)
                yield m.EquivalentClasses(pair) if tag == "equivalent_to" else m.DisjointClasses(pair)
        elif isinstance(entity, m.ObjectProperty):
            yield from self._of_relation(entity, clause, named)
        elif isinstance(entity, m.AnnotationProperty):
            if tag == "is_a":
                yield m.SubAnnotationPropertyOf(entity, named(m.AnnotationProperty))
        elif tag == "instance_of":
            yield m.ClassAssertion(named(m.Class), entity)
        elif tag == "relationship":
            yield m.ObjectPropertyAssertion(named(m.ObjectProperty), entity, named(m.NamedIndividual, 1))

    def _of_relation(self, role: m.ObjectProperty, clause: _Clause, named: Any) -> Iterator[m.Axiom]:
        match clause.tag:
            case "is_a":
                yield m.SubObjectPropertyOf(role, named(m.ObjectProperty))
            case "domain":
                yield m.ObjectPropertyDomain(role, named(m.Class))
            case "range":
                yield m.ObjectPropertyRange(role, named(m.Class))
            case "inverse_of":
                yield m.InverseObjectProperties(role, named(m.ObjectProperty))
            case "equivalent_to":
                yield m.EquivalentObjectProperties((role, named(m.ObjectProperty)))
            case "disjoint_from":
                yield m.DisjointObjectProperties((role, named(m.ObjectProperty)))
            case "transitive_over":
                yield m.SubObjectPropertyOf(m.ObjectPropertyChain((role, named(m.ObjectProperty))), role)
            case "holds_over_chain" | "equivalent_to_chain":
                chain = tuple(m.ObjectProperty(self._iri(word)) for word in clause.words(2))
                yield m.SubObjectPropertyOf(m.ObjectPropertyChain(chain), role)
            case tag if tag in _CHARACTERISTICS and clause.value == "true":
                yield _CHARACTERISTICS[tag](role)

    def _in_context(self, term: m.Class, clause: _Clause) -> m.ClassExpression:
        relation, filler = map(dict(clause.qualifiers).get, _GCI)
        if relation and filler:
            context = m.ObjectSomeValuesFrom(m.ObjectProperty(self._iri(relation)), m.Class(self._iri(filler)))
            return m.ObjectIntersectionOf((term, context))
        return term

    def _expression(self, clause: _Clause) -> m.ClassExpression:
        """A class, or a relation with its target, which is existential unless a qualifier says otherwise."""
        words = clause.words(2 if clause.tag == "relationship" else 1)
        if len(words) == 1 or clause.tag == "is_a":
            return m.Class(self._iri(words[0]))
        role, filler, qualifiers = (
            m.ObjectProperty(self._iri(words[0])),
            m.Class(self._iri(words[1])),
            dict(clause.qualifiers),
        )
        exact, least, most = (
            limits.cardinality(qualifiers[q]) if q in qualifiers else None for q in _LOGICAL_QUALIFIERS[:3]
        )
        if exact:
            return m.ObjectExactCardinality(exact, role, filler)
        if 0 in (exact, most):
            return m.ObjectAllValuesFrom(role, m.ObjectComplementOf(filler))
        parts: list[m.ClassExpression] = []
        if least is not None:
            parts.append(m.ObjectMinCardinality(least, role, filler))
        if most is not None:
            parts.append(m.ObjectMaxCardinality(most, role, filler))
        if not parts and qualifiers.get("all_only") == "true":
            parts = [m.ObjectSomeValuesFrom(role, filler)] if qualifiers.get("all_some") == "true" else []
            parts.append(m.ObjectAllValuesFrom(role, filler))
        if parts:
            return m.ObjectIntersectionOf(tuple(parts)) if parts[1:] else parts[0]
        if role.iri in self._class_level:
            return m.ObjectHasValue(role, m.NamedIndividual(filler.iri))
        return m.ObjectSomeValuesFrom(role, filler)

    def _property(self, tag: str) -> m.AnnotationProperty:
        return m.AnnotationProperty(_ANNOTATIONS.get(tag) or (self._iri(tag) if ":" in tag else IN_OWL + tag))

    def _qualifiers(self, clause: _Clause, leave: tuple[str, ...] = ()) -> tuple[m.Annotation, ...]:
        return tuple(m.Annotation(self._property(k), m.Literal(v)) for k, v in clause.qualifiers if k not in leave)

    def _annotation(self, clause: _Clause) -> m.Annotation:
        tag, annotated, nested = clause.tag, self._property(clause.tag), list(self._qualifiers(clause))
        value: m.AnnotationValue = m.Literal(_unescaped(clause.value))
        if tag in ("property_value", "relationship"):
            name, target, *datatype = clause.words(2)
            annotated = m.AnnotationProperty(self._iri(name))
            is_literal = datatype or target[0] == '"'
            value = m.Literal(_plain(target), *map(self._iri, datatype[:1])) if is_literal else m.IRI(self._iri(target))
        elif tag in ("subset", "replaced_by", "consider"):
            value = m.IRI(self._iri(clause.words(1)[0]))
        elif tag.startswith("is_") and clause.value in ("true", "false"):
            value = m.Literal(clause.value, m.XSD + "boolean")
        elif tag == "xref" and (described := re.fullmatch(rf"(\S+)\s+({_QUOTED})", clause.value)):
            value = m.Literal(_unescaped(described[1]))
            nested.append(m.Annotation(self._property("name"), m.Literal(_plain(described[2]))))
        elif clause.value[:1] == '"' and (tag in ("def", "synonym") or tag.startswith("expand_")):
            text, *words = clause.words(1)
            value, cut = m.Literal(_plain(text)), words.index("[") if "[" in words else len(words)
            references = [word for word in words[cut:] if word[0] not in '[]"']
            nested += [m.Annotation(self._property("xref"), m.Literal(_plain(word))) for word in references]
            if tag == "synonym":
                scope, *kinds = words[:cut] or ["RELATED"]
                annotated = self._property(f"has{scope.capitalize()}Synonym")
                nested += [m.Annotation(self._property("hasSynonymType"), m.IRI(self._iri(kind))) for kind in kinds]
        return m.Annotation(annotated, value, tuple(nested))
