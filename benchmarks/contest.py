"""Scores contests of growing size, to show that time follows teams x sentences on all cores.

    python -m benchmarks.contest FOLDER

Every team is a copy of FOLDER with one weight changed, and the test set is that grammar's samples.
"""

import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from workbench.analysis.samples import samples
from workbench.cli.common import working
from workbench.contest.judge.ballots import COLUMNS
from workbench.contest.record import (
    BALLOTS_FOLDER,
    RECORD_FILE,
    TEAMS_FOLDER,
    Ballot,
    Contest,
    Entry,
)
from workbench.contest.score.options import ScoringOptions
from workbench.contest.score.reports import write_reports
from workbench.contest.score.standings import score_contest
from workbench.contest.sheets import csv_text
from workbench.support.files import create_folder
from workbench.team.folder import Team, load_team


def judged_contest(root: Path, model: Team, teams: int, sentences: list[str]) -> None:
    for number in range(teams):
        texts = {**model.texts, "S1.gr": f"{model.texts['S1.gr']}\n0.{number + 1} S1 Zoot\n"}
        create_folder(root / TEAMS_FOLDER / str(number), texts)
    items = {f"s{number}": sentence for number, sentence in enumerate(sentences)}
    entries = [Entry(str(number), sentences[number::teams], [], []) for number in range(teams)]
    contest = Contest(0, len(sentences) // teams, 1, entries, {}, [Ballot("judge", "b.csv", items)])
    create_folder(root, {RECORD_FILE: contest.as_text()})
    create_folder(
        root / BALLOTS_FOLDER,
        {"b.csv": csv_text([COLUMNS, *([*item, "y"] for item in items.items())])},
    )


def main() -> None:
    model = load_team(Path(sys.argv[1]))
    drawn = (text for tree, text in samples(model.s1) if tree and text.count(" ") < 25)
    pool = list(dict.fromkeys(islice(drawn, 6000)))
    print(f"{os.cpu_count()} cores")
    print("| Teams | Sentences | Seconds | µs a pair | Cores busy |\n|--:|--:|--:|--:|--:|")
    for teams, size in ((50, 1000), (100, 1000), (50, 2000), (100, 2000), (200, 4000)):
        with tempfile.TemporaryDirectory() as scratch, working():
            root = Path(scratch)
            judged_contest(root, model, teams, pool[:size])
            began, used = time.perf_counter(), sum(os.times()[:4])
            write_reports(root, score_contest(root, ScoringOptions()))
            taken, used = time.perf_counter() - began, sum(os.times()[:4]) - used
        per_pair = 1e6 * taken / teams / size
        print(f"| {teams} | {size:,} | {taken:.1f} | {per_pair:.0f} | {used / taken:.1f} |")


if __name__ == "__main__":
    main()
