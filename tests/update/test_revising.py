"""Changing a YAML text in place, in each of the layouts in which people write it."""

import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.history.update.revising import revise
from faultbook.records.rewrite import RecordText

TEXTS = st.lists(
    st.sampled_from(
        ["x", "no", " ", "    ", "\n", ": ", " # ", "'", '"', "[a, b]", "é", "1", "&a"]
    ),
    max_size=5,
).map("".join)
EDITS = st.lists(st.fixed_dictionaries({"old": TEXTS, "new": TEXTS}), min_size=1, max_size=3)
CHECKS = st.dictionaries(
    st.sampled_from("abc"),
    st.fixed_dictionaries({"expect": st.integers() | TEXTS | st.lists(st.integers(), max_size=2)})
    | st.just({"raises": "ValueError"}),
    min_size=1,
)
DOCUMENTS = st.fixed_dictionaries(
    {"checks": CHECKS, "failure": st.fixed_dictionaries({"edits": EDITS})}
)


class BlockDumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True

    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


BlockDumper.add_representer(str, BlockDumper.represent_str)


@pytest.mark.slow
@settings(max_examples=200)
@given(DOCUMENTS, DOCUMENTS, st.sampled_from([False, None]), st.sampled_from(["\n", "\r\n"]))
def test_the_text_says_the_new_document_and_keeps_its_comments(old, new, flow, ending):
    written = yaml.dump(old, Dumper=BlockDumper, default_flow_style=flow, sort_keys=False)
    written = re.sub(r"(?m)^( *(?:checks|failure|edits):)$", r"\1  # remark", written)
    text = RecordText(written.replace("\n", ending).encode(), "case.yaml")
    revise(text, old, new)
    assert yaml.safe_load(text.data()) == new
    assert text.text.count("# remark") == written.count("# remark")
    assert set(re.findall(r"\r?\n", text.text)) == {ending}
