"""The tasks of the Baobab paper (arXiv:2608.17741), rebuilt from its description."""
