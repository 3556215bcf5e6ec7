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
  repair: "24619a05a0c307dd0f917bbfc2586742c343bca51bfd23a4f51bf3829277cc62"
  failure: "2ade85fd3ea378579c810e1fafd098612e56b6b1c95386a292bb5a3fffbf6cc2"
  attempts:
    overflow-only: "492fd59c07d33ad5b1b5d535ded3a7cacf07003f934d7749f0d5b32e07b431f3"
