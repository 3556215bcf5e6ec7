"""The commands that write records and checks."""
