"""Taking an ordinary project as it comes: its layout, its settings and its failing tests."""
