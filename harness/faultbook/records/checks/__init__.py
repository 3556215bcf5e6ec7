"""The kinds of check. Each action has a file here, a row in `kinds.py` and a worker's driver."""
