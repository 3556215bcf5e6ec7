"""The rules that turn observations into verdicts."""
