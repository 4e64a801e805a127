"""Samples that each use one of some rules: a path down to it is forced, and the rest is chance."""

import heapq
import random
from collections import defaultdict
from collections.abc import Collection, Sequence

from workbench.engine.derivations import Derivations
from workbench.engine.sampler import Spine, sampler_of
from workbench.grammar.limits import MAX_SENTENCE_WORDS
from workbench.grammar.model import Grammar, Production

_LONGEST_DETOUR = 12


class Steering:
    """The ways from the start symbol down to some productions."""

    def __init__(self, grammar: Grammar, productions: Collection[Production]) -> None:
        self._sampler = sampler_of(grammar)
        pcfg = self._pcfg = self._sampler.pcfg
        chances, users = pcfg.probabilities.tolist(), defaultdict(list)
        for number, production in enumerate(pcfg.productions):
            for position, child in enumerate(production[1] if chances[number] else ()):
                if child in grammar.nonterminals and not grammar.tags_itself(production):
                    users[child].append((number, position))
        # Dijkstra's algorithm: the probability of each symbol's likeliest path down to the rule.
        wanted = (pcfg.numbers[each] for each in productions if each in pcfg.numbers)
        agenda = sorted((-max(chances[number], 1e-9), number, -1) for number in wanted)
        self._steps: dict[str, list[tuple[int, int, float]]] = {}
        while agenda:
            cost, number, position = heapq.heappop(agenda)
            if (lhs := pcfg.productions[number][0]) not in self._steps:
                for user, at in users[lhs]:
                    heapq.heappush(agenda, (min(cost * chances[user], -1e-300), user, at))
            self._steps.setdefault(lhs, []).append((number, position, -cost))
        self.is_possible = grammar.start in self._steps

    def draw(self, numbers: Sequence[int], most_words: int = MAX_SENTENCE_WORDS) -> Derivations:
        spines = [self._spine(random.Random(number)) for number in numbers]
        return self._sampler.draw(numbers, 1, spines=spines, most_words=most_words)

    def _spine(self, dice: random.Random) -> Spine:
        symbol, spine = self._pcfg.grammar.start, list[tuple[int, int]]()
        while not spine or spine[-1][1] >= 0:
            steps = self._steps[symbol]
            options = steps if len(spine) < _LONGEST_DETOUR else steps[:1]
            ((number, position, _),) = dice.choices(options, [each[2] for each in options])
            spine.append((number, position))
            symbol = self._pcfg.productions[number][1][position] if position >= 0 else symbol
        return spine
