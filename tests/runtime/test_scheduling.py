"""Parts come from the cache, run on executors and helpers, and are left behind one by one when over budget."""

import csv
import json
import multiprocessing
import os
import random
import subprocess
import sys
import time
import uuid
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from unittest.mock import Mock

import baobab_owl
import fit_examples
import psutil
import pytest
import scale_examples
import ward
from baobab_owl.engine.fitting.weights import Fit
from baobab_owl.engine.workload import Workload
from baobab_owl.errors import OverBudget
from baobab_owl.logic.horn import realisation
from baobab_owl.operations import tasks
from baobab_owl.operations.query import Query
from baobab_owl.operations.sources import Source
from baobab_owl.operations.workspace import Workspace
from baobab_owl.runtime import board, sharing
from baobab_owl.runtime.scheduling import scheduled
from baobab_owl.runtime.tasks import Attempt, Budget
from scale_examples import EASY_POSTERIOR, NS

AXIOMS = [
    "SubClassOf(:Flu :Fever) DisjointClasses(:Flu :Cold) DisjointClasses(:Fever :Well) SubClassOf(:Far :Away)",
    "SubClassOf(:Flu ObjectAllValuesFrom(:met :Exposed)) ObjectPropertyAssertion(:met :cat :dan)",
    'ClassAssertion(Annotation(<https://ai.unife.it/disponte#probability> "0.3") :Well :dan)',
]
SCORES = "individual,class,probability\nann,Flu,0.7\nann,Cold,0.2\nbob,Flu,0.4\ncat,Flu,0.5\ndan,Fever,0.6\n"
CLASSES = ["Flu", "Fever", "Exposed"]
AFRESH = {"independent": True, "cache": False}


def sources(axioms=AXIOMS, scores=SCORES):
    return Source("a.ofn", f"Prefix(:=<{NS}>) Ontology({' '.join(axioms)})"), Source("a.csv", scores)


def ask(axioms=AXIOMS, scores=SCORES, attempt=None, **options):
    """In this process, as a new worker would."""
    ontology, table = sources(axioms, scores)
    workspace = Workspace()
    workspace.attempt = attempt or Attempt()
    request = Query(ontologies=[ontology], scores=[table], classes=CLASSES, independent=True, **options)
    return next(request.run(workspace))


def numbers(result):
    return pytest.approx([number for row in result.results for number in (row.lower, row.upper)])


@pytest.fixture
def compiled(monkeypatch, tmp_path):
    """The first individual of each part that is compiled in this process. Every part counts as slow."""
    names, compile_job = [], Workload.compile

    def counting(work, job):
        names.append(getattr(job.part.copies[0][0], "iri", "").removeprefix(NS))
        return compile_job(work, job)

    monkeypatch.setenv("BAOBAB_CACHE", str(tmp_path))
    monkeypatch.setattr(board, "WORTH_STORING_SECONDS", 0)
    monkeypatch.setattr(Workload, "compile", counting)
    return names


@pytest.mark.parametrize(
    ("edit", "touched"),
    [
        ({"scores": SCORES.replace("0.7", "0.1")}, []),
        ({"axioms": [each.replace("0.3", "0.9") for each in AXIOMS]}, []),
        ({"axioms": [*AXIOMS, "SubClassOf(:Away :Gone)"]}, []),
        ({"axioms": [*AXIOMS, "ClassAssertion(:Well :bob)"]}, ["bob"]),
        ({"scores": SCORES + "dan,Cold,0.1\n"}, ["cat"]),
        ({"axioms": [*AXIOMS, "SubClassOf(:Cold :Fever)"]}, ["ann", "bob", "cat"]),
        ({"unique_names": True}, ["ann", "bob", "cat"]),
    ],
)
def test_an_edit_recompiles_only_the_parts_that_it_touches(compiled, edit, touched):
    ask()
    assert sorted(compiled) == ["ann", "bob", "cat"]
    compiled.clear()
    result = ask(**edit)
    assert sorted(compiled) == touched
    assert numbers(result) == numbers(ask(**edit, cache=False)).expected


