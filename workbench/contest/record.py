"""contest.json: who entered, what they generated and who judges it. Judges never see this file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench.grammar.problem import InputError
from workbench.team.files import read_text

FORMAT = 1
RECORD_FILE = "contest.json"
TEAMS_FOLDER, BALLOTS_FOLDER, RESULTS_FOLDER = "teams", "ballots", "results"


@dataclass(frozen=True)
class Entry:
    """One team in the contest."""

    name: str
    sentences: list[str]
    """The samples that go to judges, repeats included."""
    rejected: list[str]
    """For each sample that counts as ungrammatical without being judged, the reason."""
    notes: list[str]


@dataclass(frozen=True)
class Ballot:
    """The sentences of one judge."""

    judge: str
    file: str
    items: dict[str, str]
    """Id to sentence."""


@dataclass(frozen=True)
class Contest:
    """All that was fixed when the teams were collected."""

    seed: int
    samples: int
    judges_per_sentence: int
    entries: list[Entry]
    excluded: dict[str, str]
    """Each folder that could not be loaded, with the reason."""
    ballots: list[Ballot]

    def as_text(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def read_contest(root: Path) -> Contest:
    path = root / RECORD_FILE
    if not path.is_file():
        raise InputError(
            f"{root} is not a contest. Make one with: cgw contest collect TEAMS {root}"
        )
    try:
        stored = json.loads(read_text(path))
        if stored.pop("format") > FORMAT:
            raise InputError(f"{path} was written by a newer cgw. Upgrade cgw.")
        stored["entries"] = [Entry(**each) for each in stored["entries"]]
        stored["ballots"] = [Ballot(**each) for each in stored["ballots"]]
        return Contest(**stored)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Restore it from a copy, or collect again.") from None
