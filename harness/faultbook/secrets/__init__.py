"""Keeping the values of environment variables and of ignored files out of what is written."""
