"""Turning the calls that a suite makes into scripts of Python source, and running scripts."""
