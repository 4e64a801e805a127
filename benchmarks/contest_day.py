"""Times an instructor's commands as whole processes, beside another checkout of cgw.

python -m benchmarks.contest_day DOWNLOAD WORDS OTHER-CHECKOUT

The referee fills the ballots.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workbench.coach.referee import english_referee
from workbench.contest.judge.votes import store_vote
from workbench.contest.record import read_contest

RUNS = 3


def timed(checkout: Path, *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of the processors."""
    command = [sys.executable, "-P", "-m", "workbench", "contest", *map(str, arguments)]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def one_day(checkout: Path, download: str, words: str) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        root, options = Path(scratch, "contest"), ("--words", words, "--seed", 1)
        found = {"collect": timed(checkout, "collect", download, root, *options)}
        for ballot in read_contest(root).ballots:
            for key, text in ballot.items.items():
                store_vote(root, key, english_referee().judge([tuple(text.split())]) == [True])
        found["score --no-feedback"] = timed(checkout, "score", root, "--no-feedback")
        found["score"] = timed(checkout, "score", root)
        if (checkout / "workbench/contest/rehearsal.py").exists():
            found["rehearse"] = timed(
                checkout, "rehearse", download, "--page", root / "r", *options
            )
    return found


def main() -> None:
    download, words, other = sys.argv[1:]
    print("| Checkout | Command | Seconds | Processor seconds |\n|---|---|--:|--:|")
    for name, checkout in (("This", Path(__file__).parents[1]), ("Other", Path(other))):
        days = [one_day(checkout, download, words) for _ in range(RUNS)]
        for command in days[0]:
            clock, used = map(statistics.median, zip(*(day[command] for day in days), strict=True))
            print(f"| {name} | `{command}` | {clock:.1f} | {used:.1f} |")


if __name__ == "__main__":
    main()
