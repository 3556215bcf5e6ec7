"""The sandbox, which confines every job. See docs/sandbox.md.

`levels`, `seatbelt`, `services`, and `seccomp` with `connections` and `metadata`, run in the
harness. The rest runs in a worker, and needs only the standard library.
"""
