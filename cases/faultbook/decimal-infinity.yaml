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
  file: harness/faultbook/execution/compare.py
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
  case: "2e673f0b9013296d5c45f76f2912ad9f9e83942e244b5241718041caeae51eaf"
  repair: "df909718a21f6cf8b145f19c4a98a4448da02311b39c410e5cde5caf91dc748a"
  failure: "c57bac03d1eaf7014a0b158c828cbb81e850f18cf8c359bc2cbafd83af22c8ab"
  attempts:
    overflow-only: "cf4ad7f1cc78f3448e1a25283f04a2c6b3a1905a2b36eebfc3a1c40d664d20ad"
