"""XML parsing and escaping. Nothing outside a document is ever read on its behalf."""

import re
from collections.abc import Callable
from itertools import count
from pyexpat import ExpatError, ParserCreate, XMLParserType, errors

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import limits
from baobab_owl.owl.grammar import STANDARD_PREFIXES
from baobab_owl.owl.sources import Text

XML = STANDARD_PREFIXES["xml"]
BASE, LANG = XML + "base", XML + "lang"
Attributes = dict[str, str]
RootHandler = Callable[[XMLParserType, str, Attributes, list[tuple[str, str]]], None]

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#xD;"})
_ATTRIBUTE_ESCAPES = _ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#xA;", "\t": "&#x9;"})
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(text: Text, on_root: RootHandler) -> None:
    """Parse a document. `on_root` gets the root element and the growing list of (prefix, namespace) declarations,
    and sets the parser's handlers for the rest. A name is its namespace and local name joined, which makes it an IRI.
    """
    parser = ParserCreate(namespace_separator="")
    parser.buffer_text = True
    namespaces: list[tuple[str, str]] = []
    entities = count(1)

    def on_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise InputError(f"the XML entity {name!r} is external or a parameter; write its text in its place")
        if next(entities) > limits.XML_ENTITIES:
            raise InputError(f"more than {limits.XML_ENTITIES:,} XML entities are declared, which is the limit")

    def on_doctype(name: str, system: str | None, *_: object) -> None:
        if name.lower() == "html":
            raise InputError("this is a web page, not an ontology; download the raw file")
        if system:
            raise InputError("the DOCTYPE names an external DTD, which is never read; declare its entities here")

    parser.EntityDeclHandler = on_entity
    parser.StartDoctypeDeclHandler = on_doctype
    parser.StartNamespaceDeclHandler = lambda prefix, iri: namespaces.append((prefix or "", iri or ""))
    parser.StartElementHandler = lambda name, attributes: on_root(parser, name, attributes, namespaces)
    try:
        parser.Parse(text.content, True)
    except ExpatError as error:
        raise InputError(_explain(error.code), Location(text.name, error.lineno, error.offset + 1)) from None
    except InputError as error:
        raise InputError(error.message, error.location or Location(text.name, parser.CurrentLineNumber)) from None
    except (LookupError, ValueError) as error:
        if parser.CurrentLineNumber > 1:
            raise
        raise InputError(f"{error}; save the file with the encoding UTF-8", Location(text.name, 1)) from None


def _explain(code: int) -> str:
    problem = errors.messages[code]
    if problem in (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN):
        return "the XML ends before its elements are closed; is the file cut short?"
    if "amplification" in problem:
        return "the XML entities expand to over 100 times the size of the file, which is the limit"
    return f"malformed XML: {problem}"


def escape(text: str, *, attribute: bool = False) -> str:
    if found := _FORBIDDEN.search(text):
        raise InputError(f"XML cannot hold the character {found[0]!r} in {text[:60]!r}; write a .ttl or .ofn file")
    return text.translate(_ATTRIBUTE_ESCAPES if attribute else _ESCAPES)
