"""What the speed benchmarks share: clocks, scratch copies and the table."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from resource import struct_rusage

HEADING = "| Work | cgw | Peer | Ratio | Target | |\n|---|--:|--:|--:|---|---|"
CGW = "from workbench.cli.main import main; main()"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
"""For a warm start, which has its bytecode."""


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median of some runs, after one to warm up."""
    return statistics.median([timed(work) for _ in range(runs + 1)][1:])


def side_by_side(one: Callable[[], object], other: Callable[[], object], runs: int) -> list[float]:
    """Medians of alternating runs, so that a change in the machine's pace hits both."""
    pairs = [(timed(one), timed(other)) for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*pairs[1:], strict=True)]


def row(work: str, ours: float, peer: float, ratio: float, target: str, unit: str = "ms") -> None:
    scale, places = {"ms": (1000, 2), "s": (1, 2), "MB": (1, 0)}[unit]
    met = ratio >= float(target[2:]) if target[0] == "≥" else ratio <= float(target[2:])
    figures = " | ".join(f"{scale * each:,.{places}f} {unit}" for each in (ours, peer))
    verdict = "met" if met else "MISSED"
    print(f"| {work} | {figures} | {ratio:,.2f} | {target} | {verdict} |", flush=True)


def copied(source: Path, scratch: Path) -> Path:
    target = Path(tempfile.mkdtemp(dir=scratch))
    for file in filter(Path.is_file, source.iterdir()):
        shutil.copyfile(file, target / file.name)
    return target


def peak_megabytes(usage: struct_rusage) -> float:
    """A child's peak counts what its parent held when it started, so measure from a small one."""
    return usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def run_cgw(python: Path | str, *arguments: object, settings: Mapping[str, str] = {}) -> float:
    """The whole process, with the cgw that this Python has installed. Gives its peak memory."""
    command = [python, "-P", "-c", CGW, *map(str, arguments)]
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command, env={**ENVIRONMENT, **settings}, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"cgw {arguments} failed."
    return peak_megabytes(usage)
