"""The values that checks take and expect: their forms, their comparison and their display."""
