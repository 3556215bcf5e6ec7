"""Making calls to try: the first ones, variations of known ones, and draws from a domain."""
