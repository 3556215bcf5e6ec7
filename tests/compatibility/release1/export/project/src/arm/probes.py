from pathlib import Path

from arm.limits import clamp


def limited(step):
    return clamp(step, float(Path(__file__).with_name("limit.txt").read_text()))
