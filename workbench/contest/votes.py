"""From filled ballots to verdicts."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.contest.ballots import ballot_fault, read_sheet
from workbench.contest.record import BALLOTS_FOLDER, Ballot, Contest
from workbench.grammar.problem import BrokenFiles, Problem


@dataclass(frozen=True)
class Votes:
    """The votes that have been cast."""

    cast: dict[str, list[bool]]
    """For every sentence that went to judges."""
    judges_per_sentence: int
    missing: dict[str, str]
    """Each judge whose ballot is absent or unfinished, with what is lacking."""

    @cached_property
    def verdicts(self) -> dict[str, bool | None]:
        """True takes more than half of the judges. None where missing votes could tip it."""
        needed = self.judges_per_sentence // 2 + 1
        return {
            sentence: True
            if sum(votes) >= needed
            else False
            if self.judges_per_sentence - votes.count(False) < needed
            else None
            for sentence, votes in self.cast.items()
        }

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


def count_votes(root: Path, contest: Contest) -> Votes:
    cast: dict[str, list[bool]] = defaultdict(list)
    missing, faults = {}, list[Problem]()
    for ballot in contest.ballots:
        path = root / BALLOTS_FOLDER / ballot.file
        try:
            answers = _answers(path, ballot) if path.exists() else {}
        except BrokenFiles as error:
            faults += error.problems
            continue
        for key, sentence in ballot.items.items():
            cast[sentence] += [answers[key]] if key in answers else []
        if len(answers) < len(ballot.items):
            state = (
                f"{len(answers)} of {len(ballot.items)} judged" if path.exists() else "not there"
            )
            missing[ballot.judge] = f"{BALLOTS_FOLDER}/{ballot.file}: {state}"
    if faults:
        raise BrokenFiles(faults)
    return Votes(dict(sorted(cast.items())), contest.judges_per_sentence, missing)


def _answers(path: Path, ballot: Ballot) -> dict[str, bool]:
    answers = {}
    known = set(ballot.items.values())
    for row in read_sheet(path).rows():
        if row.id not in ballot.items:
            message = f"The id {row.id} is not on this judge's ballot. Is this the right file?"
            raise ballot_fault(path, row.number, message)
        if row.sentence in known and row.sentence != ballot.items[row.id]:
            message = "This sentence belongs to another id. Undo the sort, and sort whole rows."
            raise ballot_fault(path, row.number, message)
        if row.verdict is not None:
            answers[row.id] = row.verdict
    return answers
