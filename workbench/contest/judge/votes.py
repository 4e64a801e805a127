"""From the votes, on phones and in the files that come back, to verdicts."""

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from workbench.contest.judge.ballots import read_sheet
from workbench.contest.record import (
    BALLOTS_FOLDER,
    LATE_FOLDER,
    Ballot,
    Contest,
    contest_words,
    read_contest,
)
from workbench.contest.sheets import sheet_fault
from workbench.grammar.sentences import tokenize_typed
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.files import is_litter
from workbench.support.wording import counted, listed
from workbench.team.journal import append_record, read_records

VOTES_FILE, OVERRULED_FILE = "votes.jsonl", "overruled.jsonl"


@dataclass(frozen=True)
class Votes:
    """The votes that have been cast."""

    cast: dict[str, list[bool]]
    """For every sentence that went to judges."""
    judges_per_sentence: int
    missing: dict[str, str]
    """Each judge whose ballot is absent or unfinished, with what is lacking."""
    unused: dict[str, str]
    """Each file in ballots/ that was not counted in full, with the reason."""
    closed: bool = False
    """Whether judging is over, so that the votes cast decide."""
    overruled: dict[str, bool] = field(default_factory=dict)
    """The instructor's verdicts, which stand in the place of the judges'."""

    @cached_property
    def verdicts(self) -> dict[str, bool | None]:
        return {text: self._verdict(votes) for text, votes in self.cast.items()} | self.overruled

    def _verdict(self, votes: list[bool]) -> bool | None:
        """True takes more than half of the judges. None where missing votes could tip it."""
        judges = len(votes) if self.closed else self.judges_per_sentence
        if 2 * sum(votes) > judges:
            return True
        return None if 2 * (judges - votes.count(False)) > judges else False

    @cached_property
    def kappa(self) -> float | None:
        """Fleiss' kappa over the sentences that all their judges marked, if it is defined."""
        n = self.judges_per_sentence
        yes = [sum(votes) for votes in self.cast.values() if len(votes) == n]
        if n < 2 or sum(yes) in (0, n * len(yes)):
            return None
        agreement = sum(k * (k - 1) + (n - k) * (n - k - 1) for k in yes) / (len(yes) * n * (n - 1))
        share = sum(yes) / (n * len(yes))
        chance = share**2 + (1 - share) ** 2
        return (agreement - chance) / (1 - chance)


def store_vote(root: Path, key: str, verdict: bool) -> None:
    """It is on the disk when this returns."""
    append_record(root, root / VOTES_FILE, {"id": key, "grammatical": verdict}, durable=True)


def phone_votes(root: Path) -> dict[str, bool]:
    """The last answer for each id."""
    pairs = ((each.get("id"), each.get("grammatical")) for each in read_records(root / VOTES_FILE))
    return {key: vote for key, vote in pairs if isinstance(key, str) and isinstance(vote, bool)}


def overrule(root: Path, typed: str, verdict: bool | None) -> str:
    """None gives the sentence back to its judges. Returns it as the contest has it."""
    contest = read_contest(root)
    read = " ".join(tokenize_typed(typed, contest_words(root, contest)))
    if not (found := [text for text in (" ".join(typed.split()), read) if text in contest.authors]):
        near = get_close_matches(read, contest.authors, 1)
        advice = f'The nearest is: "{near[0]}"' if near else "Copy it from a ballot or the results."
        raise InputError(f'No judge was given "{read}". {advice}')
    record = {"sentence": found[0], "grammatical": verdict}
    append_record(root, root / OVERRULED_FILE, record, durable=True)
    return found[0]


def _overruled(root: Path, contest: Contest) -> dict[str, bool]:
    last = {
        str(r.get("sentence")): r.get("grammatical") for r in read_records(root / OVERRULED_FILE)
    }
    return {text: v for text, v in last.items() if text in contest.authors and isinstance(v, bool)}


