"""Trees of good and bad sentences under S1, and the lines that the bad ones point to."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.coach.fixes.shapes import Shape, Shapes
from workbench.coach.trial import Situation
from workbench.coach.verdicts import judge_trees
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import NONE, Flags, Floats, Ints
from workbench.engine.sampler import sampler_of
from workbench.grammar.sentences import Words

_SAMPLES, _LONGEST = 1_500, 18
_AT_ONCE = 0.6
_BLAME_ROUNDS = 60
_LEAST_BLAME = 0.04
"""Of all the bad sentences. A line that explains fewer is no suspect."""


class Suspect(NamedTuple):
    """A rule, and how many of the bad sentences are its doing."""

    shape: Shape
    blamed: float
    bad: int
    """All the bad sentences."""


class Evidence:
    """S1's samples as the referee judges them, the marked sentences, and good ones that S1 parses.

    The arrays over nodes and over trees run through all of these, in that order.
    """

    def __init__(
        self, situation: Situation, *, with_examples: bool = True, samples: int = _SAMPLES
    ) -> None:
        self.situation, team = situation, situation.team
        self.shapes = Shapes(team)
        scarce = (
            situation.forecast and (situation.forecast.grammaticality or 0) < 0.4 and with_examples
        )
        samples *= 3 if scarce else 1  # It takes good samples to tell what is safe.
        drawn = sampler_of(team.s1).draw(
            range(situation.affordable(samples) if situation.referee else 0), most_words=_LONGEST
        )
        judged = judge_trees(team, situation.referee, situation.marks, drawn)
        parts = (
            situation.marked(False),
            situation.to_keep,
            situation.examples[0] if with_examples else [],
        )
        found = situation.parser.best_parses([words for part in parts for words in part])
        offsets = np.append(drawn.offsets, found.offsets[1:] + drawn.offsets[-1])
        self.trees = trees = Derivations(
            drawn.pcfg, np.append(drawn.production, found.production), offsets
        )
        kind = np.repeat(np.arange(4), [len(drawn), *map(len, parts)])
        self.is_sample, self.must_keep, self.is_example = kind == 0, kind == 2, kind == 3
        self.bad: Flags = np.append(judged.bad, kind[len(drawn) :] == 1) & trees.exists
        self.good: Flags = np.append(judged.good, kind[len(drawn) :] > 1) & trees.exists
        self.shape: Ints = self.shapes.numbers[trees.production]
        """Of each node."""

    @cached_property
    def good_share(self) -> float:
        return float(
            self.good[self.is_sample].sum() / max(1, (self.good | self.bad)[self.is_sample].sum())
        )

    def gain(self, banned: Flags, among: Flags) -> float:
        """How much the logarithm of the odds of a good sample would rise with these nodes gone.

        Their weight goes to the other choices `among` the same places, so a ban gains less where
        those sentences are bad anyway. Later fixes may mend that, so it still earns a little.
        """
        trees = self.trees
        counted = self.is_sample[trees.tree_of]
        share = min(0.95, (banned & counted).sum() / max(1, (among & counted).sum()))
        uses = np.bincount(trees.tree_of[among], minlength=len(trees))
        kept = ~trees.having(banned)

        def rise(weights: Floats) -> float:
            good, bad = (
                (weights[own].sum() + 5) / (own.sum() + 5)
                for own in (self.good & self.is_sample, self.bad)
            )
            return math.log(good / bad)

        at_once = rise(kept / (1 - share) ** np.minimum(uses, 4))
        return _AT_ONCE * at_once + (1 - _AT_ONCE) * rise(kept.astype(np.float64))

    def count(self, nodes: Flags, among: Flags) -> int:
        """The trees that have any of these nodes."""
        return int((self.trees.having(nodes) & among).sum())

    def counts(self, key: Ints, nodes: Flags, among: Flags) -> Ints:
        """For each value of `key`, the trees that have such a node."""
        chosen, size = nodes & among[self.trees.tree_of], len(self.shapes.all)
        return np.bincount(
            np.unique(self.trees.tree_of[chosen] * size + key[chosen]) % size, minlength=size
        )

    def at(self, shape: int, position: int) -> Flags:
        """The nodes that stand in one place of one rule."""
        trees = self.trees
        return np.asarray(
            (trees.parent != NONE)
            & (self.shape[trees.parent] == shape)
            & (trees.position == position)
        )

    def frames(self, nodes: Flags, most: int) -> list[int]:
        """Some of these nodes that are in good sentences, short ones first, no two in one."""
        trees = self.trees
        found = np.flatnonzero(nodes & self.good[trees.tree_of])[:300].tolist()
        distinct = {trees.sentences[trees.tree_of[node]]: node for node in found}
        ranked = [distinct[words] for words in sorted(distinct, key=len)][: 3 * most]
        return ranked[:: max(1, len(ranked) // most)][:most]

    def varied_frames(self, nodes: Flags, key: Ints, most: int) -> list[int]:
        """The same, with as many values of `key` as there is room for, common and rare alike."""
        trees = self.trees
        found = np.flatnonzero(nodes & self.good[trees.tree_of])
        lengths = np.diff(trees.offsets)[trees.tree_of[found]]
        found = found[np.argsort(lengths, kind="stable")]
        _, first, uses = np.unique(key[found], return_index=True, return_counts=True)
        ranked = found[first[np.argsort(uses, kind="stable")]]
        return list(ranked[np.linspace(0, len(ranked) - 1, min(most, len(ranked)), dtype=int)])

    def substituted(self, phrases: dict[int, Words]) -> Words:
        """A sentence with other words in the place of some nodes, none inside another."""
        trees = self.trees
        root = trees.offsets[trees.tree_of[next(iter(phrases))]]
        words, first = list(trees.phrase(root)), trees.begin[root]
        for node in sorted(phrases, reverse=True):
            words[trees.begin[node] - first : trees.end[node] - first] = phrases[node]
        return tuple(words)

    def accepted(self, sentences: Sequence[Words]) -> list[bool | None]:
        referee = self.situation.referee
        return referee.judge(sentences) if referee else [None] * len(sentences)

    @cached_property
    def blame(self) -> Floats:
        """For each shape, the number of bad trees that it explains.

        Each use may spoil the sentence by itself (a noisy-or), and EM shares each bad sentence
        among its rules. So a rule that good sentences use as well gets none, however common.
        """
        shapes, tree_of = self.shapes, self.trees.tree_of
        can_err = np.array(
            [len(s.rhs) != 1 or len(shapes.by_family[shapes.family(s.lhs)]) > 1 for s in shapes.all]
        )
        counted = (self.bad | self.good) & ~self.is_example
        nodes = can_err[self.shape] & counted[tree_of]
        shape, tree, size = self.shape[nodes], tree_of[nodes], len(shapes.all)
        uses = np.bincount(shape, minlength=size)
        blamed: Any
        chance = np.full(size, 0.05)
        for _ in range(_BLAME_ROUNDS):
            spoilt = 1 - np.exp(np.bincount(tree, np.log1p(-chance[shape]), len(self.bad)))
            blamed = np.bincount(
                shape, self.bad[tree] * chance[shape] / np.maximum(spoilt[tree], 1e-9), size
            )
            # Two imagined good uses, so that a rare rule needs proof.
            chance = np.minimum(blamed / (uses + 2), 0.99)
        return np.asarray(blamed, np.float64)

    def suspects(self, most: int = 5) -> list[Suspect]:
        blamed, bad = self.blame, int(self.bad.sum())
        if spoilers := [self.shapes.of[each] for each in self.situation.faulty_rules]:
            # A rule that is bad with some words only would otherwise hide behind those words.
            blamed, left = np.zeros_like(blamed), self.bad.copy()
            for at in map(self.shapes.index.__getitem__, spoilers):
                blamed[at] += self.count(self.shape == at, left)
                left &= ~self.trees.having(self.shape == at)
        order = np.argsort(-blamed)[:most].tolist()
        least = max(0.3, _LEAST_BLAME * bad)
        return [
            Suspect(self.shapes.all[at], float(blamed[at]), bad)
            for at in order
            if blamed[at] >= least
        ]
