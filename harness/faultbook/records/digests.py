"""SHA-256 digests of cases and implementations. docs/records.md fixes the canonical forms."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from faultbook.records.document import case_document
from faultbook.records.model import Case
from faultbook.values.plain import encode


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def files_digest(texts: Mapping[str, str]) -> str:
    return text_digest(canonical(sorted([path, text_digest(text)] for path, text in texts.items())))


def case_digest(case: Case) -> str:
    document = case_document(case)
    document.pop("digests", None)
    if not case.written_variants:
        # The one variant is the order of the checks, so that order is part of the meaning.
        document["checks"] = [list(pair) for pair in document["checks"].items()]
    data = encode(document)
    text = canonical(data)
    return text_digest(canonical(_sorted_pairs(data)) if '"$dict"' in text else text)


def _sorted_pairs(data: Any) -> Any:
    if isinstance(data, list):
        return [_sorted_pairs(item) for item in data]
    if not isinstance(data, dict):
        return data
    inner = {key: _sorted_pairs(item) for key, item in data.items()}
    return {"$dict": sorted(inner["$dict"], key=canonical)} if "$dict" in inner else inner
