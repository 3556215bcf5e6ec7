"""The manual's links lead somewhere, and its lists leave nothing out."""

import re

import click
import pytest

from faultbook.cli.main import faultbook
from support import REPOSITORY

PAGES = ["README.md", "schemas/README.md"]
PAGES += sorted(path.relative_to(REPOSITORY).as_posix() for path in REPOSITORY.glob("docs/**/*.md"))


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text("utf-8"), flags=re.S | re.M)


def anchors(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    path = REPOSITORY / page
    for link in re.findall(r"\]\(([^):\s]+)\)", prose(path)):
        file, _, anchor = link.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


@pytest.mark.parametrize("page", PAGES)
def test_every_relative_link_resolves(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(REPOSITORY.glob("docs/*.md")) <= {file for file, _ in links("README.md")}
    assert set(REPOSITORY.glob("docs/commands/*.md")) <= {x for x, _ in links("docs/commands.md")}


def test_the_index_of_schemas_lists_every_schema():
    listed = {file for file, _ in links("schemas/README.md")}
    assert set(REPOSITORY.glob("schemas/*.json")) - listed == set()


def test_the_architecture_names_every_package():
    page = prose(REPOSITORY / "docs/architecture.md")
    package = REPOSITORY / "harness/faultbook"
    folders = [
        path.parent.relative_to(package).as_posix() for path in package.glob("*/**/__init__.py")
    ]
    assert [folder for folder in folders if f"`{folder}`" not in page] == []


def test_the_manual_names_every_command_and_option():
    manual = "".join((REPOSITORY / page).read_text("utf-8") for page in PAGES)
    words = set(re.findall(r"[\w-]+", manual))
    table = prose(REPOSITORY / "docs/commands.md")
    context = click.Context(faultbook)
    for name in faultbook.list_commands(context):
        assert re.search(rf"^\| \[?`{name}\b", table, re.M), name
        for parameter in faultbook.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                assert words & {*parameter.opts, *parameter.secondary_opts}, (name, parameter.opts)
