"""The one engine: workers, workspaces, limits, comparison and the cache."""
