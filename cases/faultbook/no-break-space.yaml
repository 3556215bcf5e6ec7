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
  repair: "79bf49cabd2f846eff21048ea6736d87653ac98325dc71499e8db0d811614c32"
  failure: "d4286683f475e34f7750859ca148453b534318fc7ec79b9598a27bff45366277"
  attempts:
    any-no-break-space: "f5b4641fb09670cbd2a77bc94c6a1a1976e9c06c9eb962fe8e8ca1fb61287893"
