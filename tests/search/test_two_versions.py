"""The search's one question: a short pytest test that tells two versions of the code apart."""

import re
import sysconfig
import textwrap
import venv
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from faultbook.execution.jobs import Program
from faultbook.execution.runner import Runner
from faultbook.pytest_runner.suite import Suite
from faultbook.records.project import find_project
from faultbook.search import differential
from faultbook.search.scripts.jobs import OneWorker
from faultbook.search.scripts.seeds import Seeds
from faultbook.search.scripts.versions import version_of
from faultbook.search.writing.destination import destination
from faultbook.search.writing.naming import told_apart

KEY, TESTS = "inn.py", ("tests",)
INN = """
    import logging
    import warnings

    NIGHTLY = 40


    def bill(extras):
        extras = list(extras)
        extras.append(5)
        return sum(extras)


    def stay(nights):
        return nights * NIGHTLY


    def greet(name, ending="!"):
        return "Hello " + name + ending


    def ring(times):
        print("ding " * times)


    def lock(door):
        logging.getLogger("inn").warning("locked %s", door)


    def sweep(rooms):
        return rooms + 1


    def smoke(room):
        warnings.warn("no longer allowed", DeprecationWarning)
        return room


    def discount(guests):
        return 10 if guests >= 731 else 0


    class Room:
        def __init__(self, beds):
            self._beds, self._heat = beds, 20

        def __repr__(self):
            return "Room(%r)" % self._beds

        @property
        def is_double(self):
            return self._beds == 2

        @property
        def heat(self):
            return self._heat

        @heat.setter
        def heat(self, degrees):
            self._heat = max(degrees, 0)
"""
SUITE = """
    import inn

    def test_bill():
        assert inn.bill([3, 4]) == 12

    def test_the_others_run():
        assert inn.stay(2) and inn.greet("Ann")
        assert not inn.ring(2)
        assert not inn.lock("front")
        assert inn.sweep(3)
        assert inn.smoke(4)
        assert not inn.discount(4)

    def test_room():
        room = inn.Room(2)
        room.heat = 18
"""
CHANGES = {
    "test_bill_leaves_extras_unchanged": ("    extras = list(extras)\n", "", "assert extras =="),
    "test_stay": ("NIGHTLY = 40", "NIGHTLY = 45", "assert inn.stay("),
    "test_greet": ('ending="!"', 'ending="?"', "assert inn.greet("),
    "test_ring_prints": ('"ding "', '"dong "', "assert capsys.readouterr().out =="),
    "test_lock_logs": ('"locked %s"', '"shut %s"', "assert caplog.messages =="),
    "test_sweep_does_not_warn": ("rooms + 1", "warnings.warn('x') or rooms + 1", "len(recwarn)"),
    "test_smoke_warns": ("DeprecationWarning", "UserWarning", "pytest.warns(DeprecationWarning)"),
    "test_discount": (">= 731", "> 731", "assert inn.discount(731) == 10"),
    "test_room_repr_with_fractional_beds": ("%r", "%d", "assert repr(inn.Room(0.5)) =="),
    "test_room_is_double": ("_beds == 2", "_beds == 3", ".is_double is "),
    "test_room_heat_is_zero_with_negative_heat": (
        "max(degrees, 0)",
        "degrees",
        "room.heat = -1\n    assert room.heat == 0",
    ),
}


def made(project, source, suite):
    project.write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']\n")
    project.write(KEY, source)
    project.write("tests/test_inn.py", suite)
    return closing(Runner(find_project(project.root)))


def search(runner, source, others):
    """The test for each other version that gets one. Each has been proved under pytest."""
    sources = {KEY: source}
    versions = [replace(version_of(sources, {KEY: text}), id=name) for name, text in others.items()]
    suite = Suite(Program(sources=(KEY,), tests=TESTS))
    place = destination(runner.project, KEY, TESTS, blank=True)
    finder = differential.TestFinder(OneWorker(runner), suite, Seeds(runner, TESTS), sources, place)
    found = finder.find_tests(versions, 0, 0.0, with_suite=False)
    return {version.id: test.code for version, test in found.killers.items()}


@pytest.mark.slow
def test_all_that_a_caller_can_see_gets_a_named_test_with_one_assertion(project):
    source = textwrap.dedent(INN).lstrip("\n")
    others = {name: source.replace(old, new) for name, (old, new, _) in CHANGES.items()}
    with made(project, source, SUITE) as runner:
        tests = search(runner, source, others)
    assert tests.keys() == CHANGES.keys()
    for name, (_, _, expected) in CHANGES.items():
        assert tests[name].startswith(f"def {name}"), tests[name]
        assert expected in tests[name] and len(re.findall("assert |warns\\(D", tests[name])) == 1, (
            tests[name]
        )


