"""Which subsets of some premises entail a statement."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from baobab_owl.inference.explain.premises import Premise
from baobab_owl.inference.oracle import Oracle
from baobab_owl.inference.refutations import refutations, rolled_up
from baobab_owl.logic.abox import Assertion
from baobab_owl.owl import model as m

Ways = list[list[m.Axiom]]
"""A statement is entailed exactly if each of these lists is inconsistent with the premises."""


def ways_to_fail(statement: Sequence[m.Axiom] | None) -> Ways:
    """None stands for the inconsistency."""
    return [[]] if statement is None else [way for axiom in rolled_up(statement) for way in refutations(axiom)]


class Entailment:
    """Sets of premises are given by their positions in `premises`."""

    def __init__(self, premises: Sequence[Premise], ways: Ways, background: Iterable[Premise] = ()) -> None:
        """The background is part of every set. So are the definitions of datatypes, without which nothing is OWL."""
        self._definitions = [each for each in premises if _defines(each)]
        self.premises = [each for each in premises if not _defines(each)]
        self.ways = ways
        denials = [[axiom for axiom in way if isinstance(axiom, Assertion)] for way in ways]
        certain = [each.axiom for each in (*background, *self._definitions)]
        certain += [axiom for axiom in chain(*ways) if not isinstance(axiom, Assertion)]
        self.oracle = Oracle(certain, [*(each.axiom for each in self.premises), *chain(*denials)])
        positions = count(len(self.premises))
        self._denials = [[next(positions) for _ in denial] for denial in denials]

    def proof(self, chosen: Iterable[int], *, thorough: bool = True) -> list[int] | None:
        """Some of the chosen premises that entail the statement, or None if they do not.

        Unless it is thorough, this uses only what has been learned so far, and None says nothing.
        """
        chosen, needed = list(chosen), set()
        for denial in self._denials:
            core = (self.oracle.clash if thorough else self.oracle.known_clash)([*denial, *chosen])
            if core is None:
                return None
            needed.update(core)
        return sorted(position for position in needed if position < len(self.premises))

    def spelled_out(self, chosen: Iterable[int]) -> list[Premise]:
        """The chosen premises, with the definitions of the datatypes that they and the statement use."""
        found = [self.premises[position] for position in chosen]
        size = -1
        while self._definitions and size != (size := len(found)):
            used = m.signature([*(each.axiom for each in found), *chain(*self.ways)])
            found += [
                each
                for each in self._definitions
                if isinstance(each.axiom, m.DatatypeDefinition) and each.axiom.datatype in used and each not in found
            ]
        return found


def _defines(premise: Premise) -> bool:
    return isinstance(premise.axiom, m.DatatypeDefinition) and premise.probability == 1
