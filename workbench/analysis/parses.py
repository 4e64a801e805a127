"""Parses and charts in the user's own terms."""

import math
from typing import NamedTuple

from workbench.analysis.pins import rule_counts
from workbench.engine.chart import Score
from workbench.engine.forest import Forest
from workbench.engine.parser import parser_of
from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.model import Production
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.team.folder import Team


def describe_count(count: int | float | None) -> str:
    if count is None:
        return "too many to count"
    if count == math.inf:
        return "infinitely many"
    return f"{count:,}" if count < 10**12 else f"about 10^{round(math.log10(count))}"


def show_probability(log2_prob: float) -> str:
    """Also where the probability is too small for a double."""
    if log2_prob > -1000:
        return f"{2**log2_prob:.3g}"
    exponent, fraction = divmod(log2_prob * math.log10(2), 1)
    return f"{10**fraction:.2f}e{exponent:.0f}"


def rule_difference(tree: Tree, other: Tree) -> tuple[list[Production], list[Production]]:
    """The rules that `tree` uses more often than `other`, and those that it uses less often."""
    own, others = rule_counts(tree), rule_counts(other)
    return list(own - others), list(others - own)


class ChartEntry(NamedTuple):
    """One symbol over one span."""

    symbol: str
    probability: str
    split: str
    tree: Tree


class PhraseChart:
    """Every phrase that S1's rules find in some words, whether or not a sentence can use it."""

    def __init__(self, team: Team, words: Words) -> None:
        if len(words) > MAX_EXPLAINED_WORDS:
            raise InputError(
                f"Charts and explanations are limited to {MAX_EXPLAINED_WORDS} words, and this "
                f"sentence has {len(words):,}. Try a part of it."
            )
        self.words = words
        self._hidden = team.backoff_symbols
        self.chart = parser_of(team.s1).chart(words, every_phrase=True)
        self.forest = Forest(self.chart)

    def spans(self) -> list[tuple[int, int]]:
        """Shortest first."""
        size = len(self.words)
        return [(at, at + n) for n in range(1, size + 1) for at in range(size - n + 1)]

    def tree(self, symbol: str, begin: int, end: int) -> Tree:
        return next(self.forest.parses(symbol, (begin, end))).tree

    def symbols(self, begin: int, end: int) -> dict[str, Score]:
        found = self.chart.symbols(begin, end)
        return {symbol: score for symbol, score in found.items() if symbol not in self._hidden}

    def entries(self, begin: int, end: int) -> list[ChartEntry]:
        entries = []
        for symbol, score in self.symbols(begin, end).items():
            tree = self.tree(symbol, begin, end)
            split = " + ".join(
                part if isinstance(part, str) else f"{part.label} ({' '.join(part.words())})"
                for part in tree.children
            )
            entries.append(ChartEntry(symbol, show_probability(score.log2_prob), split, tree))
        return entries
