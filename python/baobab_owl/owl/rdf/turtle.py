"""Reads Turtle, and so N-Triples, into triples."""

import re

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import iris
from baobab_owl.owl import model as m
from baobab_owl.owl.grammar import literal
from baobab_owl.owl.rdf.graph import TYPE, Graph, Term, is_blank

SYNTAX = "Turtle"

_IRI = r"<[^<>\n]*+>"
_NAME_PART = r"""(?:[^\s<>"'()\[\]{},;.#^@\\]++|\\.)"""
_NAME = rf"{_NAME_PART}++(?:\.++{_NAME_PART}++)*+"
_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}(?!{q})))*+{q * 3}|{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'"
)
_GAP = r"(?:\s|#[^\n]*+)*+"
_DIRECTIVE = rf"@?(?i:prefix(?=\s){_GAP}[^\s:<]*+:|base){_GAP}{_IRI}"
_NUMBER = r"[+-]?(?:[0-9]++\.?[0-9]*+[eE][+-]?[0-9]++|[0-9]*+\.[0-9]++(?:[eE][+-]?[0-9]++)?|[0-9]++)"
_TOKEN = re.compile(
    rf"[\n;,()\[\]]|{_IRI}|{_DIRECTIVE}|{_NUMBER}|{_NAME}"
    rf"|(?:{_STRING})(?:[ \t]*+(?:@[A-Za-z0-9-]++|\^\^[ \t]*+(?:{_IRI}|{_NAME})))?|#[^\n]*+|[\"'].*|\S",
    re.DOTALL,
)
_QUOTED = re.compile(_STRING, re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|U........|.)", re.DOTALL)
_SHORT_ESCAPES = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
_PUNCTUATION = frozenset(".;,()[]")

# What may come next. The values are the words that an error uses.
_SUBJECT = "a subject"
_PREDICATE = "a property"
_PREDICATE_OR_END = "a property or the end of the statement"
_OBJECT = "a value"
_ITEM = "a list item or ')'"
_SEPARATOR = "',', ';' or the end of the statement"
_DOT = "'.'"


def read(text: str, source: str, base: str) -> Graph:
    reader = _Reader(base)
    try:
        reader.read(text)
    except InputError as error:
        raise InputError(error.message, Location(source, reader.line)) from None
    return reader.graph


class _Reader:
    """A state machine, so that no depth of brackets can exhaust the stack."""

    def __init__(self, base: str) -> None:
        self.graph = Graph()
        self.base = base
        self.line = 1
        self.expected = _SUBJECT
        self.subject = self.predicate = ""
        self.items: list[Term] = []
        self.enclosing: list[tuple[str, str, str, list[Term]]] = []
        self.terms: dict[str, Term] = {}

    def read(self, text: str) -> None:
        terms = self.terms
        for token in _TOKEN.findall(text.rstrip()):
            term = terms.get(token)
            if term is not None:
                self._place(term, token)
            elif token == "\n":
                self.line += 1
            elif token in _PUNCTUATION:
                self._punctuate(token)
            elif token[0] == "#":
                continue
            elif token[-1] == ">" and token[0] in "@pPbB":
                self._directive(token)
                self.line += token.count("\n")
            elif "\n" in token:
                self._place(self._term(token), token)
                self.line += token.count("\n")
            else:
                term = terms[token] = self._term(token)
                self._place(term, token)
        if self.expected is not _SUBJECT:
            raise InputError(f"expected {self.expected}, but the text ends; is the file cut short?")

    def _unexpected(self, token: str) -> InputError:
        return InputError(f"expected {self.expected}, found {token[:60]!r}")

    def _place(self, term: Term, token: str) -> None:
        expected = self.expected
        if expected is _OBJECT and token != "a":
            self.graph.triples[self.subject, self.predicate, term] = self.line
            self.expected = _SEPARATOR
        elif expected is _ITEM and token != "a":
            self.items.append(term)
        elif not isinstance(term, str):
            raise self._unexpected(token)
        elif (expected is _PREDICATE or expected is _PREDICATE_OR_END) and not is_blank(term):
            self.predicate, self.expected = term, _OBJECT
        elif expected is _SUBJECT and token != "a":
            self.subject, self.expected = term, _PREDICATE
        else:
            raise self._unexpected(token)

    def _punctuate(self, token: str) -> None:
        expected = self.expected
        complete = expected is _SEPARATOR or expected is _PREDICATE_OR_END
        if token == ";" and complete:
            self.expected = _PREDICATE_OR_END
        elif token == "." and (complete or expected is _DOT) and not self.enclosing:
            self.expected = _SUBJECT
        elif token == "," and expected is _SEPARATOR:
            self.expected = _OBJECT
        elif token == "[":
            node = self.graph.blank()
            self._place(node, token)
            after = _PREDICATE_OR_END if expected is _SUBJECT else self.expected
            self.enclosing.append((after, self.subject, self.predicate, self.items))
            self.subject, self.expected = node, _PREDICATE_OR_END
        elif token == "]" and complete and self.enclosing:
            self.expected, self.subject, self.predicate, self.items = self.enclosing.pop()
        elif token == "(":
            self.enclosing.append((expected, self.subject, self.predicate, self.items))
            self.items, self.expected = [], _ITEM
        elif token == ")" and expected is _ITEM:
            head = self.graph.collection(self.items, self.line)
            self.expected, self.subject, self.predicate, self.items = self.enclosing.pop()
            self._place(head, "(")
        elif token == "." and complete:
            raise InputError("a '[' is still open at this '.'")
        else:
            raise self._unexpected(token)

    def _directive(self, token: str) -> None:
        if self.expected is not _SUBJECT:
            raise self._unexpected(token)
        iri = self._iri(token[token.rindex("<") :])
        if prefix := re.match(rf"@?prefix{_GAP}([^:]*):", token, re.IGNORECASE):
            self.graph.prefixes[prefix[1]] = iri
        else:
            self.base = iri
        self.terms.clear()
        if token[0] == "@":
            self.expected = _DOT

    def _term(self, token: str) -> Term:
        if token[0] in "\"'":
            return self._literal(token)
        if token.startswith("_:"):
            return self.graph.labelled(token)
        if ":" in token or (token[0] == "<" and len(token) > 1):
            return self._iri(token)
        if token == "a":
            return TYPE
        if token in ("true", "false"):
            return m.Literal(token, m.XSD + "boolean")
        if re.fullmatch(_NUMBER, token):
            return m.Literal(
                token, m.XSD + ("double" if "e" in token.lower() else "decimal" if "." in token else "integer")
            )
        raise self._unexpected(token)

    def _iri(self, token: str) -> str:
        if token[0] == "<":
            return iris.resolve(_unescape(token[1:-1]), self.base)
        return iris.expand(token.replace("\\", ""), self.graph.prefixes)

    def _literal(self, token: str) -> m.Literal:
        quoted = _QUOTED.match(token)
        if not quoted:
            raise InputError("the string that opens here is never closed")
        width = 3 if token.startswith(('"""', "'''")) else 1
        text, suffix = _unescape(quoted[0][width:-width]), token[quoted.end() :].lstrip()
        if suffix.startswith("^^"):
            return literal(text, self._iri(suffix[2:].lstrip()))
        return literal(text, None, suffix[1:])


def _unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    code = escape[0][1:]
    if code in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[code]
    try:
        if character := bytes.fromhex(code[1:].replace("\\u", "")).decode(
            "utf-16-be" if code[0] == "u" else "utf-32-be"
        ):
            return character
    except ValueError:
        pass
    raise InputError(f"{escape[0]} is no escape; write a backslash as \\\\")
