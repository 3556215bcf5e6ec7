"""What a person reads of a mutation run."""
