"""Other values for a test case, and simpler ones. It needs only the standard library."""
