"""A past fix: putting its bug back into today's code, and finding the tests that catch it."""
