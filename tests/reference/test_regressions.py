"""Every file in regressions/ is a test. `python -m reference.campaign FILE --reference-only` prints its answers."""

from pathlib import Path

import pytest

from reference.cases import QUESTIONS, parse
from reference.comparison import ROUTES, compare

FILES = sorted((Path(__file__).parent / "regressions").glob("*.case"))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_regression(path, route):
    case = parse(path.read_text(encoding="utf-8"))
    assert any(line in case.expected for line in case.of(*QUESTIONS))
    verdict = compare(case, route)
    may_be_inexact = path.stem.startswith("inexact-") or route == "saturation"
    assert verdict.kind == "right" or (verdict.kind == "inexact" and may_be_inexact), verdict
