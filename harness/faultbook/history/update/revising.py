"""Changing a YAML file so that it says something new, and touching nothing else."""

from collections.abc import Mapping
from typing import Any

from faultbook.records.rewrite import Place, RecordText
from faultbook.records.writer import Flow, flow_yaml

_WHOLE = ("expect", "raises", "args")
"""Values, in which a part has no place of its own."""


def revise(text: RecordText, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    """`old` is the document that the text was read as."""
    _mapping(text, (), old, new)


def _mapping(
    text: RecordText, place: Place, old: Mapping[str, Any], new: Mapping[str, Any]
) -> None:
    gone = [name for name in old if name not in new]
    come = [name for name in new if name not in old]
    for name in old:
        if name in new:
            _value(text, (*place, name), old[name], new[name])
    for name, successor in zip(gone, come, strict=False):
        _value(text, (*place, name), old[name], new[successor])
        text.rename((*place, name), successor)
    for name in come[len(gone) :]:
        text.add(text.node(place), {name: new[name]})
    for name in gone[len(come) :]:
        text.remove((*place, name))


def _value(text: RecordText, place: Place, old: Any, new: Any) -> None:
    if flow_yaml(old) == flow_yaml(new):  # unlike `==`, this tells 1 from 1.0 and knows NaN
        return
    own = len(place) == 3 or (len(place) == 5 and place[2] == "steps")
    if own and place[0] == "checks" and place[-1] in _WHOLE:
        text.put(place, Flow(new))
    elif isinstance(old, dict) and isinstance(new, dict):
        _mapping(text, place, old, new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            _value(text, (*place, index), *pair)
    else:
        text.put(place, new)
