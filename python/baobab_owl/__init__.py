"""Baobab compiles an OWL 2 DL ontology into a circuit."""
