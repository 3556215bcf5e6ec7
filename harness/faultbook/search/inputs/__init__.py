"""What the inputs of an entry are: calls, their shapes, and the domain that they lie in."""
