"""S1's seeded sequence of samples, and the grammaticality of its judged start."""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from workbench.engine.work import checkpoint
from workbench.grammar.model import Grammar, Production
from workbench.grammar.tree import Tree

ENOUGH_JUDGED = 10
_SPARE_SAMPLES = 100
_LONGEST_DETOUR = 12
_Z = 1.96


class Sample(NamedTuple):
    """One random sentence, with the tree that made it."""

    tree: Tree | None
    """None for a runaway."""
    text: str

    @classmethod
    def of(cls, tree: Tree | None) -> "Sample":
        return cls(tree, " ".join(tree.words()) if tree else "")


@dataclass(frozen=True)
class Grammaticality:
    """How many of some judged samples are good."""

    good: int = 0
    judged: int = 0

    @property
    def share(self) -> float:
        return self.good / max(1, self.judged)

    @property
    def settled(self) -> bool:
        return self.judged >= ENOUGH_JUDGED

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        n, good = max(1, self.judged), self.good
        spread = _Z * math.sqrt(good * (n - good) / n + _Z**2 / 4)
        centre = good + _Z**2 / 2
        return max(0.0, (centre - spread) / (n + _Z**2)), min(1.0, (centre + spread) / (n + _Z**2))


def samples(
    grammar: Grammar, first: int = 0, seed: int = 0, start: str | None = None
) -> Iterator[Sample]:
    from workbench.engine.sampler import sampler_of

    sampler = sampler_of(grammar)
    for index in count(first):
        checkpoint()
        yield Sample.of(sampler.sample(index, seed, start))


def grammaticality(sequence: Iterator[Sample], marks: Mapping[str, bool]) -> Grammaticality:
    """Up to the first sample without a mark. A runaway needs none: it is bad."""
    good = judged = 0
    for sample in sequence:
        # A grammar with few sentences can be judged for ever.
        if (sample.tree and sample.text not in marks) or judged == _SPARE_SAMPLES + 2 * len(marks):
            break
        judged += 1
        good += bool(sample.tree and marks[sample.text])
    return Grammaticality(good, judged)


def samples_using(
    grammar: Grammar, productions: Collection[Production], first: int = 0
) -> Iterator[Sample]:
    """Samples that each use one of the productions. None at all if the start cannot reach them.

    A path from the start symbol down to the production is forced, and the rest is left to chance.
    """
    from workbench.engine.pcfg import pcfg_of
    from workbench.engine.sampler import sampler_of

    probability = pcfg_of(grammar).probability
    steps: dict[str, list[tuple[Production, int, float]]] = defaultdict(list)
    users = defaultdict(list)
    for production, chance in probability.items():
        for position, child in enumerate(production[1] if chance else ()):
            if child in grammar.nonterminals and not grammar.tags_itself(production):
                users[child].append((production, position, chance))
    # Dijkstra's algorithm: the probability of each symbol's likeliest path down to the rule.
    agenda = sorted((-max(probability[p], 1e-9), p, -1) for p in productions if p in probability)
    reach: dict[str, float] = {}
    while agenda:
        cost, production, position = heapq.heappop(agenda)
        lhs = production[0]
        steps[lhs].append((production, position, -cost))
        if lhs not in reach:
            reach[lhs] = -cost
            for user, at, chance in users[lhs]:
                heapq.heappush(agenda, (min(cost * chance, -1e-300), user, at))
    if grammar.start not in reach:
        return
    for index in count(first):
        checkpoint()
        dice, symbol = random.Random(index), grammar.start
        spine: list[tuple[Production, int]] = []
        while not spine or spine[-1][1] >= 0:
            arrivals = [step for step in steps[symbol] if step[1] < 0]
            options = arrivals or steps[symbol][: None if len(spine) < _LONGEST_DETOUR else 1]
            ((production, position, _),) = dice.choices(options, [each[2] for each in options])
            spine.append((production, position))
            symbol = production[1][position] if position >= 0 else symbol
        yield Sample.of(sampler_of(grammar).sample(index, seed=1, spine=spine))
