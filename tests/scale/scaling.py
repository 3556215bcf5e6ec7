"""A project with one of everything, and its three reports."""

import json

from support import record

ENV = {"SOURCE_DATE_EPOCH": "0"}
SIGN = "def f(x):\n    if x < 0:\n        return -1\n    return 1 if x > 0 else 0\n"
COMMANDS = {
    "check": ["check"],
    "mutate": ["mutate", "LIVE", "SIGN", "--matrix", "--fail-under", 99],
    "grade": ["grade", "samples.jsonl", "-k", 2, "-k", 9],
}


def fill(project):
    project.write("pyproject.toml", '[tool.faultbook]\nlink = [".data"]\n')
    project.write(".data/rate.txt", "3")
    project.write("src/shop/__init__.py", "")
    project.write(
        "src/shop/price.py",
        """
        def f(x):
            with open(".data/rate.txt") as file:
                return x * int(file.read()) + (5 if x > 100 else 0)
        """,
    )
    project.write(
        "tests/test_price.py", "from shop.price import f\ndef test_one():\n    assert f(1) == 3\n"
    )
    project.case(
        id="LIVE",
        checks={"two": {"args": [2], "expect": 6}},
        repair={"file": "src/shop/price.py"},
        failure={"edits": [{"old": "x * int", "new": "x + int"}]},
    )
    project.case(
        id="TESTED",
        checks={"one": {"pytest": "tests/test_price.py::test_one"}},
        repair={"file": "src/shop/tax.py"},
        failure={"edits": [{"file": "src/shop/price.py", "old": "x * int", "new": "x + int"}]},
    )
    project.write("src/shop/tax.py", "def f(x):\n    return x\n")
    project.case(
        id="SIGN",
        checks={str(x): {"args": [x], "expect": (x > 0) - (x < 0)} for x in (-5, 0, 7)},
        repair={"source": SIGN},
        failure={"source": "f = abs"},
    )
    project.case(id="UNCAUGHT", failure={"source": "f = lambda x: x + x"})
    project.write("cases/twin.yaml", record(id="TWIN"))
    project.case(id="TWIN")
    project.write("cases/unreadable.yaml", "id: [")
    edits = {"z": ("x * int", "x - int"), "a": ("x > 100", "x > 200"), "m": ("x * int", "int")}
    mutants = {name: {"edits": [{"old": old, "new": new}]} for name, (old, new) in edits.items()}
    project.write("mutants/m.yaml", {"format": 1, "file": "src/shop/price.py", "mutants": mutants})
    sources = [SIGN, "f = abs", "def f(:", SIGN + "# again", "f = lambda x: 0"]
    rows = [{"id": "SIGN", "source": source} for source in sources]
    rows[1:1] = [{"id": "UNCAUGHT", "source": f"f = lambda x: x * {n}"} for n in (2, 3)]
    project.write("samples.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return project


def outcome(project, *arguments, **options):
    """The exit code and the report."""
    result = project.run(*arguments, "--json", "-", env=ENV, **options)
    assert result.stdout, result.stderr
    return result.returncode, result.json
