"""How much a candidate rule looks like one that the team would have written.

It is a weighted sum of features, which makes the shortlist. Trials decide among those.
"""

import math
from collections import defaultdict
from itertools import pairwise

from rapidfuzz.distance import JaroWinkler

from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Production, is_punctuation
from workbench.support.graphs import reachable

Features = dict[str, float]

WEIGHTS: Features = {
    "log_probability": 0.24,
    "length": -3.21,
    "words": -3.91,
    "unused_symbols": 1.24,
    "rules_revived": 1.61,
    "known_neighbours": 0.37,
    "known_edges": 1.92,
    "among_siblings": 0.29,
    "similar_name": 0.53,
    "recursive": 1.08,
    "lhs_has_no_base": 3.32,
    "phrase_under_tag": -3.35,
    "dev_gained": 4.25,
}
"""Fitted by `benchmarks.fit_likeness`, on rules deleted from students' grammars."""


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


class Habits:
    """The habits of a team's S1."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._s1, self._in_use = vocabulary.team.s1, vocabulary.in_use
        own = [p for p in self._s1.sources if p[0] not in vocabulary.not_for_s1 and p[1]]
        phrasal = [production for production in own if production[0] not in self._s1.tags]
        self.neighbours = {pair for _, rhs in phrasal for pair in pairwise(rhs)}
        self._edges = {(lhs, at, rhs[at]) for lhs, rhs in phrasal for at in (0, -1)}
        self._symbols: dict[str, set[str]] = defaultdict(set)
        for lhs, rhs in phrasal:
            self._symbols[lhs].update(rhs)
        self.used = set[str]().union(*self._symbols.values())
        self._known: dict[str, Features] = {}

    def of_symbol(self, symbol: str) -> Features:
        if symbol not in self._known:
            s1, is_word = self._s1, symbol not in self._s1.nonterminals
            is_idle = not is_word and symbol not in self._in_use
            below = s1.dependencies
            idle = reachable([symbol] * is_idle, lambda s: set(below.get(s, ())) - self._in_use)
            self._known[symbol] = {
                "length": 1,
                "words": is_word and not is_punctuation(symbol) and symbol not in self.used,
                "unused_symbols": is_idle,
                "rules_revived": math.log1p(sum(len(s1.by_lhs.get(s, ())) for s in idle - s1.tags)),
            }
        return self._known[symbol]

    def of_lhs(self, lhs: str) -> Features:
        return {"lhs_has_no_base": all(lhs in rule.rhs for rule in self._s1.by_lhs.get(lhs, ()))}

    def features(self, production: Production) -> Features:
        lhs, rhs = production
        parts = [*map(self.of_symbol, rhs)]
        return {
            **self.of_lhs(lhs),
            **{name: sum(each[name] for each in parts) for name in parts[0]},
            "known_neighbours": sum(pair in self.neighbours for pair in pairwise(rhs)),
            "known_edges": sum((lhs, at, rhs[at]) in self._edges for at in (0, -1)),
            "among_siblings": sum(symbol in self._symbols[lhs] for symbol in rhs) / len(rhs),
            "similar_name": max(JaroWinkler.similarity(lhs, s) * (s != lhs) for s in rhs),
            "recursive": lhs in rhs,
            "phrase_under_tag": lhs in self._s1.tags and rhs[0] in self._s1.nonterminals,
        }
