"""The plugin in a real Protégé: how soon a changed score shows, and what the bridge adds to the Python API's time.

Times in Protégé run from the user's action until the view shows the answer.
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
from uuid import uuid4

import baobab_owl
import psutil

ROOT = Path(__file__).resolve().parents[1]
harness = runpy.run_path(str(ROOT / "tests/protege/harness.py"))

UNIVERSITY = "http://www.lehigh.edu/~zhp2/2004/0401/univ-bench.owl"
STUDENT = f"<{UNIVERSITY}#Student>"
JOINS = f"ObjectPropertyAssertion(<{UNIVERSITY}#worksFor> {{}} <http://www.Department0.University0.edu>)"
STANDS_APART = f"ClassAssertion({STUDENT} {{}})"


def seconds(protege: Any, action: Callable[[], object]) -> float:
    """The action starts once Protégé has finished with whatever came before."""
    java = psutil.Process(protege.process.pid)
    harness["until"](lambda: java.cpu_percent(0.3) < 5)
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def seconds_until(protege: Any, action: Callable[[], object], view: str, words: str) -> float:
    protege.watch(f"{view}/Status", words)
    return seconds(protege, lambda: (action(), protege.await_watched()))


def refresh(protege: Any, shared: Path, folder: Path, rounds: int) -> list[float]:
    protege.open(shutil.copyfile(shared / "ontologies/pizzaiolo.owl", folder / "pizzaiolo.owl"))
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
    times = []
    for score in (f"{0.1 + number / 1000:.3f}" for number in range(rounds)):
        edit = partial(protege.edit_cell, "Evidence", *place, score)
        times.append(seconds_until(protege, edit, "Posteriors", "Circuit reused"))
        assert protege.column("Posteriors", "Score")["VegetarianPizza"] == score
    return times


def overhead(protege: Any, shared: Path, folder: Path, rounds: int) -> dict[str, list[tuple[float, float]]]:
    """Seconds in the API and in Protégé. An edit before each pair means that neither has the answer already."""
    for file in (shared / "ontologies/lubm").iterdir():
        # Protégé links an import only if it is named by the ontology's own IRI.
        (folder / file.name).write_text(file.read_text().replace("http://localhost:8484/univ-bench.owl", UNIVERSITY))
    path = folder / "university0-0.owl"
    protege.open(path)
    protege.select("student")
    protege.sees("Posteriors/Status", "Exact")
    query = (partial(baobab_owl.query, classes=STUDENT), "Posteriors", "Status/Refresh", "Exact")
    cases = {
        "Query a class, after an edit to the department": (JOINS, *query),
        "Query a class, after an edit that touches none of it": (STANDS_APART, *query),
        "Check, after an edit to the department": (JOINS, baobab_owl.check, "Compilability", "Check", "Checked"),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
    for number in range(rounds + 1):
        for name, (edit, ask, view, button, word) in cases.items():
            protege.add(f"Ontology({edit.format(f'<urn:newcomer:{uuid4()}>')})")
            protege.save(path, "rdfxml")
            protege.sees("Posteriors/Status", "has changed")
            in_python = seconds(protege, partial(ask, path))
            in_protege = seconds_until(protege, partial(protege.click, f"{view}/{button}"), view, word)
            if number:  # the first round starts the workers
                times[name].append((in_python, in_protege))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the folder of public ontologies")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["OMP_NUM_THREADS"] = "1"  # as under Protégé
        os.environ["BAOBAB_CACHE"] = str(folder / "cache")
        own_cache = {"BAOBAB_CACHE": str(folder / "plugin-cache")}
        with harness["running"](folder / "home", environment=own_cache, quick_start=False) as protege:
            pairs = overhead(protege, arguments.shared, folder, arguments.rounds)
            refreshes = refresh(protege, arguments.shared, folder, 3 * arguments.rounds)
    print("| Pizzaïolo, ten toppings | Median | Slowest | Median / 200 ms |\n|---|---|---|---|")
    middle, slowest = 1000 * median(refreshes), 1000 * max(refreshes)
    print(f"| A changed score, circuit reused | {middle:.0f} ms | {slowest:.0f} ms | {middle / 200:.2f} |")
    print("\n| LUBM department | Python API | Protégé | Protégé / API |\n|---|---|---|---|")
    for name, times in pairs.items():
        api, plugin = (median(column) for column in zip(*times, strict=True))
        print(f"| {name} | {api:.2f} s | {plugin:.2f} s | {median(b / a for a, b in times):.2f} |")


if __name__ == "__main__":
    main()
