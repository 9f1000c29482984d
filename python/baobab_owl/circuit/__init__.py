"""From clauses to circuits, and what can be computed on a circuit."""
