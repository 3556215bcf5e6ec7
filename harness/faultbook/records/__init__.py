"""Values, YAML in and out, validation, digests and the catalogue."""
