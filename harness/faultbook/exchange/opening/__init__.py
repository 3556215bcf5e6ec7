"""What open cases give away when they are published, and which of them can go together."""
