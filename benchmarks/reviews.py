"""Whether the review of one added line is right.

    python -m benchmarks.reviews FOLDER...

Each folder holds a sound grammar, a mistakes.tsv of kinds and lines, and perhaps a sound.txt of
lines that are right. Every miss is printed.
"""

import sys
from pathlib import Path

from workbench.coach.review import Review
from workbench.coach.trial import Situation
from workbench.team.folder import load_team


def with_line(sound: Situation, line: str) -> Review:
    team = sound.team.edited({"S1.gr": f"{sound.team.texts['S1.gr']}{line}\n"})
    return Review(sound, Situation(team, {}))


def names_it(review: Review, kind: str) -> bool:
    """The kind, the last line, and an example that is new and that the referee rejects."""
    if not review.faults:
        return False
    first, new = review.faults[0], review.new
    return (
        (first.kind, first.file, first.line) == (kind, "S1.gr", len(new.team.lines["S1.gr"]) - 1)
        and new.parsed([first.example])[0]
        and not review.old.parsed([first.example])[0]
        and new.referee.judge([first.example]) == [False]
    )


def is_a_plain_yes(review: Review) -> bool:
    return [each.verdict for each in review.remarks] == ["right"]


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        sound, extra = Situation(load_team(folder), {}), folder / "sound.txt"
        rows = [
            row.split("\t") for row in (folder / "mistakes.tsv").read_text("utf-8").splitlines()
        ]
        lines = extra.read_text("utf-8").splitlines() if extra.exists() else []
        missed = [line for kind, line in rows if not names_it(with_line(sound, line), kind)]
        doubted = [line for line in lines if not is_a_plain_yes(with_line(sound, line))]
        for line in (*missed, *doubted):
            print(line, *with_line(sound, line).lines()[:2], sep="\n    ")
        print(
            f"{folder.name}: {len(rows) - len(missed)} of {len(rows)} mistakes named, "
            f"and {len(lines) - len(doubted)} of {len(lines)} sound lines get a plain yes"
        )


if __name__ == "__main__":
    main()
