"""Tiny problems that between them call every kernel with every type of argument, so that Numba caches them all."""

import numpy as np

from baobab_owl.circuit import kernel
from baobab_owl.circuit.covariance import SparseSystem
from baobab_owl.circuit.flat import TRUE, Builder, leaf
from baobab_owl.compilers.annealing import annealed
from baobab_owl.compilers.decomposition import decompose
from baobab_owl.compilers.topdown import compile_clauses
from baobab_owl.engine.classification import Order
from baobab_owl.engine.fitting.isotonic import isotonic
from baobab_owl.engine.sampling.clauses import Clause, Numbered
from baobab_owl.engine.sampling.islands import Islands
from baobab_owl.engine.sampling.sampler import Sampler
from baobab_owl.engine.sampling.tally import Tally
from baobab_owl.logic.horn import kernel as k
from baobab_owl.logic.horn.saturation import INTERPRETED, Saturation, integers
from baobab_owl.logic.horn.translation import Translation
from baobab_owl.owl import model as m


def _horn() -> None:
    saturation = Saturation(Translation([m.SubClassOf(m.NOTHING, m.THING)]))
    saturation.work = INTERPRETED
    contexts = saturation.contexts([k.TOP])
    saturation.revise([0], len(saturation.rules.clauses))
    saturation.run()
    saturation.audit()
    saturation.classes(contexts)
    saturation.find(int(contexts[0]), k.TOP)
    Order(integers([0]), integers([])).reduced()


def _sampler() -> None:
    prior: list[Clause] = [(-1, 2), (-3, -2), (1, 3, 4), (-4, -1), (-4, -3, 5)]
    known = [*prior, (2, 5)]
    theory = Numbered(facts=5, atoms=6, clauses=[*known, (-5, 6)], affirming=[6], denying=[-6])
    marginals, labels = np.array([0.9, 0.9, 0.9, 0.9, 0.5]), np.array([0, 0, 0, 0, np.inf])
    copy = Sampler(theory, known, prior, [], [0]).copy(marginals, labels)
    assert copy
    Islands(copy, 0, Tally()).round()


def _compiler() -> None:
    decomposition = decompose([(a, b, -(a + b)) for a in range(1, 6) for b in range(a + 1, 7)], 11)
    assert decomposition
    compile_clauses(annealed(decomposition))


def _circuits() -> None:
    builder = Builder(2)
    circuit = builder.circuit([builder.decision([(leaf(1), TRUE), (leaf(-1), leaf(2))])])
    for batch in (1, 8):
        logits = np.zeros((batch, 2))
        SparseSystem(circuit, [0, 1], 1000).solve(logits, logits + 1, logits, np.ones(batch, np.bool_))
        kernel.sweep(circuit, logits, np.ones((batch, 1)), np.zeros((batch, 2, 2)))
    isotonic(np.array([1.0, 0.0]), np.array([0]), np.array([1]), np.array([0, 2]), 1 << 30)


EXERCISES = {"sampling": _sampler, "reasoning": _horn, "evaluating": _circuits, "building circuits": _compiler}
"""The longest to compile first."""
