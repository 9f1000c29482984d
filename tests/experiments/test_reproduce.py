import json
import subprocess
import sys

import pytest
from baobab_owl.experiments.horn import horn_share, is_horn
from baobab_owl.owl.functional import parse
from baobab_owl.owl.loading import load
from PIL import Image


def test_the_command_reports_synthetic_pizza_beside_the_paper(tmp_path):
    words = ["reproduce", "pizza-synthetic", "--seeds", "2", "--plots", tmp_path / "plots", "--json"]
    result = json.loads(subprocess.check_output([sys.executable, "-m", "baobab_owl", *words], timeout=300))
    rows = {row["method"]: row for row in result["rows"]}
    assert rows["All false"]["named pizza"] == 0.75 and rows["All false"]["joint NLL"] is None
    assert rows["WMC"]["four-way"] >= 0.9 and rows["WMC"]["paper"]["named pizza"] == 0.75
    assert rows["Conditional (ours)"]["four-way"] >= 0.9 and rows["Conditional (ours)"]["violation"] == 0
    assert rows["Independent"]["joint NLL"] > 7 and rows["Independent"]["std"]["joint NLL"] > 0
    assert result["circuits"][0]["models"] == "4"
    with Image.open(result["plots"][0]) as plot:
        assert plot.width > 500


@pytest.mark.parametrize(
    ("axiom", "horn"),
    [
        ("SubClassOf(ObjectUnionOf(:A :B) ObjectAllValuesFrom(:r :C))", True),
        ("SubClassOf(ObjectSomeValuesFrom(:r :A) ObjectComplementOf(:B))", True),
        ("SubObjectPropertyOf(ObjectPropertyChain(:r :r) :s)", True),
        ("SubClassOf(:A ObjectUnionOf(:B :C))", False),
        ("SubClassOf(:A ObjectSomeValuesFrom(:r :B))", False),
        ("SubClassOf(ObjectAllValuesFrom(:r :B) :A)", False),
        ("EquivalentClasses(:A ObjectComplementOf(:B))", False),
        ("FunctionalObjectProperty(:r)", False),
    ],
)
def test_horn_axioms(axiom, horn):
    assert is_horn(parse(f"Prefix(:=<urn:x#>) Ontology({axiom})").logical[0].axiom) is horn


def test_the_horn_share_of_the_digits(examples):
    shares = horn_share(load(examples / "digits.ofn"))
    assert sum(share.axioms for share in shares) == 46
    outside = {share.kind: share.axioms - share.horn for share in shares if share.horn < share.axioms}
    assert outside == {"SubClassOf": 3, "EquivalentClasses": 3, "FunctionalObjectProperty": 1}
