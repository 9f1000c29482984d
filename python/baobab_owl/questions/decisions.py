"""Whether a curator's decisions keep the ontology consistent, asked before an editor asserts them."""

from collections.abc import Sequence

import msgspec
import numpy as np

from baobab_owl.engine.part import individuals_in
from baobab_owl.errors import Location
from baobab_owl.owl import functional
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.owl.ontology import Statement
from baobab_owl.questions.explain.clashes import is_scored, set_aside
from baobab_owl.questions.explain.premises import Premise, Premises
from baobab_owl.questions.explain.results import CitedPremise
from baobab_owl.questions.results import Answer

Decision = tuple[m.Atom, bool]

_DECISIONS, _WORLD = "the decisions", "the most probable world"


class Objection(msgspec.Struct):
    decisions: list[int]
    clash: list[CitedPremise]


class VetResult(Answer, kw_only=True):
    """Decisions are named by their places in the request. `consistent` is about the ontology without them."""

    refused: list[Objection] = msgspec.field(default_factory=list)
    """The others can all be asserted together."""
    overruling: list[int] = msgspec.field(default_factory=list)
    """Those that contradict their own score of 0 or 1, which must be removed."""
    expressions: dict[int, str] = msgspec.field(default_factory=dict)
    """The assertion in functional syntax, where the class only stands in for an expression."""


def assertion(kb: KnowledgeBase, atom: m.Atom, holds: bool) -> m.Axiom:
    """What a decision asserts: of a scored expression, the expression itself."""
    if isinstance(atom, m.ClassAssertion) and isinstance(named := atom.expression, m.Class) and named in kb.stand_ins:
        atom = m.ClassAssertion(kb.names.stand_ins[named][0], atom.individual)
    return atom if holds else m.negation(atom)


def vet(kb: KnowledgeBase, decisions: Sequence[Decision], world: Sequence[m.ClassAssertion] = ()) -> VetResult:
    """Refuse every decision that is in a clash with the axioms, the certain scores, the world or other decisions.

    `world` is a most probable world that was written back: other reasoners take it for true. The editor removes it
    for the individuals that are decided on. Clashes that were there before are no decision's fault.
    """
    result, left = VetResult(consistent=True, exact=True), dict(enumerate(decisions))
    while True:
        base, result.overruling = _before(kb, left, world)
        stated = [Statement(assertion(kb, *each), (), Location(_DECISIONS, place + 1)) for place, each in left.items()]
        premises = Premises(base.with_(certain=[*base.certain, *stated]))
        if premises.consistent:
            break
        premises, _ = set_aside(base, lambda each: is_scored(each) or _line_in(_WORLD, each) is not None)
        if not premises.consistent:
            return VetResult(consistent=False, exact=True)
        base = premises.kb.with_(certain=[*premises.kb.certain, *stated])
        premises, found = set_aside(base, lambda each: _line_in(_DECISIONS, each) is not None)
        if not found:
            result.consistent = premises.consistent
            break
        for clash in found:
            places = [line - 1 for each in clash if (line := _line_in(_DECISIONS, each))]
            result.refused.append(Objection(places, list(map(premises.cite, clash))))
            for place in places:
                del left[place]
    result.exact, result.inexact_axioms = not premises.doubts, premises.doubts
    for place, (atom, holds) in left.items():
        if assertion(kb, atom, True) != atom:
            result.expressions[place] = functional.render(assertion(kb, atom, holds))
    return result


def _before(
    kb: KnowledgeBase, decisions: dict[int, Decision], world: Sequence[m.ClassAssertion]
) -> tuple[KnowledgeBase, list[int]]:
    """What the decisions will stand beside, and those of them that overrule a score."""
    scores, places = kb.scores, {decision: place for place, decision in decisions.items()}
    kept, overruling = np.ones(len(scores), np.bool_), []
    for row in np.flatnonzero(np.isin(scores.probability, (0, 1)) & (scores.family < 0)).tolist():
        if (place := places.get((scores.atom(row), not scores.probability[row]))) is not None:
            kept[row] = False
            overruling.append(place)
    subjects = {individuals_in(atom)[0] for atom, _ in decisions.values()}
    standing = [Statement(each, (), Location(_WORLD, 1)) for each in world if each.individual not in subjects]
    return kb.with_(certain=[*kb.certain, *standing], scores=scores.only(kept)), overruling


def _line_in(source: str, premise: Premise) -> int | None:
    place = premise.statement.location
    return place.line if place and place.source == source else None
