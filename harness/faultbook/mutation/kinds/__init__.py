"""Telling the mutants of logic from those that most people would not test, and ranking them."""
