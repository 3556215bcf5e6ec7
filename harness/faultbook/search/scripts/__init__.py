"""The search for a script, a few statements long, on which two versions of the code differ."""