@pytest.mark.slow
def test_a_call_that_reaches_the_change_is_kept_among_hundreds_that_do_not(project):
    source = "def fare(code):\n    if code == 902 * 100 + 10:\n        return 2\n    return 1\n"
    calls = "\n".join(f"def test_fare_{n}():\n    assert inn.fare({n})" for n in range(150))
    suite = f"import inn\n{calls}\ndef test_last():\n    inn.fare(90210)\n"
    with made(project, source, suite) as runner:
        answer = differential.find_test(runner, {KEY: source.replace("n 2", "n 3")}, TESTS, 0.0)
    assert answer.test.startswith("import inn\n\n\ndef test_fare")
    assert answer.difference == ("inn.fare(90210)", "gives 2", "gives 3")


AWKWARD = """\
import collections, datetime, decimal, enum, fractions, itertools, pathlib, re

class Plain:
    def __init__(self):
        self.size = 1
        setattr(self, "class", 2)
        setattr(self, "a b", 3)

class Touchy:
    def refuse(self, *arguments):
        raise RuntimeError
    __eq__ = __len__ = __iter__ = __dir__ = __repr__ = __bool__ = __hash__ = refuse

class Mute(ValueError):
    __str__ = Touchy.refuse

class Endless(list):
    def __iter__(self):
        return itertools.count()

class Größe(Plain):
    pass

Odd = enum.Enum("Odd", ["None", "a b", "fine"])

def cyclic():
    items = []
    items.append(items)
    return items

def fail(error):
    raise error
"""
VALUES = [
    *("None", "True", "-0.0", "1.5", "10**400", "2**1050", "-1e308", "1j", "complex('nan')"),
    *("float('nan')", "float('inf')", r"'\ud800'", r"'\0·v0 = {'", "'x' * 999", r"b'\xff'"),
    *("bytearray(2)", "range(3)", "...", "NotImplemented", "object()", "len", "int", "re"),
    *("lambda: 1", "iter([1])", "itertools.count()", "cyclic()", "Plain()", "Touchy()", "Größe()"),
    *("Odd(1)", "Odd(2)", "Odd.fine", "decimal.Decimal('sNaN')", "fractions.Fraction(1, 3)"),
    *("datetime.timezone.utc", "datetime.date.min", "pathlib.PurePosixPath('a')", "Mute()"),
    *("re.compile('a')", "collections.deque([1])", "memoryview(b'a')", "set()", "Endless()"),
    *("fail(Mute())", r"fail(KeyError('\ud800'))", "fail(SystemExit(3))", "fail(GeneratorExit())"),
]
SHAPES = ("{}", "{}", "[{}]", "({}, 1)", "{{'a': {}}}", "[[{}], None]")


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0])
def test_no_value_that_code_can_return_ends_the_search(project, seed, monkeypatch):
    """Each value is returned once by today's code, and once by another version."""
    monkeypatch.setattr("faultbook.search.scripts.campaign._LEAST_TRIALS_BY_HAND", 3)
    rng = Random(seed)
    shapes = rng.choices(SHAPES, k=len(VALUES))
    pairs = list(zip(shapes, VALUES, rng.sample(VALUES, len(VALUES)), strict=True))
    today = [f"def f{n}(x):\n    return {x.format(ours)}\n" for n, (x, ours, _) in enumerate(pairs)]
    source = "\n".join([AWKWARD, *today])
    others = {
        f"f{n}": source.replace(today[n], f"def f{n}(x):\n    return {shape.format(theirs)}\n")
        for n, (shape, _, theirs) in enumerate(pairs)
    }
    calls = (
        f"def test_{n}():\n    inn.f{n}({2**1050 if n % 2 else -1e308})" for n in range(len(pairs))
    )
    suite = "\n".join(["import inn", *calls])
    with made(project, source, suite) as runner:
        tests = search(runner, source, others)
    plain = ("None", "True", "1.5", "range(3)", "Odd.fine", "Plain()", "iter([1])", "float('nan')")
    assert {f"f{VALUES.index(value)}" for value in plain} <= tests.keys()


@pytest.mark.slow
def test_a_sign_that_a_pattern_gained_is_put_into_the_texts_that_the_suite_passes(project):
    source = (
        'import re\n\nBANNED = re.compile("[<#]")\n\n\n'
        "def guests(names):\n    return [x for x in names.split() if not BANNED.match(x)]\n"
    )
    suite = "import inn\n\ndef test_guests():\n    inn.guests('Ann Bo')\n"
    with made(project, source, suite) as runner:
        answer = differential.find_test(runner, {KEY: source.replace("<#", "<")}, TESTS, 0.0)
    assert 'guests("#' in answer.test


DESK = """\
class Desk:
    def __init__(self, folder, loud=False):
        self.folder, self.loud = folder, loud

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def sign(self, name):
        (self.folder / "book").write_text(name)
        return name.upper() if self.loud else name.strip()
"""


