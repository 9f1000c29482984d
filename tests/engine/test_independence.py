"""Parts that share nominals are kept apart only where the answers are those of all parts together."""

import math
import random
from collections import Counter
from functools import partial

import pytest
from baobab_owl.effort import spent, within
from baobab_owl.engine.independence import Asked
from baobab_owl.engine.kb_compiler import Compiler
from baobab_owl.engine.policy import Policy
from baobab_owl.owl import manchester
from baobab_owl.owl import model as m
from baobab_owl.questions.explain.answers import Why, explain
from baobab_owl.questions.explain.premises import LARGE_TABLE, Premises
from baobab_owl.questions.properties import query_values
from baobab_owl.questions.query import query
from reference.cases import NAMESPACE, parse
from reference.comparison import TOLERANCE, is_sound
from reference.crowds import Enumerated

JOINED = Policy(apart=False)
COLOURS = """
EquivalentClasses(:Colour ObjectOneOf(:red :green))
DifferentIndividuals(:red :green)
SubClassOf(:Car ObjectSomeValuesFrom(:has :Colour))
DisjointClasses(:Car :Colour)
"""


def table(axioms, classes, rows):
    scores = (f"score 0.3 ClassAssertion(:{name} :x{row})" for row in range(rows) for name in classes.split())
    return parse("\n".join([axioms, *scores])).knowledge_base()


def rows_of(result):
    return {(row.individual, row.class_): (row.lower, row.upper) for row in result.results}


def compared(seed):
    """The way that a generated case took, if both sides answered it exactly, or soundly for a crowd."""
    rng = random.Random(seed)
    case = Enumerated(rng, rng.choice(["HO", "HOQ", "OI"]), rows=rng.randint(3, 4)).case()
    kb, goal = case.knowledge_base(), rng.choice(case.axioms("ask"))
    individuals, classes = rng.choice([None, [goal.individual]]), rng.choice([None, {"one": goal.expression}])
    least, policy = rng.choice([0, TOLERANCE]), Policy(shapes=2, crowd=rng.choice([2, 12, 12]))
    asked = Asked(individuals and set(individuals), "entailed" if least else "both", roughly=True)
    compiler = Compiler(kb, kb.scores, classes and [goal.expression], policy=policy, asked=asked)
    if not (detached := compiler.detached):
        return "joined"
    ask = partial(query, kb, individuals, classes, least)
    found, expected = (within(200_000, partial(ask, each)) for each in (policy, JOINED))
    if not (found and expected and expected.exact):
        return "not compared"
    numbers = [[(math.exp(each.log_mass) if each.consistent else 0,) for each in (found, expected)]]
    ours, theirs = rows_of(found), rows_of(expected)
    numbers += (
        (ours.get(key, (0, 1)), theirs.get(key, (0, 1))) for key in ours.keys() | theirs.keys() if expected.consistent
    )
    for one, other in numbers:
        assert math.dist(one, other) < 1e-7 if found.exact else is_sound(one, other), (seed, one, other, str(case))
    if not (found.exact and found.consistent):
        return "crowd" if detached.gaps else "not compared"
    (own,) = compiler.partition.parts(detached.components[:1], lambda individual: None)
    has_strays = own.facts or own.copies != compiler.setting.base.copies
    return "pointing" if detached.only_point else "strays" if has_strays else "settled"


def test_generated_tables_agree_with_all_parts_joined():
    ways = Counter(map(compared, range(200)))
    assert min(ways[way] for way in ("pointing", "settled", "strays", "crowd")) >= 5, ways


def test_rows_that_the_nominals_settle_cost_no_more_than_one():
    efforts = []
    for rows in (20, 500):
        started, result = spent(), query(table(COLOURS, "Car Colour", rows))
        efforts.append(spent() - started)
        assert result.exact and len(rows_of(result)) == 2 * rows + 4
    assert efforts[1] < 2 * efforts[0]


def test_only_the_strays_join_the_nominals():
    kb = table(COLOURS + "score 0.5 ClassAssertion(:Colour :y)\nscore 0.5 ClassAssertion(:Warm :y)", "Car Warm", 30)
    assert sorted(map(len, Compiler(kb, kb.scores, [m.Class(NAMESPACE + "Car")]).components)) == [1] * 30 + [3]
    assert len(Compiler(kb, kb.scores, None).components) == 1
    one = Asked({m.NamedIndividual(NAMESPACE + "x0")})
    assert sorted(map(len, Compiler(kb, kb.scores, None, asked=one).components)) == [1] * 29 + [4]


def test_a_row_is_not_asked_to_be_a_nominal_apart_from_those_that_it_may_be():
    axioms = "SubClassOf(:A ObjectOneOf(:o))\nscore 0.5 ClassAssertion(:A :y)\nscore 0.5 ClassAssertion(:B :y)\n"
    kb = table(axioms + "ClassAssertion(ObjectComplementOf(:B) :x0)", "C", 2)
    same = {"same": m.ObjectOneOf((m.NamedIndividual(NAMESPACE + "o"),))}
    assert rows_of(query(kb, None, same))[NAMESPACE + "x0", "same"] == pytest.approx((0, 0.75))


def test_a_crowd_that_may_be_nominals_is_answered_apart_and_inexactly():
    """Two colours cannot be of three kinds, which no row shows alone."""
    result = query(table(COLOURS, "Colour Warm Dark", 500))
    assert result.complete and not result.exact
    assert ["ObjectOneOf" in each.functional for each in result.inexact_axioms] == [True]


def test_rows_that_only_a_question_makes_nominals_are_joined_while_they_are_few():
    axioms = COLOURS + "score 0.5 ClassAssertion(:Colour :y)\nscore 0.5 ClassAssertion(:Warm :y)"
    assert [query(table(axioms, "Car Warm", rows)).exact for rows in (15, 1000)] == [True, False]


def test_one_row_that_may_be_a_nominal_makes_no_crowd_of_those_that_share_its_blanks():
    rows = [f"score 0.5 ClassAssertion(:{name} :y{row})" for row, name in enumerate(["Colour", "A", "B", "C", "D"])]
    strays = ["score 0.5 ClassAssertion(:Colour :z)", "score 0.5 ClassAssertion(:Warm :z)"]
    kb = table("\n".join([COLOURS, *rows, *strays]), "Car", 1000)
    assert query(kb, None, {"Car": m.Class(NAMESPACE + "Car")}).exact


def test_rows_that_are_the_same_nominal_are_the_same():
    kb = table("EquivalentClasses(:Sun ObjectOneOf(:sun))", "Sun", 3)
    same = {(row.individual, row.object): row.lower for row in query_values(kb).results}
    assert same[NAMESPACE + "x0", NAMESPACE + "x1"] == pytest.approx(0.09)


def test_a_stray_explains_a_nominal_in_a_large_table():
    axioms = "SubClassOf(:A ObjectOneOf(:o))\nscore 0.5 ClassAssertion(:A :y)\nscore 0.5 ClassAssertion(:B :y)"
    *_, result = explain(why(table(axioms, "C", LARGE_TABLE), "o Type B"))
    assert len(result.justifications) == 1


def why(kb, statement):
    return Why(Premises(kb), statement and manchester.parse_axiom(statement, kb.names))
