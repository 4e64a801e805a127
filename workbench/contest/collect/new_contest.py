"""From a download to a contest: the teams, their samples, the ballots and the codes."""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.assignment import empty_ballots, outsiders, with_judges
from workbench.contest.collect.course import Course, keep_course
from workbench.contest.collect.download import Download
from workbench.contest.collect.entries import OUTSIDE_THE_LIST, enter, folder_name
from workbench.contest.collect.flags import flagged
from workbench.contest.collect.owners import Owners, teams_named, with_aliases
from workbench.contest.collect.report import REPORT_FILE, judge_lines, left_out_lines, summary_lines
from workbench.contest.collect.roster import Judge, read_roster
from workbench.contest.collect.word_list import costly_words, find_word_list
from workbench.contest.judge.ballots import blank_ballot
from workbench.contest.judge.codes import record_files, with_codes
from workbench.contest.record import BALLOTS_FOLDER, TEAMS_FOLDER, Contest, Entry, WordList
from workbench.grammar.writing import append_lines
from workbench.support.errors import InputError
from workbench.support.files import create_folder, require_unused
from workbench.support.progress import checkpoint
from workbench.support.wording import counted, listed, printable
from workbench.team.folder import load_team, team_of_texts
from workbench.team.layout import Layout
from workbench.team.shipped import grammar_texts
from workbench.team.word_table import TABLE_FILE

PRACTICE_FILE = "practice.sen"
_USUAL_JUDGES = 3


@dataclass(frozen=True)
class Setup:
    """The instructor's choices for a contest."""

    seed: int
    word_file: Path | None = None
    roster_file: Path | None = None
    samples: int = 20
    judges_per_sentence: int | None = None
    """None is three, or as many as a small class has."""
    judges: Sequence[str] = ()
    """Beside the roster's students. With neither, the teams judge each other."""
    practice: bool = False
    starter: Path | None = None
    """The folder that was handed out."""
    earlier: Sequence[Path] = ()
    """Other years' downloads or entries, to look for copies of."""


class Collected(NamedTuple):
    """A new contest, and what to tell the instructor about it."""

    contest: Contest
    report: list[str]


def collect_teams(teams: Path, root: Path, setup: Setup) -> Collected:
    """The contest is built aside and moved into place, so a failure leaves nothing behind."""
    require_unused(root)
    students = read_roster(setup.roster_file) if setup.roster_file else []
    roster = [each._replace(team=each.team and folder_name(each.team)) for each in students]
    try:
        root.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cgw-", dir=root.parent) as scratch:
            own_files = filter(
                None, [root, setup.word_file, setup.roster_file, setup.starter, *setup.earlier]
            )
            download = Download(
                Path(scratch, "download"), tuple(own_files), partial(teams_named, roster=roster)
            )
            download.read_class(teams)
            collected = _build(download, roster, Path(scratch, "contest"), setup)
            if root.exists():
                root.rmdir()
            Path(scratch, "contest").rename(root)
    except OSError as error:
        raise InputError(
            f"{error.filename}: {error.strerror}. Check the path, and try again."
        ) from None
    return collected


