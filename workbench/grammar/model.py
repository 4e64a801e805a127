"""Rules and grammars, after all shorthand is expanded."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from workbench.grammar.graph import reachable
from workbench.grammar.problem import Mend, Problem, Severity

Production = tuple[str, tuple[str, ...]]
"""A left side and a right side. Duplicate rules are one production."""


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
    """Immutable, and compared by identity, so that it is a cheap cache key."""

    rules: tuple[Rule, ...]
    start: str
    allowed_words: frozenset[str] = frozenset()

    @cached_property
    def nonterminals(self) -> dict[str, None]:
        """The start symbol and every left side, in order of appearance."""
        return {self.start: None} | dict.fromkeys(map(itemgetter(0), self.rules))

    def tags_itself(self, production: Production) -> bool:
        """Whether this is a Penn-style rule such as `. .`, whose right side is the word."""
        lhs, rhs = production
        return rhs == (lhs,) and (lhs in self.allowed_words or is_punctuation(lhs))

    def words_in(self, production: Production) -> tuple[str, ...]:
        if self.tags_itself(production):
            return production[1]
        return tuple(symbol for symbol in production[1] if symbol not in self.nonterminals)

    @cached_property
    def words(self) -> dict[str, None]:
        """Every word, in order of appearance."""
        return dict.fromkeys(word for each in self.sources for word in self.words_in(each))

    @cached_property
    def sources(self) -> dict[Production, list[Rule]]:
        """The rules, and so the lines, behind each production."""
        grouped = defaultdict(list)
        for rule in self.rules:
            grouped[rule.production].append(rule)
        return dict(grouped)

    @cached_property
    def by_lhs(self) -> dict[str, list[Rule]]:
        grouped = defaultdict(list)
        for rule in self.rules:
            grouped[rule.lhs].append(rule)
        return dict(grouped)

    @cached_property
    def by_line(self) -> dict[tuple[str, int], list[Rule]]:
        grouped = defaultdict(list)
        for rule in self.rules:
            grouped[rule.file, rule.line].append(rule)
        return dict(grouped)

    @cached_property
    def tags(self) -> set[str]:
        """The symbols that are only ever rewritten to words."""
        phrasal = {each[0] for each in self.sources if len(self.words_in(each)) < len(each[1])}
        return {each[0] for each in self.sources if each[1]} - phrasal

    @cached_property
    def dependencies(self) -> dict[str, list[str]]:
        """For each left side, the nonterminals in its rules of positive weight."""
        return {
            lhs: list(
                dict.fromkeys(
                    symbol
                    for rule in rules
                    if rule.weight > 0 and not self.tags_itself(rule.production)
                    for symbol in rule.rhs
                    if symbol in self.nonterminals
                )
            )
            for lhs, rules in self.by_lhs.items()
        }

    def reachable(self, *roots: str) -> set[str]:
        """The nonterminals that rules of positive weight lead to, from `roots` or the start."""
        return reachable(roots or [self.start], lambda symbol: self.dependencies.get(symbol, ()))
