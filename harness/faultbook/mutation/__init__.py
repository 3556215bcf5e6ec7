"""Mutants of a repair, and which of them its checks detect."""
