"""Plain values as YAML that reads back the same, here and in a YAML 1.1 reader."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import yaml

from faultbook.records.document import case_document
from faultbook.records.model import Case
from faultbook.records.tags import resolve
from faultbook.values.plain import Array, Recipe
from faultbook.values.table import row_of

_TAG = "tag:yaml.org,2002:"
_DIGEST = re.compile("[0-9a-f]{64}")


class Flow:
    """Asks for a value on one line."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _text(text: str, flow: bool) -> yaml.Node:
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise ValueError("YAML can't hold a lone surrogate")
    style = None
    if any(character in text for character in "\r\x85\u2028\u2029"):
        style = '"'
    elif "\n" in text:
        # `|+` would swallow the blank lines that follow it in a record.
        style = '"' if flow or text.endswith("\n\n") or not text.strip() else "|"
    # Unquoted, these could be read as a merge key or a number.
    elif text == "<<" or _DIGEST.fullmatch(text) or not isinstance(resolve(text[:5000]), str):
        style = '"'
    return yaml.ScalarNode(f"{_TAG}str", text, style=style)


def _float(number: float) -> str:
    text = repr(number)
    if text in ("nan", "inf", "-inf"):
        return text.replace("nan", ".nan").replace("inf", ".inf")
    # YAML 1.1 reads 1e-05 as text, and only 1.0e-05 as a number.
    return text if "." in text else text.replace("e", ".0e")


def _node(value: Any, flow: bool) -> yaml.Node:
    if isinstance(value, Flow):
        return _node(value.value, True)
    if isinstance(value, str):
        return _text(value, flow)
    if isinstance(value, Mapping):
        pairs = [(_node(key, True), _node(item, flow)) for key, item in value.items()]
        return yaml.MappingNode(f"{_TAG}map", pairs, flow_style=flow)
    if isinstance(value, list):
        items = [_node(item, flow) for item in value]
        return yaml.SequenceNode(f"{_TAG}seq", items, flow_style=flow)
    if isinstance(value, Array):
        return _tagged("!array", _array_body(value))
    if isinstance(value, Recipe):
        fields = {"entry": value.entry, "args": value.args, "kwargs": value.kwargs}
        return _tagged("!call", {name: item for name, item in fields.items() if item})
    row = row_of(type(value))
    if row is None:
        return yaml.ScalarNode(*_scalar(value))
    if row.family == "sequence":
        return _tagged(row.tag, list(value))
    if row.family == "set":
        return _tagged(row.tag, sorted(value, key=flow_yaml))
    return yaml.ScalarNode(row.tag.replace("!!", _TAG), row.to_yaml(value))


def _array_body(array: Array) -> Any:
    """The data alone, where that shows everything."""
    if array.shape and all(array.shape) and not array.dtype:
        return array.data
    dtype = {"dtype": array.dtype} if array.dtype else {}
    return {"data": array.data, "shape": list(array.shape), **dtype}


def _tagged(tag: str, value: Any) -> yaml.Node:
    node = _node(value, True)
    node.tag = tag
    return node


def _scalar(value: Any) -> tuple[str, str]:
    if value is None:
        return f"{_TAG}null", "null"
    if isinstance(value, bool):
        return f"{_TAG}bool", str(value).lower()
    if isinstance(value, int):
        return f"{_TAG}int", str(Decimal(value))
    if isinstance(value, float):
        return f"{_TAG}float", _float(value)
    raise ValueError(f"a record can't hold {value!r}")


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def analyze_scalar(self, scalar: str) -> yaml.emitter.ScalarAnalysis:
        """A block can hold tabs and trailing spaces, for which PyYAML quotes a whole source."""
        analysis = super().analyze_scalar(scalar)
        lines = scalar.split("\n")
        if lines[0][:1].strip() and lines[-1][-1:] not in (" ", "\t"):
            tame = "\n".join(line.replace("\t", " ").rstrip(" ") for line in lines)
            analysis.allow_block = super().analyze_scalar(tame).allow_block
        return analysis


def block_yaml(value: Any) -> str:
    """Indented lines. Raises ValueError for a value that no record can hold."""
    text: str = yaml.serialize(
        _node(value, False), Dumper=_Dumper, allow_unicode=True, width=1 << 30
    )
    return text


def flow_yaml(value: Any) -> str:
    """One line."""
    return block_yaml(Flow([value])).strip()[1:-1]


def check_layout(check: Mapping[str, Any]) -> object:
    """A check's document on one line, or with a line for each of its steps or lines of text."""
    if any("\n" in check.get(name, "") for name in ("code", "stdin", "stdout")):
        return check
    if "steps" not in check:
        return Flow(check)
    steps = list(map(Flow, check["steps"]))
    return {name: steps if name == "steps" else Flow(value) for name, value in check.items()}


def record_yaml(case: Case, comments: Mapping[str, str] | None = None) -> str:
    """A whole record. `comments` go above the top-level fields that they name."""
    document = case_document(case)
    contract = document["contract"]
    if "tolerance" in contract:
        contract["tolerance"] = Flow(contract["tolerance"])
    if "inputs" in contract:
        contract["inputs"] = [Flow(schema) for schema in contract["inputs"]]
    document["contract"] = case.contract.path or contract
    document["checks"] = {label: check_layout(check) for label, check in document["checks"].items()}
    if "variants" in document:
        document["variants"] = [Flow(labels) for labels in document["variants"]]
    for bad in (document["failure"], *document.get("attempts", {}).values()):
        if "caught_by" in bad:
            bad["caught_by"] = Flow(bad["caught_by"])
    pieces = []
    for name, value in document.items():
        for line in (comments or {}).get(name, "").splitlines():
            pieces.append(f"# {''.join(filter(str.isprintable, line))}\n")
        pieces.append(block_yaml({name: value}))
    return "".join(pieces)
