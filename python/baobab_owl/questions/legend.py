"""What the individuals and classes of an answer are called, and which of them make up a wide table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args

import msgspec

from baobab_owl.errors import InputError, Location
from baobab_owl.owl import iris, limits, obo_ids
from baobab_owl.owl import model as m

if TYPE_CHECKING:
    from baobab_owl.owl.knowledge import KnowledgeBase

Naming = Literal["written", "label", "curie", "iri"]


class Legend(msgspec.Struct):
    individuals: list[str] = []
    """The rows of a wide table: those that were asked about or else the scored ones, in the user's order."""
    classes: list[str] = []
    """Its columns, likewise."""
    written: dict[str, str] = {}
    """For an IRI, the score table's text, or else its short name."""
    labels: dict[str, str] = {}
    prefixes: dict[str, str] = {}
    ids: dict[str, Any] = {}
    """For the text of an id, the value that the caller's DataFrame or mapping had."""
    headings: dict[str, Any] = {}
    """The same for the columns."""
    axes: tuple[Any, Any] = (None, None)
    """What the DataFrame called its ids and its columns."""

    @staticmethod
    def of(
        kb: KnowledgeBase, individuals: Sequence[m.NamedIndividual], classes: dict[str, m.ClassExpression]
    ) -> Legend:
        """For a question about these individuals and classes, or about all where there are none."""
        scored = [kb.stand_ins.get(each, each.iri) for each in kb.scores.predicates if isinstance(each, m.Class)]
        legend = Legend([each.iri for each in individuals or kb.scores.individuals], [*classes] or scored)
        legend.prefixes = kb.names.prefixes
        legend.written = {text: text for text, each in classes.items() if each != m.Class(text)}
        legend.written |= {text: kb.names.as_written.get(each.iri, text) for each, text in kb.stand_ins.items()}
        legend.include(kb, [*legend.individuals, *legend.classes])
        return legend

    def include(self, kb: KnowledgeBase, entities: Iterable[str]) -> None:
        names = kb.names
        for iri in entities:
            if iri not in self.written:
                self.written[iri] = names.as_written.get(iri) or names.short(iri)
                if labels := names.labels.get(iri):
                    self.labels[iri] = labels[0]

    def shown(self, iri: str) -> str:
        return self.labels.get(iri) or self.written.get(iri, iri)

    def named(self, entities: Sequence[str], naming: Naming) -> list[str]:
        """A name for each. Those that would share one get their CURIEs after it."""
        if naming not in get_args(Naming):
            raise InputError(f"{naming!r} is no kind of name; choose one of {', '.join(get_args(Naming))}")
        abbreviate = iris.abbreviator(self.prefixes)

        def curie(iri: str) -> str:
            return obo_ids.of(iri) or (iri if (name := abbreviate(iri)) == f"<{iri}>" else name)

        def written(iri: str) -> str:
            return self.written.get(iri, iri)

        names = list(map({"written": written, "label": self.shown, "curie": curie}.get(naming, str), entities))
        uses = Counter(names)
        return [
            name if uses[name] == 1 else f"{name} ({curie(iri)})" for name, iri in zip(names, entities, strict=True)
        ]

    def wide(self, individuals: Iterable[str], classes: Iterable[str], unscored: bool) -> tuple[list[str], list[str]]:
        """The rows and columns of a wide table, out of all that the answer has."""
        rows, columns = (
            list(dict.fromkeys([*own, *others])) if unscored or not own else own
            for own, others in ((self.individuals, individuals), (self.classes, classes))
        )
        if len(rows) * len(columns) > limits.CELLS:
            size = f"a wide table of {len(rows):,} individuals and {len(columns):,} classes"
            message = f"{size} has over {limits.CELLS:,} cells, which is the limit; choose classes, or the long layout"
            raise InputError(message, Location("wide"))
        return rows, columns
