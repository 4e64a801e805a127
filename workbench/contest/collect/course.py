"""What the course gave all teams, and earlier years' entries. A contest keeps copies of them."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from workbench.coach.new_edition import starter_texts
from workbench.coach.referee import Referee, edition_referee, english_referee, referee_of
from workbench.contest.collect.download import Download
from workbench.contest.collect.entries import folder_name
from workbench.contest.collect.freezing import freeze_folder, open_confined
from workbench.contest.record import COURSE_FOLDER, TEAMS_FOLDER, Contest, WordList, contest_words
from workbench.support.errors import InputError
from workbench.support.files import create_folder, read_text
from workbench.support.wording import fresh_name
from workbench.team import shipped
from workbench.team.folder import Team, load_team, team_of_texts
from workbench.team.layout import Layout
from workbench.team.new_folders import REFEREE_FOLDER
from workbench.team.word_table import table_text_in

_STARTER, _EARLIER = "starter", "earlier"


@dataclass(frozen=True, eq=False)
class Course:
    """Of one contest."""

    root: Path
    contest: Contest

    @property
    def any_team(self) -> Path:
        """Each frozen folder has the contest's words."""
        return self.root / TEAMS_FOLDER / self.contest.entries[0].name

    @cached_property
    def word_list(self) -> WordList:
        words = contest_words(self.root, self.contest)
        return WordList(words, "the contest's", table=table_text_in(self.any_team))

    @property
    def words(self) -> frozenset[str]:
        return self.word_list.words

    @property
    def english(self) -> Referee:
        table = self.word_list.table
        return edition_referee(table) if table else english_referee()

    @property
    def referee_folder(self) -> Path | None:
        folder = self.root / COURSE_FOLDER / REFEREE_FOLDER
        return folder.resolve() if folder.is_dir() else None

    @cached_property
    def referee(self) -> Referee | None:
        return referee_of(with_referee(load_team(self.any_team), self.referee_folder))

    @cached_property
    def starter(self) -> Team:
        if (folder := self.root / COURSE_FOLDER / _STARTER).is_dir():
            return load_team(folder)
        table = self.word_list.table
        return team_of_texts(starter_texts(table) if table else shipped.grammar_texts("starter"))

    @cached_property
    def earlier(self) -> dict[str, Team]:
        folders = sorted((self.root / COURSE_FOLDER / _EARLIER).glob("*"))
        return {folder.name: load_team(folder) for folder in folders if folder.is_dir()}


def with_referee(team: Team, folder: Path | None) -> Team:
    return replace(team, layout=replace(team.layout, referee=str(folder))) if folder else team


def keep_course(
    root: Path,
    starter: Layout | None,
    earlier: Sequence[Path],
    teams: Sequence[Path],
    words: WordList,
) -> Iterator[str]:
    """Gives lines for the report. The referee is the starter's, or the one that most teams have."""
    folder = root / COURSE_FOLDER
    if starter:
        freeze_folder(starter.root, folder / _STARTER, words)
    referee = starter.own_referee if starter else _shared_referee(teams)
    if referee:
        freeze_folder(referee, folder / REFEREE_FOLDER, words)
        create_folder(folder / REFEREE_FOLDER, _faults_in(referee))
        yield f"Referee: {referee if starter else 'the one that most teams handed in'}."
    kept: list[str] = []
    for path in earlier:
        with tempfile.TemporaryDirectory(prefix=".cgw-", dir=root) as scratch:
            download = Download(Path(scratch))
            download.read_class_or_team(path)
            yield from (f"Not compared: {doubt}" for doubt in download.doubts)
            for each in download.submissions:
                name = fresh_name(folder_name(each.name), kept)
                try:
                    if not each.folder:
                        raise InputError(each.fault)
                    freeze_folder(each.folder, folder / _EARLIER / name, words)
                    kept.append(name)
                except InputError as error:
                    yield f"Not compared: {path}, {each.source}. {error}"
    if earlier:
        yield f"Earlier entries to compare with: {len(kept)}."


def _faults_in(referee: Path) -> dict[str, str]:
    path = referee / shipped.FAULTS_FILE
    return {path.name: read_text(path)} if path.is_file() and not path.is_symlink() else {}


def _shared_referee(teams: Sequence[Path]) -> Path | None:
    """`cgw new --from` puts the course's into each team's folder."""
    holders: dict[object, Path] = {}
    counts = Counter[object]()
    for folder in (team / REFEREE_FOLDER for team in teams):
        with suppress(InputError, OSError):
            if folder.is_dir() and not folder.is_symlink():
                texts = frozenset({**open_confined(folder).texts, **_faults_in(folder)}.items())
                counts[texts] += 1
                holders.setdefault(texts, folder)
    return next((holders[texts] for texts, n in counts.items() if 2 * n > len(teams)), None)
