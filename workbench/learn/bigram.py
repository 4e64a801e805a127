"""A smoothed bigram model, and the ordinary rules that spell it.

After a word comes a word seen there before, or else a word of a class that follows its class.
Classes are S1's tags.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np

from workbench.grammar.model import Rule
from workbench.grammar.sentences import Words
from workbench.team.backoff import BACKOFF_PREFIX, BACKOFF_SYMBOL

EDGE = ""
"""Stands before the first word and after the last. It is a class of its own."""
MOST_WORD_PAIRS = 1_500
MOST_CLASS_PAIRS = 1_000

Pairs = Mapping[tuple[str, str], float]
Rows = dict[str, tuple[dict[str, float], float]]
"""For each context, the probabilities of its commonest followers, and what is left over."""


class Smoothing(NamedTuple):
    """The settings that cross-validation chooses among."""

    discount: float = 0.8
    word_strength: float = 1.0
    class_strength: float = 1.0
    spare: float = 0.5
    """Added to every word's count within its class."""
    sample_words: float = 0.0
    """What one of S1's own samples is worth for word pairs, where a real sentence is worth 1."""
    sample_classes: float = 0.0


def count_pairs(sentences: Iterable[Words]) -> Counter[tuple[str, str]]:
    return Counter(pair for words in sentences for pair in pairwise((EDGE, *words, EDGE)))


class _PairTable:
    """The real and the sampled count of each pair."""

    def __init__(self, real: Pairs, sampled: Pairs, most: int) -> None:
        self._pairs, self._most = list({**real, **sampled}), most
        self._counts = np.array([[each.get(p, 0) for p in self._pairs] for each in (real, sampled)])
        self._context = np.unique([before for before, _ in self._pairs], return_inverse=True)[1]

    def rows(self, worth: float, discount: float, strength: float) -> Rows:
        weights = np.array([[1.0], [worth]])
        totals = np.bincount(self._context, (weights * self._counts).sum(axis=0))
        kept = (weights * np.maximum(self._counts - discount, 0)).sum(axis=0)
        commonest = np.argsort(-kept, kind="stable")[: min(self._most, np.count_nonzero(kept))]
        shares = (kept / (totals[self._context] + strength))[commonest]
        rows: dict[str, dict[str, float]] = defaultdict(dict)
        for number, share in zip(commonest.tolist(), shares.tolist(), strict=True):
            context, follower = self._pairs[number]
            rows[context][follower] = share
        return {context: (row, 1 - sum(row.values())) for context, row in rows.items()}


class PairCounts:
    """What a model is fitted to. Its parts are cached, since each smoothing tried changes few."""

    def __init__(self, classes: Mapping[str, str], real: Pairs, sampled: Pairs) -> None:
        self.classes = {**classes, EDGE: EDGE}
        self.word_rows = cache(_PairTable(real, sampled, MOST_WORD_PAIRS).rows)
        # As in Kneser-Ney smoothing, the lower orders count each real pair once.
        by_class = self._by_class(dict.fromkeys(real, 1)), self._by_class(sampled)
        self.class_rows = cache(_PairTable(*by_class, MOST_CLASS_PAIRS).rows)
        self.contexts = Counter(word for _, word in real)
        self.sampled_words: dict[str, float] = defaultdict(float)
        for (_, word), count in sampled.items():
            self.sampled_words[word] += count

    def _by_class(self, pairs: Pairs) -> Pairs:
        counts: dict[tuple[str, str], float] = defaultdict(float)
        for (before, after), count in pairs.items():
            counts[self.classes[before], self.classes[after]] += count
        return counts


class Bigram:
    """A word bigram model, backed off through word classes."""

    def __init__(self, counts: PairCounts, smoothing: Smoothing) -> None:
        self.classes = counts.classes
        discount, word_strength, class_strength, spare, sample_words, sample_classes = smoothing
        self._after_word = counts.word_rows(sample_words, discount, word_strength)
        self._after_class = counts.class_rows(sample_classes, discount, class_strength)
        weight = {
            word: spare + counts.contexts.get(word, 0) + sample_words * counts.sampled_words[word]
            for word in self.classes
        }
        totals: dict[str, float] = defaultdict(float)
        for word, own in weight.items():
            totals[self.classes[word]] += own
        everything = sum(totals.values())
        self._in_class = {word: own / totals[self.classes[word]] for word, own in weight.items()}
        self._any_class = {name: total / everything for name, total in totals.items()}

    def probability(self, before: str, word: str) -> float:
        kind = self.classes[word]
        by_word, word_rest = self._after_word.get(before, ({}, 1.0))
        by_class, class_rest = self._after_class.get(self.classes[before], ({}, 1.0))
        of_class = by_class.get(kind, 0.0) + class_rest * self._any_class[kind]
        return by_word.get(word, 0.0) + word_rest * of_class * self._in_class[word]

    def log2_prob(self, words: Words) -> float:
        steps = sum(log2(self.probability(*pair)) for pair in pairwise((EDGE, *words, EDGE)))
        return steps - log2(1 - self.probability(EDGE, EDGE))

    def rules(self) -> Iterator[Rule]:
        """No rule is empty: stopping is decided where a word is written."""
        goes_on = 1 - self._any_class[EDGE]
        onward: dict[str, float] = {}
        for kind in self._any_class:
            by_class, rest = self._after_class.get(kind, ({}, 1.0))
            own = [
                Rule(_named("after", kind), (_named("class", k),), p)
                for k, p in by_class.items()
                if k
            ]
            own.append(Rule(_named("after", kind), (_named("any"),), rest * goes_on))
            onward[kind] = sum(rule.weight for rule in own)
            yield from own
            if kind:
                yield Rule(_named("any"), (_named("class", kind),), self._any_class[kind])
        for word, kind in self.classes.items():
            lhs, said = (_named("from", word), (word,)) if word else (BACKOFF_SYMBOL, ())
            by_word, rest = self._after_word.get(word, ({}, 1.0))
            yield from (Rule(lhs, (*said, _named("from", w)), p) for w, p in by_word.items() if w)
            yield Rule(lhs, (*said, _named("after", kind)), rest * onward[kind])
            if word:
                yield Rule(lhs, said, self.probability(word, EDGE))
                yield Rule(_named("class", kind), (lhs,), self._in_class[word])


def _named(role: str, name: str | None = None) -> str:
    return BACKOFF_PREFIX + (role if name is None else f"{role}/{name}" if name else "first")


_STRING, _WORD = _named("string"), _named("word")
UNIFORM_SYMBOLS = frozenset([_STRING, _WORD])


def uniform_rules(words: Sequence[str], weight: float) -> list[Rule]:
    """Any string of the words, about ten long on average, as one more way to begin S2."""
    return [
        Rule(BACKOFF_SYMBOL, (_STRING,), weight),
        Rule(_STRING, (_WORD, _STRING), 9),
        Rule(_STRING, (_WORD,), 1),
        *(Rule(_WORD, (each,), 1) for each in words),
    ]
