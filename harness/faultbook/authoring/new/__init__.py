"""`new`: a sealed record from a repair and its failure."""
