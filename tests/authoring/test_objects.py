"""The search makes objects, and sequences of steps with them."""

import re

import pytest
import yaml

from faultbook.records.reader import load_case
from mutation_support import thorough

PID = '''
class PID:
    """A PID controller whose output is limited, and whose integral does not wind up."""

    def __init__(self, kp, ki, kd, setpoint=0.0, output_limits=(None, None)):
        self.kp, self.ki, self.kd = kp, ki, kd
        self.setpoint = setpoint
        self._low, self._high = output_limits
        self.reset()

    def reset(self):
        self._integral = 0.0
        self._last_error = None

    def _clamp(self, value):
        if self._high is not None and value > self._high:
            return self._high
        if self._low is not None and value < self._low:
            return self._low
        return value

    def update(self, measurement, dt):
        if dt <= 0:
            raise ValueError("dt must be positive")
        error = self.setpoint - measurement
        self._integral += self.ki * error * dt
        self._integral = self._clamp(self._integral)
        derivative = 0.0 if self._last_error is None else (error - self._last_error) / dt
        self._last_error = error
        return self._clamp(self.kp * error + self._integral + self.kd * derivative)
'''
WINDS_UP = PID.replace("        self._integral = self._clamp(self._integral)\n", "")

KALMAN = '''
import numpy as np


class KalmanFilter:
    """A linear Kalman filter, whose covariance stays symmetric."""

    def __init__(self, F, H, Q, R, x0, P0):
        self.F, self.H, self.Q, self.R = F, H, Q, R
        self.x = np.array(x0, dtype=float)
        self.P = np.array(P0, dtype=float)

    def predict(self):
        self.x = self.F @ self.x
        self.P = self.F @ self.P @ self.F.T + self.Q
        return self.x

    def update(self, z):
        innovation = z - self.H @ self.x
        S = self.H @ self.P @ self.H.T + self.R
        K = self.P @ self.H.T @ np.linalg.inv(S)
        self.x = self.x + K @ innovation
        A = np.eye(len(self.x)) - K @ self.H
        self.P = A @ self.P @ A.T + K @ self.R @ K.T
        return self.x
'''
JOSEPH = "A @ self.P @ A.T + K @ self.R @ K.T"


def new(project, repair, failure, entry, *more):
    project.write("fixed.py", repair)
    project.write("broken.py", failure)
    files = ("--repair", "fixed.py", "--failure", "broken.py", "--entry", entry)
    report = project.run("new", "N-1", *files, "--budget", 200, "--json", "-", *more, code=0).json
    project.check("--locked", code=0)
    return report


def written(project):
    return load_case("cases/N-1.yaml", lambda name: (project.root / name).read_bytes())


@pytest.mark.slow
def test_new_finds_that_a_pid_controller_winds_up(project):
    new(project, PID, WINDS_UP, "PID")
    case = written(project)
    assert case.contract.entry == "PID" and case.contract.statement.startswith("A PID controller")
    first = case.checks["exposes the bug 1"]
    assert {step.name for step in first.action.steps} == {"update"}
    assert len(first.action.steps) <= 3


@thorough
@pytest.mark.parametrize(
    "slip",
    [
        pytest.param("A @ self.P @ A + K @ self.R @ K.T", id="a transpose is missing"),
        pytest.param("A @ self.P", id="rounding in the short form", marks=pytest.mark.slow),
    ],
)
def test_new_finds_that_a_kalman_filter_loses_symmetry(project, slip):
    np = pytest.importorskip("numpy")
    broken = KALMAN.replace(JOSEPH, slip)
    assert not new(project, KALMAN, broken, "KalmanFilter.update")["notes"]
    case = written(project)
    assert case.contract.entry == "KalmanFilter"
    action = case.checks["exposes the bug 1"].action

    def asymmetry(source):
        names = {}
        exec(source, names)
        kalman = names["KalmanFilter"](*(np.array(argument.data) for argument in action.args))
        for step in (step for step in action.steps if step.verb == "call"):
            getattr(kalman, step.name)(*(np.array(argument.data) for argument in step.args))
        return abs(kalman.P - kalman.P.T).max()

    assert asymmetry(broken) > 1000 * asymmetry(KALMAN)


