format: 1
id: SELF-004
title: A no-break space is reported as some other mistake
family: Faultbook
symptom: A record pasted from a web page is refused with advice that does not mend it.
root_cause: >-
  YAML takes U+00A0 for an ordinary character, so its parser complains of what follows from that,
  often a line later. Its complaint was passed on.
why_it_matters: The character looks like a space, so the author can't find it unaided.
contract:
  statement: Where a no-break space in place of a space makes YAML invalid, name it and its line.
  entry: cases.probes.faultbook_records:blamed_space
checks:
  after a colon: {args: ["id:\_A\ntitle: T\n"], expect: 1}
  as indentation: {args: ["a:\n  b: 1\n\_\_c\nd: 2\n"], expect: 3}
  in valid prose: {args: ["title: 5\_kg\n"], expect: null}
  in prose beside another mistake: {args: ["title: 5\_kg\nscope: a: b\n"], expect: null}
repair:
  file: harness/faultbook/records/nodes.py
failure:
  edits:
    - old: row.lstrip(" ").startswith("\xa0") or ":\xa0" in row
      new: 'False'
  caught_by: [after a colon, as indentation]
attempts:
  any-no-break-space:
    why: One within a text is harmless, and blaming it hides the real mistake.
    edits:
      - old: row.lstrip(" ").startswith("\xa0") or ":\xa0" in row
        new: '"\xa0" in row'
    caught_by: [in prose beside another mistake]
digests:
  case: "a85436bce63dc4d8f19157de85c69d93eeb3d6a19cb7fc61d424871413c28079"
  repair: "99f1de22501ad6bf585d8b53d6c18c68e5e0bd390d0522d46702a8cd0cd46c7f"
  failure: "ca320dc9f62417a38a959662410cbd42f92d655eb8a3fe1603c5605d72c8f414"
  attempts:
    any-no-break-space: "57bca54d8e5a9c570d674f5a452278c66546235f8e43dfb6fe190a1cf3e2c85f"
