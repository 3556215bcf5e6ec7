"""A witness as the source of a pytest test."""

import builtins
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.execution.jobs import Outcome
from faultbook.search.inputs.calls import Call, is_long, parts, rebuild
from faultbook.search.witnesses import Witness
from faultbook.values.display import show
from faultbook.values.plain import Array, Recipe, Unsupported, recipes_in, within

_WHOLE = 10_000
"""A width at which no value of a witness is cut."""
_OBJECT = "subject"
_PHRASES = {
    **{f"__{name}__": f"{name}({_OBJECT})" for name in ("len", "repr", "str", "bool", "next")},
    "__iter__": f"list({_OBJECT})",
}


def test_source(witness: Witness, module: str, name: str, commit: str) -> str:
    body: list[str] = []
    for call, _ in witness.before:
        body += _lines(call, name)
    *earlier, last = _lines(witness.call, name)
    for at, line in enumerate(earlier, -1):  # the first line is no step
        error = witness.expected.errors.get(at)
        body += _raising(line, error[0]) if error else [line]
    body += _assertion(last, witness.expected)
    owner = name.partition(".")[0]
    modules, names = set(), {owner}
    for recipe in recipes_in(witness.call.data):
        home, _, path = recipe.entry.rpartition(":")
        if home:
            modules.add(home)
        else:
            names.add(path.partition(".")[0])
    modules |= {each for each in ("numpy", "pytest") if any(f"{each}." in row for row in body)}
    imports = [f"import {each}" for each in sorted(modules)] + [""] * bool(modules)
    imports.append(f"from {module} import {', '.join(sorted(names))}")
    heading = f"def test_{name.replace('.', '_').strip('_').lower()}_after_{commit}():"
    return "\n".join([*imports, "", "", heading, *(f"    {row}" for row in body)]) + "\n"


def _lines(call: Call, name: str) -> Iterator[str]:
    call = call.with_data({key: _spelt(value) for key, value in call.data.items()})
    made = call.start.text(name, _WHOLE)
    yield f"{_OBJECT} = {made}" if call.moves else made
    for method, given in call.moves:
        yield _PHRASES.get(method) or f"{_OBJECT}.{given.text(method, _WHOLE) if given else method}"


def _spelt(value: Any) -> Any:
    """With each array as the call that makes it, where `show` would give a list."""
    if type(value) is Array:
        return Recipe("numpy:array", [value.data])
    return rebuild(value, list(map(_spelt, parts(value)))) if parts(value) else value


def _raising(code: str, classes: Sequence[str]) -> list[str]:
    error = next(each for each in classes if each in vars(builtins))
    return [f"with pytest.raises({error}):", f"    {code}"]


def _assertion(code: str, expected: Outcome) -> list[str]:
    if expected.kind == "raised":
        return _raising(code, expected.classes)
    if type(expected.value) is Unsupported:
        return [f"{code}  # it must not raise"]
    value = show(expected.value, _WHOLE)
    if expected.value is None or isinstance(expected.value, bool):
        return [f"assert {code} is {value}"]
    if any(type(each) is Array for each in within(expected.value)):
        compare = "assert_allclose" if type(expected.value) is Array else "assert_equal"
        return [f"numpy.testing.{compare}({code}, {value})"]
    if isinstance(expected.value, float) and is_long(expected.value):
        return [f"assert {code} == pytest.approx({value})"]
    return [f"assert {code} == {value}"]
