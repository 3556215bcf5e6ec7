"""Choosing the calls that differ most in kind, to catch programs that nobody has seen."""
