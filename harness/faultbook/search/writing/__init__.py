"""From a script to a pytest test: its name, its text, its file, and the proof that it works."""
