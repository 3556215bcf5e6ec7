"""The site of a large catalogue against that of one a tenth its size, in Chromium.

It needs the `browser` extra.

python benchmarks/archive.py [--cases 20000]
"""

import argparse
import random
import shutil
import statistics
import tempfile
from pathlib import Path

import yaml
from common import FAULTBOOK, machine, measure
from playwright.sync_api import Browser, sync_playwright

REPEATS = 5
PARTS = ("wrist", "elbow", "gripper", "encoder", "planner", "filter", "servo", "odometer")
FAULTS = ("overshoots", "stalls", "drifts", "chatters", "saturates", "lags", "rings")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A frame's callback runs before it is drawn, so the time ends one task later.
DRAWN = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)));"
LOADED = f"async () => {{ {DRAWN} return performance.now(); }}"
ENTER = f"""async ([name, value]) => {{
    const field = document.forms[0].elements[name], began = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", {{bubbles: true}}));
    {DRAWN}
    return performance.now() - began;
}}"""


def write_catalogue(root: Path, count: int) -> None:
    """Records that are quick to run, with as much to list and search as real ones."""
    for number in range(count):
        chance = random.Random(number)
        part, fault = chance.choice(PARTS), chance.choice(FAULTS)
        case = {
            "format": 1,
            "id": f"GEN-{number:06}",
            "title": f"The {part} of arm {number} {fault} near its limit",
            "family": f"Family {number % 200}",
            "evaluation_group": f"group-{number // 5}",
            "symptom": f"After {chance.randint(2, 900)} steps the {chance.choice(PARTS)} "
            f"{chance.choice(FAULTS)}, and the arm never reaches the pose that it was sent to.",
            "contract": {"statement": "Shift a reading by the offset.", "entry": "shift"},
            "checks": {"one": {"args": [1], "expect": number + 2}},
            "repair": {"source": f"def shift(x):\n    return x + {number + 1}\n"},
            "failure": {"edits": [{"old": "+", "new": "-"}]},
        }
        path = root / "cases" / f"{number // 1000:03}" / f"{case['id']}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(case, sort_keys=False))


def visit(browser: Browser, site: Path, count: int) -> dict[str, float]:
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        figures = {"open, ms": page.evaluate(LOADED)}
        figures["rows in the document"] = page.locator("#cases li").count()
        last = f"gen-{count - 1:06}"
        keys = [page.evaluate(ENTER, ["q", last[:end]]) for end in range(1, len(last) + 1)]
        if (found := page.locator("#cases a .id").all_inner_texts()) != [last.upper()]:
            raise RuntimeError(f"the search for {last} found {found}")
        figures["first keystroke, ms"] = keys[0]
        figures["later keystroke, ms"] = statistics.median(keys[1:])
        page.evaluate(ENTER, ["q", ""])
        figures["family filter, ms"] = page.evaluate(ENTER, ["family", "Family 0"])
        return figures


def study(chromium: str, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        root, site = Path(folder, "project"), Path(folder, "site")
        write_catalogue(root, count)
        cost = measure([*FAULTBOOK, "report", "--out", site], root)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
            visits = [visit(browser, site, count) for _ in range(REPEATS)]
        return {
            "report with a cold gate, s CPU": cost.cpu,
            "report's peak memory, MB": cost.peak_mb,
            "archive's data, kB": (site / "assets/cases.js").stat().st_size / 1000,
            **{name: statistics.median(visit[name] for visit in visits) for name in visits[0]},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    large = parser.parse_args().cases
    if large < 10:
        parser.error("--cases must be 10 or more.")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        parser.error("neither chromium nor google-chrome is on PATH.")
    few, many = study(chromium, large // 10), study(chromium, large)
    print(f"{machine()}; the browser's figures are medians of {REPEATS} visits")
    print(f"{'cases':<32}{large // 10:>10,}{large:>10,}{'ratio':>8}")
    for name, value in many.items():
        print(f"{name:<32}{few[name]:>10,.0f}{value:>10,.0f}{value / few[name]:>8.1f}")


if __name__ == "__main__":
    main()
