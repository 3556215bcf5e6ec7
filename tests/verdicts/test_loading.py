"""However the tests spell the source's path, and whatever loads it, it is the mutant that runs."""

import pytest

from mutation_support import detected_as_by_pytest, thorough

WAYS = {
    "dots": "sys.path.append(f'{HERE}/.././tests/../src/')\nfrom kennel import legs",
    "link": "sys.path.append(str(HERE / 'linked'))\nfrom kennel import legs",
    "spec": (
        "spec = importlib.util.spec_from_file_location('other', HERE / '../src/kennel.py')\n"
        "spec.loader.exec_module(module := importlib.util.module_from_spec(spec))\n"
        "legs = module.legs"
    ),
    "exec": "exec(Path('src/kennel.py').read_text())",
}
SLOW_WAYS = {
    "relative": "sys.path.append('src')\nfrom kennel import legs",
    "resolved": "sys.path.append(str(HERE.resolve().parent / 'src'))\nfrom kennel import legs",
    "namespace": "from src.kennel import legs",
    "runpy": "legs = runpy.run_path('./src//kennel.py')['legs']",
    "loader": (
        "loader = importlib.machinery.SourceFileLoader('other', 'src/kennel.py')\n"
        "loader.exec_module(module := type(sys)('other'))\nlegs = module.legs"
    ),
    "linked file": "from alias import legs",
    "compiled under another name": "exec(compile(Path('src/kennel.py').read_text(), 'x', 'exec'))",
    "two names": (
        "sys.path.append('src')\nimport kennel\nfrom src.kennel import legs\nkennel.legs(1)"
    ),
    "reloaded": (
        "sys.path.append('src')\nimport kennel\n"
        "def legs(dogs): return importlib.reload(kennel).legs(dogs)"
    ),
    "zipped": (
        "import shutil, tempfile\nfolder = tempfile.TemporaryDirectory()\n"
        "sys.path.append(shutil.make_archive(folder.name + '/all', 'zip', 'src'))\n"
        "from kennel import legs"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", [*WAYS, *(pytest.param(way, marks=thorough) for way in SLOW_WAYS)])
def test_the_mutant_is_what_runs(kennel, way):
    project = kennel(
        "import importlib.util, runpy, sys\nfrom pathlib import Path\n"
        f"HERE = Path(__file__).parent\n{(WAYS | SLOW_WAYS)[way]}\n"
        "def test_legs():\n    assert legs(2) == 8\n",
        settings="",
    )
    if way == "link":
        (project.root / "tests/linked").symlink_to("../src")
    if way == "linked file":
        (project.root / "tests/alias.py").symlink_to("../src/kennel.py")
    assert detected_as_by_pytest(project) == ["legs", "legs"]
