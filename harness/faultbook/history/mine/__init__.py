"""`mine`: which of a project's past bugs could come back unnoticed."""
