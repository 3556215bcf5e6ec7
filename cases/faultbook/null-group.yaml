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
  repair: "ff9268130331c1d896392ece363927de2e157fb2a1d6e50a11b404fde5d307f6"
  failure: "88904737aedc7ab630bf0786620312486b2e0067edbb4b33d94a5c62adf94721"
  attempts:
    by-spelling: "6915cf7ad121d739d1e4462088c427da1225e0f491417b0117c25983e342b492"
