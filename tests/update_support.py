"""A project in git whose code moves on after its record was sealed."""

import json
import subprocess

import jsonschema
import yaml

from support import REPOSITORY, Project

SCHEMA = json.loads((REPOSITORY / "schemas/update.schema.json").read_bytes())
RECORD = "cases/ARM-1.yaml"
GOOD = "max(-limit, min(limit, command))"
ARM = f'''\
def clamp(command, limit):
    """Limit a command."""
    if limit < 0:
        raise ValueError("the limit is negative")
    return {GOOD}
'''
CALLS = f"""\
# Found on the bench.
format: 1
id: ARM-1
title: Negative commands escape
family: Limits
contract:
  statement: Limit a command.
  entry: clamp  # the only way in
checks:
  low: {{args: [-9], kwargs: {{limit: 2}}, expect: -2}}  # the reported call
  high:
    args: [9, 2]
    expect: 2  # at the limit
repair:
  file: src/arm.py  # live
failure:
  # Only the upper limit was there.
  edits:
    - old: {GOOD}
      new: min(limit, command)  # as it was
  caught_by: [low]
"""


class Moving(Project):
    def git(self, *arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True)

    def commit(self):
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Move on")

    def seal(self, record=CALLS, source=ARM):
        self.write("src/arm.py", source)
        self.write(RECORD, record)
        self.run("seal", code=0)
        self.commit()

    def edit(self, path, *pairs):
        text = (self.root / path).read_text()
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new)
        self.write(path, text)

    def move(self, path, to):
        (self.root / to).parent.mkdir(exist_ok=True)
        (self.root / path).rename(self.root / to)

    @property
    def saved(self):
        return (self.root / RECORD).read_bytes()

    @property
    def record(self):
        return yaml.safe_load(self.saved)

    def update(self, *arguments, code):
        report = self.run("update", "--json", "-", *arguments, code=code).json
        jsonschema.validate(report, SCHEMA)
        return report["cases"]

    def mend(self, *arguments):
        """The mended record, which the gate has then verified."""
        assert {entry["result"] for entry in self.update("--write", *arguments, code=0)} == {
            "updated"
        }
        self.run("check", "--locked", code=0)
        return self.record

    def refusal(self, *arguments):
        """The first reason for which the record was left alone."""
        before = self.saved
        [entry] = self.update("--write", *arguments, code=1)
        assert (self.saved, entry["diff"], entry["changes"]) == (before, "", [])
        return entry["problems"][0]
