"""Tunes every weight by EM. The present weights are a prior of cross-validated strength."""

from collections.abc import Sequence

import numpy as np

from workbench.coach.policy import SAMPLES
from workbench.coach.referee import referee_of
from workbench.coach.verdicts import judge_trees
from workbench.edit.patch import reweighted
from workbench.engine.counts import Corpus, Expectation
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Flags, Floats
from workbench.engine.sampler import sampler_of
from workbench.engine.termination import termination_of
from workbench.grammar.sentences import Sentence
from workbench.learn.backoff import trained_on, unseen_backoff_scores
from workbench.learn.em import TiedWeights
from workbench.learn.proposal import NO_GAIN, Figure, Proposal, measured
from workbench.learn.shares import backoff_share, best_share, with_share
from workbench.learn.training import Training, split_at_start, training_text
from workbench.support.limits import MAX_JUDGED_WORDS
from workbench.support.progress import checkpoint
from workbench.team.folder import Team
from workbench.team.marks import read_marks

_TITLE = "Tune the weights"
_STRENGTHS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
_ITERATIONS = 4
_LEAST_GAIN = 0.001
_MOST_LOST, _SAMPLES_CHECKED = 0.015, 1_600


class Tuner:
    """Runs EM on any part of the training text."""

    def __init__(self, team: Team, training: Training) -> None:
        self.team, self.training = team, training
        self.tied = TiedWeights(team.whole)
        # EM would only teach a trained S2 its own training text again.
        self.halves = split_at_start(team)[: 1 if trained_on(team) else 2]
        self.corpora = [Corpus(Parser(half), training.words) for half in self.halves]
        self.present = (
            self.corpora[0].parser.score_table(training.words)[:, 0],
            unseen_backoff_scores(team, training),
        )
        self.prior = self.tied.tamed(team.s1, self.tied.unchanged)
        self._under_prior = self.scores(self.prior)

    def scores(self, factors: Floats) -> tuple[list[Expectation], Floats, Floats]:
        weights = self.tied.weights(factors)
        found = [
            Expectation(corpus, weights[self.tied.numbers(half)])
            for corpus, half in zip(self.corpora, self.halves, strict=True)
        ]
        return found, found[0].log2_probs, found[1].log2_probs if found[1:] else self.present[1]

    def share(self, s1: Floats, s2: Floats, among: Flags) -> float:
        return (
            best_share(self.training, s1, s2, among)
            if self.team.mixes
            else backoff_share(self.team)
        )

    def fit(self, among: Flags, strength: float) -> Floats:
        factors, prior_counts = self.prior, self.tied.prior_counts(self.prior, strength)
        for step in range(_ITERATIONS):
            expectations, s1, s2 = self.scores(factors) if step else self._under_prior
            share = self.share(s1, s2, among)
            with np.errstate(divide="ignore", invalid="ignore"):
                through_s1 = s1 + np.log2(1 - share)
                total = np.logaddexp2(through_s1, s2 + np.log2(share))
                s1_part = np.nan_to_num(np.exp2(through_s1 - total)) * (1 - self.training.as_missed)
            counts = prior_counts.copy()
            parts = s1_part, 1 - s1_part
            for half, expectation, part in zip(self.halves, expectations, parts, strict=False):
                counts[self.tied.numbers(half)] += expectation.counts(part * among)
            factors = self.tied.maximise(factors, counts)
        return self.tied.tamed(self.team.s1, factors)

    def cross_validate(self, strength: float) -> tuple[Figure, Floats, Floats]:
        """The cross-validated figure, and the cross-validated scores of the two halves."""
        training = self.training
        s1, s2, shares = np.zeros((3, len(training.words)))
        for number, fold in enumerate(training.folds):
            done = _STRENGTHS.index(strength) * len(training.folds) + number
            checkpoint("Cross-validating", done, len(_STRENGTHS) * len(training.folds))
            _, own, backoff = self.scores(self.fit(~fold, strength))
            s1[fold], s2[fold] = own[fold], backoff[fold]
            shares[fold] = self.share(own, backoff, ~fold)
        return training.figure(s1, s2, shares), s1, s2


def _gently(team: Team, tuner: Tuner, factors: Floats, share: float) -> dict[str, str]:
    """As much of the change as keeps the samples about as grammatical as they are."""
    marks = read_marks(team.layout.root)

    def grammaticality(of: Team) -> tuple[float, float]:
        """As the forecast has it, and on more samples, so that luck cannot decide."""
        trees = sampler_of(of.s1).draw(range(_SAMPLES_CHECKED), most_words=MAX_JUDGED_WORDS)
        judged = judge_trees(of, referee_of(of), marks, trees)
        first = judged.good[:SAMPLES].sum() / max(1, (judged.good | judged.bad)[:SAMPLES].sum())
        return float(first), judged.share or 0.0

    before = grammaticality(team) if referee_of(team) else None
    for part in (1.0, 0.6, 0.3, 0.1, 0.0):
        weights = tuner.tied.weights(
            factors**part * tuner.prior ** (1 - part) if part else tuner.tied.unchanged
        )
        changes = reweighted(
            team, dict(zip(team.whole.rules, weights.tolist(), strict=True)), digits=3
        )
        if team.mixes:
            changes |= with_share(team.edited(changes), share)
        if (
            not before
            or min(np.subtract(grammaticality(team.edited(changes)), before)) > -_MOST_LOST
        ):
            break
    return changes


def propose_tuning(team: Team, extra: Sequence[Sentence] = ()) -> Proposal:
    training = training_text(team, extra)
    tuner = Tuner(team, training)
    trials: dict[float, tuple[Figure, Floats, Floats]] = {}
    strength = _STRENGTHS[0]
    for weaker in _STRENGTHS:
        trials[weaker] = tuner.cross_validate(weaker)
        if trials[weaker][0] > trials[strength][0]:
            break
        strength = weaker
    after, s1, s2 = trials[strength]
    before = training.figure(*tuner.present, backoff_share(team))
    if after >= Figure(before.failures, before.bits_per_word - _LEAST_GAIN):
        return Proposal(
            _TITLE, notes=[f"{NO_GAIN} The cross-validated figure is {before} bits/word."]
        )

    checkpoint("Fitting on all the sentences")
    everything = np.ones(len(training.words), np.bool_)
    changes = _gently(team, tuner, tuner.fit(everything, strength), tuner.share(s1, s2, everything))
    ending = termination_of(team.edited(changes).s1)
    if ending.runs_away:
        note = "S1 would still run away, so nothing is proposed. Mend that problem first."
        return Proposal(_TITLE, notes=[note])
    unjudged = "Read some new samples afterwards: these weights can make bad sentences likelier."
    notes = [*([] if referee_of(team) else [unjudged]), *training.notes]
    return measured(
        team, Proposal(_TITLE, changes, notes), "weights", training.sentences, (before, after)
    )
