"""The values, such as number and case, that the referee gives to a phrase."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.coach.fixes.features import Feature, Values
from workbench.coach.referee import Referee
from workbench.coach.textbook import textbook_of
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Flags
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.support.wording import listed

_MOST_FEATURES, _FITS = 2, 0.3
_TELLING, _TEXTBOOK = 0.25, 0.12
"""Bonuses for a family that tells phrases apart, and for one that the textbook has."""


def features_of(referee: Referee) -> list[Feature]:
    """Its declared variables, with those whose values overlap taken as one: ?n goes with ?f."""
    groups: list[dict[str, tuple[str, ...]]] = []
    for variable, values in referee.source.reading.variables.items():
        if group := next(
            (g for g in groups if any(set(values) & set(own) for own in g.values())), None
        ):
            group |= {variable: values} if len(group) < 2 else {}
        else:
            groups.append({variable: values})
    names = (
        listed(referee.glossary.get(v, v).partition(":")[0] for v in group) for group in groups
    )
    return [Feature(name, group) for name, group in zip(names, groups, strict=True)][
        :_MOST_FEATURES
    ]


def _opposites(values_of_phrases: Flags) -> int:
    """The pairs of phrases that have no value in common."""
    kinds, counts = np.unique(
        values_of_phrases[values_of_phrases.any(axis=1)], axis=0, return_counts=True
    )
    return int(counts @ ~(kinds @ kinds.T) @ counts)


class Labeller:
    """The values that the referee gives to a phrase, as each of its families of symbols."""

    def __init__(self, referee: Referee) -> None:
        self._parsers: list[Parser] = list(
            dict.fromkeys([textbook_of(referee).parser, referee.parser])
        )
        self._textbook = {split_symbol(s)[0] for s in self._parsers[0].pcfg.nonterminal_ids}
        self._rows: dict[Words, np.ndarray] = {}
        self._columns = [split_symbol(s) for p in self._parsers for s in p.pcfg.nonterminal_ids]

    def learn(self, phrases: Sequence[Words]) -> None:
        if new := [words for words in dict.fromkeys(phrases) if words not in self._rows]:
            self._rows |= zip(
                new, np.hstack([parser.labels(new) for parser in self._parsers]), strict=True
            )

    @lru_cache(maxsize=4)  # noqa: B019  A labeller lives for one search.
    def _table(self, values: tuple[str, ...]) -> tuple[list[str], np.ndarray]:
        names = list(dict.fromkeys(name for name, own in self._columns if set(own) & set(values)))
        table = np.zeros((len(self._columns), len(names), len(values)), np.float32)
        for column, (name, own) in enumerate(self._columns):
            for value in set(own) & set(values):
                table[column, names.index(name), values.index(value)] = 1
        return names, table

    def family(self, feature: Feature, phrases: Sequence[Words]) -> int | None:
        """The referee's family that most of these phrases belong to, and that tells them apart."""
        self.learn(phrases)
        rows = np.array([row for words in phrases if (row := self._rows[words]).any()])
        if not len(rows) or not self._table(feature.values)[0]:
            return None
        found = np.tensordot(rows, self._table(feature.values)[1], 1) > 0
        fits = found.any(axis=2).mean(axis=0)
        # "They" can end "it is they", which is singular, but so can every other pronoun.
        names, likely = self._table(feature.values)[0], np.flatnonzero(fits >= _FITS).tolist()
        opposites = {at: _opposites(found[:, at]) for at in likely}
        most = max([1, *opposites.values()])

        def merit(at: int) -> float:
            bonus = _TELLING * opposites[at] / most + _TEXTBOOK * (names[at] in self._textbook)
            return float(fits[at] * (1 + bonus) + 0.05 * found[:, at].any(axis=0).mean())

        return max(likely, key=merit, default=None)

    def values(self, feature: Feature, family: int, words: Words) -> Values:
        found = self._rows[words] @ self._table(feature.values)[1][:, family]
        return frozenset(
            value for value, n in zip(feature.values, found.tolist(), strict=True) if n
        )
