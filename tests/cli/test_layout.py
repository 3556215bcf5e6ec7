"""The package stays easy to enter: small folders, and one meaning for each class's name."""

import ast
from collections import Counter, defaultdict

from support import REPOSITORY

PACKAGE = REPOSITORY / "harness/faultbook"
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
MOST_MODULES = 17


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module in MODULES:
        for node in ast.walk(ast.parse((PACKAGE / module).read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module.as_posix())
    assert homes["Case"] == ["records/model.py"]
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_no_folder_is_crowded():
    sizes = Counter(module.parent.as_posix() for module in MODULES if module.stem != "__init__")
    # It is a list and not a design: one module for each command, under the command's name.
    del sizes["cli/commands"]
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}
