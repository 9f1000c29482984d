import itertools
import pickle
import random
import re
import struct

import pytest
from baobab_owl.logic.datatypes import EVERYTHING, IllFormed, Unsupported, value, values
from baobab_owl.owl import model as m

MANY = 10**30
NAMESPACES = {
    **dict.fromkeys(["real", "rational"], m.OWL),
    **dict.fromkeys(["PlainLiteral", "langString", "XMLLiteral", "langRange"], m.RDF),
    "Literal": m.RDFS,
}


def iri(name):
    return NAMESPACES.get(name, m.XSD) + name


def literal(text):
    """`5^int`, `chat@fr` or a plain string."""
    if match := re.fullmatch(r"(.*)\^(\w+)", text, re.DOTALL):
        return m.Literal(match[1], iri(match[2]))
    if match := re.fullmatch(r"(.*)@([\w-]+)", text):
        return m.Literal(match[1], iri("langString"), match[2])
    return m.Literal(text)


def of(name, **facets):
    restrictions = tuple(m.FacetRestriction(iri(facet), literal(text)) for facet, text in facets.items())
    datatype = m.Datatype(iri(name))
    return values(m.DatatypeRestriction(datatype, restrictions) if facets else datatype, {})


def one_of(*texts):
    return values(m.DataOneOf(tuple(map(literal, texts))), {})


@pytest.mark.parametrize(
    "texts",
    [
        ("1^int", "1.0^decimal", "+01^byte", "2/2^rational", " 1\n^integer"),
        ("0^unsignedInt", "-0^integer"),
        ("0.5^decimal", "1/2^rational", ".50^decimal"),
        ("1e0^float", "1.00000001^float"),
        ("1e39^float", "INF^float", "1e999999999^float"),
        ("true^boolean", "1^boolean"),
        ("a", "a^token", "a@^PlainLiteral", "a^NCName"),
        ("a@en", "a@EN^PlainLiteral"),
        ("2020-01-01T24:00:00Z^dateTime", "2020-01-02T00:00:00.0+00:00^dateTimeStamp"),
        ("0a^hexBinary", "0A^hexBinary"),
        ('<a y="2" x="1"/>^XMLLiteral', "<a x='1'\n y='2'></a>^XMLLiteral"),
    ],
)
def test_forms_of_one_value(texts):
    assert len({value(literal(text)) for text in texts}) == 1


def test_different_values():
    texts = [
        *("1^int", "1^float", "1^double", "1^boolean", "1", "1^anyURI", "1@en", "1@en-gb", "1^XMLLiteral"),
        *("0^float", "-0^float", "NaN^float", "NaN^double", "1/3^rational", "0.3333333333333333^decimal"),
        *("00^hexBinary", "AA==^base64Binary", "2020-01-01^date", "2020-01-01Z^date", "2020-01-01T00:00:00^dateTime"),
        *("2020-01-01T00:00:00Z^dateTime", "2020-01-01T01:00:00+01:00^dateTime"),
    ]
    assert one_of(*texts).size(MANY) == len(texts)


def test_floats_round_once_and_keep_their_order():
    assert value(literal("1.00000005960464477539062500001^float")) == value(literal("1.0000001^float"))
    generator = random.Random(0)
    for name, code, bits in (("float", "fI", 31), ("double", "dQ", 63)):
        for _ in range(300):
            pattern = generator.getrandbits(generator.choice([10, bits - 1, bits]))
            (number,) = struct.unpack(code[0], struct.pack(code[1], pattern))
            if number == number:
                assert of(name, minExclusive=f"0^{name}", maxInclusive=f"{number!r}^{name}").size(MANY) == pattern


NOON = "2020-01-01T12:00:00"


