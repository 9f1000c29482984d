"""A knowledge base with easy parts, and one part that has no small circuit although its first worlds weigh most."""

import random

NS = "urn:example:"
EASY_POSTERIOR = 0.7 * 0.8 / (1 - 0.7 * 0.2)
"""Of Red(ann)."""


def write(folder, nodes=150, links=600, doubt=0.0005):
    """Linked nodes may not both be Red. The paths of the ontology and of its scores."""
    chance = random.Random(0)
    edges = [(node - 1, node) for node in range(1, nodes)] + [chance.sample(range(nodes), 2) for _ in range(links)]
    axioms = [
        "SubClassOf(:Red ObjectAllValuesFrom(:near ObjectComplementOf(:Red))) DisjointClasses(:Red :Blue)",
        *(f"ObjectPropertyAssertion(:near :n{a} :n{b})" for a, b in edges),
    ]
    scores = ["individual,class,probability", "ann,Red,0.7", "ann,Blue,0.2", "bob,Red,0.4", "n0,Red,0.6"]
    scores += (f"n{node},Red,{doubt}" for node in range(1, nodes))
    (folder / "graph.ofn").write_text(f"Prefix(:=<{NS}>) Ontology(\n" + "\n".join(axioms) + "\n)")
    (folder / "graph.csv").write_text("\n".join(scores))
    return folder / "graph.ofn", folder / "graph.csv"
