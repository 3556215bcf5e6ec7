"""Spreading tasks over cores and machines, and remembering their results."""
