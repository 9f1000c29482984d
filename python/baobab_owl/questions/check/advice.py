"""What makes a knowledge base costly, and what its user can do about that."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from baobab_owl import codes
from baobab_owl.effort import within
from baobab_owl.engine.cited import Cited, cite
from baobab_owl.engine.workload import in_turn
from baobab_owl.logic import assumptions
from baobab_owl.logic.abox import Assertion
from baobab_owl.logic.assumptions import certainties
from baobab_owl.owl import model as m
from baobab_owl.owl.grammar import parts
from baobab_owl.owl.knowledge import Assumptions, KnowledgeBase
from baobab_owl.owl.ontology import Statement
from baobab_owl.questions.check.certainties import consistency

MOST = 5
"""How many axioms, and how many individuals, are named."""
EFFORT = 200_000
"""An assumption is not advised unless this much shows it to be consistent."""

MORE = f"Allow more with {codes.option('timeout')} and {codes.option('memory')}."
FEWER = (
    f"Ask about fewer atoms: {codes.option('classes')} and {codes.option('individuals')} "
    f"compile only the part of the ontology that they need."
)
ESTIMATES = f"As it is, {codes.operation('query')} gives estimates with error bars for what does not compile."
WITHOUT_ALL_CLASSES = (
    f"Exact answers do not need all classes at once: {codes.operation('classify')} gives the hierarchy, and "
    f"{codes.operation('query')} with {codes.option('classes')} or {codes.option('atoms', 'scored')} compiles only "
    f"what bears on the classes that are asked about or scored."
)

Counting = m.ObjectMinCardinality | m.ObjectMaxCardinality | m.ObjectExactCardinality


class Costs:
    """What ties the most atoms together, which is what makes a circuit grow."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, scores = kb, kb.scores
        self._links: defaultdict[m.Individual, set[m.Individual]] = defaultdict(set)
        fillers: Counter[tuple[m.Individual, m.ObjectPropertyExpression]] = Counter()
        scored = map(scores.atom, np.flatnonzero(scores.object >= 0).tolist())
        for axiom in (*(each.axiom for each in kb.certain), *scored):
            if type(axiom) is m.ObjectPropertyAssertion:
                self._links[axiom.subject].add(axiom.object)
                self._links[axiom.object].add(axiom.subject)
                fillers[axiom.subject, axiom.property] += 1
        self._widest = {property: count for (_, property), count in reversed(fillers.most_common())}

    def individuals(self) -> list[str]:
        scores = self._kb.scores
        own = Counter[m.Individual](dict(zip(scores.individuals, np.bincount(scores.subject).tolist(), strict=False)))
        named = (each for each in (*own, *self._links) if isinstance(each, m.NamedIndividual))
        reach = Counter(
            {each.iri: own[each] + sum(own[other] for other in self._links.get(each, ())) for each in named}
        )
        return [iri for iri, atoms in reach.most_common(MOST) if atoms]

    def axioms(self, forms: Sequence[Statement]) -> list[Cited]:
        general = (each for each in forms if not (isinstance(each.axiom, Assertion) or _is_inclusion(each.axiom)))
        signatures = [(each, m.signature([each.axiom])) for each in general]
        uses = Counter(entity for _, signature in signatures for entity in signature)

        def cost(entry: tuple[Statement, set[m.Entity]]) -> float:
            statement, signature = entry
            counts = (node.cardinality for node in m.walk(statement.axiom) if isinstance(node, Counting))
            neighbours = max((self._widest.get(each, 0) for each in signature), default=0)  # type: ignore[call-overload]
            return float(
                sum(sorted(uses[entity] ** 0.5 for entity in signature)) * (1 + neighbours) * (1 + sum(counts))
            )

        return [cite(each, self._kb) for each, _ in sorted(signatures, key=cost, reverse=True)[:MOST]]

    def assumptions(self) -> Iterator[str]:
        """Those that would loosen the ties. They are consistent with the knowledge base, and with each other."""
        kb, assumed = self._kb, self._kb.assumptions
        if self._widest and not assumptions.has_unique_names(kb) and allows(kb, replace(assumed, unique_names=True)):
            assumed = replace(assumed, unique_names=True)
            yield f"If different names mean different individuals, say so with {codes.switch('unique_names')}."
        property = max(self._widest, key=self._widest.__getitem__, default=None)
        is_open = isinstance(property, m.ObjectProperty) and property not in assumed.closed
        if is_open and allows(kb, replace(assumed, closed=(*assumed.closed, property))):
            name = kb.names.short(property)  # type: ignore[arg-type]
            yield f"If the stated values of {name} are all that there are, say so with {codes.option('closed', name)}."


def _is_inclusion(axiom: m.Axiom) -> bool:
    """Of one name in another, which costs nothing alone."""
    return all(isinstance(each, m.Entity) for each in parts(axiom)) and type(axiom).__name__.startswith("Sub")


def allows(kb: KnowledgeBase, assumed: Assumptions) -> bool:
    verdict = within(EFFORT, lambda: consistency(certainties(kb.with_(assumptions=assumed)), in_turn))
    return bool(verdict and verdict.consistent and not verdict.inexact)
