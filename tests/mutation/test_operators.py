"""Which mutants a source has."""

import ast
import subprocess
import sys
import textwrap

import libcst as cst
import pytest
from mutmut.mutation.mutators import mutation_operators

import faultbook
from faultbook.errors import InputError
from faultbook.mutation.operators.generation import generate
from faultbook.records.builds import build
from support import REPOSITORY


def shapes(source, operators="all"):
    return [ast.unparse(ast.parse(m.apply(source))) for m in generate(source, "m.py", operators)]


def returning(expression):
    return ast.unparse(ast.parse(f"def f(a, b, i, q1, q2):\n    return {expression}\n"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(a - b) ** 2", "a - b"),
        ("(1 - a / b) ** 2", "1 - (a / b) ** 2"),
        ("abs(a - b) * 2", "(a - b) * 2"),
        ("np.clip(a, 0, 1)", "a"),
        ("(a + b).clip(0, 1) * 2", "(a + b) * 2"),
        ("max(0, a)", "a"),
        ("math.radians(a)", "a"),
        ("a * math.pi / 180", "a"),
        ("np.sin(a)", "np.cos(a)"),
        ("min(a, b)", "max(a, b)"),
        ("math.atan2(a, b)", "math.atan2(b, a)"),
        ("a @ b @ q1", "q1 @ (a @ b)"),
        ("a.T @ b", "a @ b"),
        ("q1 + 1", "q2 + 1"),
        ("a[i]", "a[i - 1]"),
        ("a[2]", "a[1]"),
        ("a * b + i", "a * b"),
        ("1 if a < b else 2", "1 if not a < b else 2"),
        ("'é' + a + 'ü'", "'é' - a + 'ü'"),
    ],
)
def test_a_slip_of_numerical_code_is_made(before, after):
    assert returning(after) in shapes(f"def f(a, b, i, q1, q2):\n    return {before}\n")


@pytest.mark.parametrize(
    ("caught", "narrowed"),
    [
        ("(KeyError, os.error) as error", ["KeyError as error", "os.error as error"]),
        ("KeyError", ["()"]),
        ("(ImportError, OSError)", []),
    ],
)
def test_an_except_clause_is_made_to_catch_less(caught, narrowed):
    source = "try:\n    pass\nexcept {}:\n    pass\n"
    wanted = [ast.unparse(ast.parse(source.format(text))) for text in narrowed]
    assert sorted(shapes(source.format(caught))) == wanted


@pytest.mark.parametrize(
    "guard",
    ["t.TYPE_CHECKING", "not TYPE_CHECKING", "PY311", "not compat.PYPY", "django.VERSION < (5, 1)"],
)
def test_a_guard_for_typing_or_a_version_has_no_logic_mutant(guard):
    mutants = generate(f"if {guard}:\n    import decimal\n", "m.py")
    assert [mutant for mutant in mutants if mutant.kind == "logic"] == []


def test_a_statement_is_deleted():
    assert "def f(a):\n    pass\n    return a" in shapes("def f(a):\n    a.sort()\n    return a\n")


def test_the_failure_and_the_attempt_of_the_first_case_are_generated_from_its_repair():
    (case,) = faultbook.load("FA-88216", root=REPOSITORY)
    read = lambda path: (REPOSITORY / path).read_bytes()  # noqa: E731
    repair, *bad = (
        build(version, case.repair, read).source for version in (case.repair, *case.bad)
    )
    assert len(bad) == 2
    assert {ast.unparse(ast.parse(source)) for source in bad} <= set(shapes(repair))


@pytest.mark.slow
def test_mutmuts_operators_give_what_replacing_the_node_in_its_tree_gives():
    solver = (REPOSITORY / "reference/resolved_rate.py").read_text(encoding="utf-8")
    source = solver + textwrap.dedent(
        """
        def g(x, y):
            match x:
                case 1:
                    return y.lower(), dict(a=1)
                case _:
                    y += (-x) ** 2 if x not in y else (lambda: x)
            return (x and
                    not y)
        """
    )
    module, expected = cst.parse_module(source), set()

    class Visitor(cst.CSTVisitor):
        def on_visit(self, node):
            for kind, _, operator in mutation_operators:
                for changed in operator(node) if isinstance(node, kind) else ():
                    expected.add(ast.unparse(ast.parse(module.deep_replace(node, changed).code)))
            return True

    module.visit(Visitor())
    ours = set(shapes(source, "mutmut"))
    assert ours <= expected
    # The rest compile to another mutant, or are mutmut's own exceptions for len().
    assert len(ours) >= 0.95 * len(expected) > 50


