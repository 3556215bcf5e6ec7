"""The open tier must not give away the repair."""

import html
import io
import itertools
import random
import re
import zipfile

import pytest

from exchange.exchanging import tree
from faultbook.exchange.opening.apart import largest_apart
from support import Project

SHARED = "def f(x):\n    twice = x * 2\n    return twice + 0\n"
CLAMP = "def f(x):\n    doubled = min(x + x, 100)\n    return doubled\n"
REPAIRED = {
    "A": "twice = x * 2",
    "B": "return twice + 0",
    "CLAMP": "doubled = min(x + x, 100)",
    "QUOTED": "return (x << 1)",
    "MINED": "return sum([x, x])",
}


def edit(old, new, **fields):
    return {"edits": [{"old": old, "new": new}], **fields}


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("leaks"))
    project.case(id="A", repair={"source": SHARED}, failure=edit("x * 2", "x * x"))
    project.case(id="B", repair={"source": SHARED}, failure=edit("+ 0", "+ 1"))
    project.case(
        id="CLAMP",
        symptom="Too small.",
        root_cause="It should add.",
        why_it_matters=f"Only `{REPAIRED['CLAMP']}` is safe.",
        repair={"source": CLAMP},
        failure=edit("x + x", "x"),
        attempts={
            "holds-the-fix": edit("return doubled", "return -doubled"),
            "thrice": edit("x + x", "3 * x", why="It should add."),
        },
    )
    project.case(
        id="QUOTED",
        contract={"statement": f"Just {REPAIRED['QUOTED']}.", "entry": "f"},
        repair={"source": f"def f(x):\n    {REPAIRED['QUOTED']}\n"},
    )
    project.case(
        id="MINED",
        title="Use sum for doubling",
        symptom="Use sum, since squaring is wrong.",
        origin={"commit": "c0ffee1"},
        repair={"source": f"def f(x):\n    {REPAIRED['MINED']}\n"},
    )
    return project


def everything_in(folder):
    """As a reader sees it, without spacing: archives opened, and markup dropped."""
    texts = []
    for name, data in tree(folder).items():
        if name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                texts += [archive.read(name).decode() for name in archive.namelist()]
        elif name.endswith(".html"):
            texts.append(html.unescape(re.sub(r"<[^>]*>", "", data.decode())))
        else:
            texts.append(data.decode())
    return "".join("".join(texts).split())


def shown(text):
    return {name for name, line in REPAIRED.items() if line.replace(" ", "") in text}


@pytest.mark.parametrize("command", ["export", "report"])
def test_without_leak_free_the_open_tier_sums_up_what_leaks(catalogue, tmp_path, command):
    said = catalogue.run(
        command, "--out", tmp_path, "--tier", "open", "--no-leak-free", "-j1", code=0
    ).stderr
    text = everything_in(tmp_path)
    assert shown(text) == {"A", "B", "QUOTED"}
    assert not [word for word in ("Usesum", "c0ffee1", "holds-the-fix") if word in text]
    assert all(word in text for word in ("thrice", "Toosmall.", "Itshouldadd.", "Abuginf"))
    assert "the repair of 3 of 5 published cases" in said
    assert "A, B: cases share a repair" in said
    assert "QUOTED: the case's own contract" in said
    assert said.count("a repaired line") == 2


def test_an_open_export_and_site_hold_no_repaired_line(catalogue, tmp_path):
    flags = "--tier", "open", "-j1", "--json", "-"
    manifest = catalogue.run("export", "--out", tmp_path / "export", *flags, code=0).json
    catalogue.run("report", "--out", tmp_path / "site", *flags, code=0)
    published = [case["id"] for case in manifest["cases"]]
    assert published == ["A", "CLAMP", "MINED"] and not manifest["warnings"]
    assert sorted(folder.name for folder in (tmp_path / "site/case").iterdir()) == published
    text = everything_in(tmp_path)
    assert shown(text) == {"B"}  # which is not published, and shows that the search can find one
    assert "Itshouldadd" not in text
    assert "Withheld:" in text and "Notwithheld:" in text
    assert (
        "needs --tier open" in catalogue.run("export", "--out", "x", "--leak-free", code=2).stderr
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_chosen_set_is_as_large_as_any_without_a_conflict(seed):
    chance, names = random.Random(seed), "abcdefghij"
    pairs = [pair for pair in itertools.combinations(names, 2) if chance.random() < 0.35]
    conflicts = {n: {b if a == n else a for a, b in pairs if n in (a, b)} for n in names}

    def apart(chosen):
        return not any(a in chosen and b in chosen for a, b in pairs)

    chosen = largest_apart(conflicts)
    assert apart(chosen)
    assert not any(map(apart, itertools.combinations(names, len(chosen) + 1)))


def test_a_large_tangle_is_thinned_without_a_conflict():
    chain = {f"{n:03}": {f"{m:03}" for m in (n - 1, n + 1) if 0 <= m < 201} for n in range(201)}
    assert largest_apart(chain) == {f"{n:03}" for n in range(0, 201, 2)}
