format: 1
id: VALUES-1
title: Values come back wrapped
family: Values
contract: {statement: Give back the argument., entry: same}
checks:
  plain: {args: [&a [null, true, 1, 1e-12, no, "1_000", é, {a: []}]], expect: *a}
  not finite: {args: [&b [.inf, -.inf, .nan]], expect: *b}
  long integer: {args: [12345678901234567890123], expect: 12345678901234567890123}
  tuple: {args: [&c !tuple [1, 2]], expect: *c}
  set: {args: [&d !set [2, 1]], expect: *d}
  keys: {args: [&e {1: a, $b: c}], expect: *e}
  bytes: {args: [&f !!binary aGk=], expect: *f}
  complex: {args: [&g !complex 1+2j], expect: *g}
  decimal: {args: [&h !decimal 0.10], expect: *h}
  fraction: {args: [&i !fraction 1/3], expect: *i}
  date: {args: [&j !date 2026-01-02], expect: *j}
  datetime: {args: [&k !datetime 2026-01-02T03:04:00], expect: *k}
  array: {args: [&l !array [[1, 2]]], expect: *l}
  empty array: {args: [&m !array {data: [], shape: [0, 3], dtype: int8}], expect: *m}
  nothing: {expect: null}
repair:
  source: |
    def same(value=None):
        return value
failure:
  source: |
    def same(value=None):
        if value is None:
            return range(3), object(), 10**4000
        return [value]
digests:
  case: "5a36598b09abe79f2a1a86e8b676d34bfa477c0a81366c7eb039f45315fc79ab"
  repair: "21c5a0b34428cc1608617e0fa79116a21ce139aea072d65d56de4e3df903432b"
  failure: "00a4288fc988e38350ce8b2015e84361297872e4a43f049ccbd457d4af1047f2"
  attempts: {}
