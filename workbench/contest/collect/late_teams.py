"""Enters a late or mended team. No row of any ballot changes, so no vote does."""

import os
import random
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.assignment import judges_of, with_judges
from workbench.contest.collect.copies import is_about
from workbench.contest.collect.course import Course
from workbench.contest.collect.download import Download, Submission
from workbench.contest.collect.entries import enter, folder_name
from workbench.contest.collect.flags import flagged
from workbench.contest.collect.owners import teams_of, with_aliases
from workbench.contest.collect.report import REPORT_FILE, entry_lines, flag_lines
from workbench.contest.collect.roster import Judge
from workbench.contest.judge.ballots import blank_ballot
from workbench.contest.judge.codes import record_files, with_codes
from workbench.contest.record import BALLOTS_FOLDER, LATE_FOLDER, TEAMS_FOLDER, Contest, changing
from workbench.support.errors import InputError
from workbench.support.files import read_text, write_files
from workbench.support.wording import counted, did_you_mean, fresh_name, listed, name_key, printable
from workbench.team.folder import load_team

REPLACED_FOLDER = "replaced"


class Added(NamedTuple):
    """What to tell the instructor, and the ballots with the new sentences."""

    report: list[str]
    ballots: list[Path]


def add_team(root: Path, paths: list[Path], name: str = "", *, replacing: bool = False) -> Added:
    with changing(root) as before, tempfile.TemporaryDirectory(prefix=".cgw-", dir=root) as scratch:
        download = Download(Path(scratch, "download"))
        download.read_team(paths)
        found = [each for each in download.submissions if each.folder] or download.submissions
        if len(found) != 1:
            sources = listed(each.source for each in found)
            raise InputError(f"That holds several submissions: {sources}. Add one at a time.")
        (submission,) = found
        known = [*(entry.name for entry in before.entries), *before.excluded]
        is_a_person = submission.label and not name and not before.has_roster
        name = _team_name(submission, name, known, before)
        others = [entry for entry in before.entries if entry.name != name]
        is_entered = len(others) < len(before.entries)
        if is_entered and not replacing:
            raise InputError(
                f"{name} is in the contest already. To take this grammar in its place, add "
                "--replace. If it is another team, name it with --name."
            )
        if replacing and name not in known:
            raise InputError(
                f"There is no team {name} to replace.{did_you_mean(name, known)} Say which team "
                "this is with --name."
            )
        frozen = Path(scratch, TEAMS_FOLDER, name)
        try:
            words = Course(root, before).word_list
            entry, team = enter(submission, frozen, words, before.seed, before.samples)
        except InputError as error:
            raise InputError(f"{name}: NOT ENTERED. {error}") from None
        # What was measured against a grammar that is replaced no longer holds.
        others = [replace(e, flags=[f for f in e.flags if not is_about(f, name)]) for e in others]
        teams = {e.name: load_team(root / TEAMS_FOLDER / e.name) for e in others} | {name: team}
        entries = flagged(Course(root, replace(before, entries=[*others, entry])), teams, [name])
        excluded = {other: why for other, why in before.excluded.items() if other != name}
        uploaders = before.uploaders | ({submission.label.owner: name} if submission.label else {})
        after = replace(before, entries=entries, excluded=excluded, uploaders=uploaders)
        after = with_aliases(after, [name] if is_a_person and name not in known else [])
        after = with_codes(with_judges(after, random.Random(f"ballots {before.seed} {name}")))

        report = [*entry_lines(entry, after), *flag_lines(entries[-1:])]
        report += [f"Not used: {path}. {why}" for path, why in download.skipped.items()]
        if name not in known and before.has_roster:
            report.append(
                f"WARNING: {name} is not on the roster. Its members may get its sentences."
            )
        if name not in known and name not in {ballot.judge for ballot in before.ballots}:
            report.append(f"{name} gets no ballot, since the other sentences have their judges.")
        ballots = _late_ballots(root, before, after)
        report.append(f"{name} is entered, and {counted(len(ballots), 'judge')} got more to judge.")
        earlier = read_text(root / REPORT_FILE) if (root / REPORT_FILE).exists() else ""
        texts = {REPORT_FILE: printable("\n".join([earlier, "Added later:", *report, ""]))}
        texts |= record_files(after)
        _move_in(root, frozen, ballots | {root / file: text for file, text in texts.items()})
    return Added(report, list(ballots))


def _team_name(submission: Submission, given: str, known: list[str], contest: Contest) -> str:
    teams = [Judge(each, each) for each in known]
    if given:
        return next((t for t in known if name_key(t) == name_key(given)), folder_name(given))
    if submission.label and submission.label.owner in contest.uploaders:
        return contest.uploaders[submission.label.owner]
    fits = sorted(teams_of(submission, [*teams, *judges_of(contest)]))
    if len(fits) == 1 or not (fits or contest.has_roster):
        return fits[0] if fits else folder_name(submission.name)
    found = (
        f"fits the teams {listed(fits)} alike" if fits else "is no team or student on the roster"
    )
    raise InputError(
        f'Nothing was added, because "{submission.name}" {found}. Say which team it is, or name a '
        "new one, with: --name TEAM"
    )


def _late_ballots(root: Path, before: Contest, after: Contest) -> dict[Path, str]:
    """The new rows get files of their own, since the first ones may be out with the judges."""
    folder, files = root / BALLOTS_FOLDER / LATE_FOLDER, {}
    folder.mkdir(parents=True, exist_ok=True)
    taken = {path.stem for path in folder.iterdir()}
    for old, new in zip(before.ballots, after.ballots, strict=True):
        if items := {key: text for key, text in new.items.items() if key not in old.items}:
            stem = fresh_name(new.late_stem, taken)
            files[folder / f"{stem}.csv"] = blank_ballot(items)
    return files


def _move_in(root: Path, frozen: Path, files: dict[Path, str]) -> None:
    """A grammar that is replaced is kept, and comes back if the record cannot be saved."""
    target, shelf, kept = root / TEAMS_FOLDER / frozen.name, root / REPLACED_FOLDER, None
    if os.path.lexists(target):
        shelf.mkdir(exist_ok=True)
        kept = target.rename(shelf / fresh_name(target.name, {p.name for p in shelf.iterdir()}))
    try:
        frozen.rename(target)
        write_files(files)
    except BaseException:
        if target.exists():
            target.rename(frozen)
        if kept:
            kept.rename(target)
        raise
