"""Baobab's answers to a case, and the verdict on them."""

import math
from contextlib import nullcontext
from typing import NamedTuple
from unittest.mock import patch

from baobab_owl.inference import compiler
from baobab_owl.inference.atoms import choose
from baobab_owl.inference.compile import compile_atoms
from baobab_owl.inference.query import query, query_axiom
from baobab_owl.owl import model as m

from reference.cases import MASS, render

TOLERANCE = 1e-9
ROUTES = ("usual", "saturation")


class Verdict(NamedTuple):
    kind: str
    """right, inexact, wrong, crash or time-out."""
    detail: str = ""


def answers(case):
    """Yield (line, numbers, exact) for the case's questions, and the mass each time that Baobab states it."""

    def mass(result):
        return MASS, (math.exp(result.log_mass) if result.consistent else 0.0,), result.exact

    kb, rows = case.knowledge_base(), case.axioms("ask")
    if all(row.expression in case.entities(m.Class) for row in rows):
        labels, result = {row.expression: row.expression.iri for row in rows}, query(kb)
    else:
        labels = {row.expression: getattr(row.expression, "iri", None) or render(row.expression) for row in rows}
        individuals = list(dict.fromkeys(row.individual for row in rows))
        result = query(kb, individuals, {label: expression for expression, label in labels.items()})
    yield mass(result)
    if result.consistent:
        bounds = {(row.individual, row.class_): (row.lower, row.upper) for row in result.results}
        for line in case.of("ask"):
            yield line, bounds.get((line.content.individual.iri, labels[line.content.expression]), (0, 1)), result.exact
        for line in case.of("ask")[::4]:  # Alone and with a threshold, a row is found in a smaller module.
            individual, expression = line.content.individual, line.content.expression
            alone = query(kb, [individual], {"alone": expression}, at_least=TOLERANCE)
            yield mass(alone)
            if alone.results:
                yield line, (alone.results[0].lower, alone.results[0].upper), alone.exact
            elif alone.exact and result.exact:
                yield line, (0, bounds.get((individual.iri, labels[expression]), (0, 1))[1]), True
    for line in case.of("axiom"):
        result = query_axiom(kb, [line.content], "axiom")
        yield mass(result)
        if result.consistent:
            yield line, (result.results[0].lower, result.results[0].upper), result.exact
    for line in case.of("models"):
        result = compile_atoms(kb, choose(kb, line.content)).result
        yield line, (int(result.models),), result.exact


def compare(case, route="usual"):
    """The route `saturation` treats a small case as one with too many worlds to decide one by one."""
    with patch.multiple(compiler, FEW_FACTS=-1, LISTABLE=0) if route == "saturation" else nullcontext():
        given = list(answers(case))
    verdict = Verdict("right")
    for line, found, exact in given:
        if line not in case.expected:
            continue
        expected = case.expected[line]
        same = math.dist(found, expected) <= TOLERANCE
        if not (same if exact else _sound(found, expected)):
            return Verdict("wrong", f"{line}: {'exact' if exact else 'inexact'} {found}, expected {expected}")
        if not exact and (line != MASS or any(found)) and verdict.kind == "right":
            verdict = Verdict("inexact", f"{line}: {found}, expected {expected}")
    return verdict


def _sound(found, expected):
    """An inexact answer loses no permitted world, and its 0s and 1s are true."""
    if len(found) == 1:
        return found[0] >= expected[0] - TOLERANCE
    (lower, upper), (true_lower, true_upper) = found, expected
    return lower <= upper + TOLERANCE and not (
        lower == 1 > true_lower + TOLERANCE or upper == 0 < true_upper - TOLERANCE
    )
