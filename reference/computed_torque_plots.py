"""The plot of a computed-torque run."""

from pathlib import Path

from matplotlib.figure import Figure

from reference.computed_torque import Log


def plot_log(log: Log, path: Path) -> None:
    """Draw the square with the tip's trail, beside the error and the torques."""
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplot_mosaic([["plane", "error"], ["plane", "torque"]])
    axes["plane"].plot(*log.target.T, color="0.8", linewidth=5, label="square")
    axes["plane"].plot(*log.tip.T, color="C3", linewidth=1, label="trail")
    axes["plane"].set(xlabel="x (m)", ylabel="y (m)", aspect="equal")
    axes["plane"].legend(loc="center")
    axes["error"].plot(log.time, log.error_mm, color="C3")
    axes["error"].set(ylabel="error (mm)")
    axes["torque"].plot(log.time, log.torque, label=["shoulder", "elbow"])
    axes["torque"].set(xlabel="time (s)", ylabel="torque (N·m)")
    axes["torque"].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    figure.savefig(path, dpi=90)
