"""Every team's three scores on the test set, and the ranks that follow."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from workbench.analysis.scores import bits_per_word
from workbench.contest.judge.votes import Votes, count_votes
from workbench.contest.parallel import for_each_team
from workbench.contest.record import TEAMS_FOLDER, Contest, Entry, contest_words, read_contest
from workbench.contest.score.options import SCORES, ScoringOptions, own_test_set
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import Flags, Floats, Ints
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.team.folder import load_team

_WORTH_PROCESSES = 40_000
"""Team-sentence pairs. Below this, starting more processes costs more than it saves."""
_FEWEST_REJECTED = 10


@dataclass(frozen=True)
class Standing:
    """One team's three scores."""

    team: str
    grammatical: int
    samples: int
    covered: int
    tested: int
    cross_entropy: float
    cause: str
    """The sentence, or the fault, that makes the cross-entropy infinite."""
    parses: dict[str, tuple[int, int]]
    """For each team, how many of its grammatical sentences this S1 parses, and out of how many."""
    missed: list[str]
    """The sentences that it was tested on and its S1 does not parse."""
    accepted: int = 0
    rejected: int = 0
    """The other teams' sentences that the judges rejected, of which its S1 parses `accepted`."""

    @property
    def grammaticality(self) -> float:
        return self.grammatical / self.samples

    @property
    def recall(self) -> float:
        return self.covered / max(1, self.tested)


@dataclass(frozen=True)
class Placed:
    """A standing with its ranks and its overall place."""

    place: int
    ranks: tuple[float, ...]
    standing: Standing
    mean_rank: float


@dataclass(frozen=True)
class ContestResults:
    """The outcome of a contest, as far as the votes are in."""

    contest: Contest
    votes: Votes
    test_set: list[str]
    table: list[Placed]
    stumpers: list[tuple[str, int]]
    """Sentences, each with the number of teams whose S1 misses it, most first."""
    scoring: ScoringOptions
    own_sentences: int
    """How many of the test set the instructor gave."""

    @property
    def undecided(self) -> list[str]:
        return [sentence for sentence, verdict in self.votes.verdicts.items() if verdict is None]

    @property
    def provisional(self) -> bool:
        is_open = self.scoring.needs_votes and not self.votes.closed
        return is_open and bool(self.votes.missing or self.undecided)

    @cached_property
    def flags(self) -> dict[str, list[str]]:
        """For each team, those from collecting it and those that the verdicts add."""
        flags = {entry.name: list(entry.flags) for entry in self.contest.entries}
        rows = [row.standing for row in self.table if row.standing.rejected >= _FEWEST_REJECTED]
        shares = {row.team: row.accepted / row.rejected for row in rows}
        for row in rows if rows[1:] else ():
            usual = statistics.median(share for team, share in shares.items() if team != row.team)
            if shares[row.team] > max(0.5, 2 * usual):
                flags[row.team].append(
                    f"Its S1 accepts {row.accepted} of the {row.rejected} sentences that were "
                    f"rejected, where the median team accepts {usual:.0%}. Its recall says little."
                )
        return flags

    @property
    def winners(self) -> dict[str, list[str]]:
        """Nobody wins with an infinite cross-entropy, or on an empty test set."""
        found = {"Overall": [row.standing.team for row in self.table if row.place == 1]}
        for column, score in enumerate(SCORES):
            if not self.scoring.weights[column]:
                continue
            best = min(row.ranks[column] for row in self.table)
            found[score] = [
                row.standing.team
                for row in self.table
                if row.ranks[column] == best
                and (column < 2 or row.standing.cross_entropy < math.inf)
            ]
        return found if self.test_set else {score: [] for score in found}


def _parse_test_set(folder: Path, sentences: Sequence[Words]) -> tuple[Flags, Floats, str]:
    """What S1 covers, the whole grammar's two log2 scores, and the fault if the team cannot run."""
    try:
        team = load_team(folder)
        s1, whole = (parser_of(g).score_table(sentences, threads=1) for g in (team.s1, team.whole))
    except (InputError, MemoryError) as error:
        fault = str(error).partition("\n")[0] or "out of memory"
        return np.zeros(len(sentences), np.bool_), np.full((len(sentences), 2), -np.inf), fault
    return np.isfinite(s1[:, 0]), whole, ""


