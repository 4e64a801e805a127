"""Which of S1's samples are good, by the team's marks and the referee."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.samples import Sample
from workbench.coach import policy
from workbench.coach.referee import Referee, referee_of, why_no_forecast
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import Flags
from workbench.engine.sampler import sampler_of
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CORRECTED_WORDS
from workbench.team.folder import Team

_SEED = 1
"""Not the scored sequence's, whose start would then be judged bad ones first."""


def verdicts(
    team: Team, referee: Referee | None, marks: Mapping[str, bool], sentences: Sequence[Words]
) -> list[bool | None]:
    """As the contest would count them. The team's own marks overrule the referee."""
    opinions = referee.judge(sentences) if referee else [None] * len(sentences)
    allowed = team.allowed_words
    return [
        False
        if not words or (allowed and not allowed.issuperset(words))
        else marks.get(" ".join(words), opinion)
        for words, opinion in zip(sentences, opinions, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class JudgedSamples:
    """Samples of S1, each good, bad, or neither where nobody can say."""

    trees: Derivations
    good: Flags
    bad: Flags
    counted: Flags
    """Those that are part of the test, judged or not."""

    @property
    def share(self) -> float | None:
        judged = int(self.good.sum() + self.bad.sum())
        return int(self.good.sum()) / judged if judged else None

    def among(self, some: Flags) -> "JudgedSamples":
        return JudgedSamples(self.trees, self.good & some, self.bad & some, self.counted & some)

    def shortest(self, among: Flags) -> list[Words]:
        chosen = (self.trees.sentences[at] for at in np.flatnonzero(among & self.trees.exists))
        return sorted(dict.fromkeys(chosen), key=len)

    def typical(self, apart_from: Words) -> list[Words]:
        """Short ones, with as many bad among them as their share calls for."""
        share, most = 1.0 if self.share is None else self.share, policy.MOST_EXAMPLES
        bad = self.shortest(self.bad)[: round(most * (1 - share))]
        others = [s for s in self.shortest(self.counted & ~self.bad) if s != apart_from][: 3 * most]
        return [*others[:: max(1, len(others) // most)][: most - len(bad)], *bad]


def judge_trees(
    team: Team, referee: Referee | None, marks: Mapping[str, bool], trees: Derivations
) -> JudgedSamples:
    found = verdicts(team, referee, marks, trees.sentences)
    good, bad = (np.array([each is wanted for each in found], np.bool_) for wanted in (True, False))
    return JudgedSamples(trees, good, bad, np.ones(len(trees), np.bool_))


def doubted_samples(team: Team, marks: Mapping[str, bool]) -> list[Sample]:
    """Shortest first."""
    team.require_readable()
    if not (referee := referee_of(team)):
        raise InputError(f"Doubts come with the forecast. {why_no_forecast(team)}")
    trees = sampler_of(team.s1).draw(
        range(policy.MANY_SAMPLES), _SEED, most_words=MAX_CORRECTED_WORDS
    )
    bad = judge_trees(team, referee, marks, trees).bad & trees.exists
    distinct = {trees.sentences[at]: at for at in bad.nonzero()[0].tolist()}
    return [Sample.of(trees.tree(distinct[words])) for words in sorted(distinct, key=len)]
