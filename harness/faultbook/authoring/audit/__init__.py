"""`audit`: checks that can't be trusted, or that add nothing."""
