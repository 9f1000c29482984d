from reference.cases import parse
from reference.generator import generate
from reference.shrinking import shrink


def test_a_case_survives_its_text_form():
    for seed in range(48):
        case = generate(seed)
        assert parse(str(case)).lines == case.lines


def test_shrinking_keeps_only_what_the_failure_needs():
    case = parse("""
        SubClassOf(:A ObjectUnionOf(:B ObjectSomeValuesFrom(:r ObjectHasSelf(ObjectInverseOf(:s)))))
        SubClassOf(:B :C)
        score 0.5 ClassAssertion(:A :a)
        ask ClassAssertion(:C :a)
    """)
    assert str(shrink(case, lambda smaller: "Self" in str(smaller))) == "SubClassOf(:A ObjectHasSelf(:s))\nmass\n"
