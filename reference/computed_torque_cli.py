"""The command `python -m reference.computed_torque`."""

import sys
from pathlib import Path
from typing import Any

import click
import numpy as np

from reference.computed_torque import MODEL, draw, load
from reference.planar_command import OUTPUT, Command, write_csv

COLUMNS = "time target_x target_y tip_x tip_y q1 q2 torque1 torque2 error_mm"


@click.command(cls=Command, context_settings={"show_default": True})
@click.option(
    "--model",
    "path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=MODEL,
    show_default="models/arm2.xml",
    help="A two-link arm with a site named tip.",
)
@click.option("--centre", type=float, nargs=2, default=(0.3, 0.3), metavar="X Y", help="In metres.")
@click.option("--side", default=0.1, help="The square's side, in metres.")
@click.option("--seconds", default=2.0, help="Time for each side, at most 60.")
@click.option("--kp", default=400.0, help="Position gain, in 1/s².")
@click.option("--kd", default=40.0, help="Velocity gain, in 1/s.")
@click.option("--csv", type=OUTPUT, help="Write one row a time step.")
@click.option("--plot", type=OUTPUT, help="Draw the square, the trail, the error and the torques.")
@click.option("--viewer", is_flag=True, help="Replay the run in MuJoCo's viewer.")
def main(path: Path, csv: Path | None, plot: Path | None, viewer: bool, **options: Any) -> None:
    """Draw a square with a two-link arm under computed-torque control.

    Exits 0, or 1 if a motor saturates, or 2 on bad input.
    """
    try:
        model = load(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    log = draw(model, **options)
    click.echo(f"RMS error {log.rms_mm:.4f} mm")
    click.echo(f"max error {log.max_mm:.4f} mm")
    click.echo(f"peak torque {log.peak_torque:.4f} N m")
    click.echo(f"saturated in {log.saturated_steps} of {len(log.time)} steps")
    click.echo(f"final error {log.error_mm[-1]:.4f} mm")
    if csv:
        table = np.column_stack([log.time, log.target, log.tip, log.q, log.torque, log.error_mm])
        write_csv(csv, COLUMNS.split(), table.tolist())
    if plot:
        from reference.computed_torque_plots import plot_log

        plot_log(log, plot)
    if viewer:
        from reference.computed_torque_viewer import replay

        replay(model, log)
    sys.exit(1 if log.saturated_steps else 0)


if __name__ == "__main__":
    main()
