"""From axioms to propositional clauses."""
