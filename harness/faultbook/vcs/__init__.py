"""All that asks git."""
