"""Estimates for hierarchies that have no circuit: their time, their errors, and how often the intervals are right."""

import numpy as np
from baobab_owl.engine import workload
from baobab_owl.logic.horn.core import Horn
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.functional import render
from baobab_owl.owl.loading import load
from baobab_owl.questions.query import Plan

from benchmarks.race import COMMAND

LOGITS = {"sharp": (3, -4, 1), "noisy": (1, -2, 2), "mistaken": (3, -4, 1)}
"""For a class that holds and for one that does not, and the deviation of the noise. Other scores are uniform."""
CASES = (
    ("hp.obo", 10, "sharp", []),
    ("cl-base.obo", 100, "sharp", []),
    ("cl-base.obo", 100, "sharp", ["--independent"]),
    ("hp.obo", 10, "noisy", []),
    ("hp.obo", 10, "uniform", []),
    ("cl-base.obo", 100, "noisy", []),
)
PIECES = ("cl-base.obo", 160, 20), ("hp.obo", 300, 12)
"""An ontology, the classes of a piece, and the number of pieces."""


def hierarchy(ontology):
    """All classes, and for each that has a superclass, those that it entails."""
    classes = sorted(each.iri for each in ontology.entities(m.Class) if each not in m.TOP_AND_BOTTOM)
    found = Horn([statement.axiom for statement in ontology.logical]).subsumers(list(map(m.Class, classes)))
    return classes, [{each.iri for each in own.expressions} for own in found if len(own.expressions) > 1]


def write_inputs(classes, above, individuals, kind, folder, rng):
    """Each is truly in a random class and what that entails. Ten labels are asserted, up to five of them true."""
    lines, labels = [",".join(["individual", *classes])], []
    for number in range(individuals):
        true, name = sorted(above[rng.integers(len(above))]), f"urn:example:i{number}"
        is_true = np.isin(classes, true)
        if kind in LOGITS:
            holds, fails, noise = LOGITS[kind]
            is_seen = np.isin(classes, list(above[rng.integers(len(above))])) if kind == "mistaken" else is_true
            scores = 1 / (1 + np.exp(-np.where(is_seen, holds, fails) - noise * rng.normal(size=len(classes))))
        else:
            scores = rng.uniform(0.01, 0.99, len(classes))
        lines.append(",".join([name, *(f"{each:.5f}" for each in scores.clip(1e-5, 1 - 1e-5))]))
        labels += (f"ClassAssertion(<{each}> <{name}>)" for each in rng.permutation(true)[:5])
        false = rng.choice(np.array(classes)[~is_true], 10 - min(len(true), 5), replace=False)
        labels += (f"ClassAssertion(ObjectComplementOf(<{each}>) <{name}>)" for each in false)
    (folder / "scores.csv").write_text("\n".join(lines))
    (folder / "labels.ofn").write_text("Ontology(\n" + "\n".join(labels) + "\n)")


def estimates(bench):
    """The time limit is the default one, since a longer one asks for smaller errors."""
    for name, individuals, kind, options in bench.some(CASES):
        path, folder = bench.file(name), bench.scratch
        write_inputs(*hierarchy(load(path, lean=True)), individuals, kind, folder, np.random.default_rng(0))
        words = path, folder / "labels.ofn", "--scores", folder / "scores.csv", *options
        (query,) = bench.race(bench.side(COMMAND, "query", *words, "--json", "--no-cache", statuses=(0, 3)))
        rows = query.answer().get("results", [])
        errors = [row["error"] for row in rows if "error" in row]
        quantiles = {"Median `error`": 0.5, "99th percentile": 0.99, "Largest": 1}
        yield {
            "Ontology": name,
            "Scores": ", ".join([kind, *(f"`{each}`" for each in options)]),
            "Individuals": individuals,
            "Rows": len(rows),
            "Estimated": len(errors),
            "Seconds": query,
            **{title: f"{np.quantile(errors, share):.3f}" if errors else "" for title, share in quantiles.items()},
        }


def first_round(work):
    """A schedule that gives every circuit up, the fit's too, and has no certified range to help it."""
    if not work.weigh:
        return [workload.Finished(None, [], None, given_up=not job.part.has_blanks) for job in work.jobs]
    work.precision, outcomes = 1.0, [{} for _ in work.jobs]
    for job in work.jobs:
        job.has_weights = False
    for index, copy, estimate in work.narrow(range(len(work.jobs))):
        outcomes[index][copy] = estimate
    return outcomes


def write_piece(ontology, above, size, path, rng):
    """Random classes under one class, with all above them. Its axioms name no other class that has a superclass."""
    below, classes = [], set()
    while len(below) < size:
        top = rng.choice(sorted(above[rng.integers(len(above))]))
        below = [each for each in above if top in each]
        below = below if len(below) < 5 * size else []
    for each in rng.permutation(len(below)):
        classes |= below[each] if len(classes) < size else set()
    others = set().union(*above) - classes
    axioms = (each.axiom for each in ontology.logical)
    kept = [each for each in axioms if (own := {c.iri for c in m.signature([each])}) & classes and not own & others]
    kept += (m.Declaration(m.Class(each)) for each in sorted(classes))
    path.write_text("Ontology(\n" + "\n".join(map(render, kept)) + "\n)")
    return sorted(classes), [each for each in below if each <= classes]


def compared(kb):
    """For each row that logic leaves open: the exact value, how far the estimate is off, and its error."""
    exact = Plan(kb, scope="scored classes").evaluate(kb)
    found = Plan(kb, scope="scored classes", schedule=first_round).evaluate(kb)
    pairs = zip(exact.results, found.results, strict=True) if exact.exact else ()
    return [(a.lower, abs(a.lower - b.lower_estimate), b.error) for a, b in pairs if 0 < a.lower < 1]


def coverage(bench):
    for name, size, pieces in bench.some(PIECES):
        ontology, rng, folder = load(bench.file(name), lean=True), np.random.default_rng(0), bench.scratch
        above, rows = hierarchy(ontology)[1], {kind: [] for kind in (*LOGITS, "uniform")}
        for _ in range(pieces):
            piece = write_piece(ontology, above, size, folder / "piece.ofn", rng)
            for kind, found in rows.items():
                write_inputs(*piece, 5, kind, folder, rng)
                found += compared(
                    knowledge_base(load(folder / "piece.ofn", folder / "labels.ofn"), [folder / "scores.csv"])
                )
        for kind, found in rows.items():
            exact, off, errors = np.transpose(found)
            yield {
                "Pieces of": name,
                "Scores": kind,
                "Rows": len(found),
                "Intervals that hold": f"{np.mean(off <= errors):.0%}",
                "For values from 0.03 to 0.97": f"{np.mean((off <= errors)[abs(exact - 0.5) < 0.47]):.0%}",
                "Median `error`": f"{np.median(errors):.3f}",
            }
