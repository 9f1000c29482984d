"""The fit as the layer and `train` have it, against `query` and against the circuit."""

import random
import re
from pathlib import Path

import baobab_owl
import pytest
from baobab_owl.circuit.saved import SavedCircuit, SavedHierarchy
from baobab_owl.errors import InputError
from baobab_owl.operations.layer import class_constraints, layer_circuit
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import load

torch = pytest.importorskip("torch")
from baobab_owl.nn import WmcLayer  # noqa: E402
from baobab_owl.nn.constraints import AnyAxioms  # noqa: E402
from baobab_owl.nn.hierarchy import PlainHierarchy, constraints_of  # noqa: E402

NAMES = list("ABCDEF")
TREE = "SubClassOf(:B :A) SubClassOf(:C :A) SubClassOf(:D :Between) SubClassOf(:Between :B) SubClassOf(:E :B)"
AXIOMS = {
    "tree": TREE,
    "diamond": TREE + " SubClassOf(:D :C) SubClassOf(:E ObjectSomeValuesFrom(:partOf :C)) ClassAssertion(:E :bob)",
    "cycle": TREE + " EquivalentClasses(:C :F)",
    "disjoint": TREE + " DisjointUnion(:A :B :C) SubClassOf(:F owl:Nothing)",
}
PLAIN = ["tree", "diamond", "cycle"]


def source(axioms):
    declared = " ".join(f"Declaration(Class(:{name}))" for name in NAMES)
    return baobab_owl.Source("o.ofn", f"Prefix(:=<urn:t#>) Ontology({declared} {axioms})")


def kb_of(axioms, **options):
    return knowledge_base(load(source(axioms).readable), **options)


def layer_of(axioms, **options):
    return WmcLayer(layer_circuit(kb_of(axioms, **options), NAMES))


def theory_of(axioms, **options):
    return class_constraints(kb_of(axioms, **options), [m.Class(f"urn:t#{name}") for name in NAMES])


def random_logits(*shape):
    return 2 * torch.randn(*shape, len(NAMES), generator=torch.Generator().manual_seed(0), dtype=torch.float64)


def partial_labels(layer, logits, kept):
    generator = torch.Generator().manual_seed(1)
    worlds = layer.sample(logits, generator=generator)[0]
    return worlds.where(torch.rand(worlds.shape, generator=generator) < kept, -1)


@pytest.mark.parametrize(("name", "families"), [*((name, []) for name in AXIOMS), ("tree", [["C", "D", "E"]])])
def test_the_fit_and_its_weights_give_the_numbers_of_query(name, families):
    layer, logits = layer_of(AXIOMS[name], families=families), random_logits(8)
    rows = layer.probabilities(logits).tolist()
    scores = {(f"x{i}", each): p for i, row in enumerate(rows) for each, p in zip(NAMES, row, strict=True)}

    def queried(**options):
        found = baobab_owl.query(source(AXIOMS[name]), scores=scores, families=families, classes=NAMES, **options)
        lower = {(row.individual[6:], row.class_[6:]): row.lower for row in found.results}
        return torch.tensor([lower[key] for key in scores], dtype=torch.float64).view(logits.shape)

    assert torch.allclose(layer.fit(logits), expected := queried(), atol=1e-6)
    assert torch.allclose(layer.posteriors(layer.weights(logits)), expected, atol=1e-4)
    assert torch.allclose(layer.fit(logits, {"A": True}), queried(given=[f"x{i} Type A" for i in range(8)]), atol=2e-3)


@pytest.mark.parametrize("name", ["diamond", "disjoint"])
def test_the_fit_keeps_shapes_types_and_certainties_and_marks_impossible_rows(name):
    layer, logits = layer_of(AXIOMS[name]), random_logits(2, 3).float().requires_grad_()
    with torch.no_grad():
        logits[0, 0, 3] = logits[1, 2, 3] = torch.inf
        logits[1, 2, 0] = -torch.inf
    for fitted in layer.fit(logits), layer.fit(logits, {"F": False}):
        assert (fitted.shape, fitted.dtype, fitted.requires_grad) == (logits.shape, torch.float32, False)
        assert fitted[0, 0, [0, 1, 3]].tolist() == [1, 1, 1]
        assert fitted[1, 2].isnan().all() and fitted.isnan().sum() == len(NAMES)
    assert layer.fit(logits[0, :0]).shape == layer.weights(logits[0, :0]).shape == (0, len(NAMES))


def test_an_uncertain_axiom_moves_no_probability_but_carries_evidence():
    layer = layer_of('SubClassOf(Annotation(<https://ml.unife.it/disponte#probability> "0.9") :B :A)')
    logits = torch.zeros(len(NAMES))
    assert layer.fit(logits).tolist() == pytest.approx([0.5] * len(NAMES), abs=1e-5)
    assert layer.fit(logits, {"B": True})[0] > 0.7


@pytest.mark.parametrize("name", PLAIN)
def test_a_hierarchy_entails_what_its_circuit_does(name):
    plain, general = constraints_of(theory_of(AXIOMS[name])), AnyAxioms(layer_circuit(kb_of(AXIOMS[name]), NAMES))
    assert isinstance(plain, PlainHierarchy)
    labels = torch.cartesian_prod(*[torch.tensor([-1.0, 0, 1])] * len(NAMES))
    torch.testing.assert_close(plain.entailed(labels), general.entailed(labels), equal_nan=True)
    logits = random_logits(20)
    assert torch.allclose(plain.posteriors(plain.weights(logits)), general.fit(logits), atol=1e-4)


