"""What the referee makes of S1's phrases: singular or plural, with an object or without."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np

from workbench.coach import policy
from workbench.coach.mal_rules import MalRule
from workbench.coach.referee import Referee
from workbench.coach.textbook import textbook_of
from workbench.coach.written_rules import WrittenRule, WrittenRules
from workbench.engine.sampler import evened_sampler
from workbench.grammar.parameters import base_name, split_symbol
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree

Values = frozenset[str]
Parts = tuple[Words, ...]
"""The words of each child of a rule."""


class RuleValues(NamedTuple):
    """The values that a rule's phrases have. None at all, where the referee cannot say."""

    values: Values
    carriers: tuple[int, ...] = ()
    """The children that they come from."""


class Valuer:
    """For the distinction that one fault ignores."""

    def __init__(self, rules: WrittenRules, referee: Referee, fault: MalRule) -> None:
        self._rules, self._parsers = rules, (textbook_of(referee).parser, referee.parser)
        variables = referee.source.reading.variables.items()
        both = [(name, own) for name, own in variables if {fault.wanted, fault.found} <= set(own)]
        self.variable, self.values = min(both, key=lambda pair: len(pair[1]), default=("", ()))
        self._columns: dict[str, list[tuple[int, str]]] = defaultdict(list)
        """The textbook's families and the referee's, each with the values of its symbols."""
        uses = defaultdict[str, float](float)
        for (lhs, _), frequency in referee.frequency.items():
            uses[base_name(lhs)] += frequency
        symbols = chain.from_iterable(parser.pcfg.nonterminal_ids for parser in self._parsers)
        for column, (name, own) in enumerate(map(split_symbol, symbols)):
            # In a rare one, "they" may be the end of the singular "it is they".
            if fault.wanted and uses.get(name, 1) >= policy.COMMON_SYMBOL:
                self._columns[name] += [(column, value) for value in own if value in self.values]
            elif not fault.wanted and name in (fault.fits, fault.symbol):
                self._columns[""].append((column, name))
        self._sampler = evened_sampler(rules.team.s1)
        self._known: dict[Words, dict[str, Values]] = {}
        self._drawn: dict[str, dict[WrittenRule, list[Parts]]] = {}
        self._likeness: dict[str, list[str]] = {}

    def _learn(self, phrases: Sequence[Words]) -> None:
        new = [words for words in dict.fromkeys(phrases) if words not in self._known]
        rows = np.hstack([parser.labels(new) for parser in self._parsers]).tolist() if new else []
        for words, row in zip(new, rows, strict=True):
            found = (
                (f, frozenset(v for at, v in own if row[at])) for f, own in self._columns.items()
            )
            self._known[words] = {family: values for family, values in found if values}

    def _phrases(self, token: str) -> Mapping[WrittenRule, list[Parts]]:
        """Some of each rule of a symbol."""
        if (family := self._rules.family(token)) not in self._drawn:
            own = self._drawn[family] = {r: self._draw(r) for r in self._rules.by_family[family]}
            whole = [_joined(parts) for drawn in own.values() for parts in drawn]
            self._learn(whole)
            # "Drink" is a singular noun too, but not among verbs.
            fits = [family for words in whole for family in self._known[words]]
            self._likeness[family] = sorted(self._columns, key=lambda each: -fits.count(each))
        return self._drawn[family]

    def _draw(self, rule: WrittenRule) -> list[Parts]:
        if self._rules.is_word_rule(rule):
            return [tuple(zip(rule.rhs))]
        numbers = self._sampler.pcfg.numbers
        instances = [each for each, written in self._rules.of.items() if written == rule]
        picks = [instances[n % len(instances)] for n in range(policy.PHRASES)]
        starts, spines = [lhs for lhs, _ in picks], [[(numbers[each], -1)] for each in picks]
        drawn = self._sampler.draw(range(len(picks)), 0, starts, spines, policy.SHORT_PHRASE)
        trees = filter(None, map(drawn.tree, range(len(picks))))
        parts = (
            (*(c.words() if isinstance(c, Tree) else (c,) for c in t.children),) for t in trees
        )
        return list(dict.fromkeys(parts))

    def _of(self, token: str, words: Words) -> Values:
        self._phrases(token)
        self._learn([words])
        own, order = self._known[words], self._likeness[self._rules.family(token)]
        return next((own[family] for family in order if family in own), frozenset())

    def of(self, rule: WrittenRule) -> RuleValues:
        if not self._phrases(rule.lhs)[rule]:  # Its phrases are too long to try.
            return RuleValues(frozenset(v for own in self._columns.values() for _, v in own))
        drawn = (
            (self._of(rule.lhs, _joined(parts)), parts) for parts in self._phrases(rule.lhs)[rule]
        )
        sound = [(values, parts) for values, parts in drawn if values]
        places = [] if self._rules.is_word_rule(rule) else range(len(rule.rhs))
        carried = {
            at: self._carried(rule, at, sound)
            for at in places
            if self._rules.is_symbol(rule.rhs[at])
        }
        values = frozenset().union(
            *(values for values, _ in sound), *filter(None, carried.values())
        )
        return RuleValues(values, tuple(at for at in carried if carried[at] is not None))

    def of_symbol(self, token: str) -> Values:
        """None at all, unless most of its rules have some."""
        found = [self.of(rule).values for rule in self._phrases(token)]
        return frozenset().union(*found) if 2 * sum(map(bool, found)) > len(found) else frozenset()

    def _carried(
        self, rule: WrittenRule, at: int, sound: Sequence[tuple[Values, Parts]]
    ) -> Values | None:
        """The values that come with other children in this place. None if it has no say in them."""
        token = rule.rhs[at]
        others = [_joined(parts) for own in self._phrases(token).values() for parts in own]
        # The longest, since a pronoun may not fit for its case.
        examples = {self._of(token, words): words for words in sorted(others, key=len)}
        swapped = [
            (own, _joined((*parts[:at], words, *parts[at + 1 :])))
            for values, parts in sound
            for own, words in examples.items()
            if own and values - own
        ]
        self._learn([words for _, words in swapped])
        as_drawn = [values <= (self._of(token, parts[at]) or values) for values, parts in sound]
        found = [(self._of(rule.lhs, words), own) for own, words in swapped]
        if not found or min(fmean(as_drawn), fmean(a <= b for a, b in found)) < policy.NEARLY_ALL:
            return None
        return frozenset().union(*(values for values, _ in found))


def _joined(parts: Parts) -> Words:
    return tuple(chain.from_iterable(parts))
