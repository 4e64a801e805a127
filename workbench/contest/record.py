"""contest.json: who entered, what they generated and who judges it. Judges never see this file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from workbench.grammar.sentences import read_words
from workbench.support.errors import InputError
from workbench.support.files import read_text
from workbench.team.journal import state_folder
from workbench.team.layout import WORD_FILES

FORMAT = 3
RECORD_FILE = "contest.json"
TEAMS_FOLDER, BALLOTS_FOLDER, RESULTS_FOLDER = "teams", "ballots", "results"
COURSE_FOLDER = "course"
LATE_FOLDER = "late"
"""Inside ballots/, for the sentences of teams that were added later."""


class WordList(NamedTuple):
    """A contest's words, and where they come from."""

    words: frozenset[str]
    origin: str
    warning: str = ""
    table: str = ""
    """The text of an edition's word table."""


@dataclass(frozen=True)
class Entry:
    """One team in the contest."""

    name: str
    sentences: list[str]
    """The samples that go to judges, repeats included."""
    rejected: list[str]
    """For each sample that counts as ungrammatical without being judged, the reason."""
    notes: list[str]
    """Its errors, warnings and left-out files."""
    source: str = ""
    """Its place in the download."""
    flags: list[str] = field(default_factory=list)
    """What the instructor should look at. No score depends on these."""
    unjudged: list[list[str]] = field(default_factory=list)
    """For each of the rejected: its text, and what is wrong. Formats 1 and 2 did not keep them."""
    work: dict[str, int | str | bool] = field(default_factory=dict)
    """What its record says of who did the work, by the columns of the grade book."""

    @property
    def distinct(self) -> int:
        return len(set(self.sentences))

    @property
    def mean_length(self) -> float:
        return sum(len(each.split()) for each in self.sentences) / max(1, len(self.sentences))


@dataclass(frozen=True)
class Ballot:
    """The sentences of one judge."""

    judge: str
    file: str
    items: dict[str, str]
    """Id to sentence."""
    team: str | None = None
    """The judge's own team. None where a judge counts as the team of the same name."""
    code: str = ""
    """What the judge types on a phone."""

    @property
    def late_stem(self) -> str:
        """How its files in ballots/late/ begin."""
        return f"{Path(self.file).stem}-late"


@dataclass(frozen=True)
class Contest:
    """All that was fixed when the teams were entered."""

    seed: int
    samples: int
    judges_per_sentence: int
    entries: list[Entry]
    excluded: dict[str, str]
    """Each folder that could not be loaded, with the reason."""
    ballots: list[Ballot]
    skipped: dict[str, str] = field(default_factory=dict)
    """Each thing in the download that is no team's entry, with the reason."""
    secret: str = ""
    """The server makes its cookies from it, so that they outlast a restart."""
    aliases: dict[str, str] = field(default_factory=dict)
    """What the projector calls each team that is named for a person."""
    uploaders: dict[str, str] = field(default_factory=dict)
    """The team of each student or group that a platform named, for their late uploads."""

    @cached_property
    def authors(self) -> dict[str, set[str]]:
        """The teams that drew each sentence."""
        found: dict[str, set[str]] = {}
        for entry in self.entries:
            for sentence in entry.sentences:
                found.setdefault(sentence, set()).add(entry.name)
        return found

    @property
    def has_roster(self) -> bool:
        return any(ballot.team not in (None, ballot.judge) for ballot in self.ballots)

    def public_name(self, team: str) -> str:
        return self.aliases.get(team, team)

    def to_judge(self, ballot: Ballot) -> dict[str, str]:
        """Its items, less the samples of a grammar that has since been replaced."""
        return {key: text for key, text in ballot.items.items() if text in self.authors}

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


@contextmanager
def changing(root: Path) -> Iterator[Contest]:
    """The record, which no other command may change meanwhile."""
    read_contest(root)  # A folder that is no contest gets no lock file.
    try:
        with FileLock(state_folder(root) / "record.lock", timeout=5):
            yield read_contest(root)
    except Timeout:
        raise InputError(f"Another cgw is changing {root}. Wait for it, and try again.") from None


def contest_words(root: Path, contest: Contest) -> frozenset[str]:
    """Every frozen folder has a copy."""
    return read_words(read_text(root / TEAMS_FOLDER / contest.entries[0].name / WORD_FILES[1]))
