"""Deals the sentences that have no judges yet onto the ballots."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from workbench.contest.assignment import assign_judges
from workbench.contest.record import Ballot, Contest
from workbench.contest.roster import Judge
from workbench.grammar.names import fresh_name


def no_device(name: str) -> str:
    """To Windows, a file called Con or aux.csv is a device."""
    return re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", name)


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A file's name for each, which every system allows and no two share."""
    stems: dict[str, str] = {}
    for name in names:
        stem = no_device(re.sub(r"[^\w-]", "_", name).lower()[:60])
        stems[name] = fresh_name(stem, stems.values())
    return stems


def empty_ballots(judges: Sequence[Judge]) -> list[Ballot]:
    stems = file_stems(judge.name for judge in judges)
    return [Ballot(name, f"{stems[name]}.csv", {}, team) for name, team in judges]


def judges_of(contest: Contest) -> list[Judge]:
    return [Judge(b.judge, b.judge if b.team is None else b.team) for b in contest.ballots]


def dealt(contest: Contest, dice: random.Random) -> Contest:
    """No row that is on a ballot already changes."""
    rows = {key: text for ballot in contest.ballots for key, text in ballot.items.items()}
    known, ids = set(rows.values()), _fresh_ids(set(rows), dice)
    authors = {text: teams for text, teams in contest.authors.items() if text not in known}
    assigned = assign_judges(authors, judges_of(contest), contest.judges_per_sentence, dice)
    ballots = [
        replace(ballot, items=ballot.items | {next(ids): text for text in assigned[ballot.judge]})
        for ballot in contest.ballots
    ]
    return replace(contest, ballots=ballots)


def _fresh_ids(taken: set[str], dice: random.Random) -> Iterator[str]:
    """Each row has an id of its own, drawn at random, so ballots cannot be matched up by id."""
    while True:
        if (key := f"s{dice.randrange(10**6, 10**7)}") not in taken:
            taken.add(key)
            yield key
