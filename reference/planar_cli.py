"""The command `python -m reference.planar_ik`."""

import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np

from reference.planar_command import OUTPUT, Command, write_csv
from reference.planar_ik import Arm, DeadZone, OutOfReach, Solution, ellipse
from reference.planar_inputs import Array


def numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise ValueError(f"expected numbers between commas, as in 1.0,0.8, got {text!r}") from None


@click.command(cls=Command, context_settings={"show_default": True})
@click.option("--links", type=numbers, required=True, help="Link lengths, as in 1.0,0.8,0.6.")
@click.option("--target", type=float, nargs=2, metavar="X Y", help="Solve for one point.")
@click.option("--closed-form", is_flag=True, help="Print both elbows of a two-link arm.")
@click.option("--ellipse", "oval", type=float, nargs=4, metavar="X Y A B", help="Trace an ellipse.")
@click.option("--points", type=click.IntRange(2, 100_000), default=200, help="On the ellipse.")
@click.option("--start", type=numbers, help="Joint angles to start from.  [default: 0.3 each]")
@click.option(
    "--limit", "limits", type=float, nargs=2, multiple=True, help="LOW HIGH; one a joint."
)
@click.option("--damping", default=0.05, help="λ, in the unit of the links.")
@click.option("--max-step", default=0.4, help="Largest change of a joint in one update.")
@click.option("--tolerance", default=1e-6, help="Distance that counts as on the target.")
@click.option("--max-iterations", default=200, help="Updates allowed for each point.")
@click.option("--csv", type=OUTPUT, help="Write one row a point.")
@click.option("--plot", type=OUTPUT, help="Draw the arm and the points.")
def command(
    links: list[float],
    target: tuple[float, float] | None,
    closed_form: bool,
    oval: tuple[float, float, float, float] | None,
    points: int,
    limits: tuple[tuple[float, float], ...],
    csv: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Solve a planar arm's inverse kinematics. Angles are in radians.

    Exits 0 if every point is reached, 1 if one is not, and 2 on bad input.
    """
    arm = Arm(links, limits or None)
    if closed_form:
        if not target or oval or csv or plot:
            raise click.UsageError(
                "--closed-form takes --target, and no --ellipse, --csv or --plot"
            )
        sys.exit(_closed_form(arm, target))
    if bool(target) == bool(oval):
        raise click.UsageError("give either --target or --ellipse")
    goals = ellipse(oval[:2], oval[2:], points) if oval else np.array([target])
    solutions = arm.trace(goals, **options)
    if oval:
        _print_trace(solutions)
    else:
        _print_solution(solutions[0])
    if singular := sum(solution.singular for solution in solutions):
        where = f" at {singular} of {len(solutions)} points" if oval else ""
        click.echo(f"warning: the arm is nearly singular{where}", err=True)
    if csv:
        _write(csv, goals, solutions)
    if plot:
        from reference.planar_plots import plot_trace

        plot_trace(arm, goals, solutions, plot)
    sys.exit(0 if all(solution.status == "converged" for solution in solutions) else 1)


def _closed_form(arm: Arm, target: tuple[float, float]) -> int:
    try:
        poses = arm.closed_form(target)
    except (OutOfReach, DeadZone) as error:
        click.echo(error)
        return 1
    for q in poses:
        click.echo(f"q = {_angles(q)}, residual {math.dist(arm.forward(q), target):.3e}")
    if not poses:
        click.echo("neither elbow is within the limits")
    return 0 if poses else 1


def _angles(q: Iterable[float]) -> str:
    return "[" + ", ".join(f"{angle:z.6f}" for angle in q) + "]"


def _print_solution(solution: Solution) -> None:
    click.echo(f"{solution.status} after {solution.iterations} iterations")
    click.echo(f"q = {_angles(solution.q)}")
    click.echo(f"residual {solution.residual:.3e}")
    click.echo(f"manipulability {solution.manipulability:.6f}" + ", singular" * solution.singular)


def _print_trace(solutions: list[Solution]) -> None:
    reached = sum(solution.status == "converged" for solution in solutions)
    steps = np.diff([solution.q for solution in solutions], axis=0)
    click.echo(f"converged at {reached} of {len(solutions)} points")
    click.echo(f"largest joint step {np.abs(steps).max():.4f} rad")
    click.echo(f"largest residual {max(solution.residual for solution in solutions):.3e}")


def _write(path: Path, goals: Array, solutions: list[Solution]) -> None:
    joints = [f"q{number}" for number in range(1, solutions[0].q.size + 1)]
    fields = ["status", "iterations", "residual", "manipulability", "singular"]
    rows = (
        [*goal, *solution.q, *(getattr(solution, field) for field in fields)]
        for goal, solution in zip(goals, solutions, strict=True)
    )
    write_csv(path, ["x", "y", *joints, *fields], rows)


def main() -> None:
    command()


if __name__ == "__main__":
    main()
