"""Benchmarks in and out: import, export, splits and grading."""
