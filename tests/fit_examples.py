"""Small ontologies whose permitted assignments can be listed, tables of scores for them, and what a fit must meet."""

import numpy as np
from baobab_owl.owl import functional
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.tables import Rows
from circuit_examples import assignments

NS = "urn:example:"


def base(axioms, scores, classes=(), **options):
    """`scores` maps an individual to its scores by class."""
    names = dict.fromkeys([*classes, *(name for row in scores.values() for name in row)])
    text = " ".join([f"Prefix(:=<{NS}>)", *(f"Declaration(Class(:{name}))" for name in names), *axioms])
    rows = [[NS + who, NS + name, float(p)] for who, row in scores.items() for name, p in row.items()]
    table = Rows("scores", [["individual", "class", "probability"], *rows])
    return knowledge_base(functional.parse(text), scores=[table], **options)


def menu():
    """Axioms and scores. Only its unnamed drink shows that a red course is no white one."""
    axioms = [
        "FunctionalObjectProperty(:drink) DisjointClasses(:Red :White) SubClassOf(:Red ObjectHasValue(:from :rioja))",
        *(f"SubClassOf(:{each}Course ObjectSomeValuesFrom(:drink :{each}))" for each in ("Red", "White")),
        *(f"SubClassOf(:C{each} :{'Red' if each % 2 else 'White'}Course)" for each in range(14)),
    ]
    return axioms, {"a": {f"C{each}": 0.2 + each / 20 for each in range(14)}}


def bounds(result):
    return {(r.individual.removeprefix(NS), r.class_.removeprefix(NS)): (r.lower, r.upper) for r in result.results}


def propositional(rng, classes, kinds):
    """Axioms over C0, C1 and so on, and the (worlds, classes) assignments that they permit."""
    x, axioms = assignments(classes), []
    permitted = np.ones(len(x), bool)
    for child in range(1, classes):
        a, b = rng.choice(child, 2) if kinds != "cycles" else rng.choice(classes, 2)
        kind = rng.choice(["under", "under", "apart", "both", "either", "none"]) if kinds == "mixed" else kinds
        c, first, second = f":C{child}", f":C{a}", f":C{b}"
        axiom, holds = {
            "apart": (f"DisjointClasses({c} {first})", ~(x[:, child] & x[:, a])),
            "both": (
                f"EquivalentClasses({c} ObjectIntersectionOf({first} {second}))",
                x[:, child] == x[:, a] & x[:, b],
            ),
            "either": (f"SubClassOf({c} ObjectUnionOf({first} {second}))", x[:, child] <= x[:, a] | x[:, b]),
            "none": ("", True),
            "graph": (f"SubClassOf({c} ObjectIntersectionOf({first} {second}))", x[:, child] <= x[:, a] & x[:, b]),
        }.get(kind, (f"SubClassOf({c} {first})", x[:, child] <= x[:, a]))
        axioms.append(axiom)
        permitted &= holds
    return axioms, x[permitted]


def table(rng, rows, classes, blanks=0.0, spread=2.0):
    """Of logits about 0 with this spread."""
    scores = 1 / (1 + np.exp(-rng.normal(0, spread, (rows, classes)).clip(-60, 30)))
    return {
        f"i{row}": {f"C{column}": p for column, p in enumerate(line) if not column or rng.random() >= blanks}
        for row, line in enumerate(scores)
    }


def logit(p):
    return np.log(p) - np.log1p(-p)


def shortfall(worlds, gradient, marginals):
    """0 exactly if no move towards any world lowers a convex function with this gradient; else how much one could."""
    return -((worlds - marginals) @ gradient).min()
