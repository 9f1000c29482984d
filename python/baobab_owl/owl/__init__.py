"""OWL 2 structures, readers, writers, imports, names and score tables."""
