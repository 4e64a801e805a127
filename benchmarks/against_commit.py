"""Whole commands and the app, against any commit in the same run. Linux or macOS.

    python -m benchmarks.against_commit COMMIT TEAMS TREES

TEAMS holds the folders mit-a and edinburgh-big, and TREES is a treebank.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import venv
from functools import partial
from pathlib import Path

from benchmarks.measuring import CGW, copied, run_cgw, side_by_side, timed
from benchmarks.terminal import running

_TAGS = ("Det", "Noun", "Prep", "Proper", "VerbT")
_SAY_WHEN_IDLE = """
import os, sys, threading, time
def watch(began=time.monotonic()):
    busy = began
    while time.monotonic() < busy + 1.5:
        used = time.process_time()
        time.sleep(0.1)
        busy = time.monotonic() if time.process_time() > used + 0.03 else busy
    with open(sys.argv[1] + ".idle", "w") as file:
        print(busy - began, file=file)
    os.write(1, b"It is idle.")
threading.Thread(target=watch, daemon=True).start()
"""


def install(commit: str, scratch: Path) -> Path:
    """Gives the Python of a venv that has that commit."""
    venv.create(scratch / "venv", with_pip=True)
    python, source = scratch / "venv/bin/python", Path(__file__).parents[1].as_uri()
    subprocess.run([python, "-m", "pip", "install", "-q", f"git+{source}@{commit}"], check=True)
    return python


def row(work: str, now: float, then: float, unit: str = "s") -> None:
    print(f"| {work} | {now:,.2f} {unit} | {then:,.2f} {unit} | {then / now:.2f} |", flush=True)


def near_the_limit(starter: Path, scratch: Path) -> dict[str, Path]:
    """Three ways to have some 490,000 rules."""
    dice, symbols = random.Random(0), [f"P{number}" for number in range(5_000)]
    shapes = {
        "5,000 symbols that use one another": [
            "1 VP VerbT P0",
            *(f"150 {symbol} {dice.choice(_TAGS)}" for symbol in symbols),
            *("1 " + " ".join(dice.choices(symbols, k=3)) for _ in range(485_000)),
        ],
        "245,000 symbols": [
            f"1 VP X{number}\n1 X{number} VerbT NP {' '.join(dice.choices(_TAGS, k=2))}"
            for number in range(245_000)
        ],
        "one line with variables": [
            "?a = " + " | ".join(f"v{number}" for number in range(78)),
            "1 VP -> VerbT A[?a]",
            "1 A[?a] -> B[?a] Prep B[?a2] B[?a3]",
            "1 B[?a] -> {Det Noun | Proper}",
        ],
    }
    folders = {shape: copied(starter, scratch) for shape in shapes}
    for shape, lines in shapes.items():
        with (folders[shape] / "S1.gr").open("a") as file:
            file.writelines(line + "\n" for line in lines)
    return folders


def commands(teams: Path, trees: Path, theirs: Path, scratch: Path) -> None:
    starter, induced = scratch / "new", scratch / "induced"
    big, ours = teams / "edinburgh-big", sys.executable
    run_cgw(ours, "new", starter)
    run_cgw(theirs, "induce", trees, induced)
    missed = "when the king drinks , Patsy drinks ."
    for work, arguments, runs in (
        ("`score` on the starter", ("score", starter), 9),
        ("`tune` on edinburgh-big", ("tune", big), 1),
        ("`tune` on a treebank's grammar", ("tune", induced), 1),
        ("`sample -n 1000` on edinburgh-big", ("sample", big, "-n", 1000), 3),
        ("`backoff` on mit-a", ("backoff", teams / "mit-a"), 5),
        ("`why` on edinburgh-big", ("why", big, missed), 3),
    ):
        now, then = side_by_side(*(partial(run_cgw, p, *arguments) for p in (ours, theirs)), runs)
        row(work, now, then)
    for shape, folder in near_the_limit(starter, scratch).items():
        now, then = (timed(partial(run_cgw, p, "check", folder)) for p in (ours, theirs))
        row(f"`check` near the limit: {shape}", now, then)


def open_and_type(python: Path | str, folder: Path) -> tuple[float, float]:
    """The seconds until the app is idle, and its peak memory after ten new rules."""
    with running("-P", "-c", _SAY_WHEN_IDLE + CGW, str(folder), python=python) as app:
        app.seconds_until("It is idle.")
        for number in range(1, 11):
            app.rest(3.0, f"{number} NP NP NP\r")
    return float(Path(f"{folder}.idle").read_text()), app.peak_megabytes


def the_app(teams: Path, theirs: Path, scratch: Path) -> None:
    runs = [
        [
            open_and_type(p, copied(teams / "edinburgh-big", scratch))
            for p in (sys.executable, theirs)
        ]
        for _ in range(3)
    ]
    now, then = (
        [statistics.median(x) for x in zip(*own, strict=True)] for own in zip(*runs, strict=True)
    )
    row("The app on edinburgh-big, until it is idle", now[0], then[0])
    row("Its peak memory while typing", now[1], then[1], "MB")


def main() -> None:
    commit, teams, trees = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        theirs = install(commit, scratch)
        print(f"| Work | Now | {commit} | Times better |\n|---|--:|--:|--:|")
        the_app(Path(teams), theirs, scratch)
        commands(Path(teams), Path(trees), theirs, scratch)


if __name__ == "__main__":
    main()
