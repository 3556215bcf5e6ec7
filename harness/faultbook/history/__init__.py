"""What a project's git history says of its tests: `mine`, `update` and `review`."""
