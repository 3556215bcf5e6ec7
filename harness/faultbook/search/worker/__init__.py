"""The amplification of tests. It runs in a pytest session, and needs only the standard library."""
