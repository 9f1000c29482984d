import json
import random
from collections import Counter
from dataclasses import replace

import pytest
import torch
from baobab_owl.errors import InputError
from baobab_owl.experiments import pizza_images, pizzaiolo
from baobab_owl.experiments.runs import run_seed
from baobab_owl.experiments.task import CONDITIONAL, INDEPENDENT
from baobab_owl.owl.loading import load

THIN = {"ThinAndCrispyBase": 1}
VEGETARIAN, MEATY = {"VegetarianPizza"}, {"NonVegetarianPizza"}
SPICY_VEGETARIAN = {"VegetarianPizza", "SpicyPizza", "SpicyVegePizza"}


@pytest.fixture(scope="module")
def ontology(shared):
    return shared / "ontologies" / "pizzaiolo.owl"


@pytest.fixture(scope="module")
def layers(ontology):
    classes = list(pizzaiolo.definitions(load(ontology)))
    assert len(classes) == 28
    return {regime: pizzaiolo.compile_layer(ontology, classes, regime) for regime in (pizzaiolo.CLOSED, pizzaiolo.OPEN)}


def posteriors(layer, parts):
    labels = pizzaiolo.label([Counter(parts)], layer).double()
    found = layer.posteriors(torch.zeros_like(labels), labels)[0].tolist()
    return {a.removesuffix("(pizza)"): p for a, p in zip(layer.atoms, found, strict=True) if a.endswith("(pizza)")}


@pytest.mark.parametrize(
    ("parts", "classes"),
    [
        ({"OliveTopping": 7, **THIN}, VEGETARIAN),
        ({"OliveTopping": 10, **THIN}, VEGETARIAN | {"GenerousPizza"}),
        ({"JalapenoPepperTopping": 3, "PeperonataTopping": 4, **THIN}, SPICY_VEGETARIAN),
        ({"JalapenoPepperTopping": 3, "PeperonataTopping": 5, **THIN}, SPICY_VEGETARIAN | {"VerySpicyPizza"}),
        ({"JalapenoPepperTopping": 4, **THIN}, SPICY_VEGETARIAN | {"VerySpicyPizza"}),
        ({"AnchovyTopping": 1, "OliveTopping": 2, "Italy": 1, **THIN}, MEATY | {"Napoletana", "RealItalianPizza"}),
        ({"AnchovyTopping": 1, "OliveTopping": 2, "Germany": 1, **THIN}, MEATY),
        (
            {"HamTopping": 1, "ParmesanTopping": 1, "DeepPanBase": 1},
            MEATY | {"CheesyPizza", "ProteinPizza", "ThickPizza"},
        ),
    ],
)
def test_closed_toppings_settle_every_defined_class(layers, parts, classes):
    found = posteriors(layers[pizzaiolo.CLOSED], parts)
    assert found == {name: float(name in classes) for name in found}


def test_open_toppings_leave_vegetarian_undecided(layers):
    assert 0 < posteriors(layers[pizzaiolo.OPEN], {"OliveTopping": 1, **THIN})["VegetarianPizza"] < 1
    assert posteriors(layers[pizzaiolo.OPEN], {"HamTopping": 1, **THIN})["VegetarianPizza"] == 0


def test_random_orders_have_one_to_ten_pieces():
    rng = random.Random(0)
    orders = [pizza_images.random_order([["HamTopping", "OliveTopping", "DeepPanBase"]], rng) for _ in range(500)]
    assert {sum(order[kind] for kind in pizza_images.TOPPINGS) for order in orders} == set(range(1, 11))


def publish(folder, orders):
    """Our own pictures, in the layout of the published data set."""
    rng = random.Random(0)
    for name in "images", "labels":
        (folder / name).mkdir()
    for number, order in enumerate(orders):
        pizza_images.render(Counter(order), rng).save(folder / "images" / f"img_{number:05}.png")
        boxes = {part: [[1, 2, 3, 4]] * count for part, count in order.items()}
        (folder / "labels" / f"img_{number:05}_bboxes.json").write_text(json.dumps(boxes))


def test_latent_classes_are_learned_from_a_data_set_on_disk(ontology, tmp_path):
    menu = [{"HamTopping": 4, "DeepPanBase": 1}, {"OliveTopping": 9, **THIN}, {"JalapenoPepperTopping": 5, **THIN}]
    publish(tmp_path, menu * 20)
    (tmp_path / "ontology").mkdir()
    (tmp_path / "ontology" / "pizzaiolo.xml").write_bytes(ontology.read_bytes())
    task = next(pizzaiolo.regimes(pizzaiolo.find_ontology(None, tmp_path), tmp_path))
    task.schedule = replace(task.schedule, batch=4)
    rows = {run.method: run.metrics for run in run_seed(task, 100)}
    ours = rows[CONDITIONAL]
    assert ours["macro F1"] > 0.75 > rows[INDEPENDENT]["macro F1"]
    assert ours["violation"] == 0 and rows[INDEPENDENT]["violation"] == 1


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("labels/img_00001_bboxes.json", '{"Pineapple": []}', r"img_00001_bboxes\.json: Pineapple is not a topping"),
        ("labels/img_00001_bboxes.json", "[1]", r"img_00001_bboxes\.json: expected class names"),
        ("images/img_00001.png", "no picture", r"cannot read the image .*img_00001\.png"),
    ],
)
def test_a_damaged_data_set_is_refused_by_file_name(tmp_path, file, content, message):
    publish(tmp_path, [{"HamTopping": 1, **THIN}] * 2)
    (tmp_path / file).write_text(content)
    with pytest.raises(InputError, match=message):
        list(pizza_images.read_published(tmp_path)[1])


def test_a_missing_ontology_names_the_ways_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"--ontology.*--data"):
        pizzaiolo.find_ontology(None, None)
