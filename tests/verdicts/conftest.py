import pytest

from mutation_support import KENNEL


@pytest.fixture
def kennel(project):
    """Writes a project around src/kennel.py, with the given tests and pytest settings."""

    def write(tests, *, addopts="", settings="pythonpath = src", conftest=None, source=KENNEL):
        project.write("pytest.ini", f"[pytest]\naddopts = {addopts}\n{settings}\n")
        project.write("src/kennel.py", source)
        project.write("tests/test_kennel.py", tests)
        if conftest:
            project.write("tests/conftest.py", conftest)
        return project

    return write
