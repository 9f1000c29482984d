"""RDF: its syntaxes, and the mappings between triples and OWL 2 structures."""
