"""Moves weight away from what makes bad samples, and keeps the samples long and varied."""

from collections.abc import Mapping

import numpy as np

from workbench.analysis.problems.termination import require_finishing
from workbench.coach.trial import Situation
from workbench.coach.verdicts import JudgedSamples, judge_trees
from workbench.edit.patch import reweighted
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import Floats, pcfg_of
from workbench.engine.sampler import Sampler
from workbench.learn.em import TiedWeights
from workbench.learn.proposal import Proposal, measured
from workbench.support.errors import InputError
from workbench.support.limits import MAX_REFEREED_WORDS
from workbench.support.progress import checkpoint
from workbench.team.folder import Team

_TITLE = "Tune the weights for good samples"
_ROUNDS, _SAMPLES, _ENOUGH = 14, 2_500, 0.945
_STRIDE = 3.0
"""Plain re-estimation from the good samples creeps, so each step is this many of its steps."""
_FLOOR_IN_GOOD_TEXT, _FLOOR = 0.03, 0.002
"""A rule keeps this much of its share in known good sentences, and of its old weight."""
_PULL, _OLD_USES = 0.15, 10.0
"""Harmless rules drift toward their share in good text, which wins back some of the bits."""
_TOKENS, _LENGTH_KEPT, _SHORT_BY_NATURE = 7.7, 0.88, 6.0
_FEWEST_MARKS = 10


def _length_to_aim_at(present: float) -> float:
    """Fixes may have left the samples a little short. A grammar of short sentences stays one."""
    if present < _SHORT_BY_NATURE:
        return present
    return max(_TOKENS, _LENGTH_KEPT * min(present, 2 * _TOKENS))


class SampleTuner:
    """Line weights for one team's S1."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._s1 = situation, situation.team.s1
        self.tied, self._pcfg = TiedWeights(self._s1), pcfg_of(self._s1)
        self._lhs = self.tied.lhs
        self._old = self.tied.probabilities(self.tied.unchanged)
        known = situation.parser.best_parses([*situation.to_keep, *situation.examples[0]])
        counts = self._counts(known, np.ones(len(known)))
        in_good_text = counts / (np.bincount(self._lhs, counts)[self._lhs] + 2)
        self._floor = np.maximum(_FLOOR_IN_GOOD_TEXT * in_good_text, _FLOOR * self._old)
        uses = np.bincount(self._lhs, counts)[self._lhs]
        self._natural = (counts + _OLD_USES * self._old) / (uses + _OLD_USES)

    def _counts(self, trees: Derivations, weights: Floats) -> Floats:
        uses = np.bincount(trees.production, weights[trees.tree_of], len(trees.pcfg.productions))
        return self._pcfg.counts_by_rule(np.asarray(uses))

    def _judged(self, factors: Floats, seed: int) -> JudgedSamples:
        situation = self._situation
        if situation.referee:
            trees = Sampler(self._pcfg.reweighted(self.tied.weights(factors))).draw(
                range(_SAMPLES), seed, most_words=MAX_REFEREED_WORDS
            )
        else:
            trees = situation.parser.best_parses(
                [*situation.marked(True), *situation.marked(False)]
            )
        return judge_trees(situation.team, situation.referee, situation.marks, trees)

    def fit(self) -> Floats:
        factors, wanted = self.tied.tamed(self._s1, self.tied.unchanged), None
        for done in range(_ROUNDS if self._situation.referee else 1):
            checkpoint("Judging samples", done, _ROUNDS)
            judged = self._judged(factors, done + 10)
            lengths = np.array([*map(len, judged.trees.sentences)], np.float64)
            mean = float(lengths[judged.trees.exists].mean())
            wanted = wanted or _length_to_aim_at(mean)
            if (judged.share or 0) >= _ENOUGH and mean >= 0.97 * wanted:
                break
            factors = self._step(
                factors, judged, lengths, wanted + (mean - wanted) * (1 - 1 / _STRIDE)
            )
        return self.tied.tamed(self._s1, factors)

    def _step(
        self, factors: Floats, judged: JudgedSamples, lengths: Floats, length: float
    ) -> Floats:
        """Toward the good samples, weighted so that they have this mean length and no repeats."""
        _, inverse, copies = np.unique(
            [hash(s) for s in judged.trees.sentences], return_inverse=True, return_counts=True
        )
        good, low, high = judged.good / np.sqrt(copies[inverse]), -0.4, 0.4
        for _ in range(20):
            tilt = (low + high) / 2
            weights = good * np.exp(tilt * np.minimum(lengths - length, 8))
            low, high = (tilt, high) if weights @ (lengths - length) < 0 else (low, tilt)
        counted = (judged.good | judged.bad) & judged.trees.exists
        weights *= counted.sum() / max(weights.sum(), 1e-9)
        wanted, drawn = (
            self._counts(judged.trees, weights),
            self._counts(judged.trees, counted.astype(np.float64)),
        )
        # A rule that has been seen little moves little. The scarcer good samples are, the more so.
        doubt = 2 * counted.sum() / max(1, judged.good.sum())
        usual = (np.bincount(self._lhs, wanted) + doubt) / (np.bincount(self._lhs, drawn) + doubt)
        ratio = (wanted / usual[self._lhs] + doubt) / (drawn + doubt)
        present = self.tied.probabilities(factors)
        target = present ** (1 - _PULL) * self._natural**_PULL * ratio**_STRIDE
        target /= np.maximum(np.bincount(self._lhs, target), 1e-300)[self._lhs]
        demand = np.bincount(self._lhs, drawn)[self._lhs] + 1
        return self.tied.maximise(factors, np.maximum(target, self._floor) * demand)


def propose_sample_weights(team: Team, marks: Mapping[str, bool]) -> Proposal:
    team.require_readable()
    require_finishing(team.s1, team.s1.start)
    situation = Situation(team, marks)
    if (
        not situation.referee
        and min(len(situation.marked(True)), len(situation.marked(False))) * 2 < _FEWEST_MARKS
    ):
        raise InputError(
            f"With no referee, this learns from your marks alone. First give at least "
            f"{_FEWEST_MARKS // 2} samples a thumbs-up and {_FEWEST_MARKS // 2} a thumbs-down."
        )
    tuner = SampleTuner(situation)
    weights = dict(zip(team.s1.rules, tuner.tied.weights(tuner.fit()).tolist(), strict=True))
    for lhs, rules in team.s1.by_lhs.items():  # The start rules also hold the mix with S2.
        if lhs == team.start and (total := sum(weights[rule] for rule in rules)):
            scale = sum(rule.weight for rule in rules) / total
            weights |= {rule: weights[rule] * scale for rule in rules}
    changed = {
        rule: weight
        for rule, weight in weights.items()
        if abs(weight - rule.weight) > 0.02 * rule.weight
    }
    note = (
        "This hides faults and mends none: S1 parses the same sentences, and writes the bad ones "
        "less often. Rules that become rare make some good sentences cost more bits."
    )
    return measured(
        team,
        Proposal(_TITLE, reweighted(team, changed, tolerance=np.inf, digits=2), [note]),
        "weights",
        marks=marks,
    )
