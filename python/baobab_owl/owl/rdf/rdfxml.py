"""Reads RDF/XML into triples."""

from pyexpat import XMLParserType
from typing import Any

from baobab_owl.errors import InputError
from baobab_owl.owl import iris, xml
from baobab_owl.owl.grammar import literal
from baobab_owl.owl.model import RDF
from baobab_owl.owl.rdf.graph import TYPE, Graph, Term

SYNTAX = "RDF/XML"

_SYNTAX_ATTRIBUTES = ("about", "ID", "nodeID", "resource", "datatype", "parseType")
ABOUT, ID, NODE_ID, RESOURCE, DATATYPE, PARSE_TYPE = (RDF + name for name in _SYNTAX_ATTRIBUTES)
DESCRIPTION, ITEM = RDF + "Description", RDF + "li"

# Elements alternate between nodes and properties. An open element is a list: its role, the base and the language
# in force, and then what the role needs.
_ROOT = 0
_NODE = 1  # subject, the number of rdf:li so far
_PROPERTY = 2  # subject, predicate, line, datatype, the ID that reifies it, objects, parse type
_FINISHED = 3
_SUBJECT, _ITEMS, _OBJECTS = 3, 4, 8  # the places of those in an open element


class Reader:
    def __init__(self, parser: XMLParserType, base: str, namespaces: list[tuple[str, str]]) -> None:
        self.graph = Graph()
        self._parser = parser
        self._namespaces = namespaces
        self._open: list[list[Any]] = [[_ROOT, base, None]]
        self._text: list[str] = []
        self._listen()

    def _listen(self) -> None:
        self._parser.StartElementHandler = self.start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append

    def start(self, name: str, attributes: xml.Attributes) -> None:
        parent = self._open[-1]
        role, base, language = parent[:3]
        if self._text:
            self._refuse_text()
        if role == _NODE and len(attributes) == 1 and RESOURCE in attributes and name != ITEM:
            self.graph.triples[parent[_SUBJECT], name, iris.resolve(attributes[RESOURCE], base)] = (
                self._parser.CurrentLineNumber
            )
            self._open.append(_CLOSED)
            return
        if attributes:
            for bare in _SYNTAX_ATTRIBUTES:
                if bare in attributes:
                    attributes[RDF + bare] = attributes.pop(bare)
            if xml.BASE in attributes:
                base = iris.resolve(attributes.pop(xml.BASE), base)
            language = attributes.pop(xml.LANG, language)
        if role == _NODE:
            self._start_property(parent, name, attributes, base, language)
        elif role == _FINISHED:
            raise InputError(f"<{iris.local_name(name)}> stands inside a property that already has its value")
        elif role == _ROOT and name == RDF + "RDF":
            self._open.append([_ROOT, base, language])
        else:
            subject = self._start_node(name, attributes, base, language)
            if role == _PROPERTY:
                parent[_OBJECTS].append(subject)

    def _start_node(self, name: str, attributes: xml.Attributes, base: str, language: str | None) -> str:
        if ABOUT in attributes:
            subject = iris.resolve(attributes.pop(ABOUT), base)
        elif ID in attributes:
            subject = iris.resolve("#" + attributes.pop(ID), base)
        else:
            subject = self._blank(attributes)
        if name != DESCRIPTION:
            self.graph.triples[subject, TYPE, name] = self._parser.CurrentLineNumber
        if attributes:
            self._add_attributes(subject, attributes, base, language)
        self._open.append([_NODE, base, language, subject, 0])
        return subject

    def _start_property(
        self, parent: list[Any], name: str, attributes: xml.Attributes, base: str, language: str | None
    ) -> None:
        if name == ITEM:
            parent[_ITEMS] += 1
            name = f"{RDF}_{parent[_ITEMS]}"
        subject, line = parent[_SUBJECT], self._parser.CurrentLineNumber
        if not attributes:
            self._open.append([_PROPERTY, base, language, subject, name, line, None, None, [], None])
            return
        reified = iris.resolve("#" + attributes.pop(ID), base) if ID in attributes else None
        datatype = iris.resolve(attributes.pop(DATATYPE), base) if DATATYPE in attributes else None
        parse_type = attributes.pop(PARSE_TYPE, None)
        if parse_type == "Resource" or any(":" in key and not key.startswith(xml.XML) for key in attributes):
            named = attributes.pop(RESOURCE, None)
            node = self._blank(attributes) if named is None else iris.resolve(named, base)
            self._add(subject, name, node, line, reified)
            self._add_attributes(node, attributes, base, language)
            self._open.append([_NODE, base, language, node, 0] if parse_type == "Resource" else _CLOSED)
        elif parse_type in (None, "Collection"):
            self._open.append([_PROPERTY, base, language, subject, name, line, datatype, reified, [], parse_type])
        else:
            self._open.append([_PROPERTY, base, None, subject, name, line, RDF + "XMLLiteral", reified, [], None])
            _Markup(self, self._parser, self._namespaces)

    def _blank(self, attributes: xml.Attributes) -> str:
        return self.graph.labelled(attributes.pop(NODE_ID)) if NODE_ID in attributes else self.graph.blank()

    def _add_attributes(self, subject: str, attributes: xml.Attributes, base: str, language: str | None) -> None:
        for name, text in attributes.items():
            if name.startswith(RDF) and name.removeprefix(RDF) in _SYNTAX_ATTRIBUTES:
                raise InputError(f"rdf:{name.removeprefix(RDF)} cannot stand on this element")
            if ":" in name and not name.startswith(xml.XML):
                value = iris.resolve(text, base) if name == TYPE else literal(text, None, language)
                self.graph.triples[subject, name, value] = self._parser.CurrentLineNumber

    def _end(self, _: str) -> None:
        element = self._open.pop()
        if element[0] == _PROPERTY:
            _, _, language, subject, name, line, datatype, reified, objects, parse_type = element
            if parse_type:
                objects = [self.graph.collection(objects, line)]
            elif not objects:
                objects = [literal("".join(self._text), datatype, None if datatype else language)]
                self._text.clear()
            for value in objects:
                self._add(subject, name, value, line, reified)
        elif len(self._open) == 1:
            self.graph.prefixes = dict(reversed(self._namespaces))
        if self._text:
            self._refuse_text()

    def end_markup(self, markup: str) -> None:
        self._listen()
        self._text.append(markup)
        self._end("")

    def _refuse_text(self) -> None:
        if stray := "".join(self._text).strip():
            raise InputError(f"the text {stray[:40]!r} stands where RDF/XML allows only elements")
        self._text.clear()

    def _add(self, subject: str, predicate: str, value: Term, line: int, reified: str | None) -> None:
        triples = self.graph.triples
        triples[subject, predicate, value] = line
        if reified:
            triples[reified, TYPE, RDF + "Statement"] = triples[reified, RDF + "subject", subject] = line
            triples[reified, RDF + "predicate", predicate] = triples[reified, RDF + "object", value] = line


