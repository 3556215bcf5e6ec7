"""The checks that run Python text: their own statements, or the implementation as a script."""
