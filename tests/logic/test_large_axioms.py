"""Large disjointness axioms, enumerations, keys and counts cost about their size, and mean what they say."""

import math
import random
from itertools import chain, combinations, product
from pathlib import Path

import pytest
from baobab_owl.effort import spent
from baobab_owl.engine.policy import Policy
from baobab_owl.logic import search
from baobab_owl.logic.abox import ABox, Assertion
from baobab_owl.logic.clausify import Clausifier
from baobab_owl.logic.ground import Need
from baobab_owl.logic.pairs import PAIRWISE
from baobab_owl.logic.pigeonholes import outnumbering
from baobab_owl.logic.sat import Core
from baobab_owl.logic.unnamed import Unnamed
from baobab_owl.owl import model as m
from baobab_owl.owl.assemble import knowledge_base
from baobab_owl.owl.loading import load
from baobab_owl.owl.ontology import Statement
from baobab_owl.questions.atoms import choose
from baobab_owl.questions.compile import compile_atoms
from baobab_owl.questions.query import query
from reference.cases import NAMESPACE, parse, parse_axiom
from scale_examples import assert_same_bounds

FAULTS = Path(__file__).parent.parent / "faults"


def names(letter, count):
    return " ".join(f":{letter}{number}" for number in range(count))


def searching(case, axioms, *, trees=True, pigeonholes=True):
    general = [Statement(each) for each in axioms if not isinstance(each, Assertion)]
    clausifier = Clausifier(general, [], case.entities(m.Class), trees=trees)
    facts = [Statement(each) for each in axioms if isinstance(each, Assertion)]
    abox = ABox(clausifier, case.entities(m.NamedIndividual), facts, unique_names=case.assumes("unique-names"))
    return search.Search(abox, Unnamed(abox.theory), pigeonholes=pigeonholes)


def is_consistent(lines, **switches):
    case = parse("\n".join(lines))
    return not isinstance(searching(case, case.axioms("certain"), **switches).solve([]), Core)


def assert_as_the_plain_search(lines):
    """The mass and the bounds of what is asked, against a search in each world with disjointness taken by pairs."""
    case = parse("\n".join(lines))
    asked, scored, uncertain = case.axioms("ask"), case.of("score"), case.of("uncertain")
    mass, sums = 0.0, [[0.0, 0.0] for _ in asked]
    for taken in product((True, False), repeat=len(uncertain)):
        held = [line.content for line, on in zip(uncertain, taken, strict=True) if on]
        plain = searching(case, case.axioms("certain") + held, trees=False)
        sides = [(plain.abox.affirming(atom), plain.abox.denying(atom)) for atom in case.axioms("score") + asked]
        for values in product((True, False), repeat=len(scored)):
            world = [side[not value] for side, value in zip(sides, values, strict=False)]
            if not isinstance(plain.solve(world), Core):
                facts = zip(uncertain + scored, taken + values, strict=True)
                weight = math.prod(line.probability if true else 1 - line.probability for line, true in facts)
                mass += weight
                for bounds, (yes, no) in zip(sums, sides[len(scored) :], strict=True):
                    bounds[0] += weight * isinstance(plain.solve([*world, no]), Core)
                    bounds[1] += weight * (not isinstance(plain.solve([*world, yes]), Core))
    classes = {atom.expression.iri: atom.expression for atom in asked}
    result = query(case.knowledge_base(), list({atom.individual: None for atom in asked}), classes)
    assert result.exact and result.consistent == (mass > 0)
    if mass:
        rows = {(row.individual, row.class_): (row.lower, row.upper) for row in result.results}
        assert math.exp(result.log_mass) == pytest.approx(mass)
        for atom, (lower, upper) in zip(asked, sums, strict=True):
            assert rows[atom.individual.iri, atom.expression.iri] == pytest.approx((lower / mass, upper / mass))


