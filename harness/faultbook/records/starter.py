"""The catalogue that `init` writes."""

from pathlib import Path

from faultbook.errors import InputError
from faultbook.records.builds import build
from faultbook.records.catalogue import Catalogue
from faultbook.records.digests import case_digest
from faultbook.records.files import create_file, locked
from faultbook.records.model import Digests
from faultbook.records.project import Project
from faultbook.records.rewrite import RecordText

_PATH = "cases/example.yaml"
_RECORD = """\
# One known failure. `faultbook check` proves that the repair passes every check, and that the
# failure and each attempt fail at least one in every variant.
format: 1
id: EXAMPLE-001
title: The median of an even count takes the upper value
family: Statistics
symptom: Medians of small samples come out too high.
root_cause: Only one of the two middle values is used.
contract:
  statement: Return the median of a list of numbers. Refuse an empty list.
  entry: median
  tolerance: {abs: 1e-12}
checks:
  odd count: {args: [[5, 1, 3]], expect: 3}
  even count: {args: [[4, 1, 3, 2]], expect: 2.5}
  two fractions: {args: [[0.1, 0.2]], expect: 0.15}
  empty: {args: [[]], raises: ValueError}
variants:
  - [odd count, even count]
  - [two fractions, empty]
# To guard live code, replace `source` with `file: path/to/module.py`.
repair:
  source: |
    def median(numbers):
        if not numbers:
            raise ValueError("an empty list has no median")
        ordered = sorted(numbers)
        middle = len(ordered) // 2
        if len(ordered) % 2:
            return ordered[middle]
        return (ordered[middle - 1] + ordered[middle]) / 2
failure:
  edits:
    - old: (ordered[middle - 1] + ordered[middle]) / 2
      new: ordered[middle]
  caught_by: [even count]
attempts:
  floor-division:
    why: It averages the two middle values, but rounds the mean down.
    edits:
      - old: ) / 2
        new: ) // 2
# After changing the record, run `faultbook seal` to renew the digests.
"""


def start_catalogue(root: Path, *, force: bool) -> list[Path]:
    """The files written. An existing pyproject.toml is left alone."""
    project = Project(root)
    record = RecordText(_RECORD.encode(), _PATH)
    case = record.case(project.read)
    for path, name in Catalogue(project).ids.items():
        if name == case.id and path != _PATH:
            raise InputError("the example is here already.", str(root / path))
    builds = {
        name: build(implementation, case.repair, project.read)
        for name, implementation in case.implementations.items()
    }
    digests = Digests(case_digest(case), {name: built.digest for name, built in builds.items()})
    record.seal(digests, project.read)
    if (root / _PATH).exists() and not force:
        raise InputError("the file exists already. Use --force to replace it.", str(root / _PATH))
    files = {root / _PATH: record.data()}
    if not (root / "pyproject.toml").exists():
        files[root / "pyproject.toml"] = b"# Makes pytest run the cases too.\n[tool.faultbook]\n"
    root.mkdir(parents=True, exist_ok=True)
    with locked(project):
        for file, data in files.items():
            create_file(file, data, force=force)
    return list(files)
