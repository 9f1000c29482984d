import pytest
from baobab_owl.owl.expressivity import logic_name
from baobab_owl.owl.loading import load
from owl_examples import SAMPLES, ofn


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (ofn("SubClassOf(:A :B) Declaration(DataProperty(:d))"), "ALC"),
        (ofn("SubObjectPropertyOf(:r :s) InverseFunctionalObjectProperty(:r)"), "ALCHIF"),
        (ofn("TransitiveObjectProperty(:t) SubClassOf(ObjectOneOf(:a) ObjectMaxCardinality(2 :r))"), "SON"),
        (SAMPLES / "everything.ofn", "SROIQ(D)"),
    ],
)
def test_logic_name(source, name):
    assert logic_name(statement.axiom for statement in load(source).statements) == name
