"""Who judges what: not their own team's sentences, and with loads as even as that allows."""

import random
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.contest.collect.roster import Judge
from workbench.contest.record import Ballot, Contest
from workbench.support.errors import InputError
from workbench.support.files import file_stems


def empty_ballots(judges: Sequence[Judge]) -> list[Ballot]:
    stems = file_stems(judge.name for judge in judges)
    return [Ballot(name, f"{stems[name]}.csv", {}, team) for name, team, _ in judges]


def judges_of(contest: Contest) -> list[Judge]:
    return [Judge(b.judge, b.judge if b.team is None else b.team) for b in contest.ballots]


def with_judges(contest: Contest, dice: random.Random) -> Contest:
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


def assign_judges(
    authors: Mapping[str, set[str]], judges: Sequence[Judge], per_sentence: int, dice: random.Random
) -> dict[str, list[str]]:
    """Each judge's sentences, shuffled."""
    eligible = {s: _eligible(s, authors[s], judges, per_sentence, dice) for s in sorted(authors)}
    loads: dict[str, dict[str, None]] = {judge.name: {} for judge in judges}
    for sentence in dice.sample(list(eligible), len(eligible)):
        able = sorted(eligible[sentence], key=lambda judge: (len(loads[judge]), dice.random()))
        for judge in able[:per_sentence]:
            loads[judge][sentence] = None
    while any(_pass_one_on(judge, loads, eligible) for judge in loads):
        pass
    return {judge: dice.sample(list(load), len(load)) for judge, load in loads.items()}


def outsiders(teams: Collection[str], judges: Sequence[Judge]) -> list[str]:
    own = {team.casefold() for team in teams}
    return [judge.name for judge in judges if judge.team.casefold() not in own]


def _eligible(
    sentence: str, teams: set[str], judges: Sequence[Judge], needed: int, dice: random.Random
) -> list[str]:
    able = outsiders(teams, judges)
    if len(able) >= needed:
        return able
    if len(teams) > 1 and len(judges) >= needed:
        # In a small class, every team may have drawn it. None of them gains by it alone.
        authors = [judge.name for judge in judges if judge.name not in able]
        return able + dice.sample(authors, needed - len(able))
    raise InputError(
        f'Too few judges: "{sentence}" needs {needed} who did not write it; there '
        f"{'is' if len(able) == 1 else 'are'} {len(able)}. Name more with --judges or --roster, "
        "or lower --judges-per-sentence."
    )


def _pass_one_on(
    first: str, loads: dict[str, dict[str, None]], eligible: Mapping[str, list[str]]
) -> bool:
    """Move a sentence along a chain of judges that ends at one with at least two fewer."""
    wanted = len(loads[first]) - 2
    if min(map(len, loads.values())) > wanted:
        return False
    handed: dict[str, tuple[str, str]] = {}
    queue = deque([first])
    while queue:
        giver = queue.popleft()
        if len(loads[giver]) <= wanted:
            taker = giver
            while taker != first:
                giver, sentence = handed[taker]
                del loads[giver][sentence]
                loads[taker][sentence] = None
                taker = giver
            return True
        for sentence in loads[giver]:
            for taker in eligible[sentence]:
                if taker != first and taker not in handed and sentence not in loads[taker]:
                    handed[taker] = giver, sentence
                    queue.append(taker)
    return False
