format: 1
id: SELF-001
title: A null evaluation group is read as the text "null"
family: Faultbook
symptom: Unrelated cases whose group is null always land in the same split.
root_cause: >-
  Text fields keep a scalar as written, so that `no` stays text, and only a field left empty counted
  as absent. YAML's spellings of null were kept as text too.
why_it_matters: Programs that write records spell an absent field as null.
contract:
  statement: Read a record's evaluation group as written. YAML's null means that it has none.
  entry: cases.probes.faultbook_records:group
checks:
  a name: {args: [angles], expect: angles}
  left empty: {args: [''], expect: null}
  the word: {args: ['null'], expect: null}
  a tilde: {args: ['~'], expect: null}
  the word in quotes: {args: ['"null"'], expect: 'null'}
repair:
  file: harness/faultbook/records/parts.py
failure:
  edits:
    - old: not fields[name].null
      new: not fields[name].empty
  caught_by: [the word, a tilde]
attempts:
  by-spelling:
    why: A quoted "null" is text, and the spelling alone does not show the quotes.
    edits:
      - old: not fields[name].null
        new: fields[name].raw not in ("", "~", "null", "Null", "NULL")
    caught_by: [the word in quotes]
digests:
  case: "8057b406aac2eedbbde4602e6ad03af012dc52d515a38c231af0c9eaed2b1205"
  repair: "66563a37a7a038941cdfbe349d18dd0eea335feadfba9fc7aa82bc114cbc162e"
  failure: "4c742f8c563d8778777f4dee651921a6358d33ad69cd36478df009b9c0f0727b"
  attempts:
    by-spelling: "8657e3b0b1d52fc0ecde5bf56d8d23fd53bfb01813d437b6c42df6c79e7bb54e"
