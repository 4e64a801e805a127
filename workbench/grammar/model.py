"""Rules and grammars, after all shorthand is expanded."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from operator import eq, itemgetter, not_
from typing import NamedTuple, TypeVar

from workbench.support.errors import Mend, Problem, Severity
from workbench.support.graphs import reachable

Key = TypeVar("Key")
Production = tuple[str, tuple[str, ...]]
"""A left side and a right side. Duplicate rules are one production."""
Place = tuple[str, int]
"""A file, and a line counted from 1."""


class Rule(NamedTuple):
    """A weighted production, and the line that it comes from."""

    lhs: str
    rhs: tuple[str, ...]
    weight: float
    file: str = ""
    line: int = 0

    @property
    def production(self) -> Production:
        return self.lhs, self.rhs

    def problem(
        self, code: str, severity: Severity, message: str, mend: Mend | None = None
    ) -> Problem:
        return Problem(self.file, self.line, code, severity, message, mend=mend)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def show_production(production: Production) -> str:
    lhs, rhs = production
    return f"{lhs} → {' '.join(rhs) or '(nothing)'}"


def is_punctuation(symbol: str) -> bool:
    return all(unicodedata.category(character)[0] in "PS" for character in symbol)


@dataclass(frozen=True, eq=False)
class Grammar:
    """Immutable, and compared by identity, so that it is a cheap cache key.

    Every edit makes a new one, so the passes over all the rules are left to `map` and its kin.
    """

    rules: tuple[Rule, ...]
    start: str
    allowed_words: frozenset[str] = frozenset()
    as_given: bool = False
    """Whether the weights are taken for probabilities, even where they do not add up to 1."""

    @cached_property
    def nonterminals(self) -> dict[str, None]:
        """The start symbol and every left side, in order of appearance."""
        return {self.start: None} | dict.fromkeys(self.left_sides)

    @cached_property
    def left_sides(self) -> list[str]:
        return list(map(itemgetter(0), self.rules))

    @cached_property
    def right_sides(self) -> list[tuple[str, ...]]:
        return list(map(itemgetter(1), self.rules))

    def rules_using(self, symbols: Iterable[str]) -> list[Rule]:
        """Those with one of the symbols on the right side."""
        apart = map(set(symbols).isdisjoint, self.right_sides)
        return list(compress(self.rules, map(not_, apart)))

    def usual_weight(self, lhs: str) -> float:
        """For a new rule: the median of its siblings' weights, or the lower of the middle two."""
        weights = sorted(rule.weight for rule in self.by_lhs.get(lhs, ()) if rule.weight) or [1.0]
        return weights[(len(weights) - 1) // 2]

    def tags_itself(self, production: Production) -> bool:
        """Whether this is a Penn-style rule such as `. .`, whose right side is the word."""
        lhs, rhs = production
        return rhs == (lhs,) and (lhs in self.allowed_words or is_punctuation(lhs))

    def words_in(self, production: Production) -> tuple[str, ...]:
        if self.tags_itself(production):
            return production[1]
        return tuple(symbol for symbol in production[1] if symbol not in self.nonterminals)

    @cached_property
    def self_tags(self) -> dict[str, None]:
        """The symbols that have a rule that tags itself."""
        loops = compress(self.left_sides, map(eq, self.right_sides, zip(self.left_sides)))
        return {symbol: None for symbol in loops if self.tags_itself((symbol, (symbol,)))}

    @cached_property
    def used(self) -> dict[str, None]:
        """All that stands on a right side, in order of appearance."""
        return dict.fromkeys(chain.from_iterable(self.right_sides))

    @cached_property
    def words(self) -> dict[str, None]:
        """Every word, in order of appearance."""
        nonterminals, self_tags = self.nonterminals, self.self_tags
        return {s: None for s in self.used if s not in nonterminals or s in self_tags}

    @cached_property
    def live_words(self) -> frozenset[str]:
        """Those in the rules that the start symbol leads to."""
        rules = (rule for symbol in self._in_use for rule in self.by_lhs.get(symbol, ()))
        return frozenset(w for rule in rules if rule.weight for w in self.words_in(rule.production))

    @cached_property
    def sources(self) -> dict[Production, list[Rule]]:
        """The rules, and so the lines, behind each production."""
        return _grouped(zip(self.left_sides, self.right_sides, strict=True), self.rules)

    @cached_property
    def by_lhs(self) -> dict[str, list[Rule]]:
        return _grouped(self.left_sides, self.rules)

    @cached_property
    def by_line(self) -> dict[tuple[str, int], list[Rule]]:
        return _grouped(map(itemgetter(3, 4), self.rules), self.rules)

    @cached_property
    def tags(self) -> set[str]:
        """The symbols that are only ever rewritten to words."""
        phrasal = set(map(itemgetter(0), self._less_self_tags(self.rules_using(self.nonterminals))))
        return set(compress(self.left_sides, self.right_sides)) - phrasal

    @cached_property
    def dependencies(self) -> dict[str, list[str]]:
        """For each left side, the nonterminals in its rules of positive weight."""
        found: dict[str, list[str]] = {lhs: [] for lhs in dict.fromkeys(self.left_sides)}
        for rule in filter(itemgetter(2), self._less_self_tags(self.rules)):
            found[rule[0]] += rule[1]
        is_symbol = self.nonterminals.__contains__
        for own in found.values():
            own[:] = filter(is_symbol, dict.fromkeys(own))
        return found

    def reachable(self, *roots: str) -> set[str]:
        """The nonterminals that rules of positive weight lead to, from `roots` or the start."""
        if set(roots) <= {self.start}:
            return set(self._in_use)
        return reachable(roots, self.dependencies.get)

    @cached_property
    def _in_use(self) -> set[str]:
        return reachable([self.start], self.dependencies.get)

    def _less_self_tags(self, rules: Iterable[Rule]) -> Iterable[Rule]:
        if not (tags := self.self_tags):
            return rules
        return (rule for rule in rules if rule.lhs not in tags or rule.rhs != (rule.lhs,))


def _grouped(keys: Iterable[Key], rules: Iterable[Rule]) -> dict[Key, list[Rule]]:
    grouped: dict[Key, list[Rule]] = {}
    for key, rule in zip(keys, rules, strict=True):
        grouped.setdefault(key, []).append(rule)
    return grouped


class RuleLine(NamedTuple):
    """A line that gives rules, with its shorthand expanded but not its variables."""

    weight: float
    lhs: str
    expansions: tuple[tuple[str, ...], ...]
    arrow: bool
