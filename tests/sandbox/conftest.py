from sandbox_support import level  # noqa: F401
