"""Input search, and the records and checks that are written from what it finds."""
