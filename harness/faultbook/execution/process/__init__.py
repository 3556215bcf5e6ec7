"""Starting, limiting and ending processes."""
