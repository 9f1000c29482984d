"""An ontology as it was read: the union of some documents and their imports."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import msgspec

from baobab_owl.errors import Location
from baobab_owl.owl import model as m

E = TypeVar("E", bound=m.Entity)


class Statement(msgspec.Struct, frozen=True, gc=False):
    """An axiom with its annotations and the place where it stands."""

    axiom: m.Axiom
    annotations: tuple[m.Annotation, ...] = ()
    location: Location | None = None


@dataclass(eq=False)
class Ontology:
    statements: list[Statement]
    prefixes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What a user should know about the reading, such as unused triples."""

    @cached_property
    def logical(self) -> list[Statement]:
        return [statement for statement in self.statements if not isinstance(statement.axiom, m.NON_LOGICAL)]

    def entities(self, kind: type[E]) -> list[E]:
        """The entities of one kind that are declared or used in a logical axiom, without OWL's own, by IRI."""
        found = (entity for entity in self._signature if isinstance(entity, kind))
        return sorted((entity for entity in found if not entity.iri.startswith(m.OWL)), key=lambda e: e.iri)

    @cached_property
    def _signature(self) -> set[m.Entity]:
        declared = {s.axiom.entity for s in self.statements if isinstance(s.axiom, m.Declaration)}
        return declared | {node for s in self.logical for node in m.walk(s.axiom) if isinstance(node, m.Entity)}
