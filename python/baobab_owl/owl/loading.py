"""Loads ontologies from files and from memory."""

from pathlib import Path

from baobab_owl.owl import functional
from baobab_owl.owl.ontology import Ontology
from baobab_owl.owl.sources import Text, read_file

__all__ = ["Text", "load"]


def load(*sources: str | Path | Text) -> Ontology:
    texts = [source if isinstance(source, Text) else read_file(Path(source)) for source in sources]
    return Ontology.of([functional.read(text.decoded(), text.name, scope) for scope, text in enumerate(texts)])
