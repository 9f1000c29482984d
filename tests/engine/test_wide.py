"""The top-down route against the SDD's."""

import random

import numpy as np
import pytest
from baobab_owl.circuit.counts import log_counts_at, marginals_at, model_counts
from baobab_owl.circuit.smoothing import Scopes, smooth
from baobab_owl.engine.bounds import Circuits
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.refinement import Refinement
from baobab_owl.engine.wide import Wide
from baobab_owl.owl import model as m
from baobab_owl.questions.compile import compile_atoms, compile_bounds
from baobab_owl.questions.explain.facts import Facts
from baobab_owl.questions.explain.subsets import Clauses
from reference.cases import Case, parse
from reference.crowds import crowd
from reference.generator import generate

AT_ONCE, NEVER = Policy(top_down=0), Policy(top_down=None)
SIDES = "entailing", "doubting", "possible", "refuting"


def hierarchy(seed, classes, scored=0.5, parents=(1, 1, 2, 3)):
    """One individual under a random hierarchy with a few disjoint and defined classes."""
    rng = random.Random(seed)
    lines = [f"SubClassOf(:C{i} :C{rng.randrange(i)})" for i in range(1, classes) for _ in range(rng.choice(parents))]
    for i in range(classes, classes + 3):
        a, b, c, d = (f":C{each}" for each in rng.sample(range(classes // 2, classes), 4))
        kind = rng.choice(["Intersection", "Union"])
        lines += f"DisjointClasses({a} {b})", f"EquivalentClasses(:C{i} Object{kind}Of({c} {d}))"
    lines += (f"score 0.5 ClassAssertion(:C{i} :a)" for i in range(classes + 3) if rng.random() < scored)
    return parse("\n".join(lines))


def memberships(kb, individuals):
    return [m.ClassAssertion(name, each) for each in individuals for name in kb.ontology.entities(m.Class)]


def solved_by(policy, kb, goals, wanted):
    compiler = Compiler(kb, kb.scores, (), goals, policy=policy)
    compiler.join_parts()
    (part,) = compiler.parts()
    loop = Refinement(compiler.grounder, part, goals, wanted)
    solved = compiler.noted(loop, loop.projection(only_clauses=True))
    return solved, len(part.facts), bool(compiler.inexact())


def agree(case, wanted="both"):
    """Whether the case reached the top-down compiler. If so, all that it answers must be what the SDD does."""
    kb = case.knowledge_base()
    goals = [*case.axioms("ask"), *memberships(kb, kb.individuals[:2])]
    wide, facts, inexact = solved_by(AT_ONCE, kb, goals, wanted)
    if not isinstance(wide, Wide):
        return False
    plain, _, plain_inexact = solved_by(NEVER, kb, goals, wanted)
    assert inexact == plain_inexact
    assert wide.is_inconsistent() == plain.is_inconsistent()
    if wide.is_inconsistent():
        return True
    logits = np.random.default_rng(0).normal(0, 3, (4, facts))
    logits[0, ::5] = -np.inf
    first, second = (Circuits.of(each, [0] * len(goals), False) for each in (wide, plain))
    assert first.never_entailed().tolist() == second.never_entailed().tolist()
    weighty = np.isfinite(log_counts_at(second.permitted, logits)[:, 0])
    shown = ~first.never_entailed() | (wanted != "entailed")
    found, right = (np.array(each.bounds(logits[weighty]))[..., shown] for each in (first, second))
    assert found == pytest.approx(right, rel=1e-9, abs=0)
    assert np.array_equal(found[0] == 1, right[0] == 1)
    if wanted != "entailed":
        assert first.always_possible().tolist() == second.always_possible().tolist()
        found, right = wide.circuit(*SIDES), plain.circuit(*SIDES)
        assert model_counts(found) == model_counts(right)
        assert log_counts_at(found, logits) == pytest.approx(log_counts_at(right, logits), abs=1e-9)
        scopes = Scopes(found)
        assert {scopes.sizes[scopes.of_node[root]] for root in found.roots if root} <= {facts}
    return True


@pytest.mark.parametrize("wanted", ["both", "entailed", "possible"])
def test_hierarchies_have_the_same_bounds(wanted):
    assert all(agree(hierarchy(seed, 50), wanted) for seed in range(5))


def test_crowds_have_the_same_bounds():
    assert all(agree(crowd(seed)) for seed in (0, 2, 3, 5, 7, 8, 11, 12, 13, 14, 16, 17, 19))


def test_generated_cases_have_the_same_bounds():
    assert all(agree(generate(seed, style=style)) for seed in range(12) for style in ("wide", "counting"))


def test_batches_of_indicators_are_joined():
    kb = hierarchy(0, 130).knowledge_base()
    goals = memberships(kb, kb.individuals)
    (wide, facts, _), (plain, _, _) = (solved_by(policy, kb, goals, "both") for policy in (AT_ONCE, NEVER))
    halves = [solved_by(AT_ONCE, kb, some, "both")[0] for some in (goals[:60], goals[60:])]
    whole, right = (Circuits.of(each, [0] * len(goals), False) for each in (wide, plain))
    joined = Circuits.joined([Circuits.of(each, [0] * len(each.affirming), False) for each in halves])
    assert len(whole.indicated) > 1
    logits = np.random.default_rng(0).normal(0, 2, (3, facts))
    for found in (whole, joined):
        assert np.array(found.bounds(logits)) == pytest.approx(np.array(right.bounds(logits)), rel=1e-9)
    assert model_counts(wide.circuit("entailing")) == model_counts(plain.circuit("entailing"))


def test_a_layer_has_the_same_roots():
    kb = hierarchy(1, 40).knowledge_base()
    atoms, queries = list(kb.scores.by_atom()), memberships(kb, kb.individuals)
    found, right = (compile_bounds(kb, atoms, queries, policy).circuit for policy in (AT_ONCE, NEVER))
    logits = np.random.default_rng(0).normal(0, 2, (3, len(atoms)))
    assert found.is_smooth and not right.is_smooth
    assert log_counts_at(found, logits) == pytest.approx(log_counts_at(right, logits))
    assert marginals_at(found, logits)[1] == pytest.approx(marginals_at(right, logits)[1])


def test_one_pass_gives_the_influence_of_each_fact():
    case = hierarchy(2, 40)
    extreme = (f"score {p} ClassAssertion(:X{i} :a)\nSubClassOf(:X{i} :C{9 + i})" for i, p in enumerate([0, 1e-300, 1]))
    family = "SubClassOf(:F :C7)\nfamily 0.3 ClassAssertion(:F :a)\nfamily 0.7 ClassAssertion(:G :a)"
    kb = Case((*case.lines, *parse("\n".join([*extreme, family])).lines)).knowledge_base()
    for goal in memberships(kb, kb.individuals)[::6]:
        found, right = (Facts(kb, [goal], policy) for policy in (AT_ONCE, NEVER))
        assert found.circuit.is_smooth
        everything = range(len(found.logits))
        expected = np.array(right.bounds_if(everything))
        assert np.array(found.bounds_if(everything)) == pytest.approx(expected, rel=1e-8, abs=0, nan_ok=True)


def test_a_solver_finds_the_worlds_of_each_root():
    family = parse("SubClassOf(:F :C7)\nfamily 0.3 ClassAssertion(:F :a)\nfamily 0.7 ClassAssertion(:G :a)")
    kb = Case((*hierarchy(3, 16).lines, *family.lines)).knowledge_base()
    for goal in memberships(kb, kb.individuals)[::3]:
        facts = Facts(kb, [goal], AT_ONCE)
        assert facts.circuit.is_smooth
        for root, count in enumerate(model_counts(facts.circuit)):
            world, found = facts.some_world(clauses := Clauses(), root), 0
            while model := clauses.model():
                found += 1
                clauses.sat.add_clause([-model[variable - 1] for variable in world])
            assert found == count


def test_only_a_wide_hierarchy_is_compiled_top_down():
    for classes, is_wide in ((30, False), (250, True)):
        kb = hierarchy(0, classes, scored=1, parents=(1, 1, 2)).knowledge_base()
        circuit = compile_atoms(kb, list(kb.scores.by_atom())).circuit
        assert (smooth(circuit) is circuit) == is_wide


def test_the_figures_are_those_of_the_circuit_written_out():
    rows = "".join(f"score 0.5 ClassAssertion(:{name} :{each})\n" for name in "ABC" for each in "abc")
    kb = parse(f"SubClassOf(:A :B)\n{rows}score 0.5 ClassAssertion(:D :d)").knowledge_base()
    compiled = compile_atoms(kb, list(kb.scores.by_atom()))
    circuit, result = compiled.circuit, compiled.result
    assert (result.models, result.nodes, result.size) == (str(6**3 * 2), circuit.nodes, circuit.size)
