"""Noticing what a job does: its files, variables, functions and lines."""