def count_votes(root: Path, contest: Contest, *, closed: bool = False) -> Votes:
    returns, by_phone = read_ballot_files(root, contest), phone_votes(root)
    if returns.faults:
        raise BrokenFiles(returns.faults)
    answers, unused = returns.answers | by_phone, dict(returns.unused)
    cast: dict[str, list[bool]] = defaultdict(list)
    missing = {}
    for ballot in contest.ballots:
        items = contest.to_judge(ballot)
        for key, sentence in items.items():
            cast[sentence] += [answers[key]] if key in answers else []
        if (done := sum(key in answers for key in items)) < len(items):
            missing[ballot.judge] = _lacking(root, ballot, done, len(items))
        twice = items.keys() & by_phone.keys() & returns.answers.keys()
        if differ := sum(by_phone[key] != returns.answers[key] for key in twice):
            unused[f"The file of {ballot.judge}"] = (
                f"It differs from their phone on {counted(differ, 'sentence')}. The phone counts."
            )
    judges, overruled = contest.judges_per_sentence, _overruled(root, contest)
    return Votes(dict(sorted(cast.items())), judges, missing, unused, closed, overruled)


def _lacking(root: Path, ballot: Ballot, done: int, total: int) -> str:
    own = root / BALLOTS_FOLDER / ballot.file
    late = sorted((root / BALLOTS_FOLDER / LATE_FOLDER).glob(f"{ballot.late_stem}*.csv"))
    files = listed(path.relative_to(root).as_posix() for path in (own, *late))
    return f"{files}: {f'{done} of {total} judged' if done or own.exists() else 'not there'}"


@dataclass
class BallotFiles:
    """What the files say."""

    answers: dict[str, bool] = field(default_factory=dict)
    """By id."""
    unused: dict[str, str] = field(default_factory=dict)
    """Each file that was not counted in full, with the reason."""
    faults: list[Problem] = field(default_factory=list)
    """In ballots of this contest, which have to be mended before any count is right."""


def read_ballot_files(root: Path, contest: Contest) -> BallotFiles:
    folder, returns = root / BALLOTS_FOLDER, BallotFiles()
    sentences = {key: text for ballot in contest.ballots for key, text in ballot.items.items()}
    issued = {folder / ballot.file for ballot in contest.ballots}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(is_litter(Path(p)) for p in path.relative_to(folder).parts)
    ]
    counted_from: dict[str, str] = {}
    # Where two files differ, the one under the ballot's own name counts, or else the newer.
    for path in sorted(paths, key=lambda path: (path not in issued, -path.stat().st_mtime)):
        name = path.relative_to(root).as_posix()
        try:
            answers = _answers(path, sentences, is_issued=path in issued)
        except BrokenFiles as error:
            returns.faults += error.problems
            continue
        if isinstance(answers, str):
            returns.unused[name] = answers
            continue
        if differ := [k for k, vote in answers.items() if returns.answers.get(k, vote) != vote]:
            returns.unused[name] = (
                f"It differs from {counted_from[differ[0]]} on {counted(len(differ), 'sentence')}, "
                "and that file counts. If this one is right, delete the other."
            )
        elif answers and answers.keys() <= returns.answers.keys():
            returns.unused[name] = f"It only repeats {counted_from[next(iter(answers))]}."
        returns.answers = answers | returns.answers
        counted_from = dict.fromkeys(answers, name) | counted_from
    return returns


def _answers(path: Path, sentences: dict[str, str], *, is_issued: bool) -> dict[str, bool] | str:
    """Or why the file is no ballot of this contest."""
    try:
        sheet = read_sheet(path)
    except BrokenFiles as error:
        if is_issued:
            raise
        return error.problems[0].message
    if not is_issued and not any(c.strip() in sentences for cells in sheet.table for c in cells):
        return "None of its ids is in this contest. Is it from another one?"
    answers, known = {}, set(sentences.values())
    for row in sheet.rows():
        if row.id not in sentences:
            message = f"The id {row.id} is on no ballot of this contest. Is this the right file?"
            raise sheet_fault(path, row.number, message)
        if row.sentence in known and row.sentence != sentences[row.id]:
            message = "This sentence belongs to another id. Undo the sort, and sort whole rows."
            raise sheet_fault(path, row.number, message)
        if row.verdict is not None:
            answers[row.id] = row.verdict
    was_handed_out = is_issued or path.parent.name == LATE_FOLDER
    return answers if answers or was_handed_out else "It has no answers. Was it saved?"