def test_the_horn_core_keeps_what_it_found_of_a_part_but_for_an_inconsistency(compiled, monkeypatch):
    asked, realise = [], realisation.realise

    def watched(general, assertions, subjects, *others, **options):
        asked.append(sorted(each.iri.removeprefix(NS) for each in subjects))
        return realise(general, assertions, subjects, *others, **options)

    def types(*assertions):
        axioms = ["SubClassOf(:Flu :Ill) DisjointClasses(:Ill :Well) ClassAssertion(:Flu :ann)", *assertions]
        result = next(Query(ontologies=[sources(axioms, "")[0]], classes=["Ill"], at_least=1).run(Workspace()))
        return result.consistent, len(result.results)

    monkeypatch.setattr(realisation, "realise", watched)
    assert types("ClassAssertion(:Well :bob) ClassAssertion(:Flu :bob)") == (False, 0)
    assert types("ClassAssertion(:Well :bob)") == (True, 1)
    assert types("ClassAssertion(:Well :bob) ClassAssertion(:Ill :cat)") == (True, 2)
    assert (asked, compiled) == ([["ann", "bob"], ["ann", "bob"], ["cat"]], [])


def test_what_the_horn_core_finds_of_parts_that_bear_on_each_other_is_not_kept(compiled):
    """A crowd that may be the nominal leaves all parts apart, even the one that gives it a class."""

    def fevers(row, *assertions):
        axioms = ["SubClassOf(:Flu ObjectOneOf(:zero)) SubClassOf(:Cold ObjectHasValue(:met :zero))"]
        axioms += ["ObjectPropertyRange(:met :Fever) ClassAssertion(:Flu :zero) Declaration(Class(:Well))"]
        axioms += ["ClassAssertion(ObjectComplementOf(:Cold) :ann)", *assertions]
        rows = "".join(f"x{number},{row}\n" for number in range(13))
        ontology, table = sources(axioms, f"individual,Flu,Well\n{rows}bob,,0.5\n")
        request = Query(ontologies=[ontology], scores=[table], individuals=["zero"], classes=["Fever"], at_least=1)
        result = next(request.run(Workspace()))
        return result.exact, len(result.results)

    assert fevers("0.5,0.5", "ClassAssertion(:Cold :cat)") == (False, 1)
    assert fevers("0.5,") == (True, 0)


def test_a_fact_about_a_nominal_touches_the_parts_that_point_at_it(compiled):
    pointing = [
        *AXIOMS,
        "SubClassOf(:Cold ObjectHasValue(:in :town)) SubClassOf(ObjectSomeValuesFrom(:in :Well) :Exposed)",
    ]
    ask(pointing)
    edited = [*pointing, "ClassAssertion(:Well :town)"]
    assert numbers(ask(edited)) == numbers(ask(edited, cache=False)).expected


def test_a_blank_row_touches_every_part_of_a_closed_domain(compiled, monkeypatch):
    monkeypatch.setattr("baobab_owl.operations.workspace._WORTH_STORING_SECONDS", 0)
    axioms = [*AXIOMS[:1], "ClassAssertion(ObjectSomeValuesFrom(:met :Exposed) :ann)"]
    for blank, lower in (("", 1), ("bob,Exposed,\n", 0)):
        rows = ask(axioms, "individual,class,probability\nann,Flu,0.5\n" + blank, closed_domain=True).results
        assert [row.lower for row in rows if (row.individual, row.class_) == (NS + "ann", NS + "Exposed")] == [lower]


def test_a_quick_query_starts_no_helper_whatever_its_budget(monkeypatch):
    monkeypatch.setattr(sharing, "Pool", None)
    assert ask(timeout=600, memory=4000, cache=False).complete


def test_long_work_is_shared_among_the_cores(compiled, monkeypatch):
    scores = SCORES + "eve,Well,0.5\nfay,Cold,0.5\ngus,Fever,0.5\n"
    expected = numbers(ask(scores=scores, cache=False))
    compiled.clear()
    monkeypatch.setattr(board, "_HELPER_START_SECONDS", -1000)
    monkeypatch.setattr(board, "cores", lambda: 2)
    assert numbers(ask(scores=scores, cache=False)).expected == expected
    assert len(compiled) < 6


def dask_executor(stack):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = stack.enter_context(distributed.LocalCluster(**options))
    return stack.enter_context(distributed.Client(cluster)).get_executor()


