"""Test cases as a record holds them: calls of its entry, with plain values."""
