"""The search makes objects, and sequences of steps with them."""

from faultbook.records.reader import load_case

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


def test_new_finds_that_a_pid_controller_winds_up(project):
    new(project, PID, WINDS_UP, "PID")
    case = written(project)
    assert case.contract.entry == "PID" and case.contract.statement.startswith("A PID controller")
    first = case.checks["exposes the bug 1"]
    assert {step.name for step in first.action.steps} == {"update"}
    assert len(first.action.steps) <= 3
