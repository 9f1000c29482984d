"""The present code beside the last release, on jobs that the release was measured with."""

import compileall
import io
import math
import subprocess
import sys
import tarfile

from benchmarks import inputs
from benchmarks.compiling import CLOSED
from benchmarks.interfaces import PIZZA, TOPPINGS
from benchmarks.race import EXAMPLES, ROOT, ratio

RELEASE = "b1a48e6"
STEADY = 1.0
"""A short job is repeated until each side has run for so many seconds."""


def unpacked(bench):
    """The release's source. Numba keeps its kernels there, so `--data` saves compiling them again."""
    if not (folder := bench.data / RELEASE).exists():
        archive = subprocess.check_output(["git", "archive", f"{RELEASE}:python"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=1)
    return folder


def examples():
    clinic = [EXAMPLES / "clinic.ofn", "--scores", EXAMPLES / "clinic-scores.csv"]
    pizza = [*PIZZA, "--scores", TOPPINGS, *CLOSED]
    yield "`query`: the paper's example", ["query", EXAMPLES / "paper.ofn"]
    yield "`query`: the clinic", ["query", *clinic]
    yield "`check`: the clinic", ["check", *clinic]
    yield "`query`: ten toppings", ["query", *pizza]
    yield "`explain`: ten toppings", ["explain", *pizza, "--individual", "myPizza", "--class", "SpicyPizza"]


def queries(bench):
    folder, grid = bench.scratch, inputs.network(4, 20)
    yield "a transitive property, 136 edges", [inputs.ontology(folder / "grid.ofn", grid.axioms), "--class", "reaches"]
    ontology, scores = inputs.linked(folder, 1000, lambda number: (number - 1) // 2)
    yield "a tree of 1,000 scored individuals", [ontology, "--scores", scores]
    for name, ending, count, scored in (
        ("sio.owl", "", 1, 20),
        ("galen.owl", "", 1, 20),
        ("pizza-2.0.0.owl", "Topping", 10_000, 40),
        ("pato.obo", "", 10_000, 40),
    ):
        classes = inputs.some_classes(path := bench.file(name), scored, ending)
        scores = inputs.wide_table(folder / "wide.csv", count, classes)
        yield f"{name}, {count:,} × {scored} scores", [path, "--scores", scores, *inputs.asking(classes)]
    pizza, scores = inputs.pizza(folder, 30, inputs.some_classes(PIZZA[0], 16, "Topping"))
    yield "30 unlike toppings, closed", [PIZZA[0], pizza, "--scores", scores, "--individual", "pizza", *CLOSED]


def pizzas(bench):
    for name in ("pizzaiolo.owl", "pizza-2.0.0.owl"):
        for count in (3, 30):
            pizza, _ = inputs.pizza(bench.scratch, count, inputs.some_classes(bench.file(name), 2, "Topping"))
            members = (inputs.NAMESPACE + each for each in ("pizza", *(f"t{number}" for number in range(count))))
            words = [bench.file(name), pizza, *(word for each in members for word in ("--individual", each))]
            yield f"{name}, {count} toppings, open", words
            yield f"{name}, {count} toppings, closed", [*words, *CLOSED]


def jobs(bench):
    yield from examples()
    yield from ((f"`query`: {title}", ["query", *words]) for title, words in queries(bench))
    yield from ((f"`compile`: {title}", ["compile", *words]) for title, words in pizzas(bench))


def agree(old, new):
    """Where both are exact."""
    if not (old.get("exact") and new.get("exact")):
        return True
    masses = (each.get("log_mass") or 0.0 for each in (old, new))
    return old.get("models") == new.get("models") and math.isclose(*masses, rel_tol=1e-6, abs_tol=1e-9)


def release(bench):
    def side(source, words):
        line = sys.executable, "-P", "-m", "baobab_owl", *words, "--json", "--no-cache"
        return bench.side(*line, source=source, environment={"PYTHONPATH": str(source)})

    source = unpacked(bench)
    for title, words in bench.some(jobs(bench)):
        variants = [[*words, "--independent"], words] if "--scores" in words else [words]
        old, *new = sides = bench.race(side(source, words), *(side(ROOT / "python", each) for each in variants))
        while not bench.runs and all(each.finished and sum(each.times) < STEADY for each in sides):
            bench.race(*sides)
        assert agree(old.answer(), new[0].answer()), f"{title}: the answers differ"
        same, *fitted = (f"{each} ({ratio(each, old, 2)})" for each in new)
        yield {"Job": title, "Release": old, "Present": same, "With the fit": "".join(fitted)}
