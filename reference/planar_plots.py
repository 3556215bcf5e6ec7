"""The plot of a planar arm on its path."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reference.planar_ik import Arm, Solution
from reference.planar_inputs import Array


def plot_trace(arm: Arm, goals: Array, solutions: list[Solution], path: Path) -> None:
    """Draw up to eight poses among the targets, beside the joint angles at every point."""
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    plane, angles = figure.subplots(1, 2)
    poses = np.array([solution.q for solution in solutions])
    for q in poses[:: -(-len(poses) // 8)]:
        joints = np.append(0, (arm.links * np.exp(1j * q.cumsum())).cumsum())
        plane.plot(joints.real, joints.imag, "o-", color="0.6", markersize=3, linewidth=1)
    plane.plot(*goals.T, ".", color="C3", markersize=3)
    plane.set(xlabel="x (m)", ylabel="y (m)", aspect="equal")
    for number, joint in enumerate(poses.T, start=1):
        angles.plot(joint, ".", markersize=3, label=f"q{number}")
    angles.set(xlabel="point", ylabel="joint angle (rad)")
    angles.legend()
    figure.savefig(path, dpi=90)
