"""Checking answers against HermiT."""
