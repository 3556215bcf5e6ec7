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
  repair: "a60174f30943c919e9238871c3a5c6d4319082316c3f25a0aa6f2a44b1cbe021"
  failure: "1df07a86fb6f9f7955220bf83038846a451f16b6a1bb258d0f75e5e86d5f0c15"
  attempts:
    overflow-only: "a6d2ae02b1dec527e459c62319f0def36ee7df95e14c501d26e75bb18b4b64f6"
