"""What mending did to a record, in words."""

from collections.abc import Iterator

from faultbook.gate.rules import title
from faultbook.records.document import implementation_document
from faultbook.records.model import Case

_WIDTH = 60


def changes_between(old: Case, new: Case) -> Iterator[str]:
    if old.repair.file != new.repair.file:
        yield f"the repair has moved from {old.repair.file} to {new.repair.file}"
    if old.contract.entry != new.contract.entry:
        yield f"the entry {old.contract.entry} is now {new.contract.entry}"
    if old.contract.requires != new.contract.requires:
        yield f"the contract now requires {new.contract.requires}"
    if old.contract.ensures != new.contract.ensures:
        yield f"the contract now ensures {new.contract.ensures}"
    for label, check in old.checks.items():
        if (now := new.checks.get(label)) is None:
            yield f'"{label}" is dropped: its test is gone, and it caught no bad version'
            continue
        if check.pytest != now.pytest:
            yield f'"{label}" now runs {now.pytest}'
        if list(check.kwargs) != list(now.kwargs):
            yield f'"{label}" now passes {", ".join(now.kwargs)}'
        if check.expectation is not now.expectation:
            was, wanted = (each.expectation.describe(_WIDTH) for each in (check, now))
            yield f'"{label}" expected {was}, and now {wanted}'
    for bad, now_bad in zip(old.bad, new.bad, strict=True):
        if implementation_document(bad) != implementation_document(now_bad):
            yield f"{title(bad.name)} is written anew for today's code"
