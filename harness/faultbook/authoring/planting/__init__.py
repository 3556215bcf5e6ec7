"""Planting plausible bugs in correct code, for `new` and for `import --make-failures`."""
