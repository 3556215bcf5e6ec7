format: 1
file: harness/faultbook/records/digests.py
tests: [tests/core/test_digests.py]
equivalent:
  text_digest:string.upper:03d001a7: The names of codecs ignore case.
  case_digest:if_expression:d7452bf5: Sorting pairs changes nothing in data that has no $dict.
