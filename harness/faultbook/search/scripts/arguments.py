"""What the suite's calls teach about a package: what each parameter is given."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from faultbook.execution.worker.scripting.language import (
    Script,
    Slot,
    Vocabulary,
    bound_by,
    variables_in,
)
from faultbook.search.scripts.facts import unbound
from faultbook.search.scripts.sites import sites_of

Classes = dict[str, str | None]
"""By variable."""


def classes_of(script: Script, classes: Sequence[str | None]) -> Classes:
    bound = zip(map(bound_by, script), classes, strict=False)
    return {name: kind for name, kind in bound if name}


class ArgumentPool:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.given: dict[str, list[str]] = defaultdict(list)
        """The arguments, as source, by the name of their parameter."""
        self.makers: dict[str, list[str]] = defaultdict(list)
        """Expressions that make an object, by its class."""

    def slots(self, call: ast.Call, classes: Classes) -> list[Slot]:
        match call.func:
            case ast.Attribute(ast.Name(owner), name) if owner in classes:
                return self.vocabulary["methods"].get(classes[owner] or "", {}).get(name, [])
        return self.vocabulary["functions"].get(ast.unparse(call.func), [])

    def arguments(self, call: ast.Call, classes: Classes) -> Iterator[tuple[Slot, ast.expr]]:
        slots = self.slots(call, classes)
        yield from zip((x for x in slots if x["passing"] != "keyword"), call.args, strict=False)
        for keyword in call.keywords:
            yield from ((x, keyword.value) for x in slots if x["name"] == keyword.arg)

    def learn(self, script: Script, kinds: Sequence[str | None]) -> None:
        classes = classes_of(script, kinds)
        made = {bound_by(line): unbound(line) for line in script}
        last = unbound(script[-1])
        if len(kinds) == len(script) and kinds[-1] and not variables_in(last):
            self.makers[kinds[-1]].append(last)
        for call in sites_of(last).calls if len(kinds) == len(script) else ():
            for slot, node in self.arguments(call, classes):
                text = ast.unparse(node)
                if not variables_in(text := made.get(text, text)):
                    self.given[slot["name"]].append(text)
