from pathlib import Path

import pytest
import rdflib
from baobab_owl.errors import InputError
from baobab_owl.owl import model as m
from baobab_owl.owl import writing
from baobab_owl.owl.export import csv_text
from baobab_owl.owl.loading import Text, load
from owl_examples import SAMPLES, ofn, said, short, ttl

UNCERTAIN = 'Annotation(<https://ml.unife.it/disponte#probability> "0.5")'


def written_back(document, syntax):
    again = load(Text("again", writing.write(document, syntax)), skip_missing_imports=True).documents[0]
    assert again.syntax == syntax.replace("N-Triples", "Turtle")
    return again


def content(document):
    declared = {s.axiom for s in document.statements if isinstance(s.axiom, m.Declaration)}
    header = document.iri, document.version_iri, document.imports, sorted(map(short, document.annotations))
    return (header, said(document), len(document.unused)), declared


def assert_kept(document, syntax):
    (before, declared), (after, declared_again) = content(document), content(written_back(document, syntax))
    assert after == before
    assert declared <= declared_again


@pytest.mark.parametrize("syntax", writing.SYNTAXES)
def test_every_construct_is_kept(syntax):
    assert_kept(load(SAMPLES / "everything.ofn").documents[0], syntax)


@pytest.mark.parametrize("syntax", ["functional", "OWL/XML", "RDF/XML", "Turtle"])
@pytest.mark.parametrize("name", ["pizzaiolo.owl", "ro-core.owl", "ro-core.obo", "time.jsonld", "wine-merged.owl"])
def test_real_ontologies_are_kept(shared, name, syntax):
    assert_kept(load(shared / "ontologies" / name).documents[0], syntax)


@pytest.mark.parametrize("name", ["pizza-tawny.omn", "prov-o.ttl", "primer/primer.owl", "sio.owl", "galen.owl"])
def test_real_ontologies_are_kept_in_their_own_syntax(shared, name):
    document = load(shared / "ontologies" / name, skip_missing_imports=True).documents[0]
    assert_kept(document, document.syntax)


@pytest.mark.parametrize("syntax", ["RDF/XML", "Turtle", "N-Triples", "JSON-LD"])
def test_imports_and_unused_triples_are_kept(syntax):
    text = ttl("""<urn:x:o> a owl:Ontology ; owl:imports <urn:x:absent> . :A owl:subClassOf :B ; rdf:value (1 (:x)) .
        :A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ] . _:x :p _:y . _:y :p _:x .""")
    document = load(text, skip_missing_imports=True).documents[0]
    assert len(document.unused) == 11
    assert_kept(document, syntax)


def test_triples_that_add_nothing_in_owl_are_kept_in_rdf():
    text = ttl("""<urn:x:all> a owl:Ontology ; rdfs:label "all" ; owl:imports <urn:x:part:1> .
        <urn:x:part> a owl:Ontology ; owl:versionIRI <urn:x:part:1> .
        :A a rdfs:Class . :r a rdf:Property ; rdfs:range :A .""")
    document = load(text).documents[0]
    before, after = (set(rdflib.Graph().parse(data=each)) for each in (text.content, writing.write(document, "Turtle")))
    assert before <= after
    assert "ObjectPropertyRange" in writing.write(document, "functional")


def test_a_long_chain_of_blank_nodes_is_written():
    document = load(ttl(":r a owl:ObjectProperty . :a :r " + "[ :r " * 3000 + ":b" + "]" * 3000 + ".")).documents[0]
    assert len(written_back(document, "RDF/XML").statements) == len(document.statements)


@pytest.mark.parametrize(
    ("text", "syntax", "message"),
    [
        (ttl(":A owl:subClassOf :B ."), "functional", "would lose them"),
        (ofn(f"SubClassOf(:A :B) SubClassOf({UNCERTAIN} :A :B)"), "Turtle", "cannot keep the probability"),
        (ofn(f"EquivalentClasses({UNCERTAIN} :A :B :C)"), "RDF/XML", "cannot keep the probability"),
        (ofn('AnnotationAssertion(:1 :a "x")'), "RDF/XML", "ends in no XML name"),
        (ofn('AnnotationAssertion(:p :a "\x01")'), "OWL/XML", "cannot hold the character"),
        (ofn('AnnotationAssertion(:p :undeclared "x")'), "Manchester", "cannot hold"),
    ],
)
def test_what_a_syntax_cannot_hold_is_refused(text, syntax, message):
    with pytest.raises(InputError, match=message):
        writing.write(load(text).documents[0], syntax)


@pytest.mark.parametrize(
    ("name", "default", "expected"),
    [
        ("o.owl", "Turtle", "Turtle"),
        ("o.TTL", "OBO", "Turtle"),
        ("o.owl", "OBO", "RDF/XML"),
        ("o.xml", "OWL/XML", "OWL/XML"),
    ],
)
def test_syntax_for(name, default, expected):
    assert writing.syntax_for(Path(name), default) == expected


def test_exported_cells_cannot_become_formulas():
    rows = [["=1+1", " @x", "a;-2", "a-b"], [-0.5, None, "+", "\t=x"]]
    assert csv_text(["=h"], rows).splitlines() == ["'=h", "'=1+1,' @x,a;'-2,a-b", "-0.5,,'+,'\t'=x"]
