"""Setting mutants against a pytest suite, with the verdicts that plain pytest would give."""