@pytest.mark.parametrize("seed", range(16))
def test_a_tree_of_disjoint_classes_means_what_its_pairs_do(seed):
    pick, count = random.Random(seed), PAIRWISE + 1 + seed

    def some():
        return f":C{pick.randrange(count)}"

    odd = [
        "ObjectSomeValuesFrom(:r :G0)",
        "ObjectAllValuesFrom(:r :G1)",
        "ObjectMinCardinality(2 :r)",
        "ObjectComplementOf(:G2)",
        "ObjectIntersectionOf(:G0 :G1)",
        "ObjectOneOf(:b)",
        "ObjectHasSelf(:r)",
        "owl:Nothing",
        ":C0",
    ]
    operands = " ".join([names("C", count), *pick.sample(odd, seed % 3)])
    axiom = f"DisjointUnion(:G3 {operands})" if seed % 4 == 3 else f"DisjointClasses({operands})"
    assert_as_the_plain_search(
        [
            f"uncertain 0.8 {axiom}" if seed % 5 == 1 else axiom,
            *(f"SubClassOf({some()} :G{pick.randrange(4)})" for _ in range(count // 2)),
            f"SubClassOf(:X ObjectUnionOf({some()} {some()}))",
            f"SubClassOf(:X ObjectSomeValuesFrom(:r {some()}))",
            f"SubClassOf(:Y ObjectAllValuesFrom(:r {some()}))",
            "score 0.6 ObjectPropertyAssertion(:r :a :b)",
            *(f"score 0.3 ClassAssertion({each} :a)" for each in (":X", ":Y", some(), some())),
            *(f"score 0.4 ClassAssertion({some()} :b)" for _ in range(2)),
            *(f"ask ClassAssertion({each} :{who})" for each in (some(), some(), ":G0", ":G3") for who in "ab"),
        ]
    )


@pytest.mark.parametrize(
    "axiom", ["DisjointClasses({C})", "DisjointUnion(:U {C})", "EquivalentClasses(:C0 ObjectOneOf({i}))"]
)
def test_ten_times_the_operands_take_ten_times_the_atoms_and_clauses(axiom):
    def size(count):
        case = parse(axiom.format(C=names("C", count), i=names("i", count)) + "\nask ClassAssertion(:C0 :a)")
        found = searching(case, case.axioms("certain"))
        atoms = [
            found.abox.affirming(m.ClassAssertion(each, case.axioms("ask")[0].individual))
            for each in case.entities(m.Class)
        ]
        found.ground.allow(atoms)
        assert not isinstance(found.solve(atoms[:1]), Core)
        return len(found.abox.theory.clauses) + found.ground.solver.atoms + len(found.ground.solver.clauses)

    assert size(500) < 11 * size(50)


@pytest.mark.parametrize("seed", range(40))
def test_keys_apply_in_all_worlds_at_once(seed):
    pick = random.Random(seed)

    def value():
        return f'"{pick.randrange(3)}"^^xsd:integer'

    def who():
        return ":" + pick.choice("abc")

    def about_a_value():
        return pick.choice(
            [
                f"DataHasValue(:d {value()})",
                f"DataHasValue(:e {value()})",
                f"DataSomeValuesFrom(:d DataOneOf({value()} {value()}))",
                f"DataAllValuesFrom(:d DataOneOf({value()} {value()}))",
                "DataSomeValuesFrom(:d xsd:integer)",
                "DataSomeValuesFrom(:e xsd:boolean)",
                f"ObjectHasValue(:r :v{pick.randrange(2)})",
                "ObjectSomeValuesFrom(:r ObjectOneOf(:v0 :v1))",
            ]
        )

    key = f"HasKey({pick.choice([':P', 'owl:Thing'])} {pick.choice(['() (:d)', '() (:d)', '(:r) ()', '(:r) (:d)'])})"
    more = [
        "SubDataPropertyOf(:e :d)",
        "FunctionalDataProperty(:d)",
        "DifferentIndividuals(:a :b)",
        "assume unique-names",
    ]
    assert_as_the_plain_search(
        [
            f"uncertain 0.7 {key}" if seed % 4 == 0 else key,
            *(each for each in more if pick.random() < 0.4),
            *(f"SubClassOf({each} {about_a_value()})" for each in (":A", ":B", ":P")),
            *(f"ClassAssertion({about_a_value()} {who()})" for _ in range(3)),
            f"ClassAssertion(:Ill {who()}) ",
            *(f"score 0.6 ClassAssertion(:P :{each})" for each in "abc"),
            *(f"score 0.3 ClassAssertion({name} :{each})" for name, each in ((":A", "a"), (":A", "b"), (":B", "c"))),
            *(f"ask ClassAssertion(:Ill :{each})" for each in "abc"),
        ]
    )


def test_one_duplicate_among_many_keyed_records_is_found():
    lines = ["HasKey(owl:Thing () (:id))", "SubClassOf(owl:Thing DataExactCardinality(1 :id xsd:string))"]
    for number in range(60):
        lines += f'DataPropertyAssertion(:id :p{number} "{number % 59}")', f"score 0.3 ClassAssertion(:Flu :p{number})"
    result = query(parse("\n".join(lines)).knowledge_base())
    lower = {row.individual.removeprefix(NAMESPACE): row.lower for row in result.results}
    assert result.exact
    assert [lower[each] for each in ("p0", "p59", "p1")] == pytest.approx([0.09 / 0.58, 0.09 / 0.58, 0.3])


@pytest.mark.parametrize("value", ['DataPropertyAssertion(:id :p{} "none")', "ObjectPropertyAssertion(:at :p{} :home)"])
def test_a_hundred_records_with_one_key_are_one_individual(value):
    lines = ["HasKey(:Person () (:id))", "HasKey(:Person (:at) ())"]
    for number in range(100):
        lines += value.format(number), f"ClassAssertion(:Person :p{number})"
        lines.append(f"score {0.7 if number == 99 else 0.5} ClassAssertion(:Flu :p{number})")
    result = query(parse("\n".join(lines)).knowledge_base())
    assert result.exact
    flu = [row.lower for row in result.results if row.class_.endswith("Flu") and row.score]
    assert flu == pytest.approx([0.7] * 100)


@pytest.mark.parametrize("switch", ["spanning", "anchors"])
def test_the_shortcuts_for_equal_records_spare_effort_and_change_no_number(switch):
    lines = ["HasKey(:Person (:at) ())", "DisjointClasses(:Flu :Cold)", "SubClassOf(:Flu ObjectAllValuesFrom(:r :Ill))"]
    for n in range(60):
        lines += f"ObjectPropertyAssertion(:at :p{n} :home)", f"ObjectPropertyAssertion(:r :p{n} :q{n})"
        lines.append(f"{'score 0.6 ' * (n > 56)}ClassAssertion(:Person :p{n})")
    lines += (f"score 0.4 ClassAssertion(:{each})" for each in ("Flu :p0", "Cold :p9", "Cold :p58", "Flu :p59"))
    kb, efforts, answers = parse("\n".join(lines)).knowledge_base(), [], []
    for on in (True, False):
        before = spent()
        answers.append(query(kb, policy=Policy(patience=100, **{switch: on})))
        efforts.append(spent() - before)
    assert answers[0].exact and efforts[0] < 0.95 * efforts[1]
    assert_same_bounds(*answers)


@pytest.mark.parametrize("seed", range(12))
def test_a_key_with_one_sure_holder_has_the_answers_of_the_plain_search(seed):
    pick = random.Random(seed)
    more = ["DifferentIndividuals(:b :c)", "assume unique-names", "ClassAssertion(ObjectComplementOf(:Ill) :d)"]
    assert_as_the_plain_search(
        [
            f"{pick.choice(['', 'uncertain 0.7 '])}HasKey(:P (:r) (:d))",
            *(each for each in more if pick.random() < 0.3),
            *(f'DataPropertyAssertion(:d :{each} "x")' for each in "abcd"),
            *(f"ObjectPropertyAssertion(:r :{each} :home)" for each in "abd"),
            "score 0.4 ObjectPropertyAssertion(:r :c :home)",
            "ClassAssertion(:Ill :b)",
            "ClassAssertion(:P :a)",
            *(f"score 0.6 ClassAssertion(:P :{each})" for each in "bcd"),
            *(f"ask ClassAssertion(:Ill :{each})" for each in "acd"),
        ]
    )


@pytest.mark.parametrize("seed", range(200))
def test_outnumbering_finds_a_shortage_wherever_there_is_one(seed):
    pick = random.Random(seed)
    room = {place: pick.randint(1, 2) for place in range(5)}
    needs = [
        Need(term, 1, pick.randint(1, 2), tuple(pick.sample(range(5), pick.randint(1, 3))), ()) for term in range(4)
    ]

    def is_short(some):
        return sum(need.count for need in some) > sum(map(room.get, {each for need in some for each in need.places}))

    subsets = chain.from_iterable(combinations(needs, size) for size in range(len(needs) + 1))
    found = outnumbering(needs, room)
    assert bool(found) == is_short(found) == any(map(is_short, subsets))


@pytest.mark.parametrize("spare", [0, -1])
@pytest.mark.parametrize(
    ("each", "axioms"),
    [
        (1, ["SubClassOf(:Guest :Room)"]),
        (1, ["SubClassOf(:Guest ObjectSomeValuesFrom(:in :Room))", "InverseFunctionalObjectProperty(:in)"]),
        (
            2,
            [
                "SubClassOf(:Guest ObjectSomeValuesFrom(:in :Room))",
                "SubObjectPropertyOf(:in ObjectInverseOf(:has))",
                "SubClassOf(:Room ObjectMaxCardinality(2 :has :Guest))",
            ],
        ),
    ],
)
def test_guests_fit_exactly_if_there_is_room(each, axioms, spare):
    guests, rooms = names("g", 14 * each - spare), names("t", 14)
    lines = [f"EquivalentClasses(:Guest ObjectOneOf({guests}))", f"DifferentIndividuals({guests})"]
    assert is_consistent([*lines, f"SubClassOf(:Room ObjectOneOf({rooms}))", *axioms]) == (spare == 0)


@pytest.mark.parametrize("written", ["in pairs", "uncertain"])
def test_guests_are_counted_however_they_are_said_to_differ(written):
    guests = names("g", 15).split()
    lines = {
        "in pairs": [f"DifferentIndividuals({one} {other})" for one, other in combinations(guests, 2)],
        "uncertain": [f"uncertain 0.25 DifferentIndividuals({' '.join(guests)})"],
    }[written]
    lines += [f"ClassAssertion(ObjectSomeValuesFrom(:in ObjectOneOf({names('t', 14)})) {each})" for each in guests]
    lines += ["DifferentIndividuals(:other :g0)", "uncertain 0.5 InverseFunctionalObjectProperty(:in)"]
    result = query(parse("\n".join(lines)).knowledge_base())
    assert result.exact and math.exp(result.log_mass) == pytest.approx(0.5 if written == "in pairs" else 0.875)


@pytest.mark.parametrize("first", ["SameIndividual(:a :b)", "DifferentIndividuals(:a :b :c)"])
def test_a_guarded_difference_holds_of_equalities_that_come_before_and_after_it(first):
    lines = ["SameIndividual(:a :b)", "DifferentIndividuals(:a :b :c)"]
    lines = [f"uncertain 0.5 {each}" for each in sorted(lines, key=first.__ne__)]
    lines += ["FunctionalObjectProperty(:r)", "ClassAssertion(:A :c)", "ask ClassAssertion(:A :a)"]
    assert_as_the_plain_search(lines + [f"score 0.6 ObjectPropertyAssertion(:r :h :{each})" for each in "abcd"])


def test_differences_under_one_guard_stay_apart():
    case = parse("\n".join(f"ClassAssertion(ObjectOneOf(:t0 :t1) :{each})" for each in "abcd"))
    found = searching(case, case.axioms("certain"))
    guard = found.ground.helper("guard")
    for pair in (":a :b", ":c :d"):
        found.abox.add(Statement(parse_axiom(f"DifferentIndividuals({pair})")), guard)
    assert not isinstance(found.solve([guard]), Core)


def hotel(pick):
    groups = [pick.sample(names("g", 4).split(), pick.randint(2, 4)) for _ in range(2)]
    lines = [*(f"DifferentIndividuals({' '.join(group)})" for group in groups), "SubObjectPropertyOf(:in :near)"]
    for guest in range(4):
        rooms = " ".join(f":t{each}" for each in pick.sample(range(3), pick.randint(1, 3)))
        need = pick.choice(["ObjectSomeValuesFrom(:in {})"] * 5 + ["ObjectMinCardinality(2 :in {})", "{}", "{}"])
        need = need.format(
            pick.choice(["ObjectOneOf({})", "ObjectIntersectionOf(:Room ObjectOneOf({}))"]).format(rooms)
        )
        lines.append(f"ClassAssertion({pick.choice([need] * 5 + [f'ObjectUnionOf({need} :Away)'])} :g{guest})")
        lines += [f"ClassAssertion(:Guest :g{guest})"] * (pick.random() < 0.8)
    for room in range(3):
        role, counted = pick.choice([":in", ":near"]), pick.choice(["", ":Guest"])
        limit = f"ObjectMaxCardinality({pick.choice([1, 1, 1, 2])} ObjectInverseOf({role}) {counted})"
        excuse = pick.choice(["owl:Nothing"] * 4 + ["ObjectComplementOf(:Room)", ":Large"])
        lines.append(f"ClassAssertion(ObjectUnionOf({limit} {excuse}) :t{room})")
    return lines


def test_counting_changes_no_verdict():
    hotels = [hotel(random.Random(seed)) for seed in range(300)]
    counted = list(map(is_consistent, hotels))
    assert counted == [is_consistent(each, pigeonholes=False) for each in hotels]
    assert 30 < sum(counted) < 270


def test_twelve_guests_overbook_eleven_rooms():
    kb, prefix = knowledge_base(load(FAULTS / "pigeonhole-slow" / "hotel.ofn")), "http://example.org/t#"
    result = query(kb, [m.NamedIndividual(prefix + "h")], {"asked": m.Class(prefix + "Overbooked")})
    assert result.exact and [(row.lower, row.upper) for row in result.results] == [(1, 1)]


def test_a_key_whose_values_all_differ_changes_nothing():
    folder = FAULTS / "key-inexact"
    result = query(knowledge_base(load(folder / "k.ofn"), [folder / "k.csv"], unique_names=True))
    assert result.exact
    assert [row.lower for row in result.results if row.class_.endswith("Ill")] == pytest.approx([0.3] * 15)


def test_like_fillers_that_are_their_own_neighbours():
    folder = FAULTS / "like-fillers-14"
    assert query(knowledge_base(load(folder / "o.ofn"), sorted(folder.glob("*.csv")), independent=True)).exact


@pytest.mark.parametrize("loop", ["ReflexiveObjectProperty(:r)", "SubClassOf(:A ObjectHasSelf(:r))"])
@pytest.mark.parametrize("filler", ["ObjectHasSelf(:r)", ":A", "ObjectSomeValuesFrom(:r :A)"])
def test_twins_with_loops_are_counted_as_the_plain_search_counts_them(loop, filler):
    assert_as_the_plain_search(
        [
            loop,
            f"SubClassOf(:D ObjectMaxCardinality(1 :r {filler}))",
            "SubClassOf(:A ObjectAllValuesFrom(:r :B))",
            "score 0.5 ClassAssertion(:D :h)",
            *(f"score 0.4 ClassAssertion(:A :t{each})" for each in range(3)),
            *(f"score 0.7 ObjectPropertyAssertion(:r :h :t{each})" for each in range(3)),
            *(f"ask ClassAssertion({name} {each})" for name in (":A", ":B", ":D") for each in (":h", ":t0")),
        ]
    )


def test_uncertain_axioms_about_one_individual_do_not_multiply_its_circuit():
    lines = ["score 0.3 ClassAssertion(:Disease :p)"]
    for sign in range(14):
        lines += f"uncertain 0.5 SubClassOf(:Disease :S{sign})", f"score 0.6 ClassAssertion(:S{sign} :p)"
    kb = parse("\n".join(lines)).knowledge_base()
    assert compile_atoms(kb, choose(kb, "scored")).result.size < 1000
    (row,) = query(kb, classes={"Disease": m.Class(NAMESPACE + "Disease")}).results
    assert row.lower == pytest.approx(0.3 * 0.8**14 / (0.3 * 0.8**14 + 0.7))


@pytest.mark.parametrize("members", [30, 300])
def test_individuals_in_an_enumeration_with_room_for_all_are_independent(members):
    lines = [f"EquivalentClasses(:C ObjectOneOf({names('i', members)}))", "SubClassOf(:C :D)", "SubClassOf(:P :Q)"]
    lines += [f"score 0.3 ClassAssertion(:{name} :a{number})" for number in range(12) for name in "CP"]
    result = query(parse("\n".join(lines)).knowledge_base(), [m.NamedIndividual(NAMESPACE + "a0")])
    assert result.exact and result.log_mass == pytest.approx(0)
    assert [row.lower for row in result.results] == pytest.approx([0.3] * 4)
