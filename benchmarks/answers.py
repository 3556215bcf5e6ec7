"""How many right answers survive `grade`'s reading, and how many EvalPlus's sanitiser.

python benchmarks/answers.py HumanEval.jsonl.gz [--every N]

Each solution is wrapped in each form of reply below, which are our own. What a reader takes from it
then meets the task's test. It needs the package `evalplus`.
"""

import argparse
import gzip
import json
import warnings
from collections import Counter

from evalplus.sanitize import sanitize
from task_sets import plainly

from faultbook.exchange.grading.answers import landmarks_of, module_of

FORMS = {
    "code alone": "{code}",
    "a fence in prose": "Here it is:\n```python\n{code}```\nThat's all.",
    "prose, no fence": "Here it is:\n\n{code}\nThat's all.",
    "tags": "<think>Let me see.</think>\n<answer>\n{code}</answer>",
    "an end mark on the last line": "```python\n{stripped}```<|im_end|>",
    "an example of use": "```python\n{code}\nprint({entry}(input()))\n```",
    "a block of tests": "```python\n{code}```\nTest:\n```python\nfrom solution import {entry}\n```",
    "the signature again": "```python\n{code}```\nAs asked:\n```python\n{prompt}```",
    "the bug, then the fix": "```python\n{bug}```\nMended:\n```python\n{code}```",
    "the fix, then the bug": "```python\n{code}```\nIt was:\n```python\n{bug}```",
    "a constant in an earlier block": "```python\nON = True\n```\nThen:\n```python\n{gated}```",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks")
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth task.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with gzip.open(options.tasks) as lines:
        rows = [json.loads(line) for line in lines][:: options.every]
    passes = Counter[tuple[str, str]]()
    for row in rows:
        prompt, body, entry = row["prompt"], row["canonical_solution"], row["entry_point"]
        code, bug = prompt + body, f"{prompt}    return None\n"
        gated = f"{prompt}    assert ON\n{body}"
        landmarks, test = landmarks_of(code, bug), f"{row['test']}\ncheck({entry})"
        parts = {"prompt": prompt, "entry": entry, "code": code, "bug": bug, "gated": gated}
        for form, template in FORMS.items():
            reply = template.format(**parts, stripped=code.rstrip())
            taken = {
                "Faultbook": module_of(reply, "", entry, landmarks),
                # Some tests use a helper of the prompt, which the sanitiser drops.
                "EvalPlus": f"{prompt}\n{sanitize(reply, entry)}",
            }
            for reader, source in taken.items():
                passes[form, reader] += bool(plainly(source, test, 5))
    print(f"Of {len(rows)} right answers: Faultbook, EvalPlus")
    for form in FORMS:
        print(f"{passes[form, 'Faultbook']:5} {passes[form, 'EvalPlus']:5}  {form}")


if __name__ == "__main__":
    main()
