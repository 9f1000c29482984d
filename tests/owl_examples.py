"""Short ways to write and compare small ontologies in the namespace http://example.org/t#."""

import re
from pathlib import Path

from baobab_owl.owl import functional
from baobab_owl.owl import model as m
from baobab_owl.owl.loading import Text, load

T = "http://example.org/t#"
SAMPLES = Path(__file__).parent / "owl"
PREFIXES = {"": T, "owl": m.OWL, "rdf": m.RDF, "rdfs": m.RDFS, "xsd": m.XSD, "obo": "http://purl.obolibrary.org/obo/"}


def ofn(body, name="t.ofn"):
    return Text(name, f"Prefix(:=<{T}>) Ontology({body})")


def ttl(body, name="t.ttl"):
    """The prefixes share the first line with the body, so that lines count as they are written."""
    return Text(name, "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in PREFIXES.items()) + body)


def rdf_xml(body, doctype=""):
    namespaces = " ".join(f'{f"xmlns:{prefix}".rstrip(":")}="{iri}"' for prefix, iri in PREFIXES.items())
    return Text("t.owl", f'{doctype}<rdf:RDF xml:base="{T[:-1]}" {namespaces}>{body}</rdf:RDF>')


def short(item):
    """Functional syntax with prefixed names, and `_:x` for every blank node."""
    text = re.sub(r"_:[\w-]+", "_:x", functional.render(item))
    for prefix, iri in PREFIXES.items():
        text = re.sub(f"<{re.escape(iri)}([^>]*)>", rf"{prefix}:\1" if prefix else r"\1", text)
    return text


def axioms(*sources):
    """What the sources state, but for declarations."""
    return said(load(*sources))


def said(holder):
    return sorted({short(s) for s in holder.statements if not isinstance(s.axiom, m.Declaration)})


def scored(kb):
    return {short(kb.scores.atom(row)): kb.scores.probability[row] for row in range(len(kb.scores))}