_CLOSED: list[Any] = [_FINISHED, "", None]


class _Markup:
    """Takes over the parser inside `rdf:parseType="Literal"`, and gives the content back as canonical XML."""

    def __init__(self, reader: Reader, parser: XMLParserType, namespaces: list[tuple[str, str]]) -> None:
        self._reader = reader
        self._namespaces = namespaces
        self._pieces: list[str] = []
        self._open: list[tuple[str, dict[str, str]]] = [("", {"": "", "xml": xml.XML})]
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = lambda text: self._pieces.append(xml.escape(text))

    def _qualified(self, name: str, needed: dict[str, str]) -> str:
        known = [pair for pair in (*reversed(self._namespaces), ("xml", xml.XML)) if name.startswith(pair[1])]
        prefix, namespace = max(known, key=lambda pair: len(pair[1]), default=("", ""))
        needed[prefix] = namespace
        return (f"{prefix}:" if prefix else "") + name.removeprefix(namespace)

    def _start(self, name: str, attributes: xml.Attributes) -> None:
        needed: dict[str, str] = {}
        tag, in_scope = self._qualified(name, needed), self._open[-1][1]
        order = sorted(attributes, key=lambda key: (":" in key, key))
        pairs = [(self._qualified(key, needed) if ":" in key else key, attributes[key]) for key in order]
        declared = [(f"xmlns:{p}".rstrip(":"), iri) for p, iri in sorted(needed.items()) if in_scope.get(p) != iri]
        written = "".join(f' {key}="{xml.escape(value, attribute=True)}"' for key, value in declared + pairs)
        self._pieces.append(f"<{tag}{written}>")
        self._open.append((tag, in_scope | needed))

    def _end(self, _: str) -> None:
        tag = self._open.pop()[0]
        if self._open:
            self._pieces.append(f"</{tag}>")
        else:
            self._reader.end_markup("".join(self._pieces))