def _build(download: Download, roster: list[Judge], root: Path, setup: Setup) -> Collected:
    starter = load_team(setup.starter) if setup.starter else team_of_texts(grammar_texts("starter"))
    owners = Owners(download.submissions, roster, starter)
    _require_no_doubt(download, owners)
    teams, skipped = owners.teams, download.skipped | owners.skipped
    folders = [own[0].folder for own in teams.values() if own[0].folder]
    handed_out = starter.layout if setup.starter else None
    word_list = _word_list(download, folders, setup.word_file, handed_out)
    root.mkdir()
    course_lines = [*keep_course(root, handed_out, setup.earlier, folders, word_list)]
    entries, loaded, excluded = [], {}, {}
    for done, (name, submissions) in enumerate(teams.items()):
        checkpoint(f"Collecting {name}", done, len(teams))
        frozen, entry, unused = root / TEAMS_FOLDER / name, None, {}
        for submission in submissions:
            if entry:
                unused[submission.source] = f"The team {name} was entered from {entry.source}."
                continue
            try:
                entry, team = enter(submission, frozen, word_list, setup.seed, setup.samples)
                entries.append(entry)
                loaded[name] = team
            except InputError as error:
                unused[submission.source] = str(error)
        if not entry:
            source = submissions[0].source
            excluded[name] = unused.pop(source) + ("" if source == name else f" (From {source})")
        skipped |= unused
    for name in dict.fromkeys(team for _, team, _ in roster if team and team not in teams):
        excluded[name] = "It is on the roster, but no submission has its name or a member's."

    judges = _judges(list(teams), roster, setup)
    per_sentence = setup.judges_per_sentence or _most_judges(entries, judges, setup)
    contest = Contest(
        setup.seed, setup.samples, per_sentence, entries, excluded, empty_ballots(judges), skipped
    )
    uploaders = {s.label.owner: name for name, own in teams.items() for s in own if s.label}
    contest = replace(contest, uploaders=uploaders)
    _require_a_contest(contest, word_list)
    if not roster:
        contest = with_aliases(contest, [name for name, own in teams.items() if own[0].label])
    dice = random.Random(f"ballots {setup.seed}")
    contest = with_codes(with_judges(contest, dice))
    contest = replace(contest, entries=flagged(Course(root, contest), loaded, loaded))
    report = [
        f"Word list: {word_list.origin}, {counted(len(word_list.words), 'word')}. "
        f"Seed: {setup.seed}.",
        *course_lines,
        *summary_lines(contest),
        *judge_lines(contest, roster),
        *filter(None, [word_list.warning]),
        *costly_words(entries, loaded),
    ]
    texts = record_files(contest)
    texts[REPORT_FILE] = printable("\n".join(report)) + "\n"
    if setup.practice:
        sentences = sorted(contest.authors)
        texts[PRACTICE_FILE] = append_lines("", dice.sample(sentences, len(sentences)))
    create_folder(root / BALLOTS_FOLDER, {b.file: blank_ballot(b.items) for b in contest.ballots})
    create_folder(root, texts)
    return Collected(contest, report)


def _require_no_doubt(download: Download, owners: Owners) -> None:
    if doubts := download.doubts + owners.doubts:
        raise InputError(
            "\n".join(
                [
                    "Nothing was collected, because cgw would have to guess who is who.",
                    *(f"- {doubt}" for doubt in doubts),
                    f"The teams so far: {listed(owners.teams, 40) or 'none'}.",
                    "To change a zip, unpack it and collect the folder.",
                ]
            )
        )


def _word_list(
    download: Download, folders: list[Path], given: Path | None, starter: Layout | None
) -> WordList:
    if given:
        return find_word_list(given, str(given), folders)
    if starter:
        names = [TABLE_FILE, *filter(None, [starter.word_file])]
        for file in filter(Path.is_file, map(starter.root.joinpath, names)):
            return find_word_list(file, str(file), folders)
    beside = download.word_file
    return find_word_list(beside, f"{beside.name} beside the teams" if beside else "", folders)


def _judges(teams: list[str], roster: list[Judge], setup: Setup) -> list[Judge]:
    """A team judges whether or not it loaded."""
    names = setup.judges or (() if roster else teams)
    judges = {judge.name: judge for judge in roster}
    return list(({name: Judge(name, name) for name in names} | judges).values())


def _most_judges(entries: list[Entry], judges: list[Judge], setup: Setup) -> int:
    if setup.judges:
        return _USUAL_JUDGES
    return max(1, min([_USUAL_JUDGES, *(len(outsiders([e.name], judges)) for e in entries)]))


def _require_a_contest(contest: Contest, word_list: WordList) -> None:
    if len(contest.entries) < 2:
        found = "is 1" if contest.entries else "are 0"
        advice = "TEAMS holds a folder or a zip for each team."
        first = f"A contest needs two teams that load, and there {found}. {advice}"
        raise InputError("\n".join([first, *left_out_lines(contest)]))
    if not contest.authors and any(OUTSIDE_THE_LIST in e.rejected for e in contest.entries):
        raise InputError(
            f"No sample can be judged, because they use words outside the word list "
            f"({word_list.origin}). Give your course's list with: --words FILE"
        )
