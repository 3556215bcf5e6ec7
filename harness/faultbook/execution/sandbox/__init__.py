"""The sandbox, which confines every job. See docs/sandbox.md.

`levels`, `seatbelt` and `connections` run in the harness. The rest runs in a worker, and needs only
the standard library.
"""
