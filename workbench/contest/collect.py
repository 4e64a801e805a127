"""From a download to a contest: the teams, their samples, the ballots and the codes."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from workbench.contest.assignment import outsiders
from workbench.contest.ballots import blank_ballot
from workbench.contest.codes import code_files, with_codes
from workbench.contest.dealing import dealt, empty_ballots, judges_of
from workbench.contest.entering import OUTSIDE_THE_LIST, enter, folder_name
from workbench.contest.record import BALLOTS_FOLDER, RECORD_FILE, TEAMS_FOLDER, Contest, Entry
from workbench.contest.review import reviewed
from workbench.contest.roster import Judge, read_roster, team_named
from workbench.contest.submissions import Download, Submission
from workbench.contest.summary import REPORT_FILE, left_out_lines, summary_lines
from workbench.contest.word_list import WordList, shared_word_list, word_list_in
from workbench.engine.work import checkpoint
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted, did_you_mean, listed, printable
from workbench.grammar.writing import append_lines
from workbench.team.files import create_folder, require_unused

PRACTICE_FILE = "practice.sen"
_USUAL_JUDGES = 3


@dataclass(frozen=True)
class Rules:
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


class Collected(NamedTuple):
    """A new contest, and what to tell the instructor about it."""

    contest: Contest
    report: list[str]


def collect(teams: Path, root: Path, rules: Rules) -> Collected:
    """The contest is built aside and moved into place, so a failure leaves nothing behind."""
    require_unused(root)
    students = read_roster(rules.roster_file) if rules.roster_file else []
    roster = [Judge(name, team and folder_name(team)) for name, team in students]
    try:
        root.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cgw-", dir=root.parent) as scratch:
            own_files = filter(None, [root, rules.word_file, rules.roster_file])
            download = Download(Path(scratch, "download"), tuple(own_files))
            download.read_class(teams)
            collected = _build(download, roster, Path(scratch, "contest"), rules)
            if root.exists():
                root.rmdir()
            Path(scratch, "contest").rename(root)
    except OSError as error:
        raise InputError(
            f"{error.filename}: {error.strerror}. Check the path, and try again."
        ) from None
    return collected


def _build(download: Download, roster: list[Judge], root: Path, rules: Rules) -> Collected:
    word_list, teams = _word_list(download, rules), _by_team(download.submissions, roster)
    entries, grammars, excluded, skipped = [], {}, {}, dict(download.skipped)
    for done, (name, submissions) in enumerate(teams.items()):
        checkpoint("Collecting teams", done, len(teams))
        frozen, entry, unused = root / TEAMS_FOLDER / name, None, {}
        for submission in submissions:
            if entry:
                unused[submission.source] = f"The team {name} was entered from {entry.source}."
                continue
            try:
                entry, team = enter(submission, frozen, word_list.words, rules.seed, rules.samples)
                entries.append(entry)
                grammars[name] = team.s1
            except InputError as error:
                unused[submission.source] = str(error)
        if not entry:
            source = submissions[0].source
            excluded[name] = unused.pop(source) + ("" if source == name else f" (From {source})")
        skipped |= unused
    for name in dict.fromkeys(team for _, team in roster if team and team not in teams):
        excluded[name] = "It is on the roster, but no submission has its name or a member's."

    judges = _judges(list(teams), roster, rules)
    per_sentence = rules.judges_per_sentence or _most_judges(entries, judges, rules)
    contest = Contest(
        rules.seed, rules.samples, per_sentence, entries, excluded, empty_ballots(judges), skipped
    )
    _require_a_contest(contest, word_list)
    dice = random.Random(f"ballots {rules.seed}")
    contest = with_codes(dealt(contest, dice))
    contest = replace(contest, entries=reviewed(entries, grammars, grammars))
    report = [
        f"Word list: {word_list.origin}, {counted(len(word_list.words), 'word')}. "
        f"Seed: {rules.seed}.",
        *summary_lines(contest),
        *_about_the_judges(contest, list(teams), roster),
    ]
    texts = code_files(contest) | {RECORD_FILE: contest.as_text()}
    texts[REPORT_FILE] = printable("\n".join(report)) + "\n"
    if rules.practice:
        sentences = sorted(contest.authors)
        texts[PRACTICE_FILE] = append_lines("", dice.sample(sentences, len(sentences)))
    create_folder(root / BALLOTS_FOLDER, {b.file: blank_ballot(b.items) for b in contest.ballots})
    create_folder(root, texts)
    return Collected(contest, report)


def _word_list(download: Download, rules: Rules) -> WordList:
    if rules.word_file:
        return word_list_in(rules.word_file, str(rules.word_file))
    if download.word_file:
        return word_list_in(download.word_file, f"{download.word_file.name} beside the teams")
    return shared_word_list([each.folder for each in download.submissions if each.folder])


def _by_team(submissions: list[Submission], roster: list[Judge]) -> dict[str, list[Submission]]:
    """Newest first. Only the roster can say that two submissions are one team's."""
    teams: dict[str, list[Submission]] = {}
    taken = {team.casefold() for _, team in roster}
    for submission in submissions:
        name = team_named([submission.name, submission.inner_name], roster)
        if not name:
            name, number = folder_name(submission.name), 1
            while name.casefold() in taken:
                number += 1
                name = f"{folder_name(submission.name)} ({number})"
            taken.add(name.casefold())
        teams.setdefault(name, []).append(submission)
    return {name: sorted(teams[name], key=_saved_at, reverse=True) for name in sorted(teams)}


def _saved_at(submission: Submission) -> float:
    files = submission.folder.glob("*.gr") if submission.folder else ()
    return max((path.lstat().st_mtime for path in files), default=0)


def _judges(teams: list[str], roster: list[Judge], rules: Rules) -> list[Judge]:
    """A team judges whether or not it loaded, and also if the roster forgot it."""
    listed_teams = {team for _, team in roster}
    as_teams = [team for team in teams if team not in listed_teams]
    names = [*rules.judges, *(as_teams if roster or not rules.judges else ())]
    judges = {judge.name: judge for judge in roster}
    return list(({name: Judge(name, name) for name in names} | judges).values())


def _most_judges(entries: list[Entry], judges: list[Judge], rules: Rules) -> int:
    if rules.judges:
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


def _about_the_judges(contest: Contest, teams: list[str], roster: list[Judge]) -> Iterator[str]:
    judges, loads = judges_of(contest), [len(ballot.items) for ballot in contest.ballots]
    load = f"{min(loads)} to {max(loads)}" if min(loads) < max(loads) else str(loads[0])
    yield ""
    yield (
        f"{counted(len(judges), 'judge')} with {load} sentences each, and "
        f"{counted(contest.judges_per_sentence, 'vote')} on each sentence."
    )
    needed = contest.judges_per_sentence
    if common := sum(len(outsiders(each, judges)) < needed for each in contest.authors.values()):
        yield f"So many teams drew {counted(common, 'sentence')} that some authors judge them too."
    listed_teams = {team for _, team in roster}
    for name in (team for team in teams if roster and team not in listed_teams):
        yield (
            f"WARNING: {name} is no team or student on the roster, so its members may get its "
            f"sentences.{did_you_mean(name, listed_teams.difference(teams))} Mend the roster, "
            "and collect again into a new folder."
        )
    if teamless := [name for name, team in roster if not team]:
        yield f"In no team, so they may get any sentence: {listed(teamless)}."
