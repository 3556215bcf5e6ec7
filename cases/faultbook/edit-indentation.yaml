format: 1
id: SELF-002
title: An edit loses its change of indentation
family: Faultbook
symptom: An edit that moves a line into or out of a block leaves the text as it was.
root_cause: >-
  Python is matched as tokens, so a match starts after the line's indentation, and `new` was
  stripped of its own before it went in.
why_it_matters: A misindented line is a common bug, and no edit could express it.
contract:
  statement: >-
    Replace old with new in Python. Where old holds its line's indentation and new has some too, the
    line takes new's, if the result compiles.
  entry: cases.probes.faultbook_records:edited
checks:
  out of a loop:
    args: ["def f(xs):\n  for x in xs:\n    g(x)\n    return x\n", '    return x', '  return x']
    expect: "def f(xs):\n  for x in xs:\n    g(x)\n  return x\n"
  into a loop:
    args: ["def f(xs):\n  for x in xs:\n    g(x)\n  return x\n", '  return x', '    return x']
    expect: "def f(xs):\n  for x in xs:\n    g(x)\n    return x\n"
  new written from the left edge:
    args: ["if a:\n  b = 1\n  c = 2\n", '  c = 2', c = 3]
    expect: "if a:\n  b = 1\n  c = 3\n"
  a margin that fits no block:
    args: ["if a:\n  b = 1\n  c = 2\n", '  c = 2', '   c = 3']
    expect: "if a:\n  b = 1\n  c = 3\n"
repair:
  file: harness/faultbook/records/edits.py
failure:
  edits:
    - old: |
        if new and line and line == _margin(edit.old.strip("\n")):
            moved = before.removesuffix(line) + edit.new.strip("\n").rstrip() + after
            if _margin(edit.new.strip("\n")) and _compiles(moved):
                return moved
      new: ''
  caught_by: [out of a loop, into a loop]
attempts:
  whatever-compiles:
    why: A line written from the left edge then leaves its block, though nobody asked for that.
    edits:
      - old: _margin(edit.new.strip("\n")) and _compiles(moved)
        new: _compiles(moved)
    caught_by: [new written from the left edge]
digests:
  case: "9f310a4365551a64ef4e5c9bc34c8e826d049dd8172a4fe64bb401e0b44ff5e4"
  repair: "5e94c3ae3319e5de1901e3f903fd404f82ee51728d8f912f7e53e6432be45dfd"
  failure: "651d2d9c9cdba6d19467f27ec18dc9bd2414caef572aea4e5155f809f6a37942"
  attempts:
    whatever-compiles: "43dccdaf3b0507907c688cc53953e892e9dd43d4e860d07fbf82de8411192c2b"
