"""Making an old change again in code that has moved on, on the syntax tree."""
