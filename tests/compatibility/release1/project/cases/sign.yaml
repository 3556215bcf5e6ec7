format: 1
id: SIGN-1
title: Zero counts as positive
family: Numbers
evaluation_group: signs
symptom: A joint at rest creeps.
root_cause: A bound is included.
why_it_matters: Friction is compensated where there is none.
scope: Real numbers, such as −1 and ½.
origin: {kind: example, year: 2026}
contract:
  statement: Give the sign of a number, and refuse NaN.
  entry: sign
  inputs: [{type: number}]
  requires: abs(x) < 100
limits: {seconds: 5, memory_mb: 512}
checks:
  no: &zero {args: [0], expect: 0, origin: by hand}
  positive: {<<: *zero, args: [2.5], expect: 1, tolerance: {rel: 1e-6}}
  negative: {kwargs: {x: -3}, expect: -1}
  not a number: {args: [.nan], raises: ValueError}
variants:
  - [no, positive]
  - [negative, no, not a number]
repair:
  source: |
    def sign(x):
        if x != x:
            raise ValueError("NaN")
        if x == 0:
            return 0
        return 1 if x > 0 else -1
failure:
  why: It gives zero a sign.
  edits:
    - old: return 0
      new: return 1
  caught_by: [no]
attempts:
  divided:
    why: It divides by zero.
    source: |
      def sign(x):
          return x / abs(x)
digests:
  case: "9ef031eeed800531211411cc246e0036107fd15eae017af980e4e85ddc94780c"
  repair: "47a9e15aab2e97cd098fad3be6099f34737bf1bb445ed659eb4133e88feaffb9"
  failure: "c92b8ea236fa654d710982a752154e8ed2d1acec6897c7cb7435444c1f9d458c"
  attempts:
    divided: "afce6a6ce457b4ce12794e486166eab4ff7b3787f4a63d9a83cd7d0b3aafefcd"
