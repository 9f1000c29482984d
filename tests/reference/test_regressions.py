"""Every file in regressions/ is a test. `python -m reference.campaign FILE --reference-only` prints its answers."""

from pathlib import Path

import pytest
from baobab_owl.owl import model as m

from reference.cases import parse
from reference.comparison import compare

FILES = sorted((Path(__file__).parent / "regressions").glob("*.case"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_regression(path):
    case = parse(path.read_text(encoding="utf-8"))
    assert case.expected
    verdict = compare(case)
    assert verdict.kind == "right" or (verdict.kind == "inexact" and path.stem.startswith("inexact-")), verdict

    nodes = (node for line in case.lines if isinstance(line.content, m.Axiom) for node in m.walk(line.content))
    if not any(isinstance(node, m.ObjectOneOf | m.ObjectHasValue) for node in nodes):
        verdict = compare(case, "saturation")  # With nominals, it counts on enumeration to fall back on.
        assert verdict.kind in ("right", "inexact"), verdict
