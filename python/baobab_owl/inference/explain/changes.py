"""The smallest changes to what is certain: what to add so that a statement follows, and what to remove so that not."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, product

from baobab_owl.inference.explain.answers import Why
from baobab_owl.inference.explain.entailment import Entailment, ways_to_fail
from baobab_owl.inference.explain.premises import Premise, neighbours, reach
from baobab_owl.inference.explain.results import CitedPremise, MissingResult, Proposals, RepairsResult
from baobab_owl.inference.explain.subsets import minimised, smallest_first
from baobab_owl.inference.partition import individuals_in
from baobab_owl.inference.refutations import new_individual
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.owl import model as m
from baobab_owl.owl.ontology import Statement
from baobab_owl.progress import report

INDIVIDUALS, CLASSES, PROPERTIES = 8, 120, 12
"""Assertions are proposed about so many names of each kind, the nearest to the statement."""
SUBCLASSES, SUPERCLASSES = 25, 40


def repairs(why: Why) -> Iterator[RepairsResult]:
    """A repair has a premise of every justification. Those are found only as a proposed repair falls short."""
    premises, ways = why.premises, ways_to_fail(why.statement)
    needless = why.statement is None and premises.consistent
    entailment = Entailment([] if needless else premises.relevant(list(chain(*ways)), certain=True), ways)
    everything = range(len(entailment.premises))

    def untouched(removed: list[int]) -> list[int] | None:
        report("Finding repairs")
        core = entailment.proof(sorted(set(everything).difference(removed)))
        return core and minimised(core, entailment.proof)

    entailed = entailment.proof(everything) is not None
    cited = ([premises.cite(entailment.premises[each]) for each in repair] for repair in smallest_first(untouched))
    for found, exhausted in why.growing(cited if entailed else ()):
        notes = ["The statement is true by itself, so no removal undoes it."] if entailed and not found else []
        head = why.head(premises.inexact(entailment.oracle.inexact, entailment.premises), notes, exhausted=exhausted)
        yield RepairsResult(**head, entailed=entailed, repairs=found)


def missing(why: Why, propose: Proposals | None = None) -> Iterator[MissingResult]:
    """Sets that would entail the statement with what is certain, and leave that consistent, smallest first.

    A subsumption may not be brought about by leaving its subclass empty, and no set holds the statement itself.
    """
    premises, statement = why.premises, why.statement or ()
    ways = ways_to_fail(statement)
    goal = list(chain(*ways))
    own = premises.relevant(goal, certain=True)
    if not premises.consistent or Entailment([], ways, own).proof([]) is not None:
        yield MissingResult(**why.head(), entailed=True, additions=[])
        return
    propose = propose or ("assertions" if all(isinstance(axiom, Assertion) for axiom in statement) else "subsumptions")
    candidates, whole = _candidates(why, goal, propose)
    background = premises.relevant([*goal, *candidates], certain=True, everyone=propose != "assertions")
    proposed = [Premise(Statement(axiom), "proposed") for axiom in candidates]
    inhabited: list[m.Axiom] = [
        m.ClassAssertion(axiom.sub, new_individual())
        for axiom in statement
        if isinstance(axiom, m.SubClassOf) and axiom.sup != m.NOTHING
    ]
    entailment, absurdity = (Entailment(proposed, each, background) for each in (ways, [inhabited]))
    notes = [] if whole else [f"Only the {len(candidates):,} candidates with the nearest names were considered."]

    def result(found: list[list[CitedPremise]], exhausted: bool) -> MissingResult:
        inexact = premises.inexact([*entailment.oracle.inexact, *absurdity.oracle.inexact], background)
        return MissingResult(**why.head(inexact, notes, exhausted=exhausted and whole), entailed=False, additions=found)

    yield result([], False)
    additions = (each for each in _sufficient(entailment) if absurdity.proof(each) is None)
    cited = ([premises.cite(proposed[each]) for each in addition] for addition in additions)
    yield from (result(*each) for each in why.growing(cited))


def _sufficient(entailment: Entailment) -> Iterator[list[int]]:
    """The minimal sets that entail the statement, be it by inconsistency. Single premises are simply tried in turn."""
    others = []
    for position in range(len(entailment.premises)):
        report("Trying single additions", position, len(entailment.premises))
        if entailment.proof([position]) is None:
            others.append(position)
        else:
            yield [position]
    rng = random.Random(0)

    def lacks(chosen: list[int]) -> list[int] | None:
        """Add all the others, and take one out of each proof. Varied choices make each failure cover new ground."""
        report(f"Trying sets of {max(2, len(chosen))} additions")
        if entailment.proof(chosen) is not None:
            return None
        added, left_out = dict.fromkeys([*chosen, *rng.sample(others, len(others))]), []
        while (core := entailment.proof(added)) is not None:
            left_out.append(rng.choice([each for each in core if each not in chosen]))
            del added[left_out[-1]]
        return left_out

    yield from smallest_first(lacks)


def _candidates(why: Why, goal: list[m.Axiom], propose: Proposals) -> tuple[list[m.Axiom], bool]:
    """What may be proposed, nearest first, and whether that is every assertion or subsumption over the names."""
    kb, statement = why.premises.kb, why.statement or ()
    axioms = [each.axiom for each in kb.certain]
    links = neighbours(_by_iri(m.signature([axiom])) for axiom in axioms if not isinstance(axiom, Assertion))
    wanted = [each.sup if isinstance(each, m.SubClassOf) else each for each in statement]
    nearest = dict.fromkeys([*reach(_by_iri(m.signature(wanted)), links), *_by_iri(kb.ontology.signature)])
    classes = [each for each in nearest if isinstance(each, m.Class) and not each.iri.startswith(m.OWL)]
    found: list[m.Axiom] = []
    whole = True
    if propose != "subsumptions":
        properties = [each for each in nearest if isinstance(each, m.ObjectProperty) and not each.iri.startswith(m.OWL)]
        linked = reach(chain.from_iterable(map(individuals_in, statement)), why.premises.links)
        individuals = [
            each for each in dict.fromkeys([*linked, *kb.individuals]) if isinstance(each, m.NamedIndividual)
        ]
        whole = len(individuals) <= INDIVIDUALS and len(classes) <= CLASSES and len(properties) <= PROPERTIES
        for subject in (individuals := individuals[:INDIVIDUALS]):
            found += (m.ClassAssertion(each, subject) for each in classes[:CLASSES])
            pairs = product(properties[:PROPERTIES], individuals)
            found += (m.ObjectPropertyAssertion(property, subject, target) for property, target in pairs)
    if propose != "assertions":
        whole &= len(classes) <= SUBCLASSES
        carried = dict.fromkeys([*_carried(axioms, statement, goal), *classes])
        found += (
            m.SubClassOf(sub, sup)
            for sup, sub in product(classes[:SUPERCLASSES], list(carried)[:SUBCLASSES])
            if sub != sup
        )
    return [axiom for axiom in found if axiom not in statement], whole


def _carried(axioms: list[m.Axiom], statement: Sequence[m.Axiom], goal: list[m.Axiom]) -> list[m.Class]:
    """The classes that a counterexample's elements may have to be in, nearest first."""
    subjects = [each.sub for each in statement if isinstance(each, m.SubClassOf)] or goal
    start = _by_iri(m.signature(subjects))
    module = (_by_iri(m.signature([axioms[position]])) for position in ModuleIndex(axioms).bottom(start))
    return [each for each in reach(start, neighbours(module)) if isinstance(each, m.Class) and each != m.NOTHING]


def _by_iri(entities: set[m.Entity]) -> list[m.Entity]:
    return sorted(entities - {m.THING}, key=lambda entity: entity.iri)
