import random

from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.oracle import Oracle
from baobab_owl.graphs import reach
from baobab_owl.logic.separation import entangles
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import Assumptions
from baobab_owl.questions.explain.premises import Premises
from reference import generator


def compare(seed):
    """Counts the consistent and the inconsistent subsets on which a used oracle agrees with a new one."""
    rng = random.Random(seed)
    stated = generator.generate(seed, style="deep").axioms("certain")
    axioms = [each for each in stated if not isinstance(each, m.DatatypeDefinition)]
    used, outcomes = Oracle([], axioms), []
    for _ in range(10):
        on = [position for position in range(len(axioms)) if rng.random() < 0.85]
        core = used.clash(on)
        assert set(core or ()) <= set(on)
        new = Oracle([axioms[position] for position in (on if core is None else core)], [])
        if (new.clash([]) is None) != (core is None):
            assert used.inexact or new.inexact, (seed, on)
        outcomes.append(core is None)
    return outcomes


def test_what_an_oracle_keeps_never_changes_an_answer():
    outcomes = [outcome for seed in range(32) for outcome in compare(seed)]
    assert min(outcomes.count(True), outcomes.count(False)) > 30


def test_explanations_and_the_compiler_agree_on_who_can_be_taken_apart():
    """One goes by single axioms, the other by the clauses of them all."""
    seen = set()
    for seed in range(150):
        kb = generator.generate(seed).knowledge_base().with_(uncertain=[], assumptions=Assumptions())
        compiler, links = Compiler(kb, kb.scores, None), Premises(kb).links
        seen.add(entangled := any(entangles(each.axiom) for each in kb.certain))
        for part in () if entangled else compiler.components:
            assert set(part) == set(reach(part[:1], links)), seed
    assert seen == {True, False}