@pytest.mark.slow
def test_a_test_keeps_the_fixtures_of_its_relative_and_loses_the_rest(project):
    project.write(
        "tests/conftest.py",
        "import pytest\n\n@pytest.fixture\ndef lobby(tmp_path):\n    return tmp_path\n",
    )
    suite = """
        import pytest
        from inn import Desk

        @pytest.fixture
        def desk(lobby):
            with Desk(lobby) as opened:
                yield opened

        @pytest.mark.parametrize("name, signed", [("Ann", "Ann"), ("Bo", "Bo")])
        def test_sign(desk, name, signed):
            unrelated = sorted([3, 1])
            assert desk.sign(name) == signed
    """
    with made(project, DESK, suite) as runner:
        answer = differential.find_test(runner, {KEY: DESK.replace(".strip()", "")}, TESTS, 0.0)
    assert answer.path == "tests/test_inn_pinned.py"
    assert "@pytest.fixture\ndef desk(lobby):" in answer.test
    assert "(desk):\n    assert desk.sign(" in answer.test
    assert "unrelated" not in answer.test and "parametrize" not in answer.test


@pytest.mark.slow
def test_a_relative_in_a_unittest_class_gives_a_test_in_that_manner(project):
    source = "def rate(nights, member=False):\n    return nights * (30 if member else 40)\n"
    suite = """
        import unittest
        from inn import rate

        class RateTests(unittest.TestCase):
            def setUp(self):
                self.nights = 2

            def test_rate(self):
                self.assertEqual(rate(self.nights), 80)
    """
    with made(project, source, suite) as runner:
        answer = differential.find_test(runner, {KEY: source.replace("30", "40")}, TESTS, 0.0)
    assert "(unittest.TestCase):\n    def test_rate_with_member(self):" in answer.test
    assert "self.assertEqual(rate(2, member=True), 60)" in answer.test
    assert "pytest" not in answer.test


@pytest.mark.slow
def test_another_faultbook_in_the_projects_environment_is_not_what_searches(project, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/*/site-packages")
    files = {
        "ours.pth": sysconfig.get_path("purelib"),
        "faultbook/__init__.py": "",
        "faultbook-0.1.dist-info/METADATA": "Name: faultbook\nVersion: 0.1\n",
        "faultbook-0.1.dist-info/RECORD": "faultbook/__init__.py,,\n",
        "faultbook-0.1.dist-info/entry_points.txt": "[pytest11]\nfaultbook = faultbook\n",
    }
    for path, text in files.items():
        (packages / path).parent.mkdir(exist_ok=True)
        (packages / path).write_text(text)
    source = "def tip(bill):\n    return bill // 10\n"
    made(project, source, "import inn\n\ndef test_tip():\n    inn.tip(50)\n").thing.close()
    own = replace(find_project(project.root), python=str(environment / "bin/python"))
    with closing(Runner(own)) as runner:
        answer = differential.find_test(runner, {KEY: source.replace("10", "5")}, TESTS, 0.0)
    assert "assert inn.tip(50) == 5" in answer.test


@pytest.mark.slow
def test_a_test_keeps_the_stand_in_that_spares_it_the_clock(project):
    source = textwrap.dedent("""
        import time

        def greet(name, clock=time.time):
            clock()
            return "Hello " + name
    """)
    suite = "import inn\n\ndef test_greet():\n    inn.greet('Ann', clock=lambda: 0)\n"
    with made(project, source, suite) as runner:
        answer = differential.find_test(runner, {KEY: source.replace("Hello", "Bye")}, TESTS, 0.0)
    assert "clock=lambda: 0" in answer.test and "Hello " in answer.test


@pytest.mark.slow
def test_chance_is_not_pinned_however_deep_it_is_drawn(project):
    source = (
        "import random\n\n\ndef key():\n"
        "    return 'room ' + ' '.join(str(random.randrange(9)) for _ in range(99))\n"
    )
    suite = "import inn\n\ndef test_key():\n    assert inn.key()\n"
    with made(project, source, suite) as runner:
        assert search(runner, source, {"other": source.replace("room", "hall")}) == {}


@pytest.mark.slow
def test_a_number_is_steered_to_an_edge_that_no_constant_names(project):
    source = "def is_full(rooms):\n    return rooms * 37 + 11 >= 31276\n"
    suite = "import inn\n\ndef test_it():\n    assert not inn.is_full(5)\n"
    with made(project, source, suite) as runner:
        tests = search(runner, source, {"edge": source.replace(">=", ">")})
    assert "assert inn.is_full(845) is True" in tests["edge"]


def test_tests_that_would_share_a_name_are_told_apart_by_their_inputs():
    options = [
        ["test_a", "test_a_with_1"],
        ["test_a", "test_a_with_9"],
        ["test_b", "test_b_with_1"],
    ]
    assert told_apart(options, ()) == ["test_a_with_1", "test_a_with_9", "test_b"]
    assert told_apart([["test_a"], ["test_a"]], {"test_a"}) == ["test_a_2", "test_a_3"]


@pytest.mark.slow
def test_a_helper_is_written_out_and_an_option_that_is_kept_names_the_test(project):
    source = "class Desk:\n    def open(self, name=None):\n        self.name = name\n"
    suite = """
        import inn

        def make():
            desk = inn.Desk()
            return desk

        def test_it():
            desk = make()
            desk.open(name="north")
        """
    with made(project, source, suite) as runner:
        test = search(runner, source, {"lost": source.replace("= name", "= None")})["lost"]
    assert test.startswith("def test_desk_open_keeps_name():\n    desk = inn.Desk()\n"), test
