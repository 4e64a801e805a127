"""Whole commands and the app, against release 0.1.0 in the same run. Linux or macOS.

    python -m benchmarks.first_release TEAMS TREES

TEAMS holds the folders mit-a and edinburgh-big, and TREES is a treebank. The ATIS grammar is
NLTK's: python -m nltk.downloader large_grammars
"""

import random
import statistics
import subprocess
import sys
import tempfile
import venv
from functools import partial
from pathlib import Path

from benchmarks.measuring import CGW, HEADING, copied, row, run_cgw, side_by_side, timed
from benchmarks.terminal import running

RELEASE = "69aea69"
_TAGS = ("Det", "Noun", "Prep", "Proper", "VerbT")
_COPY_ATIS = """
import nltk, sys
text = nltk.data.load("grammars/large_grammars/atis.cfg", "text", encoding="latin-1")
open(sys.argv[1], "w", encoding="utf-8").write(text)
"""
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


def install_release(scratch: Path) -> Path:
    """Gives its Python."""
    venv.create(scratch / "release", with_pip=True)
    python, source = scratch / "release/bin/python", Path(__file__).parents[1].as_uri()
    subprocess.run([python, "-m", "pip", "install", "-q", f"git+{source}@{RELEASE}"], check=True)
    return python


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


def commands(teams: Path, trees: Path, release: Path, scratch: Path) -> None:
    starter, induced, atis = (scratch / name for name in ("new", "induced", "atis"))
    big, ours = teams / "edinburgh-big", sys.executable
    run_cgw(ours, "new", starter)
    run_cgw(release, "induce", trees, induced)
    run_cgw(ours, "import", scratch / "atis.cfg", atis)
    missed = "when the king drinks , Patsy drinks ."
    flights = "show me flights from detroit to san diego on tuesday may third ."
    for work, arguments, runs, target in (
        ("`score` on the starter", ("score", starter), 9, 1.5),
        ("`tune` on edinburgh-big", ("tune", big), 1, 5),
        ("`tune` on a treebank's grammar", ("tune", induced), 1, 5),
        ("`sample -n 1000` on edinburgh-big", ("sample", big, "-n", 1000), 3, 5),
        ("`backoff` on mit-a", ("backoff", teams / "mit-a"), 5, 2),
        ("`why` on edinburgh-big", ("why", big, missed), 3, 5),
        ("`why` on ATIS", ("why", atis, flights), 3, 5),
    ):
        now, then = side_by_side(*(partial(run_cgw, p, *arguments) for p in (ours, release)), runs)
        row(work, now, then, then / now, f"≥ {target}", "s")
    for shape, folder in near_the_limit(starter, scratch).items():
        now, then = (timed(partial(run_cgw, p, "check", folder)) for p in (ours, release))
        row(f"`check` near the limit: {shape}", now, then, then / now, "≥ 4", "s")


def open_and_type(python: Path | str, folder: Path) -> tuple[float, float]:
    """The seconds until the app is idle, and its peak memory after ten new rules."""
    with running("-P", "-c", _SAY_WHEN_IDLE + CGW, str(folder), python=python) as app:
        app.seconds_until("It is idle.")
        for number in range(1, 11):
            app.rest(3.0, f"{number} NP NP NP\r")
    return float(Path(f"{folder}.idle").read_text()), app.peak_megabytes


def the_app(teams: Path, release: Path, scratch: Path) -> None:
    runs = [
        [
            open_and_type(p, copied(teams / "edinburgh-big", scratch))
            for p in (sys.executable, release)
        ]
        for _ in range(3)
    ]
    now, then = (
        [statistics.median(x) for x in zip(*own, strict=True)] for own in zip(*runs, strict=True)
    )
    row("The app on edinburgh-big, until it is idle", now[0], then[0], then[0] / now[0], "≥ 3", "s")
    row("Its peak memory while typing", now[1], then[1], then[1] / now[1], "≥ 2", "MB")


def main() -> None:
    teams, trees = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if subprocess.run([sys.executable, "-c", _COPY_ATIS, scratch / "atis.cfg"]).returncode:
            sys.exit("ATIS cannot be read. Run: python -m nltk.downloader large_grammars")
        release = install_release(scratch)
        print(HEADING)
        the_app(teams, release, scratch)
        commands(teams, trees, release, scratch)


if __name__ == "__main__":
    main()
