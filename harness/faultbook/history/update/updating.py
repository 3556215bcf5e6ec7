"""`update` over a selection of records: each one's new text, its diff, and writing it."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from faultbook.errors import HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.evidence import examine
from faultbook.gate.rules import current_digests
from faultbook.gate.verdicts import fault, judge
from faultbook.history.update.changes import changes_between
from faultbook.history.update.mending import Mender
from faultbook.history.update.past import states
from faultbook.history.update.proof import Proof
from faultbook.history.update.results import Unmendable, UpdateEntry
from faultbook.history.update.revising import revise
from faultbook.records.builds import unix_lines
from faultbook.records.catalogue import Catalogue
from faultbook.records.digests import case_digest
from faultbook.records.document import case_document, contract_document
from faultbook.records.files import locked, rewrite_file
from faultbook.records.model import Case
from faultbook.records.parts import clean_path, escapes_root, read_document
from faultbook.records.project import Project
from faultbook.records.rewrite import RecordText


@dataclass
class Mended:
    entry: UpdateEntry
    files: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)
    """By path, the bytes that were read and those that take their place."""

    def fail(self, error: InputError | HarnessError) -> None:
        self.entry["result"], self.entry["problems"] = fault(error, self.entry["path"])
        self.entry["changes"], self.entry["diff"], self.files = [], "", {}

    def refuse(self, refusal: Unmendable) -> None:
        self.entry["result"] = "violated"
        self.entry["problems"] = [each.to_json() for each in refusal.problems]
        self.entry["changes"] = []

    def rewrite(self, path: str, before: bytes, after: bytes) -> None:
        if before != after:
            self.files[path] = before, after
            self.entry["result"] = "updated"
            self.entry["diff"] += _diff(path, before, after)


def _untouched(path: str) -> Mended:
    return Mended(
        UpdateEntry(
            id=None, path=path, title=None, result="unchanged", changes=[], problems=[], diff=""
        )
    )


def update_records(
    engine: Engine, catalogue: Catalogue, paths: Sequence[str], *, expected: bool
) -> Iterator[Mended]:
    """Writes nothing, so that records which share a contract all start from the same one."""
    unique = []
    for path in paths:
        if error := catalogue.duplicate(path):
            mended = _untouched(path)
            mended.fail(error)
            yield mended
        else:
            unique.append(path)
    yield from (mended for _, mended in engine.map(partial(_update, expected=expected), unique))


def save(project: Project, mended: Mended) -> None:
    try:
        for path, (before, after) in mended.files.items():
            if project.read(path) != after:  # another record's turn may have written it
                with locked(project):
                    rewrite_file(project.root / path, before, after)
    except InputError as error:
        mended.fail(error)


def _update(runner: Runner, path: str, *, expected: bool) -> Mended:
    mended = _untouched(path)
    try:
        _mend(runner, mended, expected=expected)
    except Unmendable as refusal:
        mended.refuse(refusal)
    except (InputError, HarnessError) as error:
        mended.fail(error)
    return mended


def _mend(runner: Runner, mended: Mended, *, expected: bool) -> None:
    entry = mended.entry
    read_document(entry["path"], runner.read)  # for its refusals
    before = runner.read(entry["path"])
    record = RecordText(before, entry["path"])
    entry["changes"] += _follow_contract(runner, record)
    case = record.case(runner.read)
    entry["id"], entry["title"] = case.id, case.title
    evidence = examine(runner, case)
    sealed = case.digests and case.digests.implementations
    moved = sealed != current_digests(case, evidence).implementations
    if moved or judge(case, evidence, locked=True)["problems"]:
        proof = Mender(runner, case, evidence, expected=expected).mend()
        entry["changes"] += [*changes_between(case, proof.case), _sealing(case)]
        _revise(runner, mended, record, case, proof)
    mended.rewrite(record.path, before, record.data())


def _sealing(case: Case) -> str:
    if case.digests is None:
        return "it is sealed for the first time"
    if case.digests.case != case_digest(case):
        return "it has been edited since its seal, and is sealed as it now stands"
    return "it is sealed again"


def _follow_contract(runner: Runner, record: RecordText) -> Iterator[str]:
    """This comes first, because a record can't be read without its shared contract."""
    _, node = record.root().named("a record").get("contract", (None, None))
    if node is None or node.kind != "scalar" or escapes_root(node.raw):
        return
    path = clean_path(node.raw)
    if not (runner.project.root / path).exists():
        past = next((each for each in states(runner.project, [path]) if each.text(path)), None)
        if past and (today := past.today(path)):
            record.put(("contract",), today)
            yield f"the contract has moved from {path} to {today}"


def _revise(runner: Runner, mended: Mended, record: RecordText, old: Case, proof: Proof) -> None:
    """Makes the texts say what was proved, and checks that they do."""
    new = proof.case
    documents = [case_document(old), case_document(new)]
    shared = {}
    if path := old.contract.path:
        contract = RecordText(runner.read(path), path)
        revise(contract, contract_document(old.contract), contract_document(new.contract))
        mended.rewrite(path, runner.read(path), contract.data())
        shared[path] = contract.data()
        documents[1]["contract"] = documents[0]["contract"]
    revise(record, *documents)

    def read(path: str) -> bytes:
        return shared.get(path) or runner.read(path)

    if case_digest(record.case(read)) != case_digest(new):
        message = "the changes can't be placed in this layout of YAML. Write out its aliases."
        raise InputError(message, record.path)
    record.seal(current_digests(new, proof.evidence), read)


def _diff(path: str, before: bytes, after: bytes) -> str:
    old, new = (
        unix_lines(data.decode("utf-8-sig")).removesuffix("\n").split("\n")
        for data in (before, after)
    )
    rows = difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", n=2, lineterm="")
    return "".join(f"{row}\n" for row in rows)
