"""A check that runs one of the project's pytest tests."""

from dataclasses import dataclass
from typing import Self

from faultbook.records import parts
from faultbook.records.checks.expectations import ExpectedPass
from faultbook.records.model import Action, Expectation, WrittenCheck


@dataclass(frozen=True)
class PytestAction(Action):
    test: str
    """Its pytest id, as written."""

    driver = "pytest"
    fields = ("pytest",)
    phrase = "names a pytest test"
    needs_entry = False

    @classmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]:
        if not written.repair.file:
            written.fail("names a pytest test, which needs a repair that is a file.")
        test = parts.words(written.fields["pytest"], "pytest")
        if parts.escapes_root(test.partition("::")[0]):
            written.fail("names a test outside the project.")
        return cls(test), ExpectedPass()

    def document(self) -> dict[str, object]:
        return {"pytest": self.test}

    def payload(self) -> str:
        file, separator, name = self.test.partition("::")
        return parts.clean_path(file) + separator + name

    def test_file(self) -> str:
        return parts.clean_path(self.test.partition("::")[0])

    def describe(self, width: int) -> str:
        return self.test

    def goes_by(self, name: str) -> bool:
        """A test goes by any tail of its id, with or without its parameters."""
        forms = (f"::{self.test}", f"::{self.test.partition('[')[0]}")
        return any(form.endswith((f"::{name}", f"/{name}")) for form in forms)