def test_constants_decorated_functions_and_nested_classes_are_mutated_but_not_docs_or_types():
    source = textwrap.dedent(
        """\
        "Module 1."
        LIMIT = 1
        @cache
        def f(x: Literal[1]) -> Literal[1]:
            "Function 1."
            return x + 1
        class A:
            class B:
                def g(self):
                    return 1
        if __name__ == "__main__":
            f(1)
        """
    )
    assert {mutant.first_line for mutant in generate(source)} == {2, 6, 10}


def test_pragmas_are_honoured():
    source = textwrap.dedent(
        """\
        a = 1  # pragma: no mutate
        b = 1
        def f():  # pragma: no mutate block
            return 1
        # pragma: no mutate start
        c = 1
        # pragma: no mutate end
        d = g(
            1,  # pragma: no mutate
        )
        """
    )
    assert {mutant.first_line for mutant in generate(source)} == {2}


def test_mutants_that_compile_to_the_original_or_to_each_other_are_dropped():
    found = shapes("def f(x):\n    return x * x + 1 * 1\n")
    assert found.count("def f(x):\n    return x + 1 * 1") == 1
    assert "def f(x):\n    return x * x + 1" not in found
    assert len(set(found)) == len(found)


def test_dead_code_has_no_mutants_and_every_mutant_compiles_in_its_place():
    source = textwrap.dedent("""\
        class A:
            def f(self, x):
                if False:
                    x = x + 2
                return x
                x = x + 3
        def g(q1):
            y = q1 + 1
            global q2
            q2 = y + q1
        """)
    found = generate(source)
    assert {mutant.first_line for mutant in found} >= {3, 8, 10}
    assert not {mutant.first_line for mutant in found if mutant.operator == "number"} & {4, 6}
    for mutant in found:
        compile(mutant.apply(source), "m.py", "exec")


def test_an_id_survives_edits_elsewhere_and_respacing():
    before = {m.id for m in generate("def f(x):\n    return x + 1\n")}
    after = generate("N = 1\n\ndef f(x):\n    x = x + 1\n    return x+1  # more\n")
    assert before == {m.id for m in after if m.first_line == 5}
    assert len({m.id for m in after}) == len(after)


@pytest.mark.parametrize(
    "layout", ["def f(a,b):\n\treturn(a)+b", "\f\ndef f(a, b):\n\f\n  return a+b\n"]
)
def test_odd_layout_gives_the_mutants_of_the_clean_source(layout):
    assert set(shapes(layout)) == set(shapes("def f(a, b):\n    return a + b\n"))


def test_a_source_that_is_not_python_is_refused_by_line():
    with pytest.raises(InputError, match=r"m\.py:2: this is not valid Python"):
        generate("x = 1\ny = = 2\n", "m.py")


def test_the_light_matchers_give_the_mutants_of_libcsts_own():
    program = """\
import sys
from faultbook.mutation.operators.generation import generate
print(generate(sys.argv[1], operators="mutmut"))
print("libcst.matchers" in sys.modules)
"""
    source = """\
def f(a, s):
    b = None
    c = dict(x=None, y=a.dict(z=1)), lambda: None, lambda: b
    a += -a * 2
    return s.lower().split(",", 1), s.rsplit(), lower(s), a < 3 and not c
"""
    light, real = (
        subprocess.check_output([sys.executable, "-c", first + program, source], text=True)
        for first in ("", "import libcst.matchers\n")
    )
    assert light.endswith("False\n") and "rsplit" in light
    assert light.removesuffix("False\n") == real.removesuffix("True\n")
