"""Goals get the same bounds from roots of their own as from one backward pass."""

import pytest
from baobab_owl.inference import compiler, partition, workload
from baobab_owl.inference.query import query
from reference.cases import parse
from reference.generator import generate


def bounds(kb):
    rows = query(kb).results
    return {(row.individual, row.class_, row.property, row.object): (row.lower, row.upper) for row in rows}


@pytest.mark.parametrize("seed", range(60))
def test_both_routes_agree(seed, monkeypatch):
    kb = generate(seed).knowledge_base()
    expected = bounds(kb)
    monkeypatch.setattr(workload, "MANY_FACTS", 0)
    monkeypatch.setattr(partition, "MANY_INDIVIDUALS", 0)
    monkeypatch.setattr(compiler, "FEW_FACTS", seed % 2 * compiler.FEW_FACTS)
    found = bounds(kb)
    assert found.keys() >= expected.keys()
    for key in found:
        pair = expected.get(key, (0, 1))
        assert found[key] == pytest.approx(pair, abs=1e-12)
        assert (found[key][0] == 1, found[key][1] == 0) == (pair[0] == 1, pair[1] == 0)


def test_a_long_chain_has_the_bounds_that_roots_give(monkeypatch):
    lines = [
        "SubClassOf(:Broken ObjectAllValuesFrom(:feeds :Alarmed))",
        "EquivalentClasses(:AtRisk ObjectSomeValuesFrom(ObjectInverseOf(:feeds) :Broken))",
        "EquivalentClasses(:Calm ObjectIntersectionOf(ObjectComplementOf(:Broken) ObjectComplementOf(:Alarmed)))",
    ]
    for i in range(60):
        lines += f"ObjectPropertyAssertion(:feeds :i{i} :i{i + 1})", f"score 0.{i + 10} ClassAssertion(:Broken :i{i})"
        lines.append(f"score 0.{90 - i} ClassAssertion(:Alarmed :i{i})")
    kb = parse("\n".join(lines)).knowledge_base()
    found = bounds(kb)
    monkeypatch.setattr(partition, "MANY_INDIVIDUALS", 100)
    expected = bounds(kb)
    assert len(expected) > 200
    assert all(found[key] == pytest.approx(pair, abs=1e-12) for key, pair in expected.items())


def test_only_what_is_forced_is_certain():
    lines = [
        line for i in range(80) for line in (f"SubClassOf(:C{i} :Top)", f"score 0.999999 ClassAssertion(:C{i} :a)")
    ]
    lines += "score 0.5 ClassAssertion(:Top :a)", "score 0.5 ClassAssertion(:Told :a)", "ClassAssertion(:Told :a)"
    rows = query(parse("\n".join(lines)).knowledge_base(), at_least=1).results
    assert [row.class_[-4:] for row in rows] == ["Told"]
