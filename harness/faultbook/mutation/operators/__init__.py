"""Making the mutants of a source."""