@pytest.mark.parametrize(
    "start",
    [
        lambda stack: stack.enter_context(ThreadPoolExecutor(2)),
        lambda stack: stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))),
        dask_executor,
    ],
    ids=["threads", "processes", "dask"],
)
def test_parts_run_on_any_executor(start, monkeypatch):
    ontology, table = sources()
    with ExitStack() as stack:
        executor = start(stack)
        futures, submit = [], executor.submit
        monkeypatch.setattr(executor, "submit", lambda *job: futures.append(submit(*job)) or futures[-1])
        result = baobab_owl.query(ontology, scores=table, classes=CLASSES, executor=executor, **AFRESH)
        head, blocks = baobab_owl.query_blocks(ontology, scores=table, executor=executor, **AFRESH)
    assert len(futures) == 6
    assert result.exact and numbers(result) == numbers(ask()).expected
    assert head.log_mass == pytest.approx(result.log_mass) and len(list(blocks)) == 4


def test_an_executor_that_never_answers_leaves_ranges(monkeypatch):
    ontology, table = sources()
    futures = []
    with ThreadPoolExecutor() as idle:
        monkeypatch.setattr(idle, "submit", lambda *job: futures.append(Future()) or futures[-1])
        result = baobab_owl.query(ontology, scores=table, classes=CLASSES, executor=idle, timeout=8, **AFRESH)
    assert not result.complete and all(future.cancelled() for future in futures)
    assert [number for row in result.results for number in (row.lower_min, row.upper_max)] == numbers(ask())


def command(*words):
    """The finished command, and whether any process that it started is left."""
    mark = uuid.uuid4().hex
    line = [sys.executable, "-m", "baobab_owl", "query", *words]
    done = subprocess.run(line, capture_output=True, text=True, env=os.environ | {"BAOBAB_TEST": mark}, timeout=200)
    processes = psutil.process_iter(["environ"])
    left = [each for each in processes if (each.info["environ"] or {}).get("BAOBAB_TEST") == mark]
    assert not psutil.wait_procs(left, 5)[1]
    return done


