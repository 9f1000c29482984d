"""Labels: assertions that settle a scored class, taken as values of its variable and not as axioms.

Both remove just the worlds that disagree, so this is always exact. It lets individuals with different labels share one
circuit. That circuit is larger than each of their own, so it is done only for several individuals, and only for those
of which nothing but named classes is said.
"""

import msgspec
import numpy as np
from numpy.typing import NDArray

from baobab_owl.circuit.counts import log_sigmoid
from baobab_owl.engine.fitting.weights import Weights
from baobab_owl.engine.part import individuals_in
from baobab_owl.engine.policy import DEFAULT
from baobab_owl.logic.abox import Assertion
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase


class Labels(msgspec.Struct, eq=False):
    rows: NDArray[np.intp] = msgspec.field(default_factory=lambda: np.empty(0, np.intp))
    """Of the scores."""
    signs: NDArray[np.int8] = msgspec.field(default_factory=lambda: np.empty(0, np.int8))

    def settle(self, weights: Weights) -> Weights:
        """Make each variable certain, and move the weight of its value into the offsets."""
        weights.offsets[self.rows] += log_sigmoid(self.signs * weights.logits[self.rows])
        weights.logits[self.rows] = self.signs * np.inf
        return weights


def without_labels(kb: KnowledgeBase) -> tuple[KnowledgeBase, Labels]:
    scores = kb.scores
    subjects: dict[m.Node, int] = {each: number for number, each in enumerate(scores.individuals)}
    classes: dict[m.Node, int] = {each: number for number, each in enumerate(scores.predicates)}
    edges = scores.object >= 0
    linked = {*scores.subject[edges].tolist(), *scores.object[edges].tolist()}
    found: dict[tuple[int, int], tuple[int, int]] = {}
    for position, statement in enumerate(kb.certain if len(subjects) >= DEFAULT.shapes else ()):
        match statement.axiom:
            case m.ClassAssertion(m.Class() as name, who) | m.ClassAssertion(
                m.ObjectComplementOf(m.Class() as name), who
            ):
                if who in subjects and name in classes:
                    sign = 1 if statement.axiom.expression is name else -1
                    found.setdefault((subjects[who], classes[name]), (position, sign))
            case axiom if isinstance(axiom, Assertion) and not isinstance(axiom, m.DifferentIndividuals):
                linked.update(subjects.get(each, -1) for each in individuals_in(axiom))
    entries = [(*atom, *label) for atom, label in found.items() if atom[0] not in linked]
    if len({entry[0] for entry in entries}) < DEFAULT.shapes:
        return kb, Labels()
    subject, predicate, positions, signs = np.array(entries).T
    wanted = subject * len(classes) + predicate
    keys = np.where(scores.family < 0, scores.subject.astype(np.int64) * len(classes) + scores.predicate, -1)
    order = np.argsort(keys, kind="stable")
    rows = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
    scored = keys[rows] == wanted
    taken = set(positions[scored].tolist())
    rest = [statement for position, statement in enumerate(kb.certain) if position not in taken]
    return kb.with_(certain=rest), Labels(rows[scored], signs[scored].astype(np.int8))
