"""The command `python -m reference.spatial_ik`."""

import argparse
import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from reference import spatial_studies as studies
from reference.spatial_ik import Array, Problem


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0, or 1 for a target not reached, or 2 for bad input."""
    args = _parser().parse_args(argv)
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        print(f"error: {str(error).strip()}", file=sys.stderr)
        return 2


def _solve(args: argparse.Namespace) -> int:
    model, start = _arm(args)
    problem = Problem(model, args.site, args.target, args.quat, start, args.reject_collisions)
    found = problem.search(_posture(model, args), args.restarts, args.seed)
    print("solved" if found.success else "not solved; this is the nearest pose found")
    print("q =", ",".join(f"{value:.6f}" for value in found.qpos))
    print(f"position error {1000 * math.hypot(*found.error[:3]):.3g} mm")
    print(f"angle error {math.degrees(math.hypot(*found.error[3:])):.3g} degrees")
    print(f"iterations {problem.iterations}")
    return 0 if found.success else 1


def _rates(args: argparse.Namespace) -> None:
    trial = _trial(args)
    posture = _posture(trial.model, args)
    _table(
        studies.success_rate(trial, restarts, posture, args.reject_collisions)
        for restarts in studies.RESTARTS
    )


def _damping(args: argparse.Namespace) -> None:
    trial = _trial(args)
    rows = [studies.damping_row(trial, damping) for damping in (*studies.DAMPINGS, None)]
    _table(rows, missing="adaptive")
    if args.plot:
        from reference.spatial_plots import plot_damping

        plot_damping(rows, args.plot)


def _elbow(args: argparse.Namespace) -> None:
    rows = studies.elbow_sweep()
    _table(rows, missing="none")
    if args.plot:
        from reference.spatial_plots import plot_elbow

        plot_elbow(rows, args.plot)


def _arm(args: argparse.Namespace) -> tuple[mujoco.MjModel, Array]:
    shipped = {path.stem: path for path in studies.MODELS.glob("*.xml")}
    path = shipped.get(args.model, Path(args.model))
    if not path.is_file():
        raise ValueError(f"--model {args.model} is neither a file nor one of {sorted(shipped)}")
    try:
        model = mujoco.MjModel.from_xml_path(str(path))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if args.start is not None:
        return model, _pose(model, "--start", args.start)
    return model, _keyframes(model).get("home", model.qpos0)


def _keyframes(model: mujoco.MjModel) -> dict[str, Array]:
    return {model.key(index).name: model.key_qpos[index] for index in range(model.nkey)}


def _pose(model: mujoco.MjModel, flag: str, text: str) -> Array:
    keyframes = _keyframes(model)
    if text in keyframes:
        return keyframes[text]
    try:
        return np.array(text.split(","), dtype=float)
    except ValueError:
        raise ValueError(
            f"{flag} {text!r} is neither numbers with commas nor a keyframe of {list(keyframes)}"
        ) from None


def _posture(model: mujoco.MjModel, args: argparse.Namespace) -> Array | None:
    return None if args.posture is None else _pose(model, "--posture", args.posture)


def _trial(args: argparse.Namespace) -> studies.Trial:
    model, start = _arm(args)
    return studies.random_trial(model, args.site, start, args.targets, args.seed)


def _table(rows: Iterable[Any], missing: str = "") -> None:
    """Print dataclasses, one a line, under their field names."""

    def cell(value: object) -> str:
        return missing if value is None else f"{value:.6g}" if type(value) is float else str(value)

    records = [asdict(row) for row in rows]
    lines = [list(records[0]), *([cell(value) for value in row.values()] for row in records)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print(*map(str.rjust, line, widths), sep="  ")


def _parser() -> argparse.ArgumentParser:
    arm, goal, sample, plot = (argparse.ArgumentParser(add_help=False) for _ in range(4))
    arm.add_argument("--model", default="arm7", help="an MJCF file, or arm7, offset6 or rail7")
    arm.add_argument("--site", default="ee", help="the site to place (default: ee)")
    arm.add_argument("--start", metavar="POSE", help="a keyframe, or q1,q2,... (default: home)")
    goal.add_argument("--posture", metavar="POSE", help="the pose that spare joints lean to")
    goal.add_argument("--reject-collisions", action="store_true", help="refuse self-collisions")
    sample.add_argument("--targets", type=int, default=100, help="how many (default: 100)")
    sample.add_argument("--seed", type=int, default=2026, help="of the targets (default: 2026)")
    plot.add_argument("--plot", type=Path, metavar="FILE", help="also write a plot")

    parser = argparse.ArgumentParser(
        prog="python -m reference.spatial_ik", description="Six-dimensional inverse kinematics."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, run, parents, purpose in (
        ("solve", _solve, [arm, goal], "reach one pose"),
        ("rates", _rates, [arm, goal, sample], "success on random reachable targets"),
        ("damping", _damping, [arm, sample, plot], "iterations against damping"),
        ("elbow", _elbow, [plot], "closed form against iteration, through full reach"),
    ):
        command = commands.add_parser(name, parents=parents, help=purpose, description=purpose)
        command.set_defaults(run=run)
        # Older argparse takes -1e-3 and -0.5,1 for flags.
        command._negative_number_matcher = re.compile(r"-\.?\d")
    solve = commands.choices["solve"]
    solve.add_argument("--target", type=float, nargs=3, required=True, metavar=tuple("XYZ"))
    solve.add_argument("--quat", type=float, nargs=4, required=True, metavar=tuple("WXYZ"))
    solve.add_argument("--restarts", type=int, default=20, help="at most (default: 20)")
    solve.add_argument("--seed", type=int, default=0, help="of the restarts (default: 0)")
    return parser


if __name__ == "__main__":
    raise SystemExit(main())