@pytest.mark.parametrize(
    ("build", "size"),
    [
        (lambda: of("byte") & of("unsignedInt"), 128),
        (lambda: of("nonNegativeInteger") & of("nonPositiveInteger"), 1),
        (lambda: of("integer", minExclusive="0.5^decimal", maxExclusive="7/2^rational"), 3),
        (lambda: of("decimal", minInclusive="1/3^rational", maxInclusive="1/3^rational"), 0),
        (lambda: of("real", minInclusive="1/3^rational", maxInclusive="1/3^rational"), 1),
        (lambda: of("decimal", minExclusive="0^int", maxExclusive="1^int"), MANY),
        (lambda: of("real") & ~of("rational"), MANY),
        (lambda: of("real") & one_of("-INF^float", "-0^integer"), 1),
        (lambda: of("float"), 2**32 - 2**24 + 3),
        (lambda: of("float", minExclusive="0.0^float", maxExclusive="1.401298464324817e-45^float"), 0),
        (lambda: of("double", minInclusive="0^double", maxInclusive="-0^double"), 2),
        (lambda: of("double") & ~of("double", minInclusive="-INF^double"), 1),
        (lambda: of("double", maxInclusive="NaN^double"), 0),
        (lambda: of("boolean") & ~one_of("true^boolean"), 1),
        (lambda: of("dateTime", minInclusive=f"{NOON}Z^dateTime", maxInclusive=f"{NOON}Z^dateTime"), 1681),
        (lambda: of("dateTime", minInclusive=f"{NOON}^dateTime", maxInclusive=f"{NOON}^dateTime"), 1),
        (lambda: of("dateTimeStamp", minInclusive=f"{NOON}^dateTime", maxInclusive=f"{NOON}.5^dateTime"), 0),
        (lambda: of("date", minInclusive="2020-02-28^date", maxInclusive="2020-02-29^date"), 2),
        (lambda: of("date", minInclusive="2020-02-28Z^date", maxExclusive="2020-02-29Z^date"), 1681),
        (lambda: of("hexBinary", maxLength="2^int"), 1 + 256 + 256**2),
        (lambda: of("hexBinary") & of("base64Binary"), 0),
        (lambda: of("base64Binary", length="1000000000^int"), MANY),
        (lambda: of("string", maxLength="1^int"), 1 + 1_112_061),
        (lambda: of("string", pattern="(ab)*", minLength="3^int", maxLength="1000000000^int"), 499_999_999),
        (lambda: of("string", pattern="(ab)*", length="1000000001^int"), 0),
        (lambda: of("string", pattern="[0-9]{3}-[A-Z-[AEIOU]]"), 21_000),
        (lambda: of("string", pattern=r"\d") & of("string", pattern=r"[\t-~]"), 10),
        (lambda: of("language") & ~of("NCName"), 0),
        (lambda: of("Name") & ~of("NMTOKEN") | of("NMTOKEN") & ~of("token"), 0),
        (lambda: of("anyURI", pattern="a|b") | of("string", pattern="a|b"), 4),
        (lambda: of("PlainLiteral", length="0^int"), MANY),
        (lambda: of("PlainLiteral", langRange="en-GB") & ~of("PlainLiteral", langRange="en"), 0),
        (lambda: of("PlainLiteral", langRange="en") & one_of("a@en-gb", "a@eng", "a@en", "a"), 2),
        (lambda: of("PlainLiteral") & ~of("PlainLiteral", langRange="*") & ~of("string"), 0),
        (lambda: of("XMLLiteral") & ~one_of("<a/>^XMLLiteral"), MANY),
        (lambda: of("XMLLiteral") & ~of("XMLLiteral"), 0),
        (lambda: ~of("Literal"), 0),
    ],
)
def test_size(build, size):
    members = pickle.loads(pickle.dumps(build()))
    assert (members.size(MANY), members.size(2), bool(members)) == (size, min(size, 2), size > 0)


def test_a_time_without_a_zone_must_pass_a_bound_in_every_zone():
    later = of("dateTime", minInclusive=f"{NOON}Z^dateTime")
    assert value(literal("2020-01-02T02:00:00^dateTime")) not in later
    assert value(literal("2020-01-02T02:00:01^dateTime")) in later
    assert value(literal("2020-01-01T11:30:00-00:30^dateTime")) in later


