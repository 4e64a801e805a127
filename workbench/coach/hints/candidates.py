"""Finds and ranks rules that fill a sentence's holes with phrases from its chart."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach.hints.holes import HoleIndex, Holes, Outline, fits
from workbench.coach.hints.ranking import BEST_PAIRING, WEIGHTS, Features, Habits, score
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import Floats
from workbench.grammar.model import Production, is_punctuation
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint
from workbench.team.folder import Team

_MOST_TILES = 4
_TILES_PER_SPAN = 12
_TILINGS_KEPT = 30
_HOLES_PER_SPAN = 40
_SHORTLIST = 500
_SAMENESS = 0.5
_BORROWED = 100
_INDEXED_SENTENCES = 60
_INDEX_BUDGET = 100_000
"""Sentences times rules: a very large grammar gets a smaller index."""
_LONGEST_INDEXED = 16

Span = tuple[int, int]
Tiling = tuple[float, float, tuple[str, ...]]
"""A score, a log probability and the symbols."""


class RuleFinder:
    """Searches the grammar's own phrases, and knows no English."""

    def __init__(self, team: Team) -> None:
        self.team, self.vocabulary = team, Vocabulary(team)
        self._parser, self._habits = parser_of(team.s1), Habits(self.vocabulary)
        # A start symbol that only chooses S1 has no place in a new rule.
        start_rules = {rule.rhs for rule in team.s1.by_lhs.get(team.s1.start, ())}
        self._chooser = team.s1.start if start_rules == {("S1",)} else None

    def can_search(self, words: Words) -> bool:
        return bool(words) and fits(self._parser, words)

    @cached_property
    def _dev(self) -> list[Outline]:
        return [each.outline for each in self._holes(s.words for s in self.team.sentences)]

    def _holes(self, sentences: Iterable[Words]) -> Iterator[Holes]:
        short = [w for w in sentences if len(w) <= _LONGEST_INDEXED and self.can_search(w)]
        affordable = max(3, _INDEX_BUDGET // len(self.team.s1.rules))
        return (Holes(self._parser, w) for w in short[: min(_INDEXED_SENTENCES, affordable)])

    def ranked(
        self, words: Words, helpers: Sequence[Words] = ()
    ) -> list[tuple[Production, float, bool]]:
        """Best first, with scores, and whether each surely completes a parse.

        Rules that mend `helpers` or other dev sentences join if they apply here.

        Those are how a rule is found that this sentence needs twice, or needs among others.
        """
        target = Holes(self._parser, words)
        found = self._fillings(target, _SHORTLIST)
        failing = sorted(
            (each for each in self._dev if not each.parses and each.words != words),
            key=lambda each: (-len(set(each.words[:-1]) & set(words)), len(each.words)),
        )
        borrowed: dict[Production, float] = {}
        for other in chain(self._holes(helpers), self._holes(each.words for each in failing[:6])):
            fillings = self._fillings(other, _BORROWED)
            borrowed |= {
                p: value
                for p, value in fillings.items()
                if p not in found and target.outline.has(p[1])
            }
        dev = HoleIndex(self._dev)
        ranked = []
        for production, log_probability in (found | borrowed).items():
            checkpoint()
            gaining = dev.gains_a_parse(production)
            fixed = (gaining & ~dev.parses).sum()
            features = self._habits.features(production) | {
                "log_probability": log_probability,
                "needs_several_uses": production in borrowed,
                "failing_fixed": math.log1p(fixed),
                "other_failing_share": fixed / max(1, (~dev.parses).sum()),
                "extra_parses": math.log1p((gaining & dev.parses).sum()),
            }
            ranked.append((production, features))
        ranked = _varied(sorted(ranked, key=lambda pair: -score(pair[1])))
        return [(each, score(features), each in found) for each, features in ranked]

    def _fillings(self, holes: Holes, most: int) -> dict[Production, float]:
        """The most promising rules, each with its parse's log probability against the likeliest."""
        wanted = self._best_by_span(holes.outside, self._lhs_scores, _HOLES_PER_SPAN)
        tilings = self._tilings(holes) if wanted else {}

        def filled(
            hole: Tiling, tilings: list[Tiling]
        ) -> Iterator[tuple[float, float, Production]]:
            return (
                (hole[0] + value, hole[1] + log, (hole[2][0], rhs)) for value, log, rhs in tilings
            )

        candidates = (
            filled(hole, tilings[span]) for span in tilings for hole in wanted.get(span, ())
        )
        best: dict[Production, tuple[float, float]] = {}
        leaders: list[float] = []
        for value, log, production in heapq.merge(*candidates, reverse=True):
            to_beat = leaders[0] if len(leaders) == most else -math.inf
            if value + BEST_PAIRING < to_beat:
                break
            if value + self._habits.most_for_pairing(production) < to_beat:
                continue
            lhs, rhs = production
            if production not in best and rhs != (lhs,) and production not in self.team.s1.sources:
                checkpoint()
                value += score(self._habits.of_pairing(production))
                best[production] = value, log
                (heapq.heappush if len(leaders) < most else heapq.heappushpop)(leaders, value)
        kept = heapq.nlargest(most, best, key=best.__getitem__)
        likeliest = max((best[production][1] for production in kept), default=0.0)
        return {production: best[production][1] - likeliest for production in kept}

    def _best_by_span(self, chances: Floats, scores: Floats, most: int) -> dict[Span, list[Tiling]]:
        """Single symbols, by their own scores and their chances there."""
        names, found = self._parser.pcfg.names, dict[Span, list[Tiling]]()
        for begin, end in np.argwhere(chances.any(axis=2)).tolist():
            symbols = np.flatnonzero((chances[begin, end] > 0) & (scores > -np.inf))
            logs = np.log(chances[begin, end, symbols])
            values = scores[symbols] + WEIGHTS["log_probability"] * logs
            if best := np.argsort(-values, kind="stable")[:most].tolist():
                found[begin, end] = [
                    (values.item(i), logs.item(i), (names[symbols[i]],)) for i in best
                ]
        return found

    @cached_property
    def _lhs_scores(self) -> Floats:
        names, of_lhs = self._parser.pcfg.names, self._habits.of_lhs
        return np.array([score(of_lhs(s)) if self._takes_rules(s) else -np.inf for s in names])

    @cached_property
    def _tile_scores(self) -> Floats:
        return np.array(list(map(self._tile_score, self._parser.pcfg.nonterminal_ids)))

    def _tile_score(self, symbol: str) -> float:
        is_barred = symbol in self.vocabulary.not_for_s1 or symbol == self._chooser
        return -np.inf if is_barred else score(self._habits.of_symbol(symbol))

    def _takes_rules(self, symbol: str) -> bool:
        if symbol in self.team.s1.nonterminals:
            return symbol != self._chooser
        # A symbol whose rules are yet to be written counts as a word until then.
        allowed = self.team.allowed_words
        stranger = symbol not in allowed if allowed else symbol[0].isupper()
        return stranger and symbol.isprintable() and (symbol,) not in self._tagged_words

    @cached_property
    def _tagged_words(self) -> set[Words]:
        s1 = self.team.s1
        return {(word,) for tag in s1.tags for rule in s1.by_lhs[tag] for word in rule.rhs}

    def _tilings(self, holes: Holes) -> dict[Span, list[Tiling]]:
        """For each span, the best few ways to cover it with one to four symbols, best first."""
        tiles = self._best_by_span(holes.inside, self._tile_scores, _TILES_PER_SPAN)
        for at, word in enumerate(holes.words):
            if word not in self.team.s1.nonterminals and (own := self._tile_score(word)) > -np.inf:
                tiles.setdefault((at, at + 1), []).append((own, 0.0, (word,)))
        tiles = {span: heapq.nlargest(_TILES_PER_SPAN, own) for span, own in tiles.items()}
        found, layer = {span: list(own) for span, own in tiles.items()}, tiles
        bonus, known = WEIGHTS["known_neighbours"], self._habits.are_neighbours
        last = len(holes.words)
        stop = (
            {(last - 1, last): tiles.get((last - 1, last), [])}
            if is_punctuation(holes.words[-1])
            else {}
        )
        for addable in [*[tiles] * (_MOST_TILES - 1), stop]:  # The full stop is not counted.
            longer: dict[Span, list[Tiling]] = defaultdict(list)
            for (begin, split), heads in layer.items():
                checkpoint()
                for end in range(split + 1, len(holes.words) + 1):
                    longer[begin, end] += [
                        (value + more + bonus * known(rhs[-1], tail[0]), log + extra, rhs + tail)
                        for more, extra, tail in addable.get((split, end), ())
                        for value, log, rhs in heads
                    ]
            layer = {span: heapq.nlargest(_TILINGS_KEPT, own) for span, own in longer.items()}
            for (begin, end), kept in layer.items():
                whole = end - begin >= max(3, len(holes.words) - 1) and begin == 0
                usable = (each for each in kept if not self._spells_out(each[2], whole))
                found.setdefault((begin, end), []).extend(usable)
        return {span: sorted(own, reverse=True) for span, own in found.items()}

    def _spells_out(self, rhs: tuple[str, ...], whole_sentence: bool) -> bool:
        """Mostly words, or a whole sentence word by word with not one phrase in it."""
        s1 = self.team.s1
        symbols = [symbol for symbol in rhs if symbol in s1.nonterminals]
        mostly_words = sum(not is_punctuation(symbol) for symbol in rhs) > 2 * len(symbols)
        return mostly_words or not symbols or (whole_sentence and s1.tags.issuperset(symbols))


def _varied(ranked: list[tuple[Production, Features]]) -> list[tuple[Production, Features]]:
    """Five variants of one idea are one suggestion, so a rule like a better one moves down."""
    seen: Counter[tuple[object, ...]] = Counter()
    adjusted = {}
    for (lhs, rhs), features in ranked:
        ideas = [(lhs,), (rhs,), (lhs, len(rhs))]
        adjusted[lhs, rhs] = score(features) - _SAMENESS * sum(math.log1p(seen[i]) for i in ideas)
        seen.update(ideas)
    return sorted(ranked, key=lambda pair: -adjusted[pair[0]])
