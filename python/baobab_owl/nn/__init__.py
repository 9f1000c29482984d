"""Ontologies inside neural networks. Needs PyTorch: `pip install "baobab-owl[learn]"`."""

from baobab_owl.nn.layer import WmcLayer

__all__ = ["WmcLayer"]