SHIPPING = """
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal


class Speed(Enum):
    STANDARD = auto()
    EXPRESS = auto()


@dataclass
class Parcel:
    kilos: int
    speed: Speed


def price(parcel: Parcel, zone: Literal["home", "abroad"]) -> int:
    base = 4 if zone == "home" else 9
    if parcel.speed is Speed.EXPRESS and parcel.kilos >= 20:
        base += 15
    return base
"""


@pytest.mark.slow
def test_arguments_are_built_from_dataclasses_enums_and_literals(project):
    report = new(project, SHIPPING, SHIPPING.replace(">= 20", "> 20"), "price")
    assert report["witnesses"][0]["call"].startswith("price(Parcel(kilos=20, speed=Speed.EXPRESS)")
    assert "!call {entry: Parcel" in (project.root / "cases/N-1.yaml").read_text()
    assert {check.args[1] for check in written(project).checks.values()} <= {"home", "abroad"}


ACCOUNT = """
class Account:
    def __init__(self, opening: int):
        self._balance = opening

    def withdraw(self, amount: int):
        if amount > self._balance:
            raise ValueError("not enough money")
        self._balance -= amount

    @property
    def balance(self):
        return self._balance
"""


def test_state_that_a_refused_step_leaves_is_found(project):
    broken = ACCOUNT.replace(
        "            raise", "            self._balance = 0\n            raise"
    )
    new(project, ACCOUNT, broken, "Account")
    steps = written(project).checks["exposes the bug 1"].expectation.document()["steps"]
    assert len(steps) == 2 and steps[0] == {"raises": "ValueError"}


def record(project, source, contract, checks, old, new):
    project.write("lib.py", source)
    document = {
        "format": 1,
        "id": "N-1",
        "title": "It goes wrong",
        "family": "lib",
        "contract": {"statement": "It works.", **contract},
        "checks": checks,
        "repair": {"file": "lib.py"},
        "failure": {"edits": [{"old": old, "new": new}]},
    }
    project.write("cases/N-1.yaml", yaml.safe_dump(document, sort_keys=False))


@pytest.mark.slow
def test_strengthen_adds_steps_to_a_record_of_a_class(project):
    steps = [{"call": "withdraw", "args": [3]}, {"get": "balance", "expect": 7}]
    checks = {"pays out": {"args": [10], "steps": steps}}
    record(project, ACCOUNT, {"entry": "Account"}, checks, "-= amount", "+= amount")
    report = project.run("strengthen", "--write", "--budget", 6, "--json", "-", code=0).json
    boundary = [
        survivor for survivor in report["files"][0]["survivors"] if ">=" in survivor["mutated"]
    ]
    assert [survivor["status"] for survivor in boundary] == ["exposed"]
    assert written(project).checks[boundary[0]["check"]].action.steps
    project.check("--locked", code=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "contract", "check", "call"),
    [
        (
            "def share(total):\n    return total // 2 if total != 12 else total + 1\n",
            {"entry": "share", "ensures": "result <= total"},
            {"args": [8], "expect": 4},
            r"share\(12\)",
        ),
        (
            "class Tank:\n    level = 0\n\n    def fill(self, litres):\n"
            "        self.level += litres // 2\n        return self.level\n",
            {"entry": "Tank", "ensures": "result <= litres"},
            {"steps": [{"call": "fill", "args": [8], "expect": 4}]},
            r"Tank\(\)(; \.fill\(\d\)){2,3}",
        ),
    ],
    ids=["a function", "a class"],
)
def test_a_call_on_which_the_repair_breaks_ensures_is_a_finding(
    project, source, contract, check, call
):
    record(project, source, contract, {"halves": check}, "// 2", "// 3")
    report = project.run("strengthen", "--write", "--budget", 6, "--json", "-", code=0).json
    (finding,) = report["files"][0]["findings"]
    assert re.fullmatch(call, finding["call"])
    assert f"`{contract['ensures']}` is false" in finding["outcome"]
    project.check(code=0)
