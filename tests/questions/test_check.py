import random
from pathlib import Path

import pytest
from baobab_owl import cache, codes
from baobab_owl.engine.policy import Policy
from baobab_owl.engine.workload import Workload, in_turn
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import load
from baobab_owl.owl.model import NamedIndividual
from baobab_owl.owl.tables import Rows
from baobab_owl.questions.check.steps import check
from baobab_owl.questions.compile import compile_atoms
from baobab_owl.questions.query import query
from owl_examples import T, ofn


def knowledge(axioms, *rows, **options):
    scores = [Rows("scores", [["individual", "class", "probability"], *rows])] if rows else []
    return knowledge_base(load(ofn(axioms)), scores=scores, **options)


def answers(axioms, *rows, patience=1, **options):
    return list(check(knowledge(axioms, *rows, **options), policy=Policy(patience=patience)))


def tangle(size):
    pick = random.Random(0).randrange
    return " ".join(f"SubClassOf(:C{n} :C{pick(n)})" for n in range(1, size) for _ in range(3))


def test_the_last_answer_is_whole():
    *_, result = answers(
        """SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:A ObjectAllValuesFrom(:r ObjectComplementOf(:B)))
        SubClassOf(:C :B) ClassAssertion(:B :a) ObjectPropertyAssertion(:r :b :c)""",
        ["a", "C", 0.5],
    )
    assert (result.consistent, result.exact, result.compilable, result.logic) == (True, True, True, "ALC")
    assert (result.unsatisfiable_classes, result.parts) == ([T + "A"], 2)
    assert [circuit.models for circuit in result.circuits] == ["2", "3"]


def test_an_answer_that_is_cut_short_promises_nothing_and_says_what_costs():
    edges = " ".join(f"ObjectPropertyAssertion(:r :hub :f{number})" for number in range(4))
    axioms = f"SubClassOf(:B :C) SubClassOf(:A ObjectMaxCardinality(2 :r :B)) {edges}"
    steps = answers(axioms, ["f0", "B", 0.5], ["f1", "B", 0.5], patience=0)
    assert (steps[0].consistent, steps[0].exact, steps[0].compilable) == (None, False, False)
    assert [each.finished for each in steps] == [False] * (len(steps) - 1) + [True]
    last = [each for each in steps if not each.compilable][-1]
    assert "max 2" in last.costly_axioms[0].axiom
    assert last.costly_individuals[0] == T + "hub"
    assert codes.option("closed", "r") in " ".join(last.advice)


def test_scores_of_0_and_1_can_be_inconsistent():
    assert not answers("SubClassOf(:A :B)", ["a", "A", 1], ["a", "B", 0])[-1].consistent
    assert answers("SubClassOf(:A :B)", ["a", "A", 1], ["a", "B", 0.1])[-1].consistent


def test_assertions_about_anonymous_individuals_can_be_inconsistent():
    assert answers("ClassAssertion(:A _:x) ClassAssertion(ObjectComplementOf(:A) _:x)")[-1].consistent is False


def test_rules_are_mentioned_without_individuals_and_make_a_gap_only_where_they_can_fire():
    body = "Body(ClassAtom(:A Variable(:x)) BuiltInAtom(<urn:odd> Variable(:x)))"
    rule = f"DLSafeRule({body} Head(ClassAtom(:B Variable(:x))))"
    alone = answers(rule)[-1]
    assert alone.exact and "1 SWRL rule" in alone.notes[0] and "none yet" in alone.notes[0]
    assert "A(?x)" in alone.notes[1] and "urn:odd" in alone.notes[1]
    assert "urn:odd" in answers(f"{rule} DisjointClasses(:A :B) ClassAssertion(:A :a)")[-1].inexact_axioms[0].reason


def test_empty_properties_are_listed():
    result = answers(
        """DisjointClasses(:A :B) ObjectPropertyDomain(:r :A) ObjectPropertyRange(:s :B) InverseObjectProperties(:r :s)
        DataPropertyRange(:d xsd:integer) DataPropertyRange(:d xsd:string) ObjectPropertyDomain(:t :A)"""
    )[-1]
    assert (result.unsatisfiable_classes, result.unsatisfiable_properties) == ([], [T + "d", T + "r", T + "s"])


