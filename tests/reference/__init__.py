"""Answers computed without Baobab's reasoner, and the tests that hold it to them. See docs/verification.md."""