def parse_for_all(
    folders: Sequence[Path], sentences: Sequence[Words]
) -> list[tuple[Flags, Floats, str]]:
    is_long = len(folders) * len(sentences) >= _WORTH_PROCESSES
    arguments = {folder.name: (folder, sentences) for folder in folders}
    return list(for_each_team("Scoring", _parse_test_set, arguments, is_long=is_long))


def score_contest(root: Path, scoring: ScoringOptions) -> ContestResults:
    contest = read_contest(root)
    return score_votes(root, contest, count_votes(root, contest, closed=scoring.final), scoring)


def score_votes(
    root: Path, contest: Contest, votes: Votes, scoring: ScoringOptions
) -> ContestResults:
    own = own_test_set(scoring.test_file, contest_words(root, contest)) if scoring.test_file else []
    good = [text for text, verdict in votes.verdicts.items() if verdict]
    # A sentence that counts as bad only for want of votes was not rejected.
    said_no = (text for text, verdict in votes.verdicts.items() if verdict is False)
    bad = [text for text in said_no if False in votes.cast[text] or text in votes.overruled]
    test_set = own if scoring.own_only else list(dict.fromkeys([*good, *own]))
    texts = list(dict.fromkeys([*test_set, *good, *bad]))
    for_all, is_good, is_bad, is_test = (_among(texts, s) for s in (own, good, bad, test_set))
    sentences = [tuple(text.split()) for text in texts]
    lengths = np.array([len(words) for words in sentences])
    wrote = {entry.name: _among(texts, entry.sentences) for entry in contest.entries}
    wrote_well = {name: its & is_good for name, its in wrote.items()}
    authors = np.sum(list(wrote.values()), axis=0)
    parsed = parse_for_all(
        [root / TEAMS_FOLDER / entry.name for entry in contest.entries], sentences
    )

    def standing(entry: Entry, covered: Flags, scores: Floats, fault: str) -> Standing:
        by_others = authors > wrote[entry.name]
        tested, rejected = for_all | (is_test & (by_others | scoring.pooled)), is_bad & by_others
        log2_probs = scores[tested, int(scoring.best_parse)]
        failures = np.flatnonzero(tested)[np.isinf(log2_probs)]
        return Standing(
            entry.name,
            sum(bool(votes.verdicts[sentence]) for sentence in entry.sentences),
            contest.samples,
            int(covered[tested].sum()),
            int(tested.sum()),
            bits_per_word(log2_probs, int(lengths[tested].sum())),
            fault or (texts[failures[0]] if len(failures) else ""),
            {name: (int(covered[its].sum()), int(its.sum())) for name, its in wrote_well.items()},
            [texts[at] for at in np.flatnonzero(tested & ~covered)],
            int(covered[rejected].sum()),
            int(rejected.sum()),
        )

    standings = [standing(entry, *its) for entry, its in zip(contest.entries, parsed, strict=True)]
    missed = np.sum([is_test & ~covered for covered, _, _ in parsed], axis=0)
    stumpers = [
        (texts[at], int(missed[at])) for at in np.lexsort((lengths, -missed))[:10] if missed[at]
    ]
    table = _placed(standings, scoring.weights)
    return ContestResults(contest, votes, test_set, table, stumpers, scoring, len(own))


def _among(sentences: Sequence[str], chosen: Sequence[str]) -> Flags:
    return np.fromiter(map(set(chosen).__contains__, sentences), np.bool_)


def _placed(standings: list[Standing], weights: Sequence[float]) -> list[Placed]:
    """A tie on a score shares the mean of the ranks. A tie overall shares the better place."""
    costs = np.array([(-s.grammaticality, -s.recall, round(s.cross_entropy, 9)) for s in standings])
    ranks = (_count_lower(costs) + 1 + len(costs) - _count_lower(-costs)) / 2
    means = np.average(ranks, axis=1, weights=weights)
    places = 1 + _count_lower(means.round(9))
    rows = map(Placed, places.tolist(), map(tuple, ranks.tolist()), standings, means.tolist())
    return sorted(rows, key=lambda row: (row.place, row.standing.team))


def _count_lower(values: Floats) -> Ints:
    """For each value, how many in its column are lower."""
    counts: Ints = (values < values[:, None]).sum(axis=1)
    return counts