@pytest.mark.parametrize(
    ("more", "rows", "options", "empty"),
    [
        ("", [], {}, []),
        ("ClassAssertion(:B :o)", [], {}, ["A"]),
        ("", [["o", "B", 1]], {}, ["A"]),
        ("", [["o", "B", 0.9]], {}, []),
        ("SubClassOf(:C :B)", [["o", "B", 0.5], ["o", "C", 0.5]], {"families": [["B", "C"]]}, ["A"]),
        ("ObjectPropertyAssertion(:s :p :o) ClassAssertion(ObjectAllValuesFrom(:s :B) :p)", [], {}, ["A"]),
        ("SubClassOf(:A ObjectOneOf(:p))", [], {"unique_names": True}, ["A"]),
    ],
)
def test_what_is_certain_of_a_nominal_can_empty_a_class(more, rows, options, empty):
    result = answers(f"SubClassOf(:A ObjectOneOf(:o)) DisjointClasses(:A :B) {more}", *rows, **options)[-1]
    assert (result.consistent, result.exact, result.unsatisfiable_classes) == (True, True, [T + each for each in empty])


@pytest.mark.parametrize("patience", [0, 1])
def test_consistency_is_not_claimed_before_the_assertions_are_seen(patience):
    axioms = "SubClassOf(:A ObjectUnionOf(:B :C)) DisjointClasses(:B :D) DisjointClasses(:C :D) ClassAssertion(:A :a)"
    steps = answers(axioms, ["a", "D", 1], ["b", "D", 0.5], patience=patience)
    assert {each.consistent for each in steps} == {None, False} and steps[-1].consistent is False


def test_the_greatest_conflicts_are_named():
    rows = [[f"x{n}", name, 0.55 + n / 20] for n in range(8) for name in "AB"]
    assert [each.individual[-2:] for each in answers("DisjointClasses(:A :B)", *rows)[-1].conflicts] == [
        f"x{n}" for n in (7, 6, 5, 4, 3)
    ]


@pytest.mark.parametrize(
    ("more", "advised"),
    [
        ("", {"unique_names", "closed"}),
        ("FunctionalObjectProperty(:r)", {"closed"}),
        ("ClassAssertion(ObjectSomeValuesFrom(:r :A) :b)", {"unique_names"}),
        ("ClassAssertion(ObjectMinCardinality(3 :r) :a) SameIndividual(:b :c)", set()),
    ],
)
def test_only_assumptions_that_keep_the_ontology_consistent_are_advised(more, advised):
    axioms = f"SubClassOf(:A :B) ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:r :a :c) {more}"
    steps = answers(axioms, ["b", "A", 0.5], patience=0)
    said = " ".join(text for each in steps for text in (*each.advice, *each.notes))
    assert {each.name for each in codes.codes_in(said)} & {"unique_names", "closed"} == advised


def test_a_circuit_that_is_too_wide_is_not_tried_and_the_scores_still_compile():
    result = answers(tangle(1000), ["a", "C5", 0.5], ["a", "C9", 0.5])[-1]
    facts, classes = result.circuits
    assert (result.compilable, facts.compiled, classes.compiled, classes.models) == (True, True, False, None)
    assert classes.width > 40 and "too wide" in classes.reason
    assert codes.option("classes") in result.advice[0]


def test_scores_that_a_query_would_estimate_do_not_compile():
    def impatient(work):
        work.hope = 0
        return in_turn(work)

    kb = knowledge(tangle(400), *(["a", f"C{n}", 0.5] for n in range(400)), independent=True)
    *_, result = check(kb, impatient)
    assert (result.consistent, result.finished, result.compilable) == (True, True, False)
    assert result.costly_individuals == [kb.individuals[0].iri] and "estimates" in " ".join(result.advice)


def test_the_figures_are_those_of_compile():
    rows = [[who, name, 0.25] for who in "xyz" for name in "ABCD"]
    kb = knowledge("SubClassOf(:A :B) DisjointClasses(:C :D) ClassAssertion(:B :z)", *rows, families=[["C", "D"]])
    counted, compiled = [*check(kb)][-1].circuits[0], compile_atoms(kb, list(kb.scores.by_atom())).result
    assert (counted.atoms, counted.models) == (compiled.atoms, compiled.models) == (12, str(6 * 6 * 4))


