"""Clashes: minimal sets of scores, assertions and axioms that cannot all hold."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from msgspec.structs import replace

from baobab_owl.engine.part import individuals_in
from baobab_owl.graphs import DisjointSets, reach
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.modules import ModuleIndex
from baobab_owl.owl import model as m
from baobab_owl.owl.knowledge import KnowledgeBase, Scores
from baobab_owl.progress import report
from baobab_owl.questions.explain.entailment import Entailment, ways_to_fail
from baobab_owl.questions.explain.premises import Premise, Premises
from baobab_owl.questions.explain.subsets import minimised

Clash = list[Premise]


def is_scored(premise: Premise) -> bool:
    return premise.kind in ("score", "family")


def behind(premises: Premises, pulls: Mapping[m.Atom, float], lead: m.Atom) -> Clash:
    """The clash of the strongest scores around `lead`, each taken the way that it pulls. Empty if there is none.

    A score pulls by how much it exceeds its posterior. The fit's marginals are the permitted point that goes farthest
    in the direction of the pulls, so no permitted world follows them all. After evidence that is only likely.
    """
    subject = individuals_in(lead)[0]

    def strength(premise: Premise) -> float:
        if premise.kind != "score" or premise.probability == 1:
            return np.inf
        assert isinstance(premise.fact, m.Atom)
        if premise.fact not in pulls:
            return premise.probability - 0.5
        return -pulls[premise.fact] if premise.denies else pulls[premise.fact]

    def is_own(premise: Premise) -> bool:
        return premise.kind == "score" and individuals_in(premise.axiom)[0] == subject

    relevant = premises.relevant([lead if pulls.get(lead, 0) > 0 else m.negation(lead)])
    pulling = [each for each in relevant if strength(each) > 0]
    pulling.sort(key=lambda each: (strength(each) < np.inf, not is_own(each), -strength(each)))
    linked = set(reach([subject], premises.links))
    near = [each for each in pulling if each.kind != "score" or individuals_in(each.axiom)[0] in linked]
    return _earliest(near, is_own) or (_earliest(pulling, is_own) if len(near) < len(pulling) else [])


def _earliest(premises: Sequence[Premise], is_own: Callable[[Premise], bool]) -> Clash:
    """A clash that has an own score and ends as early among the premises as one can."""
    entailment = Entailment(premises, ways_to_fail(None))
    left = list(range(len(entailment.premises)))
    while entailment.proof(left) is not None:
        enough = bisect_left(range(len(left)), True, key=lambda size: entailment.proof(left[:size]) is not None)
        core = minimised((entailment.proof(left[:enough]) or [])[::-1], entailment.proof)
        if any(map(is_own, found := entailment.spelled_out(core[::-1]))):
            return sorted(found, key=lambda each: each.kind != "score")
        if not core:
            break
        left.remove(max(core))  # a neighbour's own clash
    return []


def set_aside(kb: KnowledgeBase, may_go: Callable[[Premise], bool]) -> tuple[Premises, list[Clash]]:
    """The clashes among what is certain, and what is left without those of their members that may go.

    That is still inconsistent if some clash has no such member.
    """
    clashes: list[Clash] = []
    while not (premises := Premises(kb)).consistent:
        pool = sorted(premises.relevant([], certain=True), key=lambda each: not may_go(each))
        found: list[Clash] = []
        for group in _groups(pool):
            report("Finding what clashes", len(clashes) + len(found))
            found += _disjoint_clashes(group, may_go)
        found = found or list(_disjoint_clashes(pool, may_go))  # a nominal or a key may join the groups
        if not found or not all(any(map(may_go, clash)) for clash in found):
            break
        gone = list(filter(may_go, chain(*found)))
        stated = {id(each.statement) for each in gone}
        kept = np.ones(len(kb.scores), np.bool_)
        kept[rows_of(kb.scores, gone)] = False
        kb = kb.with_(certain=[each for each in kb.certain if id(each) not in stated], scores=kb.scores.only(kept))
        clashes += found
    return premises, clashes


def rows_of(scores: Scores, premises: Sequence[Premise]) -> list[int]:
    """The scores that some premises state. A family stands or falls as a whole."""
    scored = list(filter(is_scored, premises))
    subjects = {individuals_in(each.axiom)[0] for each in scored}
    about = np.array([each in subjects for each in scores.individuals], np.bool_)[scores.subject]
    rows = {scores.atom(row): row for row in np.flatnonzero(about).tolist()}
    atoms: list[object] = [each.fact for each in scored]
    for each in (each for each in scored if each.kind == "family"):
        classes = (entity for entity in m.signature([each.axiom]) if isinstance(entity, m.Class))
        atoms += (m.ClassAssertion(named, individuals_in(each.axiom)[0]) for named in classes)
    stated = {rows[atom] for atom in atoms if isinstance(atom, m.Atom) and atom in rows}
    families = {(scores.subject[row], scores.family[row]) for row in stated if scores.family[row] >= 0}
    return [row for row in rows.values() if row in stated or (scores.subject[row], scores.family[row]) in families]


def _disjoint_clashes(premises: Sequence[Premise], may_go: Callable[[Premise], bool]) -> Iterator[Clash]:
    """Clashes that share nothing that may go, until the rest is consistent. Earlier premises are spared first."""
    entailment = Entailment(premises, ways_to_fail(None))
    left = set(range(len(entailment.premises)))
    while (core := entailment.proof(sorted(left))) is not None:
        core = minimised(core, entailment.proof)
        yield entailment.spelled_out(core)
        if not (gone := {position for position in core if may_go(entailment.premises[position])}):
            return
        left -= gone


def _groups(pool: Sequence[Premise]) -> Iterator[list[Premise]]:
    """The assertions about each set of linked individuals, with the module of the other axioms for them."""
    general = [each for each in pool if not isinstance(each.axiom, Assertion)]
    differences = [each for each in pool if isinstance(each.axiom, m.DifferentIndividuals)]
    facts = [each for each in pool if isinstance(each.axiom, Assertion)]
    facts = [each for each in facts if not isinstance(each.axiom, m.DifferentIndividuals)]
    index = ModuleIndex([each.axiom for each in general])
    linked = DisjointSets(links=(individuals_in(each.axiom) for each in facts))
    groups: defaultdict[m.Individual, list[Premise]] = defaultdict(list)
    for each in facts:
        groups[linked.find(individuals_in(each.axiom)[0])].append(each)
    for group in groups.values():
        signature = m.signature(each.axiom for each in group)
        members = {each for each in signature if isinstance(each, m.NamedIndividual)}
        for each in differences if len(members) > 1 else ():
            if len(apart := tuple(filter(members.__contains__, individuals_in(each.axiom)))) > 1:
                group.append(replace(each, statement=replace(each.statement, axiom=m.DifferentIndividuals(apart))))
        yield [*group, *(general[position] for position in index.bottom(signature))]
