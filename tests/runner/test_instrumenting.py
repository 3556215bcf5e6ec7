"""Probes and partial compiling, on seeded samples of the standard library's own sources."""

import ast
import builtins
import dis
import inspect
import random
import sys
from collections import Counter
from importlib import import_module

import pytest

from faultbook.execution.probes import instrument
from faultbook.execution.worker.counters import NAME
from faultbook.execution.worker.recompiling import Source, within

MODULES = ["textwrap", "shlex", "fractions", "graphlib", "contextlib"]


def behaviour(module):
    """Of each function and class: its place, and the names and constants of each of its lines."""
    return [
        (code.co_qualname, code.co_firstlineno, code.co_freevars, code.co_flags, list(uses(code)))
        for code in within(module)
        if code is not module
    ]


def uses(code):
    for step in dis.get_instructions(code):
        is_plain = isinstance(step.argval, str | int | float)
        if is_plain and step.opcode in (*dis.hasconst, *dis.hasname):
            yield step.positions.lineno, step.argval


@pytest.mark.parametrize("name", MODULES)
def test_compiling_one_body_again_gives_what_compiling_the_file_would(name):
    text = inspect.getsource(import_module(name))
    source, rows, chance = Source(text, name), text.split("\n"), random.Random(name)
    places = [x for x in ast.walk(ast.parse(text)) if isinstance(x, ast.Assign | ast.Return)]
    for node in chance.sample(places, 12):
        indent = " " * node.col_offset
        new = [
            f"{indent}changed = 'text'",
            *[""] * chance.choice([0, node.end_lineno - node.lineno]),
        ]
        changed = "\n".join([*rows[: node.lineno - 1], *new, *rows[node.end_lineno :]])
        try:
            whole = compile(changed, name, "exec", dont_inherit=True)
        except SyntaxError:
            continue
        assert behaviour(source.changed_module(changed)) == behaviour(whole)


def test_a_statement_added_after_a_body_is_not_taken_for_part_of_it():
    scope = {}
    exec(
        Source("def f():\n    return 1\n", "f").changed_module("def f():\n    return 2\nx = 3\n"),
        scope,
    )
    assert (scope["f"](), scope["x"]) == (2, 3)


@pytest.mark.parametrize("seed", range(5))
def test_probes_see_the_statements_that_a_tracer_sees_and_change_no_result(seed, monkeypatch):
    text, chance = inspect.getsource(import_module("textwrap")), random.Random(seed)
    words = " ".join("x-y"[: chance.randint(1, 3)] * chance.randint(1, 6) for _ in range(30))
    options = {"width": chance.randint(8, 30), "max_lines": chance.choice([None, 2])}
    probed, counts, traced = instrument({"t": text}, None), Counter(), set()
    monkeypatch.setattr(builtins, NAME, counts, raising=False)

    def trace(frame, event, argument):
        if event == "line" and frame.f_code.co_filename == "plain":
            traced.add(frame.f_lineno)
        return trace

    def wrap(source, file):
        scope = {"__name__": file}
        exec(compile(source, file, "exec"), scope)
        return scope["wrap"](words, **options)

    sys.settrace(trace)
    try:
        expected = wrap(text, "plain")
    finally:
        sys.settrace(None)
    assert wrap(probed.texts["t"], "probed") == expected
    for number, probe in enumerate(probed.probes):
        assert bool(counts[number]) == bool(traced & set(probe.lines)), probe
