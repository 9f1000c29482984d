"""The most probable world in which every uncertain axiom holds, as it does for any other tool that reads them."""

from dataclasses import replace

import numpy as np

from baobab_owl.circuit import worlds
from baobab_owl.inference.compile import compile_atoms
from baobab_owl.inference.results import Answer
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, circuit_weights


def most_probable_classes(kb: KnowledgeBase) -> tuple[Answer, list[m.ClassAssertion]]:
    """The scored class atoms that are true in that world. The answer is inconsistent if there is no such world."""
    held = replace(kb, certain=[*kb.certain, *(axiom.statement for axiom in kb.uncertain)], uncertain=[])
    atoms = list(kb.scores.by_atom())
    compiled = compile_atoms(held, atoms)
    weights = circuit_weights(kb.scores.probability, compiled.families)
    [world], [log_weight] = worlds.most_probable(compiled.circuit, weights[np.newaxis])
    answer = compiled.result
    if log_weight == -np.inf:
        answer.consistent = False
        if kb.uncertain:
            answer.notes.append("Classes are asserted with every uncertain axiom held true, as other tools read them.")
        return answer, []
    return answer, [
        atom for atom, true in zip(atoms, world, strict=True) if true and isinstance(atom, m.ClassAssertion)
    ]
