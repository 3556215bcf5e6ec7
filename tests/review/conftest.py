import json

import jsonschema
import pytest

from history_support import Depot
from support import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "schemas/review.schema.json").read_bytes())


class Branch(Depot):
    def branch(self):
        self.git("checkout", "-qb", "topic")

    def report(self, *arguments, code, **options):
        report = self.run("review", "--json", "-", *arguments, code=code, **options).json
        jsonschema.validate(report, SCHEMA)
        return report

    def blocked(self, *arguments):
        """The one finding that blocks."""
        (finding,) = [x for x in self.report(*arguments, code=1)["findings"] if x["blocking"]]
        return finding


@pytest.fixture
def depot(tmp_path, monkeypatch):
    for name in ("CI_DEFAULT_BRANCH", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        monkeypatch.delenv(name, raising=False)
    return Branch(tmp_path / "the depot")
