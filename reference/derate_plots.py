"""Plots of the derating study."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reference.derate import MODES, State
from reference.derate_study import HELD, VERDICTS, Outcome


def plot_runs(runs: dict[str, list[State]], path: Path) -> None:
    """Draw σ_min over time under each derate, one panel a scenario."""
    figure = Figure(figsize=(4 * len(runs), 3.2), layout="constrained")
    panels = figure.subplots(1, len(runs), squeeze=False)[0]
    for axes, (name, states) in zip(panels, runs.items(), strict=True):
        sigmas = [np.where(state.running, state.sigma, np.nan) for state in states]
        axes.plot([state.time for state in states], sigmas, label=MODES)
        axes.axhline(HELD, color="0.6", linestyle=":")
        axes.set(title=name, xlabel="time (s)", ylabel="σ_min (m)", ylim=(0, None))
        axes.legend(title="derate")
    figure.savefig(path, dpi=90)


def plot_sweep(outcomes: list[Outcome], path: Path) -> None:
    """Draw each scenario's least σ_min under one derate against that under the other."""
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for verdict in VERDICTS:
        points = [(found.speed, found.gain) for found in outcomes if found.verdict == verdict]
        axes.plot(*np.reshape(points, (-1, 2)).T, ".", label=f"{verdict} ({len(points)})")
    axes.axline((0, 0), slope=1, color="0.6", linestyle=":")
    axes.set(xlabel="least σ_min, speed derate (m)", ylabel="least σ_min, gain derate (m)")
    figure.legend(loc="outside right center")
    figure.savefig(path, dpi=90)
