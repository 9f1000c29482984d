"""The plugin in a real Protégé: how soon answers show, what the bridge adds, and how long the editor is held.

Times in Protégé run from the user's action until the view shows the answer.
"""

import math
import os
import random
import runpy
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from uuid import uuid4

import baobab_owl
import psutil

from benchmarks.race import ROOT, SHARED, Bench

harness = runpy.run_path(str(ROOT / "tests/protege/harness.py"))

PATIENTS = 5000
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


def refresh(protege: Any, folder: Path, rounds: int) -> list[float]:
    protege.open(shutil.copyfile(SHARED / "pizzaiolo.owl", folder / "pizzaiolo.owl"))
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


def overhead(protege: Any, folder: Path, rounds: int) -> dict[str, list[tuple[float, float]]]:
    """Seconds in the API and in Protégé. An edit before each pair means that neither has the answer already."""
    path = harness["copy_public"](SHARED / "lubm/university0-0.owl", folder)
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


def planted(folder: Path) -> tuple[Path, set[str]]:
    """A noisy classifier's scores for the clinic's diagnoses and signs, and the ten whose confident scores clash."""
    chance = random.Random(0)
    truths = [(0, 0, 0, 0, 0), (1, 0, 0, 0, 1), (0, 1, 0, 1, 0), (0, 1, 0, 1, 1), (0, 0, 1, 1, 1), (0, 0, 0, 1, 0)]
    contradictions = [(1, 1, 0, 1, 1), (0, 1, 0, 0, 0), (0, 0, 1, 1, 0), (0, 1, 1, 1, 1), (1, 0, 0, 0, 0)]
    wrong = dict(zip(chance.sample(range(PATIENTS), 10), 2 * contradictions, strict=True))
    lines = ["individual,Cold,Flu,Pneumonia,Fever,Cough"]
    for number in range(PATIENTS):
        if number in wrong:
            scores = [abs(holds - chance.uniform(0.01, 0.1)) for holds in wrong[number]]
        else:
            scores = [1 / (1 + math.exp(-chance.gauss(3 if holds else -3, 1))) for holds in chance.choice(truths)]
        lines.append(",".join([f"p{number}", *(f"{score:.4f}" for score in scores)]))
    (folder / "patients.csv").write_text("\n".join(lines))
    return folder / "patients.csv", {f"p{number}" for number in wrong}


def review_loop(protege: Any, folder: Path) -> Iterator[dict]:
    """Each step runs until the last answer that it causes is on the screen."""
    table, wrong = planted(folder)
    protege.open(shutil.copyfile(ROOT / "ontologies/clinic.ofn", folder / "clinic.ofn"))
    protege.longest_event()
    importing = seconds(protege, partial(protege.import_scores, table))
    held, _ = protege.longest_event()
    yield {"Step": "Import the table", "Until the answer, s": f"{importing:.2f}", "Longest event, ms": f"{held:.0f}"}

    def step(name: str, action: Callable[[], object], view: str | None = None) -> dict:
        def timed() -> None:
            protege.longest_event()
            action()
            if view:
                protege.await_watched()

        if view:
            protege.watch(f"{view}/Status", "Exact")
        elapsed = seconds(protege, timed)
        seconds(protege, lambda: None)
        held, _ = protege.longest_event()
        return {"Step": name, "Until the answer, s": f"{elapsed:.2f}", "Longest event, ms": f"{held:.0f}"}

    def scroll(view: str) -> None:
        rows = protege.row_count(view)
        for row in range(0, rows, rows // 100):
            protege.scroll_to(view, row)

    def decide(first: int, last: int, key: str) -> None:
        protege.select_rows("Review", first, last)
        protege.press("Review", key)

    protege.view("Review")
    protege.sees("Review", f"{5 * PATIENTS:,} open scores")
    rows = protege.table("Review")
    found = len(wrong & {row["Individual"] for row in rows[:10]})
    yield {"Step": f"The first ten rows hold {found} of the ten", "Until the answer, s": "", "Longest event, ms": ""}
    yield step("Scroll through Review", partial(scroll, "Review"))
    yield step("Reject one row", partial(decide, 0, 0, "r"), "Review")
    protege.click_cell("Review", -1, list(rows[0]).index("Posterior"), 1)
    protege.click_cell("Review", -1, list(rows[0]).index("Posterior"), 1)
    yield step("Accept 1,000 rows", partial(decide, 0, 999, "a"), "Review")
    assert protege.row_count("Review") == 5 * PATIENTS - 1001
    protege.view("Posteriors")
    protege.select("Cough")
    harness["until"](lambda: protege.row_count("Posteriors") >= PATIENTS)
    protege.select_rows("Posteriors", 0, 999)
    yield step("Pin 1,000 rows", partial(protege.click, "Posteriors/True"), "Posteriors")
    protege.sees("Posteriors/Pins", "997 more")
    yield step("Scroll through Posteriors", partial(scroll, "Posteriors"))


@contextmanager
def editor(folder: Path) -> Iterator[Any]:
    os.environ["BAOBAB_CACHE"] = str(folder / "cache")
    own_cache = {"BAOBAB_CACHE": str(folder / "plugin-cache")}
    with harness["running"](folder / "home", environment=own_cache, quick_start=False) as running:
        yield running


def protege(bench: Bench) -> Iterator[dict]:
    rounds = bench.runs or 3
    with editor(bench.scratch) as running:
        for name, times in overhead(running, bench.scratch, rounds).items():
            api, plugin = (median(column) for column in zip(*times, strict=True))
            yield {"Action": f"LUBM: {name}", "Protégé": f"{plugin:.2f}", "Python": f"{api:.2f}"}
        changed = median(refresh(running, bench.scratch, 3 * rounds))
        yield {"Action": "Pizzaïolo: Change a score", "Protégé": f"{changed:.2f}"}


def review(bench: Bench) -> Iterator[dict]:
    with editor(bench.scratch) as running:
        yield from review_loop(running, bench.scratch)
