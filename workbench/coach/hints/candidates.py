"""Finds rules that fill a hole in a sentence's chart with phrases that the chart has.

A hole is a symbol and a span that would complete a parse, if only that phrase were there.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.hints.likeness import WEIGHTS, Features, Habits, score
from workbench.coach.textbook import sentence_symbol
from workbench.engine import jit, kernels
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import Floats
from workbench.grammar.model import Production, is_punctuation
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span
from workbench.support.limits import MAX_DENSE_CELLS
from workbench.support.progress import checkpoint
from workbench.team.folder import Team

Tiling = tuple[float, float, tuple[str, ...]]
"""A score, a log probability and the symbols."""


class RuleFinder:
    """Searches the grammar's own phrases, and knows no English."""

    def __init__(self, team: Team) -> None:
        vocabulary, self._s1, self._parser = Vocabulary(team), team.s1, parser_of(team.s1)
        habits = self._habits = Habits(vocabulary)
        root, symbols = sentence_symbol(team.s1), self._parser.pcfg.nonterminal_ids
        self._root = root
        chooser = {team.s1.start} - {root}
        # A whole sentence, with its full stop, has no place inside another.
        barred = vocabulary.not_for_s1 | chooser | {root}
        self._tile_scores = np.array(
            [-np.inf if s in barred else score(habits.of_symbol(s)) for s in symbols]
        )
        # A symbol whose rules are yet to be written counts as a word until then.
        tagged = {word for tag in team.s1.tags for r in team.s1.by_lhs[tag] for word in r.rhs}
        takers = (symbols.keys() - chooser) | (team.s1.words.keys() - vocabulary.words - tagged)
        names = self._parser.pcfg.names
        self._lhs_scores = np.array(
            [score(habits.of_lhs(s)) if s in takers else -np.inf for s in names]
        )

    def fillings(self, words: Words) -> dict[Production, Features]:
        """Each would complete a parse, if it were used once."""
        if not (chances := inside_and_outside(self._parser, words)):
            return {}
        holes = self._best_by_span(chances[1], self._lhs_scores, policy.TILINGS)
        tilings = self._tilings(words, chances[0]) if holes else {}

        def filled(hole: Tiling, span: Span) -> Iterator[tuple[float, float, Production]]:
            return (
                (hole[0] + x, hole[1] + log, (hole[2][0], rhs)) for x, log, rhs in tilings[span]
            )

        everywhere = (filled(hole, span) for span in tilings for hole in holes.get(span, ()))
        found: dict[Production, Features] = {}
        for _, log, rule in islice(heapq.merge(*everywhere, reverse=True), policy.RULES_SCORED):
            if rule not in found and self._is_sensible(rule):
                found[rule] = self._habits.features(rule) | {"log_probability": log}
        likeliest = max((each["log_probability"] for each in found.values()), default=0.0)
        return {
            r: own | {"log_probability": own["log_probability"] - likeliest}
            for r, own in found.items()
        }

    def _is_sensible(self, rule: Production) -> bool:
        """Not a rule that only spells the words out."""
        (lhs, rhs), s1 = rule, self._s1
        symbols = sum(symbol in s1.nonterminals for symbol in rhs)
        is_one_word = len(rhs) == 1 and not symbols
        mostly_words = not symbols or sum(not is_punctuation(s) for s in rhs) > 2 * symbols
        word_by_word = lhs == self._root and len(rhs) > 3 and s1.tags >= s1.by_lhs.keys() & rhs
        is_new = rule not in s1.sources and rhs != (lhs,)
        return is_new and (is_one_word or not (mostly_words or word_by_word))

    def _best_by_span(self, chances: Floats, scores: Floats, most: int) -> dict[Span, list[Tiling]]:
        """Single symbols, by their own scores and their chances there."""
        names, found = self._parser.pcfg.names, defaultdict[Span, list[Tiling]](list)
        for begin, end, symbol in np.argwhere((chances > 0) & (scores > -np.inf)).tolist():
            log = math.log(chances.item(begin, end, symbol))
            value = scores.item(symbol) + WEIGHTS["log_probability"] * log
            found[begin, end].append((value, log, (names[symbol],)))
        return {span: heapq.nlargest(most, own) for span, own in found.items()}

    def _tilings(self, words: Words, inside: Floats) -> dict[Span, list[Tiling]]:
        """For each span, the best few ways to cover it with some symbols, best first."""
        tiles = self._best_by_span(inside, self._tile_scores, policy.TILES)
        for at, word in enumerate(words):
            if word not in self._s1.nonterminals:
                own = score(self._habits.of_symbol(word)), 0.0, (word,)
                tiles.setdefault((at, at + 1), []).append(own)
        found, layer = defaultdict(list, {span: [*own] for span, own in tiles.items()}), tiles
        bonus, known = WEIGHTS["known_neighbours"], self._habits.neighbours
        for _ in range(policy.LONGEST_RULE_FOUND - 1):
            longer: dict[Span, list[Tiling]] = defaultdict(list)
            for (begin, split), heads in layer.items():
                checkpoint()
                for end in range(split + 1, len(words) + 1):
                    longer[begin, end] += [
                        (
                            value + more + bonus * ((rhs[-1], tail[0]) in known),
                            log + extra,
                            rhs + tail,
                        )
                        for more, extra, tail in tiles.get((split, end), ())
                        for value, log, rhs in heads
                    ]
            layer = {span: heapq.nlargest(policy.TILINGS, own) for span, own in longer.items()}
            for span, kept in layer.items():
                found[span] += kept
        return {span: sorted(own, reverse=True) for span, own in found.items()}


def inside_and_outside(parser: Parser, words: Words) -> tuple[Floats, Floats] | None:
    """Both by begin, end and symbol. None if they would take too much room."""
    closure, size = parser.closure, len(words) + 1
    if not words or size**2 * len(closure.tables.level) > MAX_DENSE_CELLS:
        return None
    jit.compile_kernels()
    cells = parser.chart(words, every_phrase=True).cells
    inside, outside = np.zeros((2, size, size, len(closure.tables.level)))
    (ends, from_last), counts = np.tril_indices(size, -1), np.diff(cells.start)
    items = cells.items[1 : cells.start[-1]]
    where = np.repeat(ends - 1 - from_last, counts), np.repeat(ends, counts), items["symbol"]
    inside[where] = np.ldexp(items["mantissa"], -kernels.SCALE_BITS * items["scale"])
    kernels.fill_outside(closure.tables, np.argsort(-closure.tables.level), inside, outside)
    own, entries = len(parser.pcfg.nonterminal_ids), closure.entry[: len(parser.pcfg.names)]
    return inside[:, :, :own], outside[:, :, entries]
