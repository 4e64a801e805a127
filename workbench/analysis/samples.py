"""S1's seeded sequence of samples, and the grammaticality of its judged start."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from workbench.engine.work import checkpoint
from workbench.grammar.model import Grammar
from workbench.grammar.problem import BrokenFiles, Problem
from workbench.grammar.tree import Tree
from workbench.grammar.wording import listed

ENOUGH_JUDGED = 10
_SPARE_SAMPLES = 100
_Z = 1.96


class Sample(NamedTuple):
    tree: Tree | None
    """None for a runaway."""
    text: str

    @classmethod
    def of(cls, tree: Tree | None) -> "Sample":
        return cls(tree, " ".join(tree.words()) if tree else "")


@dataclass(frozen=True)
class Grammaticality:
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


def require_finishing(grammar: Grammar, start: str) -> None:
    """Refuse to sample from a symbol that cannot give a sentence."""
    from workbench.engine.graph import components
    from workbench.engine.termination import termination_of

    finishes = termination_of(grammar).finishes
    if finishes[start]:
        return
    stuck = {symbol for symbol in grammar.reachable(start) if not finishes[symbol]}
    needs = {
        symbol: [s for rule in grammar.by_lhs.get(symbol, ()) if rule.weight for s in rule.rhs]
        for symbol in sorted(stuck)
    }
    cause = components(needs)[0]
    rules = grammar.by_lhs.get(cause[0])
    message = (
        f"{listed(cause)} can never finish, so {start} has no sentences. "
        f"Give {cause[0]} a rule with a weight above 0 that does not lead back to {cause[0]}."
    )
    file, line = (rules[0].file, rules[0].line) if rules else ("", 0)
    raise BrokenFiles([Problem(file, line, "never-finishes", "error", message)])
