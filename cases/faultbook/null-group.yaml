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
  repair: "75b90079705eefc44f1de2c257415f75c8853d6b123d36ee9d73deb30e031eff"
  failure: "e6990e899a8bb29a33184f93e61f94f7f355944181e5634c9e805e462c655fcc"
  attempts:
    by-spelling: "6e0b91a8def5f6c63407281302a24b69d01466bc81f1c54b5ef27da7b72b6351"
