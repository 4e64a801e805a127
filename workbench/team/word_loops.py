"""Recognises rules that string words together in any order, by the short strings they generate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, count

from workbench.grammar.graph import reachable
from workbench.grammar.model import Grammar, Rule

_FREE_ORDER = 0.5
"""The share of all pairs of its words that a backoff takes. English takes far fewer."""


class WordLoops:
    """For one grammar. A set of words is an integer, with a bit for each."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._alone: dict[str, tuple[set[str], int]] = {}

    def strings_freely(self, rules: Iterable[Rule], fewest_words: float) -> bool:
        """Whether these rules join at least so many words, in most of the possible orders."""
        seconds: dict[str, int] = defaultdict(int)
        for rule in rules:
            for first, second in self._leaving(rule, 2):
                seconds[first] |= self._words_of(second)[1]
        followers: dict[str, int] = defaultdict(int)
        words = 0
        for first, after in seconds.items():
            own, bits = self._words_of(first)
            words |= bits | after if bits and after else 0
            for word in own:
                followers[word] |= after
        size, pairs = words.bit_count(), sum(after.bit_count() for after in followers.values())
        return size >= fewest_words and pairs >= _FREE_ORDER * size**2

    def only_children(self, symbol: str) -> Iterator[str]:
        """What the symbol can turn into, with nothing beside it."""
        for rule in self._grammar.by_lhs.get(symbol, ()):
            for (child,) in self._leaving(rule, 1):
                yield child

    def _words_of(self, symbol: str) -> tuple[set[str], int]:
        """The strings of one word that it generates."""
        if symbol not in self._alone:
            words = reachable([symbol], self.only_children) & self._grammar.words.keys()
            self._alone[symbol] = words, sum(1 << self._numbers[word] for word in words)
        return self._alone[symbol]

    def _leaving(self, rule: Rule, size: int) -> Iterable[tuple[str, ...]]:
        """The ways to leave so many of a rule's children, and have the others be empty."""
        if not rule.weight or len(rule.rhs) <= size:
            return [rule.rhs] if rule.weight and len(rule.rhs) == size else []
        needed = {at for at, symbol in enumerate(rule.rhs) if symbol not in self._nullable}
        places = combinations(range(len(rule.rhs)), size) if len(needed) <= size else ()
        return (tuple(rule.rhs[at] for at in own) for own in places if needed.issubset(own))

    @cached_property
    def _nullable(self) -> set[str]:
        grammar = self._grammar
        found = newest = {rule.lhs for rule in grammar.rules if not rule.rhs and rule.weight}
        while newest:
            using = (rule for rule in grammar.rules_using(newest) if rule.weight)
            newest = {rule.lhs for rule in using if found.issuperset(rule.rhs)} - found
            found = found | newest
        return found
