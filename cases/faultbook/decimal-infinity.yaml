format: 1
id: SELF-005
title: Under a tolerance, a very large decimal matches infinity
family: Faultbook
symptom: A check that expects infinity passes code that returns Decimal("1e400").
root_cause: >-
  Numbers that can't both be fractions were left to isclose, which makes floats of them. A decimal
  beyond the floats then becomes infinity or zero, where an integer would raise OverflowError.
why_it_matters: A wrong result passed.
contract:
  statement: Say whether a decimal is within a relative tolerance of the expected number.
  entry: cases.probes.faultbook_results:matches
checks:
  close: {args: ['1.05', 1.0, 0.1], expect: true}
  close and large: {args: ['1e400', '1.05e400', 0.1], expect: true}
  both infinite: {args: [Infinity, .inf, 0.1], expect: true}
  large but finite: {args: ['1e400', .inf, 0.1], expect: false}
  tiny and far apart: {args: ['1e-100000', '2e-100000', 0.1], expect: false}
repair:
  file: harness/faultbook/values/compare.py
failure:
  edits:
    - old: cmath.isinf(one) or not (one or other or absolute)
      new: 'False'
  caught_by: [large but finite]
attempts:
  overflow-only:
    why: Decimals below the floats all become zero, and so match each other.
    edits:
      - old: cmath.isinf(one) or not (one or other or absolute)
        new: cmath.isinf(one)
    caught_by: [tiny and far apart]
digests:
  case: "1e9d4a64d6a3f096cd29f6fa07d6334e6d8a7972d9fe475b352a576aa7fdd9cc"
  repair: "98237283609243caa217219f1f0cb94d06392b439eaf46f79776e4bacab5664d"
  failure: "456939d9166b53e9d6f80c4d8dc7f7a906f95781c0f98f6d4b74970910686e96"
  attempts:
    overflow-only: "b7f3f43b6b49a76a0d94a3f0c4c8cbe3ab2b07196c3f6f3e865b19b4d6ca0aac"
