"""Making calls to try: guesses, variations of known ones, and draws from a domain."""
