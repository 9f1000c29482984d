"""Manchester syntax: class expressions, facts and axioms as people type them, and whole documents."""

from baobab_owl.owl.manchester.rendering import render
from baobab_owl.owl.manchester.sentences import parse_axiom, parse_class_expression

__all__ = ["parse_axiom", "parse_class_expression", "render"]