def test_boolean_operations_agree_with_python_sets():
    generator = random.Random(1)
    universe = [f"{n}^int" for n in range(-4, 5)] + [
        "true^boolean",
        "false^boolean",
        "",
        "a",
        "b",
        "aa",
        "ab",
        "ba",
        "bb",
    ]
    whole = of("int", minInclusive="-4^int", maxInclusive="4^int") | of("boolean") | of("string", pattern="[ab]{0,2}")

    def draw(depth):
        if depth == 0:
            bound, some = generator.randint(-4, 4), generator.sample(universe, 3)
            return generator.choice(
                [
                    (of("decimal", minExclusive=f"{bound}^int"), {f"{n}^int" for n in range(bound + 1, 5)}),
                    (one_of(*some), set(some)),
                    (of("string", length="1^int"), {"a", "b"}),
                    (of("string", pattern="a.*"), {"a", "aa", "ab"}),
                ]
            )
        (a, x), (b, y) = draw(depth - 1), draw(depth - 1)
        return generator.choice([(a & b, x & y), (a | b, x | y), (~a, set(universe) - x)])

    for _ in range(150):
        members, expected = draw(3)
        assert {text for text in universe if value(literal(text)) in members} == expected
        assert (members & whole).size(100) == len(expected)
        assert not ~(members | ~members) and (members & EVERYTHING).size(50) == members.size(50)


def test_patterns_agree_with_python():
    generator = random.Random(2)
    words = ["".join(word) for n in range(5) for word in itertools.product("abc", repeat=n)]

    def draw(depth):
        if depth == 0:
            return generator.choice(["a", "b", "[ab]", "[^a]", ".", "[b-c]", "()"])
        form = generator.choice(["{}{}", "({}|{})", "({})*", "({})+", "({})?", "({}){{1,2}}", "({}){{2,}}"])
        return form.format(draw(depth - 1), draw(depth - 1))

    for _ in range(150):
        pattern = draw(3)
        members, expected = of("string", pattern=pattern), [word for word in words if re.fullmatch(pattern, word)]
        assert [word for word in words if value(literal(word)) in members] == expected
        assert (members & of("string", pattern="[abc]*", maxLength="4^int")).size(MANY) == len(expected)


@pytest.mark.parametrize(
    "text",
    [
        *("1.5^integer", "128^byte", "1e3^decimal", "1/0^rational", "1^real", "inf^double", "yes^boolean", "١^int"),
        *("2021-02-29^date", f"{NOON}^dateTimeStamp", "2020-01-01^dateTime", "a  b^token", "abc^hexBinary"),
        *("A^base64Binary", "<a>^XMLLiteral", "untagged^PlainLiteral"),
    ],
)
def test_ill_formed_literals(text):
    with pytest.raises(IllFormed, match="is not a literal of the datatype"):
        value(literal(text))


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a", "[]", "a**", "[b-a]", "a{2,1}", r"\q"])
def test_ill_formed_patterns(pattern):
    with pytest.raises(IllFormed, match="pattern"):
        of("string", pattern=pattern)


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: of("duration"), "xsd:duration is outside"),
        (lambda: one_of("2020^gYear"), "xsd:gYear are outside"),
        (lambda: of("decimal", totalDigits="3^int"), "xsd:totalDigits"),
        (lambda: of("double", minInclusive="3^int"), "on xsd:double"),
        (lambda: of("integer", pattern="1.*"), "xsd:pattern"),
        (lambda: of("string", pattern=r"\p{IsGreek}"), "IsGreek"),
        (lambda: of("string", pattern=".*a.{30}"), "too large"),
        (lambda: of("string", pattern="(a{999}){999}"), "too large"),
        (lambda: of("string", pattern="(" * 2000 + ")" * 2000), "too large"),
    ],
)
def test_what_cannot_be_decided_is_refused(build, reason):
    with pytest.raises(Unsupported, match=reason):
        build()


def test_definitions():
    small, large = m.Datatype("urn:small"), m.Datatype("urn:large")
    definitions = {small: m.Datatype(iri("byte")), large: m.DataComplementOf(small)}
    assert values(m.DataIntersectionOf((large, m.Datatype(iri("unsignedByte")))), definitions).size(MANY) == 128
    with pytest.raises(Unsupported, match="in terms of itself"):
        values(large, definitions | {small: large})
