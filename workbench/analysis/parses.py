"""Parses and charts in the user's own terms."""

import math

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


def rule_difference(tree: Tree, other: Tree) -> tuple[list[Production], list[Production]]:
    """The rules that `tree` uses more often than `other`, and those that it uses less often."""
    own, others = rule_counts(tree), rule_counts(other)
    return list(own - others), list(others - own)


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