def test_what_an_edit_leaves_unchanged_is_not_checked_again(monkeypatch):
    store, compiled, compile_job = {}, [], Workload.compile
    monkeypatch.setattr(cache, "get", store.get)
    monkeypatch.setattr(cache, "put", store.__setitem__)
    axioms, rows = "SubClassOf(:A ObjectUnionOf(:B :C)) SubClassOf(:E :D)", [["a", "A", 0.5], ["b", "D", 0.5]]
    list(check(knowledge(f"{axioms} ClassAssertion(:E :b)", *rows), cached=True))
    with monkeypatch.context() as patch:
        patch.setattr("baobab_owl.questions.check.steps.emptiness", None)
        patch.setattr(Workload, "compile", lambda work, job: compiled.append(job) or compile_job(work, job))
        for result in check(knowledge(f"{axioms} ClassAssertion(:E :b) ClassAssertion(:A :a)", *rows), cached=True):
            if not (result.circuits and result.circuits[0].compiled):
                compiled.clear()
    assert [job.part.copies[0][0].iri for job in compiled] == [T + "a"]
    assert result.circuits[0].models == "1"
    *_, edited = check(knowledge(f"{axioms} DisjointClasses(:E :D)", *rows), cached=True)
    assert edited.unsatisfiable_classes == [T + "E"] and edited.circuits[1].models != result.circuits[1].models


def test_nested_definitions_with_inverses_have_small_models():
    jobs = Path(__file__).parents[1] / "faults" / "check-over-budget" / "jobs.ofn"
    kb = knowledge_base(load(jobs), given=["Job DisjointWith Task0"])
    result = next(each for each in check(kb) if each.compilable)
    assert (result.consistent, result.exact, result.unsatisfiable_classes) == (True, True, [])


def test_a_note_names_the_individual_that_was_asked_about_and_gives_no_inconsistent_advice():
    edges = " ".join(f"ObjectPropertyAssertion(:r :{hub} :{hub}{n})" for hub in "hz" for n in range(2))
    axioms = f"SubClassOf(:A ObjectMaxCardinality(1 :r)) {edges} ObjectPropertyAssertion(:s :h :z)"
    assert "fillers of z " in answers(axioms, ["z", "A", 0.5])[-1].notes[0]
    merging = knowledge(f"{axioms} ClassAssertion(:A :h)", ["z", "A", 0.5])
    assert "fillers of z " in query(merging, [NamedIndividual(T + "z")]).notes[0]
    assert not [*check(merging)][-1].notes


def test_properties_that_were_given_up_leave_the_answer_inexact(monkeypatch):
    for effort in ("_AT_ONCE", "_ALONE"):
        monkeypatch.setattr(f"baobab_owl.engine.classification.{effort}", -(10**9))
    result = answers("SubClassOf(:A ObjectSomeValuesFrom(:r :B)) DisjointClasses(:A :B) ClassAssertion(:A :a)")[-1]
    assert (result.consistent, result.exact) == (True, False) and "object properties" in result.notes[0]


def verdicts(kb):
    for policy in (Policy(), Policy(one_element=False)):
        found = next(each for each in check(kb, policy=policy) if each.circuits or each.compilable)
        yield found.consistent, found.exact, found.unsatisfiable_classes, found.unsatisfiable_properties


POSITIVE = """EquivalentClasses(:A ObjectIntersectionOf(:B ObjectSomeValuesFrom(:r :C))) FunctionalObjectProperty(:r)
    SubClassOf(:C ObjectAllValuesFrom(ObjectInverseOf(:r) ObjectUnionOf(:D ObjectHasValue(:s :a))))
    ObjectPropertyAssertion(:r :a :b) ObjectPropertyAssertion(:r :a :c) ClassAssertion(:A :a)"""


def test_axioms_that_one_element_can_meet_are_not_classified(monkeypatch):
    quick, plain = verdicts(kb := knowledge(POSITIVE))
    monkeypatch.setattr("baobab_owl.questions.check.certainties.classify", None)
    assert quick == plain == next(verdicts(kb)) == (True, True, [], [])


@pytest.mark.parametrize(
    ("more", "rows", "options"),
    [
        ("SubClassOf(:D owl:Nothing)", [], {}),
        ("SubClassOf(:D ObjectSomeValuesFrom(:s owl:Nothing))", [], {}),
        ("SubObjectPropertyOf(:s owl:bottomObjectProperty)", [], {}),
        ("SubClassOf(:D ObjectMinCardinality(2 :r))", [], {}),
        ("DifferentIndividuals(:b :c)", [], {}),
        ("", [], {"unique_names": True}),
        ("", [], {"given": ["a Type not B"]}),
        ("", [["a", "B", 0]], {}),
        ("SubClassOf(:A ObjectSomeValuesFrom(:t :B))", [], {"closed": ["t"]}),
    ],
)
def test_whatever_denies_something_is_classified(more, rows, options):
    quick, plain = verdicts(knowledge(f"{POSITIVE} {more}", *rows, **options))
    assert quick == plain != (True, True, [], [])