def test_over_the_time_limit_the_other_parts_are_answered(tmp_path):
    ontology, scores = scale_examples.write(tmp_path)
    words = ontology, "--scores", scores, "--individual", "ann", "--individual", "n0", "--class", "Red"
    done = command(*words, "--independent", "--timeout", "15", "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["exact"], answer["complete"]) == (3, False, False)
    rows = {row["individual"].removeprefix(NS): row for row in answer["results"]}
    assert rows["ann"]["lower"] == pytest.approx(EASY_POSTERIOR) and "lower_min" not in rows["ann"]
    assert (rows["n0"]["lower"], rows["n0"]["upper"]) == (0, 1)
    assert 0.5 < rows["n0"]["lower_min"] <= rows["n0"]["upper_max"] < 0.7


@pytest.mark.parametrize("late", [False, True])
def test_a_large_fit_is_a_trial_and_is_given_up_after_its_share_of_the_time(late):
    axioms = ["DisjointClasses(:A :B :C1)", *(f"SubClassOf(:C{each} :C{each // 2})" for each in range(2, 70))]
    scores = {"a": {f"C{each}": 0.5 - each / 200 for each in range(1, 70)} | {"A": 0.1, "B": 0.1, "D": 0.4, "E": 0.7}}
    kb, trials = fit_examples.base([*axioms, "DisjointClasses(:D :E)"], scores), []
    attempt = Attempt(time.monotonic() - 7000 * late, trials.append)
    fit = Fit(kb, partial(scheduled, Budget(10_000), attempt, anytime=True, cached=False))
    assert len(fit.given_up) == 71 * late
    assert fit.weights(kb).marginals[71:73].sum() == pytest.approx(1)
    assert late or trials == pytest.approx([6000, None] * 2, abs=1000)


@pytest.mark.parametrize("asked", [{"classes": ["A"]}, {"axiom": "a Type A"}])
def test_an_answer_whose_fit_ran_out_of_time_says_so_and_is_not_kept(compiled, asked):
    """The part has its circuit in the cache, but no weights."""
    axioms = ["DisjointClasses(:A :B :C1)", *(f"SubClassOf(:C{each} :C{each // 2})" for each in range(2, 70))]
    rows = ["individual,class,probability", "a,A,0.7", "a,B,0.1", *(f"a,C{n},{0.5 - n / 200}" for n in range(1, 70))]
    (ontology, table), workspace = sources(axioms, "\n".join(rows)), Workspace()

    def answer(late=False, **options):
        workspace.attempt = Attempt(time.monotonic() - 140 * late)
        request = Query(ontologies=[ontology], scores=[table], timeout=200, **asked, **options)
        [result] = workspace.replayed(request, tasks.results)
        return result

    answer(independent=True)
    hurried = answer(late=True)
    assert not (hurried.exact or hurried.complete or workspace.attempt.complete)
    assert (hurried.results[0].lower, hurried.results[0].upper) == (0, 1)
    full = answer()
    assert full.exact and full.complete and not full.reused
    assert numbers(full) == numbers(answer(cache=False)).expected


def test_a_fit_that_is_left_unfinished_says_so_and_is_not_kept(monkeypatch):
    axioms, scores = fit_examples.menu()
    kb, attempt = fit_examples.base(axioms, scores), Attempt()
    monkeypatch.setattr("baobab_owl.engine.hope.IN_ALL", 0)
    fit = Fit(kb, partial(scheduled, Budget(), attempt, anytime=True, cached=True))
    assert fit.inexact and not (attempt.complete or len(fit.given_up))
    assert not Fit(kb, partial(scheduled, Budget(), Attempt(), anytime=False, cached=True)).inexact


def test_sampling_that_finds_no_world_blames_no_limit():
    """Forward chaining guesses, and so finds no model of these clauses about unscored classes."""
    rng, axioms = random.Random(0), ["DisjointClasses(:A :C1)"]
    for _ in range(300):
        first, *others = (f":X{each}" for each in rng.sample(range(60), 3))
        others = (rng.choice([each, f"ObjectComplementOf({each})"]) for each in others)
        first = first if int(first[2:]) % 2 else f"ObjectComplementOf({first})"
        axioms.append(f"ClassAssertion(ObjectUnionOf({first} {' '.join(others)}) :a)")
    axioms += (f"SubClassOf(:C{each} :C{each // 2})" for each in range(2, 70))
    rows = ["individual,class,probability", "a,A,0.7", *(f"a,C{n},{0.5 - n / 200}" for n in range(1, 70))]
    (ontology, table), workspace = sources(axioms, "\n".join(rows)), Workspace()
    workspace.attempt = Attempt(time.monotonic() - 140)
    with pytest.raises(OverBudget, match="sampling found no permitted world"):
        list(workspace.replayed(Query(ontologies=[ontology], scores=[table], timeout=200), tasks.results))


def test_a_part_that_is_stuck_in_the_solver_is_left_behind(tmp_path):
    (tmp_path / "hard.ofn").write_text(ward.pigeonhole())
    (tmp_path / "bob.csv").write_text("individual,class,probability\nbob,P0H0,0.25\n")
    done = command(
        tmp_path / "hard.ofn", "--scores", tmp_path / "bob.csv", "--class", "P0H0", "--timeout", "12", "--csv"
    )
    ann, bob = sorted(csv.DictReader(done.stdout.splitlines()), key=lambda row: row["individual"])
    assert done.returncode == 3 and "Consistency was not decided" in done.stderr
    assert (float(bob["lower"]), bob["lower_min"]) == (pytest.approx(0.25), "")
    assert (ann["lower_min"], ann["upper_max"]) == ("0.0", "1.0")


def test_over_the_memory_limit_the_other_parts_are_answered_and_no_answer_is_kept(tmp_path, monkeypatch):
    ontology, scores = scale_examples.write(tmp_path, doubt=0)
    workspace = Workspace()
    workspace.attempt = Attempt(careful=True)
    memory = psutil.Process().memory_info().rss / (1 << 20) / 0.9 + 110
    request = Query(
        ontologies=[Source(ontology)], scores=[Source(scores)], classes=["Red"], independent=True, memory=memory
    )
    [result] = workspace.replayed(request, tasks.results)
    rows = {row.individual.removeprefix(NS): row for row in result.results}
    assert not result.complete
    assert (rows["ann"].lower, rows["n0"].lower_min, rows["n0"].upper_max) == pytest.approx((EASY_POSTERIOR, 0.6, 0.6))
    monkeypatch.setattr(sharing, "Sharing", Mock(side_effect=OverBudget("compiled again")))
    with pytest.raises(OverBudget, match="compiled again"):
        next(workspace.replayed(request, tasks.results))
