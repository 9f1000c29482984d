"""What an editor asks of a reasoner: hierarchies, the place of an expression in them, facts and entailments.

All of it holds under the assumptions. The hierarchies are always certain, since probable inclusions do not chain.
"""

from collections import deque
from collections.abc import Sequence

import msgspec

from baobab_owl.engine.classification import Classification, Earlier
from baobab_owl.engine.policy import DEFAULT, Policy
from baobab_owl.engine.workload import Schedule, in_turn
from baobab_owl.logic import assumptions
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.logic.theory import NEW
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report
from baobab_owl.questions.classify import certain, classify, inexact_axioms
from baobab_owl.questions.hierarchy import ClassifyResult
from baobab_owl.questions.properties import ValuePlan, all_properties
from baobab_owl.questions.query import Plan, query_axiom
from baobab_owl.questions.results import Answer, QueryResult

_ASKED = m.Class(NEW + "asked")


class Placement(Answer, kw_only=True):
    """Where an expression stands among the named classes. One in both lists is equivalent to it."""

    satisfiable: bool = False
    above: list[str] = msgspec.field(default_factory=list)
    below: list[str] = msgspec.field(default_factory=list)
    """With owl:Thing, if that is. The unsatisfiable classes may be left out."""


class Entailments(Answer, kw_only=True):
    entailed: list[bool]


def taxonomy(kb: KnowledgeBase, earlier: Earlier | None = None) -> ClassifyResult:
    assumed = kb.with_(certain=[*kb.certain, *assumptions.axioms(kb)])
    return deque(classify(assumed, earlier=earlier, inverses=True), maxlen=1)[0]


def place(kb: KnowledgeBase, expression: m.ClassExpression, *, below: bool, policy: Policy = DEFAULT) -> Placement:
    """The expression gets a name, which is classified. What is above it depends only on its ⊥-module."""
    top = m.Class(NEW + "anything")
    naming = m.EquivalentClasses((_ASKED, expression)) if below else m.SubClassOf(_ASKED, expression)
    statements = [*certain(kb), *assumptions.axioms(kb), Statement(naming)]
    if not below:
        statements = [statements[at] for at in ModuleIndex([each.axiom for each in statements]).bottom([_ASKED])]
    stated = [each for each in kb.ontology.entities(m.Class) if below]
    sorts = {_ASKED: 0, top: 0} | dict.fromkeys(kb.stand_ins, -1)
    classification = Classification(statements, sorts, policy, stated=stated)
    classification.narrow(_ASKED)
    if classification.consistent is not False:
        deque(classification.decide(), maxlen=0)
    if not classification.consistent:
        return Placement(consistent=False, exact=True)
    names = [m.THING.iri if each == top else each.iri for each in classification.nodes]
    asked, order = classification.number[_ASKED], classification.order()
    subs, sups = order.pairs()
    inexact = inexact_axioms(kb, classification.gaps)
    return Placement(
        consistent=True,
        exact=not inexact,
        inexact_axioms=inexact,
        satisfiable=bool(order.row(asked)),
        above=sorted(names[node] for node in order.row(asked) if node != asked),
        below=sorted(names[node] for node in subs[sups == asked].tolist() if node != asked),
    )


def _as_needed(kb: KnowledgeBase, at_least: float) -> KnowledgeBase:
    """What is certain does not depend on a score between 0 and 1, except that one class of a family must hold."""
    return kb if at_least < 1 else assumptions.certainties(kb)


def _of_nobody() -> QueryResult:
    return QueryResult(consistent=True, exact=True, log_mass=0.0, results=[])


def members(
    kb: KnowledgeBase, expression: m.ClassExpression | None, at_least: float, schedule: Schedule = in_turn
) -> QueryResult:
    """The memberships that are at least so probable, in the expression or else in the named classes."""
    if not kb.individuals:
        return _of_nobody()
    needed = _as_needed(kb, at_least)
    classes = None if expression is None else {"": expression}
    result = Plan(needed, None, classes, entailed_only=True, schedule=schedule).evaluate(needed, at_least)
    stand_ins = set(kb.stand_ins.values())
    result.results = [row for row in result.results if row.property is None and row.class_ not in stand_ins]
    return result


def values(kb: KnowledgeBase, at_least: float, schedule: Schedule = in_turn) -> QueryResult:
    """The property values and the equalities that are at least so probable."""
    if not kb.individuals:
        return _of_nobody()
    needed = _as_needed(kb, at_least)
    return ValuePlan(needed, None, all_properties(kb), schedule=schedule).evaluate(needed, at_least)


def entailments(
    kb: KnowledgeBase, axioms: Sequence[m.Axiom], at_least: float, schedule: Schedule = in_turn
) -> Entailments:
    """An assertion need only be at least so probable."""
    answers, entailed = [], []
    for done, axiom in enumerate(axioms):
        report("Deciding entailments", done, len(axioms))
        least = at_least if isinstance(axiom, Assertion) else 1.0
        answers.append(answer := query_axiom(_as_needed(kb, least), [axiom], "", schedule))
        entailed.append(all(row.reaches(least) for row in answer.results))
    return Entailments(
        consistent=all(each.consistent for each in answers),
        exact=all(each.exact for each in answers),
        inexact_axioms=list(dict.fromkeys(cited for each in answers for cited in each.inexact_axioms)),
        notes=list(dict.fromkeys(note for each in answers if not each.complete for note in each.notes)),
        entailed=entailed,
    )
