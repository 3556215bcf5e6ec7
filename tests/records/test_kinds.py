"""Each kind of check has a driver, and reads as the public API promises."""

from faultbook.execution.worker.drivers import DRIVERS
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.kinds import ACTIONS
from faultbook.records.reader import load_case

RECORD = b"""
format: 1
id: A
title: T
family: F
contract: {statement: S, entry: f}
checks:
  value: {args: [1], kwargs: {k: 2}, expect: [3]}
  exception: {raises: errors.Bad}
  test: {pytest: ./t.py::test_f}
repair: {file: f.py}
failure: {source: x}
"""


def test_the_actions_and_the_drivers_match():
    of_checks = {kind.driver for kind in (CallAction, *ACTIONS.values())}
    assert set(DRIVERS) == of_checks | {"entry"}  # that one runs the scripts of `strengthen`


def test_every_kind_of_check_has_the_public_attributes():
    checks = load_case("a.yaml", lambda path: RECORD).checks.values()
    assert [(c.args, c.kwargs, c.expect, c.raises, c.pytest) for c in checks] == [
        ([1], {"k": 2}, [3], None, None),
        ([], {}, None, "errors.Bad", None),
        ([], {}, None, None, "./t.py::test_f"),
    ]
