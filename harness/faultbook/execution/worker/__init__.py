"""The far side of the engine: the processes that run implementations.

They never hold an expected value. They are forked by the thousand, so they import little.
"""
