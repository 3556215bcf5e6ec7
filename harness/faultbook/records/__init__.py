"""Records: the model, YAML in and out, validation, digests and the catalogue."""
