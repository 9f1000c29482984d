"""A fit whose circuit is given up takes an outer set, which the search narrows."""

import numpy as np
import pytest
from baobab_owl.engine import workload
from baobab_owl.engine.bounds import Circuits
from baobab_owl.engine.fitting.weights import Fit
from baobab_owl.engine.unfinished import UNFINISHED, outer_set
from baobab_owl.questions.query import Plan
from fit_examples import base, bounds, menu


def marginals(kb, effort):
    def schedule(work):
        sets = (outer_set(work.compiler.grounder.unused(), job.part, effort) for job in work.jobs)
        return [workload.Finished(Circuits.of(each, [], False), each.gaps, None) for each in sets]

    return Fit(kb, schedule).weights(kb).marginals


def test_the_search_narrows_the_outer_set_to_the_permitted_worlds():
    kb = base(*menu())
    exact = Fit(kb).weights(kb).marginals
    assert np.abs(marginals(kb, 0) - exact).max() > 0.1
    assert marginals(kb, 10**6) == pytest.approx(exact, abs=1e-4)


def test_the_answer_names_the_axioms_and_still_permits_no_forbidden_world(monkeypatch):
    def hoping_little(work):
        work.hope, work.precision = (0, 0.05) if work.is_fit else (work.hope, None)
        return workload.in_turn(work)

    monkeypatch.setattr("baobab_owl.engine.hope.IN_ALL", 0)
    kb = base(*menu())
    answer = Plan(kb, kb.individuals, schedule=hoping_little).evaluate(kb)
    assert answer.complete and not answer.exact
    assert {each.reason for each in answer.inexact_axioms} == {UNFINISHED}
    assert sum("Course SubClassOf drink some" in each.axiom for each in answer.inexact_axioms) == 2
    assert 0.5 < bounds(answer)["a", "RedCourse"][0] + bounds(answer)["a", "WhiteCourse"][0] <= 1 + 1e-9
