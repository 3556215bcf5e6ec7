"""Reading source code, and comparing and merging versions of it. Nothing here runs any."""
