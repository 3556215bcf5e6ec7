"""`strengthen` for a pytest suite: from the calls that it makes to the tests that it lacks."""
