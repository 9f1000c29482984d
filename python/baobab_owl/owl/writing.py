"""Writes a document in any syntax that can hold it, keeping its header, axioms, annotations and unused triples."""

from pathlib import Path

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import functional, owlxml, syntaxes
from baobab_owl.owl.manchester import documents as manchester
from baobab_owl.owl.ontology import Document
from baobab_owl.owl.rdf import encoding, serialise

_OF_STRUCTURES = {"functional": functional.write, "OWL/XML": owlxml.write, "Manchester": manchester.write}
_OF_TRIPLES = {
    "RDF/XML": serialise.rdf_xml,
    "Turtle": serialise.turtle,
    "N-Triples": serialise.ntriples,
    "JSON-LD": serialise.json_ld,
}
SYNTAXES = (*_OF_STRUCTURES, *_OF_TRIPLES)
_ENDINGS = {
    ".ofn": "functional",
    ".fss": "functional",
    ".owx": "OWL/XML",
    ".omn": "Manchester",
    ".rdf": "RDF/XML",
    ".ttl": "Turtle",
    ".nt": "N-Triples",
    ".jsonld": "JSON-LD",
    ".json": "JSON-LD",
    ".obo": "OBO",
}


def syntax_for(path: Path, default: str) -> str:
    """The syntax that a file's ending names. One that names none, such as `.owl`, keeps `default`: the input's."""
    if path.suffix.lower() in syntaxes.TABLE_ENDINGS:
        raise InputError("this names a table, but an ontology is written; use `query --csv`", Location(str(path)))
    syntax = _ENDINGS.get(path.suffix.lower(), "RDF/XML" if default == "OBO" else default)
    if syntax == "OBO":
        raise InputError("Baobab reads OBO but does not write it; write a .owl or .ofn file", Location(str(path)))
    return "RDF/XML" if path.suffix.lower() == ".xml" and "XML" not in syntax else syntax


def write(document: Document, syntax: str) -> str:
    """What the syntax cannot hold is an error, never left out."""
    if syntax in _OF_TRIPLES:
        return _OF_TRIPLES[syntax](encoding.encode(document, declare=document.syntax not in _OF_TRIPLES))
    if document.unused:
        message = f"{len(document.unused):,} triples are part of no OWL 2 axiom, and {syntax} syntax would lose them"
        raise InputError(f"{message}; write a .ttl or .rdf file", Location(document.source))
    return _OF_STRUCTURES[syntax](document)
