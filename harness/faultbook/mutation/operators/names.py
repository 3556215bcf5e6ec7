"""The operators' names, for settings that must be checked before LibCST is imported."""

BORROWED = (
    *("argument.keyword", "argument.removal", "assignment", "assignment.augmented"),
    *("if_expression", "keyword", "lambda", "match", "name", "number", "operator"),
    *("operator.unary", "string.lower", "string.method.swap", "string.upper", "string.wrap"),
)
OWN = (
    *("abs.drop", "argument.swap", "clamp.drop", "condition.negate", "copy.drop", "function.swap"),
    *("index.neighbour", "operand.swap", "power.drop", "power.inside", "statement.delete"),
    *("term.delete", "transpose.drop", "unit.drop", "variable.neighbour"),
    *("except.disable", "except.drop"),
)


def covers(name: str, operator: str) -> bool:
    """A name stands for its whole family, as `string` does for `string.wrap`."""
    return f"{operator}.".startswith(f"{name}.")
