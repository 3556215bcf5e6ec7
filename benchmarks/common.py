"""What the benchmarks share: a generated catalogue, and the cost of a whole command."""

import os
import platform
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import yaml

FAULTBOOK = [str(Path(sys.executable).with_name("faultbook"))]
"""The installed command, as a user starts it."""
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
VARIANTS, CHECKS = 5, 7
_SAMPLE_SECONDS = 0.1

_REPAIR = '''\
def follow(samples, limit):
    """A lag filter whose step is at most `limit`."""
    level, levels = {start}, []
    for sample in samples:
        step = (sample - level) * {gain}
        step = max(-limit, min(limit, step))
        level += step
        levels.append(round(level, 6))
    return levels
'''
_CLAMP = "max(-limit, min(limit, step))"


def generated_case(number: int) -> dict[str, Any]:
    """A record of 3 implementations, and 5 variants of 7 checks. No two share code or inputs."""
    chance = random.Random(number)
    start, gain = number % 17, round(0.3 + chance.random() / 2, 9)
    checks = {}
    for index in range(2 * CHECKS):
        # Each falls steeply at first, which is where both bad versions go wrong.
        samples = [-100, *(chance.randint(-50, 50) for _ in range(5))]
        limit = chance.randint(1, 9)
        level, levels = float(start), []
        for sample in samples:
            level += sorted([-limit, (sample - level) * gain, limit])[1]
            levels.append(round(level, 6))
        checks[f"trace {index}"] = {"args": [samples, limit], "expect": levels}
    labels = list(checks)
    return {
        "format": 1,
        "id": f"GEN-{number:06}",
        "title": f"Filter {number} falls faster than its limit",
        "family": f"Filters {number % 20}",
        "contract": {"statement": "Follow the samples in bounded steps.", "entry": "follow"},
        "checks": checks,
        "variants": [labels[2 * n :][:CHECKS] for n in range(VARIANTS - 1)] + [labels[-CHECKS:]],
        "repair": {"source": _REPAIR.format(start=start, gain=gain)},
        "failure": {"edits": [{"old": _CLAMP, "new": "min(limit, step)"}]},
        "attempts": {"absolute": {"edits": [{"old": _CLAMP, "new": "min(limit, abs(step))"}]}},
    }


def write_catalogue(root: Path, count: int) -> list[Path]:
    """Writes `count` unsealed records under `root`, a thousand to a folder."""
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    paths = []
    for number in range(count):
        case = generated_case(number)
        path = root / "cases" / f"{number // 1000:03}" / f"{case['id']}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.dump(case, Dumper=dumper, sort_keys=False, default_flow_style=None))
        paths.append(path)
    return paths


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """Seconds, of the command and every descendant that was waited for."""
    peak_mb: float
    """The largest sampled sum over the process tree, shared pages counted once. 0 if unsampled."""
    output: str

    def __str__(self) -> str:
        memory = f", {self.peak_mb:.0f} MB" if self.peak_mb else ""
        return f"{self.wall:.3f} s wall, {self.cpu:.3f} s CPU{memory}"


def _tree_mb(pid: int) -> float:
    total = 0
    try:
        root = psutil.Process(pid)
        tree = [root, *root.children(recursive=True)]
    except psutil.Error:
        return 0.0
    for process in tree:
        try:
            memory = process.memory_full_info()
        except psutil.Error:
            continue
        total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(
    command: Sequence[str | Path],
    cwd: Path,
    *,
    codes: Collection[int] = (0,),
    env: Mapping[str, str] | None = None,
    memory: bool = True,
) -> Cost:
    """Runs a command to its end, and raises unless it exits with one of `codes`.

    Sampling `memory` takes a little CPU from the command, so compare like with like.
    """
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    peak, ended = 0.0, threading.Event()

    def sample(pid: int) -> None:
        nonlocal peak
        while memory and not ended.wait(_SAMPLE_SECONDS):
            peak = max(peak, _tree_mb(pid))

    with tempfile.TemporaryFile() as log:
        cpu, began = _children_cpu(), time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=cwd,
            env={**inherited, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ) as process:
            threading.Thread(target=sample, args=[process.pid], daemon=True).start()
            try:
                code = process.wait()
            finally:
                ended.set()
        wall, cpu = time.perf_counter() - began, _children_cpu() - cpu
        log.seek(0)
        output = log.read().decode(errors="replace")
    if code not in codes:
        raise RuntimeError(f"{' '.join(map(str, command))} exited {code}:\n{output[-3000:]}")
    return Cost(wall, cpu, peak, output)


def medians(repeats: int, *runs: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each run. They take turns, so that a drift in speed meets all alike."""
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [
        Cost(
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            statistics.median(cost.peak_mb for cost in costs),
            costs[-1].output,
        )
        for costs in zip(*rounds, strict=True)
    ]


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}"
    return f"Python {platform.python_version()}, {CORES} cores, {system}"
