"""Sets our verdicts beside mutmut's. Where they differ, a plain pytest run settles who is right."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from plain_pytest import mutated

_UNDETECTED_CODES = (0, 5, 33)


def _functions(source):
    for node in ast.parse(source).body:
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        for member in members:
            if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
                shape = ast.dump(member.args) + "".join(map(ast.dump, member.body))
                yield node.name if member is not node else "", member.name, shape


def _theirs(root, key):
    """Whether mutmut detected each mutant, by the function that it became."""
    meta = root / "scratch" / f"{key}.meta"
    codes = json.loads(meta.read_text())["exit_code_by_key"] if meta.exists() else {}
    codes = {name.rpartition(".")[2]: code for name, code in codes.items()}
    return {
        (owner, re.sub(r"^x_|^xǁ.*ǁ|__mutmut_\d+$", "", name), shape): codes[name]
        for owner, name, shape in _functions((root / "scratch" / key).read_text(encoding="utf-8"))
        if name in codes
    }


def _plainly_detected(root, tests, key, text):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "project")
        shutil.copytree(root, copy, ignore=shutil.ignore_patterns("scratch", ".*", "__pycache__"))
        (copy / key).write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-xq", tests]
        environment = {**os.environ, "PYTHONHASHSEED": "0"}
        try:
            done = subprocess.run(
                command, cwd=copy, env=environment, capture_output=True, timeout=20
            )
        except subprocess.TimeoutExpired:
            return True
        return done.returncode != 0


def compare(report, root, tests):
    """Lines of explanation. `root` is where mutmut ran."""
    counts = Counter()
    for key, file in report["files"].items():
        theirs, original = _theirs(root, key), set(_functions(file["source"]))
        for mutant in file["mutants"]:
            text = mutated(file["source"], mutant)
            code = theirs.pop(next(iter(set(_functions(text)) - original), None), "absent")
            detected = mutant["status"] in ("Killed", "Timeout")
            if code == "absent":
                counts["only ours"] += 1
            elif detected == (code not in _UNDETECTED_CODES):
                counts["agree"] += 1
            else:
                right = "us" if _plainly_detected(root, tests, key, text) == detected else "mutmut"
                kind = f"{mutant['status']} here but exit {code} in mutmut"
                counts[f"{kind} (plain pytest agrees with {right})"] += 1
                yield from [f"{key} {mutant['id']}: {kind}"] if right == "mutmut" else ()
        counts["only mutmut's"] += len(theirs)
    yield ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))
