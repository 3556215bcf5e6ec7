"""Plots of the six-dimensional IK's studies."""

from pathlib import Path

from matplotlib.figure import Figure

from reference.spatial_studies import ELBOW_DAMPING, DampingRow, ElbowRow


def plot_damping(rows: list[DampingRow], path: Path) -> None:
    """Iterations against a fixed λ, with the adaptive law as a level line."""
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    fixed = [row for row in rows if row.damping]
    dampings = [row.damping for row in rows if row.damping]
    axes.loglog(dampings, [row.most_iterations for row in fixed], "s:", label="fixed λ, most")
    axes.loglog(dampings, [row.median_iterations for row in fixed], "o-", label="fixed λ, median")
    for row in rows:
        if row.damping is None:
            axes.axhline(row.median_iterations, color="k", ls="--", label="adaptive λ, median")
    axes.set(xlabel="λ", ylabel="iterations to converge")
    axes.legend()
    figure.savefig(path, dpi=90)


def plot_elbow(rows: list[ElbowRow], path: Path) -> None:
    """The elbow angle, and the work that finding it takes, as the arm straightens."""
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    angle, work = figure.subplots(1, 2, sharex=True)
    inside = [row for row in rows if row.gap > 0]
    gaps = [row.gap for row in inside]
    angle.loglog(gaps, [row.closed_form_elbow for row in inside], "k-", label="closed form")
    angle.loglog(gaps, [row.elbow for row in inside], "o", label="adaptive λ")
    angle.loglog(gaps, [row.fixed_elbow for row in inside], "x", label=f"λ = {ELBOW_DAMPING}")
    work.loglog(gaps, [row.iterations for row in inside], "o-")
    work.loglog(gaps, [row.fixed_iterations for row in inside], "x-")
    angle.set(xlabel="distance inside full reach (m)", ylabel="elbow angle (rad)")
    work.set(xlabel="distance inside full reach (m)", ylabel="iterations")
    angle.invert_xaxis()
    angle.legend()
    figure.savefig(path, dpi=90)
