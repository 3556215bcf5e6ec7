"""Long tables are taken a row at a time, and give the mutants that the whole statement would."""

import hashlib
import random
import sys

import pytest

from faultbook.mutation.operators import generation, novelty
from faultbook.mutation.operators.generation import generate

LITERALS = ["1", "2", "3", "-1", "1.0", "True", "'a'", "'A'", "'Ab'", "'ab'", "'AB'", '"it\'s"']
OTHERS = ["x", "x + 0", "1 * 1", "g(x, x)", "(1, 'é')", "lambda: 0", "f'{x + 1} #'", "[1, [2]]"]
SETTINGS = [
    "T = %s",
    "def f(x):\n    return g(%s, 1)",
    "def f(x):\n    global T\n    T = %s",
    "def f(x):\n    for y in %s:\n        g(y)",
    "def f(x):\n    return x in %s",
    "def f(x):\n    return 1\n    g(%s)",
    "class C:\n    T = 0 and %s",
    "T = (%s)[0]",
]


def table(draw):
    kind = draw.choice(["[%s]", "(%s,)", "{%s}", "dict"])
    values = draw.choice([LITERALS, LITERALS + OTHERS])
    rows = draw.choices(values, k=draw.randint(3, 6))
    if kind == "dict":
        kind, rows = "{%s}", [f"{draw.choice(LITERALS)}: {row}" for row in rows]
    return kind % draw.choice([", ", ",\n  ", ",  # it's a row\n  "]).join(rows)


@pytest.mark.parametrize("setting", SETTINGS)
def test_rows_give_the_mutants_of_the_whole_statement(monkeypatch, setting):
    draw = random.Random(setting)
    for _ in range(15):
        source = setting % table(draw) + "\n"
        monkeypatch.setattr(novelty, "_TABLE_CHARACTERS", len(source))
        whole = generate(source)
        monkeypatch.setattr(novelty, "_TABLE_CHARACTERS", 0)
        assert generate(source) == whole, source


@pytest.mark.parametrize(
    "form", ["T = [%s]", "T = {%s}", "def f():\n    return array([[%s]])", "for x in (%s): pass"]
)
def test_the_work_grows_in_step_with_the_rows(monkeypatch, form):
    read = []
    for module, name in [(novelty, "_compiled"), (generation, "_bare")]:

        def counted(text, plain=getattr(module, name)):  # noqa: B008
            read.append(len(text))
            return plain(text)

        monkeypatch.setattr(module, name, counted)

    def characters(rows):
        read.clear()
        text = ",".join(f"({number},'n{number}')" for number in range(1000, 1000 + rows))
        assert len(generate(form % text + "\n")) >= 3 * rows
        return sum(read)

    assert characters(200) < 4.2 * characters(50)


def test_a_carried_hash_is_the_hash_of_all_the_text_before():
    draw = random.Random(0)
    identity = ("m.py", "module", "it's")
    for _ in range(300):
        source = "".join(draw.choices("'\"\\\n #aé\x00", k=20))
        prints = generation._Fingerprints(source, 2, identity)
        for start in sorted(draw.choices(range(2, 21), k=6)):
            plain = repr((*identity, (generation._bare(source[2:start]), "x")))
            assert prints.digest(start, " x") == hashlib.sha256(plain.encode()).hexdigest()


@pytest.mark.skipif(sys.version_info < (3, 14), reason="t-strings came with Python 3.14")
def test_adjacent_template_strings_are_mutated():
    source = 'def f(x):\n    return t"a" t"{x + 1}" t"b"\n'
    assert source.replace("+", "-") in [mutant.apply(source) for mutant in generate(source)]
