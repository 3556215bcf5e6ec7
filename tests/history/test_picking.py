import pytest

from faultbook.history.carry import Lost
from faultbook.history.fixes.fix import product_changes, put_back, read_fix
from faultbook.history.mine.picking import objections
from faultbook.records.project import find_project
from faultbook.vcs.history import CommitHeading, LogEntry
from faultbook.vcs.lineage import Lineage
from history_support import SOURCE, STOCK


@pytest.mark.parametrize(
    ("subject", "is_fix"),
    [
        ("Fix a crash on empty input", True),
        ("Fix #12: Keep the last item", True),
        ("Fix #12, fix #13: Add a size option", False),
        ("Fix a typo", False),
        ("Fix the list of supported Python versions", False),
        ("Keep the last item", False),
    ],
)
def test_a_title_says_whether_it_is_a_fix(subject, is_fix):
    entry = LogEntry(CommitHeading("b", ("a",), subject, ""), {"src/a.py": 5})
    assert (objections(None, [entry])["b"] is None) == is_fix


def test_a_fix_to_a_deleted_class_is_not_put_into_its_sibling(depot):
    sibling = STOCK[STOCK.index("class Shelf") :].replace("Shelf", "Rack").replace(" > ", " >= ")
    depot.write("src/depot/racks.py", sibling)
    depot.commit("Add racks")
    commit = depot.fix_shelf()
    depot.write(SOURCE, STOCK[: STOCK.index("class Shelf")])
    depot.commit("Remove shelves")
    project = find_project(depot.root)
    with pytest.raises(Lost):
        put_back(product_changes(read_fix(project, commit)), Lineage(project), commit)
