from baobab_owl.logic.abbreviations import abbreviations
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement
from reference.cases import NAMESPACE, parse_axiom


def names(*axioms, kept=""):
    statements = [Statement(parse_axiom(axiom)) for axiom in axioms]
    return "".join(name.iri[-1] for name, _, _ in abbreviations(statements, [m.Class(NAMESPACE + c) for c in kept]))


def defined(name, filler):
    return f"EquivalentClasses(:{name} ObjectSomeValuesFrom(:r :{filler}))"


def test_each_comes_after_those_that_it_uses():
    assert names(defined("A", "B"), defined("C", "X"), defined("B", "C")) == "CBA"


def test_a_class_that_another_axiom_uses_stays_with_all_that_it_uses():
    assert names(defined("A", "B"), defined("B", "C"), defined("C", "X"), "SubClassOf(:X :B)") == "A"
    assert names(defined("A", "B"), defined("B", "X"), kept="A") == ""


def test_cycles_and_second_definitions_stay():
    assert names(defined("A", "A")) == ""
    assert names(defined("A", "B"), defined("B", "A"), defined("C", "A")) == "C"
    assert names(defined("A", "X"), defined("A", "Y")) == ""
