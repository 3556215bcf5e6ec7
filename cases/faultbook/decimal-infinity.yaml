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
  repair: "cbc847155f4d13033100df37a81c2e0b66dd313668bbcca896e03d0b1cd4d50a"
  failure: "59e62d8d1c0723169ab4279f271c232c78a7d3c92fd58fa9251e45cb114523bd"
  attempts:
    overflow-only: "888ef9f83f51009fe1548ce1255f5adde29f3b03a0d20112b076fcaa1728634e"
