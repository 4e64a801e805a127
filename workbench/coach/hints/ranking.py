"""How much a candidate rule looks like one that the team would have written.

The score is a weighted sum of features. The weights were fitted by deleting rules from
students' grammars. It makes the shortlist, and where there is a referee, trials decide.
"""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import JaroWinkler

from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Production, is_punctuation
from workbench.support.graphs import reachable

Features = dict[str, float]

WEIGHTS: Features = {
    "log_probability": 0.09,
    "needs_several_uses": -5.85,
    "length": -5.02,
    "unary": -0.63,
    "words": -2.79,
    "unused_symbols": 2.03,
    "rules_revived": 2.05,
    "known_neighbours": 1.75,
    "known_edges": 1.59,
    "among_siblings": 1.18,
    "similar_name": 1.45,
    "recursive": 2.09,
    "lhs_has_no_base": 2.48,
    "lhs_is_start": -1.11,
    "phrase_under_tag": -0.34,
    "word_under_phrase": -0.64,
    "failing_fixed": 6.35,
    "extra_parses": -0.63,
    "other_failing_share": 3.77,
}


# Not fitted: deleting rules from finished grammars cannot show how much these mislead a beginner.
_PENALTIES: Features = {"phrase_under_tag": -16.0, "root_inside": -20.0, "comma_at_an_edge": -4.0}
_TOTALS = {name: WEIGHTS.get(name, 0) + _PENALTIES.get(name, 0) for name in WEIGHTS | _PENALTIES}
BEST_PAIRING = WEIGHTS["among_siblings"] + 2 * WEIGHTS["known_edges"] + WEIGHTS["recursive"]
"""The most that `Habits.of_pairing` can add to a score."""


def score(features: Features) -> float:
    return sum(_TOTALS[name] * value for name, value in features.items())


class Habits:
    """The habits of a team's S1."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._s1, self._in_use = vocabulary.team.s1, vocabulary.in_use
        own = [p for p in self._s1.sources if p[0] not in vocabulary.not_for_s1 and p[1]]
        phrasal = [production for production in own if production[0] not in self._s1.tags]
        self._uses = Counter(symbol for _, rhs in phrasal for symbol in rhs)
        self._neighbours = {pair for _, rhs in phrasal for pair in pairwise(rhs)}
        self._symbols: dict[str, set[str]] = defaultdict(set)
        self._edges: set[tuple[str, int, str]] = set()
        for lhs, rhs in phrasal:
            self._symbols[lhs].update(rhs)
            self._edges |= {(lhs, 0, rhs[0]), (lhs, -1, rhs[-1])}
        self._s1_is_only_a_root = all(
            lhs == self._s1.start != "S1" for lhs, rhs in phrasal if "S1" in rhs
        )
        self.of_symbol = cache(self._of_symbol)
        self.of_lhs = cache(self._of_lhs)

    def _of_symbol(self, symbol: str) -> Features:
        is_word = symbol not in self._s1.nonterminals
        return {
            "length": 1,
            "words": is_word and not is_punctuation(symbol) and not self._uses[symbol],
            "unused_symbols": not is_word and symbol not in self._in_use,
            "rules_revived": 0 if is_word else math.log1p(self._revived(symbol)),
        }

    def _revived(self, symbol: str) -> int:
        """How many of the team's phrase rules would come into use along with this symbol."""
        if symbol in self._in_use:
            return 0
        below = self._s1.dependencies
        idle = reachable([symbol], lambda each: set(below.get(each, ())) - self._in_use)
        return sum(len(self._s1.by_lhs.get(each, ())) for each in idle - self._s1.tags)

    def _of_lhs(self, lhs: str) -> Features:
        return {
            "lhs_has_no_base": all(lhs in rule.rhs for rule in self._s1.by_lhs.get(lhs, ())),
            "lhs_is_start": lhs == self._s1.start != "S1",
        }

    def are_neighbours(self, left: str, right: str) -> bool:
        return (left, right) in self._neighbours

    def most_for_pairing(self, production: Production) -> float:
        """A closer bound than `BEST_PAIRING`, and far quicker than the score itself."""
        lhs, rhs = production
        edges = WEIGHTS["known_edges"] * self._known_edges(lhs, rhs)
        return WEIGHTS["among_siblings"] + edges + WEIGHTS["recursive"] * (lhs in rhs)

    def _known_edges(self, lhs: str, rhs: tuple[str, ...]) -> int:
        return ((lhs, 0, rhs[0]) in self._edges) + ((lhs, -1, rhs[-1]) in self._edges)

    def of_pairing(self, production: Production) -> Features:
        """The features that depend on both sides."""
        lhs, rhs = production
        siblings, lexical = self._symbols.get(lhs, set()), rhs[0] not in self._s1.nonterminals
        only_a_word = lexical and len(rhs) == 1
        return {
            "among_siblings": sum(symbol in siblings for symbol in rhs) / len(rhs),
            "known_edges": self._known_edges(lhs, rhs),
            "phrase_under_tag": lhs in self._s1.tags and not only_a_word,
            "word_under_phrase": lhs not in self._s1.tags and only_a_word,
            "comma_at_an_edge": "," in (rhs[0], rhs[-1]),
            "root_inside": self._s1_is_only_a_root and "S1" in rhs,
            "unary": len(rhs) == 1,
            "recursive": lhs in rhs,
        }

    def features(self, production: Production) -> Features:
        lhs, rhs = production
        features = dict(self.of_lhs(lhs) | self.of_pairing(production))
        for symbol in rhs:
            for name, value in self.of_symbol(symbol).items():
                features[name] = features.get(name, 0) + value
        return features | {
            "known_neighbours": sum(self.are_neighbours(*pair) for pair in pairwise(rhs)),
            "similar_name": max(JaroWinkler.similarity(lhs, s) * (s != lhs) for s in rhs),
        }
