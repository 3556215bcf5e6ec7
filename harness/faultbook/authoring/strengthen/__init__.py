"""`strengthen`: checks that kill the surviving mutants."""
