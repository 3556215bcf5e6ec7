"""Probes of the derating algebra and simulation."""

from itertools import islice
from typing import Any

import numpy as np

from reference import derate

Numbers = list[float]
Matrix = list[Numbers]
Fields = dict[str, Any]

MOST_STEPS = 2000  # so that a path whose clock never ends is a wrong answer, not a long wait


def lag(jacobian: Matrix, stiffness: Matrix, forcing: Numbers, gamma: float) -> Fields:
    """The lag and the spring's wrench under the stiffness γK."""
    derated = gamma * np.array(stiffness)
    offset = derate.lag(jacobian, derated, forcing)
    return {"lag": offset, "wrench": derate.restoring(jacobian, derated) @ offset}


def rates(jacobian: Matrix, twist: Numbers) -> Fields:
    return {
        "rates": derate.joint_rates(jacobian, twist),
        "bound": derate.rate_bound(jacobian, twist),
    }


def ramp(sigma_speed: float, sigma_gain: float, options: Fields) -> Fields:
    """γ at `sigma_speed`, and the ratio of rate bounds that follows from it."""
    gamma = float(derate.ramp(sigma_speed, **options))
    return {"gamma": gamma, "bound_ratio": derate.bound_ratio(gamma, sigma_gain, sigma_speed)}


def motion(
    path: list[Any], modes: list[str], stiffness: Any, zeta: Any, options: Fields
) -> list[Fields]:
    """One batch of arms: for each, the least σ_min and the last instant on the path.

    `path` is (reach, radius, speed) of a circle or (x₀, y₀, x₁, y₁, seconds) of a line. A list in
    place of a number gives each arm its own.
    """
    settings: Fields = {name: np.array(value) for name, value in options.items()}
    run = derate.simulate(_path(path), modes, np.array(stiffness), np.array(zeta), **settings)
    states = list(islice(run, MOST_STEPS))
    results = []
    for arm, lowest in enumerate(derate.lowest_sigma(states)):
        last = [state for state in states if state.running[arm]][-1]
        tip = last.tip[arm]
        results.append(
            {
                "lowest": lowest,
                "time": last.time,
                "tip": [tip.real, tip.imag],
                "error": abs(last.target[arm] - tip),
            }
        )
    return results


def refusal(argument: str, value: Any) -> str | None:
    """The message that refuses `value` for one argument among good ones; None if it is taken."""
    given: Fields = {"sigma": 0.1, "ramp": [], "ratio": [1, 1, 1], "path": [0.9, 0.2, 0.5]}
    given |= {"lag": [[[1]], [[1]], [1]], "rates": [[[1]], [1]], "bound": [[[1]], [1]]}
    options = {} if argument in given else {argument: value}
    given[argument] = value
    try:
        derate.ramp(given["sigma"], *given["ramp"])
        derate.bound_ratio(*given["ratio"])
        derate.lag(*given["lag"])
        derate.joint_rates(*given["rates"])
        derate.rate_bound(*given["bound"])
        scenario: Fields = {"mode": "gain", "stiffness": 150, "zeta": 0.5} | options
        next(derate.simulate(_path(given["path"]), **scenario))
    except ValueError as error:
        return str(error)
    return None


def _path(numbers: list[Any]) -> derate.Path:
    if len(numbers) == 3:
        return derate.circle(*map(np.array, numbers))
    x0, y0, x1, y1, seconds = numbers
    return derate.line(complex(x0, y0), complex(x1, y1), np.array(seconds))
