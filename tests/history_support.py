"""A small library with a git history, whose bugs are fixed one commit at a time."""

import json
import subprocess

import jsonschema

from support import REPOSITORY, Project

SCHEMA = json.loads((REPOSITORY / "schemas/mine.schema.json").read_bytes())
SOURCE, TESTS = "src/depot/stock.py", "tests/test_stock.py"
STOCK = '''\
def crates(bottles, size):
    """How many crates the bottles need."""
    return bottles // size


class Shelf:
    def __init__(self, room):
        self.room = room
        self.items = []

    def put(self, item):
        if len(self.items) > self.room:
            raise OverflowError("the shelf is full")
        self.items.append(item)
'''
OLD_TESTS = """\
import pytest

from depot.stock import Shelf, crates


def test_full_crates():
    assert crates(24, 12) == 2


def test_put():
    shelf = Shelf(3)
    shelf.put("tea")
    assert shelf.items == ["tea"]
"""
FULL_SHELF = """

def test_a_full_shelf_refuses():
    shelf = Shelf(1)
    shelf.put("tea")
    with pytest.raises(OverflowError):
        shelf.put("rice")
"""


class Depot(Project):
    def __init__(self, root):
        super().__init__(root)
        self.git("init", "-q", "-b", "main")
        self.write("src/depot/__init__.py", '__version__ = "1.0"\n')
        self.write(SOURCE, STOCK)
        self.write(TESTS, OLD_TESTS)
        self.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]\n')
        self.commit("Start")

    def git(self, *arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.root, text=True)

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        return self.git("rev-parse", "HEAD").strip()

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def append(self, path, text):
        self.write(path, (self.root / path).read_text() + text)

    def fix_shelf(self, message="Fix a shelf that took one item too many"):
        self.edit(SOURCE, "> self.room", ">= self.room")
        self.append(TESTS, FULL_SHELF)
        return self.commit(message)

    def fix_crates(self):
        """This fix brings no test."""
        self.edit(SOURCE, "bottles // size", "-(-bottles // size)")
        return self.commit("Fix the count of crates for loose bottles")

    def mine(self, *arguments, code=0):
        """The entries by commit."""
        report = self.run("mine", "--json", "-", *arguments, code=code).json
        jsonschema.validate(report, SCHEMA)
        return {entry["commit"]: entry for entry in report["commits"]}
