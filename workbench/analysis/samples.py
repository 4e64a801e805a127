"""S1's seeded sequence of samples, and the grammaticality of its judged start."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from workbench.grammar.model import Grammar, Production
from workbench.grammar.tree import Tree

ENOUGH_JUDGED = 10
_SPARE_SAMPLES = 100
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

    for numbers in _batches(first):
        drawn = sampler_of(grammar).draw(numbers, seed, [start] * len(numbers) if start else ())
        yield from map(Sample.of, map(drawn.tree, range(len(drawn))))


def samples_from(grammar: Grammar, symbol: str, first: int = 0, seed: int = 0) -> Iterator[Sample]:
    """For a symbol that the user named, and that may have no rules or never finish."""
    from workbench.analysis.problems.termination import require_finishing
    from workbench.engine.pcfg import pcfg_of

    pcfg_of(grammar).symbol_id(symbol)
    require_finishing(grammar, symbol)
    return samples(grammar, first, seed, symbol)


def _batches(first: int) -> Iterator[range]:
    """They grow, so that the first samples come at once and many come cheaply."""
    size = 4
    while True:
        yield range(first, first := first + size)
        size = min(2 * size, 512)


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
    """Samples that each use one of the productions. None at all if the start cannot reach them."""
    from workbench.engine.sampler import SteeredSampler

    steering = SteeredSampler(grammar, productions)
    for numbers in _batches(first) if steering.is_possible else ():
        drawn = steering.draw(numbers)
        yield from map(Sample.of, map(drawn.tree, range(len(drawn))))
