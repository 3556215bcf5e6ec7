"""Readers of other formats. They parse, and never run, what they read."""
