"""The plugin in a real Protégé: how soon a changed score shows, and what the bridge adds to the Python API's time.

Times in Protégé run from the user's action until the view holds the answer, and include the driver's polling.
"""

import argparse
import os
import runpy
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import baobab_owl

ROOT = Path(__file__).resolve().parents[1]
harness = runpy.run_path(str(ROOT / "tests/protege/harness.py"))

STUDENT = "<http://www.lehigh.edu/~zhp2/2004/0401/univ-bench.owl#Student>"


def seconds(action: Callable[[], object], finished: Callable[[], bool] = lambda: True) -> float:
    started = time.perf_counter()
    action()
    while not finished():
        time.sleep(max(0.003, (time.perf_counter() - started) / 100))
    return time.perf_counter() - started


def refresh(protege: Any, shared: Path, folder: Path, rounds: int) -> list[float]:
    protege.open(shutil.copy(shared / "ontologies/pizzaiolo.owl", folder))
    protege.add((ROOT / "ontologies/pizzaiolo/my-pizza.ttl").read_text())
    protege.import_scores(ROOT / "ontologies/pizzaiolo/toppings.csv")
    protege.click("Compilability/Unique names")
    protege.click("Compilability/Closed/Add…")
    protege.pick("OWLObjectPropertySelectorPanel", ["hasTopping"])
    protege.click("Close properties/Add")
    protege.select("myPizza")
    protege.click("Evidence/Add class…")
    protege.pick("OWLClassSelectorPanel", ["VegetarianPizza"])
    protege.click("Score a class/Add")
    protege.shows("Posteriors", "Score", {"VegetarianPizza": "0.500"})
    place = protege.place("Evidence", "VegetarianPizza", "Score")

    def shown(score: str) -> bool:
        return bool(protege.column("Posteriors", "Score")["VegetarianPizza"] == score)

    times = []
    for score in (f"{0.1 + number / 1000:.3f}" for number in range(rounds)):
        times.append(seconds(partial(protege.edit_cell, "Evidence", *place, score), partial(shown, score)))
        assert "Circuit reused" in protege.text("Posteriors/Status")
    return times


def overhead(protege: Any, shared: Path, folder: Path, rounds: int) -> dict[str, list[tuple[float, float]]]:
    """Seconds in the API and in Protégé. An edit before each pair means that neither has the answer or the circuit."""
    path = shutil.copytree(shared / "ontologies/lubm", folder / "lubm") / "university0-0.owl"
    protege.open(path)
    protege.select("Student")
    protege.sees("Posteriors/Status", "Exact")
    cases = {
        "Query one class": (partial(baobab_owl.query, classes=STUDENT), "Posteriors", "Status/Refresh", "Exact"),
        "Check": (baobab_owl.check, "Compilability", "Check", "Checked"),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
    for number in range(rounds + 1):
        for name, (ask, view, button, word) in cases.items():
            newcomer = f"<urn:newcomer:{len(name)}:{number}>"
            protege.add(f"Ontology(ClassAssertion({STUDENT} {newcomer}))")
            protege.save(path, "rdfxml")
            protege.sees("Posteriors/Status", "has changed")
            in_python = seconds(partial(ask, path))
            in_protege = seconds(partial(protege.click, f"{view}/{button}"), partial(says, protege, view, word))
            if number:  # the first round starts the workers
                times[name].append((in_python, in_protege))
    return times


def says(protege: Any, view: str, word: str) -> bool:
    return word in protege.text(f"{view}/Status")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the folder of public ontologies")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["BAOBAB_CACHE"] = str(folder / "cache")
        with harness["running"](folder / "home", quick_start=False) as protege:
            refreshes = refresh(protege, arguments.shared, folder, 3 * arguments.rounds)
            pairs = overhead(protege, arguments.shared, folder, arguments.rounds)
    print("| Pizzaïolo, ten toppings | Median | Slowest | Median / 200 ms |\n|---|---|---|---|")
    middle, slowest = 1000 * median(refreshes), 1000 * max(refreshes)
    print(f"| A changed score, circuit reused | {middle:.0f} ms | {slowest:.0f} ms | {middle / 200:.2f} |")
    print("\n| LUBM department | Python API | Protégé | Protégé / API |\n|---|---|---|---|")
    for name, times in pairs.items():
        api, plugin = (median(column) for column in zip(*times, strict=True))
        print(f"| {name} | {api:.2f} s | {plugin:.2f} s | {median(b / a for a, b in times):.2f} |")


if __name__ == "__main__":
    main()