def test_in_a_forest_the_e_step_is_the_circuits():
    layer = layer_of(TREE)
    plain, general = constraints_of(theory_of(TREE)), AnyAxioms(layer_circuit(kb_of(TREE), NAMES))
    odds = layer.posteriors(weights := random_logits(200) / 3).logit()
    labels = plain.entailed(partial_labels(layer, weights, 0.3))
    expected = layer.posteriors(weights, labels)
    assert torch.allclose(plain.expected(odds, labels), expected, atol=1e-6)
    assert torch.allclose(general.expected(odds, labels), expected, atol=1e-6)


@pytest.mark.parametrize("name", AXIOMS)
@pytest.mark.parametrize("kept", [1, 0.3])
def test_biases_are_the_base_rates_which_propagating_partial_labels_would_miss(name, kept):
    layer, weights = layer_of(AXIOMS[name]), torch.tensor([-2.0, -1, -1, 0, 0, -1]).expand(4000, -1)
    labels = partial_labels(layer, weights, kept)
    assert torch.allclose(layer.biases(labels).sigmoid(), layer.posteriors(weights[0]), atol=0.035)


def test_biases_are_finite_without_a_positive_and_refuse_forbidden_labels():
    layer = layer_of(TREE)
    assert layer.biases(torch.zeros(5, 6)).isfinite().all() and layer.biases(torch.ones(5, 6)).isfinite().all()
    with pytest.raises(InputError, match="forbids the labels of row 1"):
        layer.biases(torch.tensor([[1, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0]]))


@pytest.mark.parametrize(
    "more",
    [
        "DisjointClasses(:B :C)",
        "SubClassOf(owl:Thing :A)",
        "SubClassOf(owl:Thing ObjectOneOf(:bob)) ClassAssertion(:A :bob)",
        "ClassAssertion(ObjectAllValuesFrom(owl:topObjectProperty :A) :bob)",
        "SubClassOf(:F ObjectSomeValuesFrom(:r :A)) ObjectPropertyDomain(:r :C)",
        "DLSafeRule(Body(ClassAtom(:F Variable(:x))) Head(ClassAtom(:C Variable(:x))))",
    ],
)
def test_whatever_else_constrains_the_classes_is_compiled(more):
    theory = theory_of(f"{TREE} {more}")
    assert isinstance(theory, SavedCircuit) and theory.inclusions is None


def test_an_inconsistent_hierarchy_is_refused():
    with pytest.raises(InputError, match="permits no world"):
        theory_of(TREE + " ClassAssertion(:B :bob) ClassAssertion(ObjectComplementOf(:A) :bob)")


def test_classes_too_wide_to_fit_keep_their_hierarchy_and_name_the_rest():
    pick = random.Random(0).randrange
    tangle = " ".join(f"SubClassOf(:K{n} :K{pick(n)})" for n in range(1, 600) for _ in range(3))
    classes = [m.Class(f"urn:t#{name}") for name in (*NAMES, *(f"K{n}" for n in range(600)))]
    theory = class_constraints(kb_of(f"{TREE} {tangle} DisjointClasses(:B :C)", families=[["A", "F"]]), classes)
    assert isinstance(theory, SavedHierarchy) and not theory.exact
    assert theory.inclusions == class_constraints(kb_of(f"{TREE} {tangle}"), classes).inclusions
    assert theory.inexact_axioms == ["B DisjointWith C", "Exactly one of A, F"]


def test_all_classes_are_the_default_columns_and_a_saved_layer_stays_a_hierarchy(tmp_path):
    layer = WmcLayer.from_owl(source(TREE))
    assert layer.atoms == sorted([*NAMES, "Between"])
    layer.save(tmp_path / "tree.circuit")
    assert isinstance(WmcLayer.load(tmp_path / "tree.circuit")._constraints, PlainHierarchy)


def test_saving_replaces_a_circuit_and_nothing_else_unasked(tmp_path):
    layer, path = layer_of(TREE), tmp_path / "file"
    path.write_text("Ontology()")
    with pytest.raises(InputError, match="overwrite=True"):
        layer.save(path)
    assert path.read_text() == "Ontology()"
    layer.save(path, overwrite=True)
    layer_of(AXIOMS["disjoint"]).save(path)
    assert WmcLayer.load(path).fit(torch.zeros(6))[5] == 0


def test_the_manuals_recipe_for_hierarchical_labels_learns():
    page = (Path(__file__).parents[2] / "docs/layer.md").read_text(encoding="utf-8")
    recipe = re.search(r"## Hierarchical labels.*?```python\n(.*?)```", page, re.DOTALL)[1]
    torch.manual_seed(0)
    layer = WmcLayer.from_owl(source(AXIOMS["diamond"]))
    inputs = torch.randn(400, len(layer.atoms))
    labels = layer.most_probable(inputs)
    given = {"inputs": inputs[:300], "labels": labels[:300], "new_inputs": inputs[300:]}
    exec(recipe.replace('"functions.obo"', "ontology"), found := {"ontology": source(AXIOMS["diamond"]), **given})
    world = (found["posteriors"] > 0.5).float()
    assert (world == labels[300:]).float().mean() > 0.85
    assert layer(inputs[300:], world).isfinite().all()
