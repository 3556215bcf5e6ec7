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
  repair: "cba923676385a5d35a996fc47802bad2ffcd6f22eef845f78f549882b12595d9"
  failure: "efec6ee9ddfe7d843f3f93e78322a62587d2aa44d51a170fdf103e86b25f3e73"
  attempts:
    any-no-break-space: "d6cac3bd9b462e0ebec2008ee1c19116aeed690fe1a85559db98043dd4a822c7"
