"""What the SWE-bench harness needs to run an instance: its names, its script and its log parser."""

import re
import shlex
from collections.abc import Iterable, Sequence

from faultbook.records.digests import text_digest

EVAL_TYPE = "pass_and_fail"
# Docker's rule for a part of an image's name. The harness lowers the case itself.
_IMAGE_NAME = re.compile(r"[A-Za-z0-9]+(?:(?:[._]|__|-+)[A-Za-z0-9]+)*")
_MAX_NAME = 100  # well within the 255 characters of an image's or a folder's name


def instance_id(case_id: str, *, has_twin: bool) -> str:
    """The case's id where that can name an image. A twin differs from it only in case."""
    if not has_twin and len(case_id) <= _MAX_NAME and _IMAGE_NAME.fullmatch(case_id):
        return case_id
    words = re.findall(r"[a-z0-9]+", case_id.lower()[: _MAX_NAME - 9])
    return "-".join([*words, text_digest(case_id)[:8]])


def image(instance: str, commit: str) -> str:
    """Without a namespace, which a stranger could own: the harness pulls an image that it lacks."""
    return f"sweb.eval.{instance.lower()}:{commit[:12]}"


def as_logged(failing: Sequence[str], passing: Sequence[str]) -> tuple[str, list[str], list[str]]:
    """The log parser that suits these ids, and both lists as it reads them."""
    if not any(re.search(r"\s", test) for test in [*failing, *passing]):
        return "parse_log_pytest", list(failing), list(passing)

    # That one cuts an id at its first space. The other drops repeated spaces, and what looks
    # like a colour's code. Where ids then coincide, a failure counts, since it is printed last.
    def read(tests: Iterable[str]) -> dict[str, None]:
        return dict.fromkeys(" ".join(re.sub(r"\[\d+m", "", test).split()) for test in tests)

    caught = read(failing)
    return "parse_log_pytest_v2", list(caught), [x for x in read(passing) if x not in caught]


def eval_script(
    commit: str, restored: Sequence[str], roots: Sequence[str], arguments: Sequence[str]
) -> str:
    """It puts `restored` back first, so that a patch which rewrites the tests gains nothing."""
    search = ":".join(f'"$PWD"/{shlex.quote(root)}' for root in roots)
    restore = shlex.join(["git", "--literal-pathspecs", "checkout", commit, "--", *restored])
    report = ["-rA", "--color=no", "--tb=short", "--show-capture=no", "--maxfail=0"]
    lines = [
        "#!/bin/bash",
        "set -uxo pipefail",
        "cd /testbed || exit",
        *([f"{restore} || exit"] if restored else []),
        f'export PYTHONPATH={search}"${{PYTHONPATH:+:$PYTHONPATH}}" PYTHONHASHSEED=0',
        # The harness finds these two marks in the shell's trace.
        ": '>>>>> Start Test Output'",
        shlex.join(["python", "-m", "pytest", *arguments, *report]),
        ": '>>>>> End Test Output'",
    ]
    return "\n".join(lines) + "\n"
