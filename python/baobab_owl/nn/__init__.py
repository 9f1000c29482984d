"""Ontologies inside neural networks."""

try:
    from baobab_owl.nn.layer import WmcLayer
except ModuleNotFoundError as error:
    if error.name == "torch":
        error.add_note('baobab_owl.nn needs PyTorch: pip install "baobab-owl[learn]"')
    raise

__all__ = ["WmcLayer"]
