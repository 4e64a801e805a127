"""Samples that each use one of some rules: a path down to it is forced, and the rest is chance."""

import random
from collections.abc import Collection, Sequence

import numpy as np

from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import NONE
from workbench.engine.sampler import Spine, sampler_of
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_SENTENCE_WORDS
from workbench.grammar.model import Grammar, Production

_LONGEST_DETOUR = 12
_TOLL = 1e-9
"""On every step, so that the likeliest way down never goes round a loop."""


class Steering:
    """The ways from the start symbol down to some productions."""

    def __init__(self, grammar: Grammar, productions: Collection[Production]) -> None:
        self._sampler = sampler_of(grammar)
        pcfg = self._sampler.pcfg
        wanted = np.array([pcfg.numbers[p] for p in productions if p in pcfg.numbers], np.int64)
        users = pcfg.rhs_owner
        places = np.flatnonzero(~pcfg.word_flags[pcfg.rhs] & (pcfg.probabilities[users] > 0))
        users = users[places]

        # A step is a production and one of its children. The last is a wanted one, and has none.
        self._number = np.append(wanted, users)
        self._position = np.append(np.full(len(wanted), NONE), places - pcfg.rhs_start[users])
        self._child = np.append(np.full(len(wanted), NONE), pcfg.rhs[places])
        self._lhs = pcfg.lhs[self._number]
        chances = np.append(np.maximum(pcfg.probabilities[wanted], 1e-9), pcfg.probabilities[users])
        own_cost, least = _TOLL - np.log(chances), np.full(len(pcfg.nonterminal_ids) + 1, np.inf)
        least[NONE] = 0.0
        while (better := (cost := own_cost + least[self._child]) < least[self._lhs]).any():
            checkpoint()
            np.minimum.at(least, self._lhs[better], cost[better])
        self._cost, self.is_possible = cost, bool(least[0] < np.inf)
        self._options: dict[int, tuple[list[int], list[float]]] = {}

    def draw(self, numbers: Sequence[int], most_words: int = MAX_SENTENCE_WORDS) -> Derivations:
        spines = [self._spine(random.Random(number)) for number in numbers]
        return self._sampler.draw(numbers, 1, spines=spines, most_words=most_words)

    def _spine(self, dice: random.Random) -> Spine:
        symbol, spine = 0, list[tuple[int, int]]()
        while symbol != NONE:
            steps, totals = self._steps_from(symbol)
            is_lost = len(spine) >= _LONGEST_DETOUR
            step = steps[0] if is_lost else dice.choices(steps, cum_weights=totals)[0]
            spine.append((self._number[step], self._position[step]))
            symbol = int(self._child[step])
        return spine

    def _steps_from(self, symbol: int) -> tuple[list[int], list[float]]:
        """Likeliest first, with their running total."""
        if symbol not in self._options:
            steps = np.flatnonzero((self._lhs == symbol) & (self._cost < np.inf))
            steps = steps[np.argsort(self._cost[steps], kind="stable")]
            chances = np.exp(self._cost[steps[0]] - self._cost[steps])
            self._options[symbol] = steps.tolist(), np.cumsum(chances).tolist()
        return self._options[symbol]
