"""`faultbook update`: mending records after the code has moved."""
