"""The CKY table of a sentence under S1, as textbooks fill it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.analysis.scores import finite
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span, Tree
from workbench.render.text import table_lines
from workbench.render.triangle import Triangle
from workbench.support.progress import checkpoint
from workbench.support.wording import show_probability
from workbench.team.folder import Team

if TYPE_CHECKING:
    from workbench.analysis.parses import PhraseChart
    from workbench.engine.parser import Parser

COLUMNS = ("Symbol", ">Best", ">Inside", ">Outside", ">In parse", "Backpointer")
LEGEND = (
    "Best: its best tree, which CKY keeps. Inside: the sum of all its trees.",
    "Outside: the sentence around it. In parse: the chance that it is used.",
)
_MOST_IN_A_CELL = 6


class Child(NamedTuple):
    """One part of a backpointer: a symbol or a word, over a span."""

    symbol: str
    begin: int
    end: int
    is_word: bool


@dataclass(frozen=True, slots=True)
class ChartEntry:
    """One symbol over the words from `begin` up to `end`."""

    symbol: str
    begin: int
    end: int
    log2_best: float
    log2_inside: float
    log2_outside: float
    chance: float | None
    """That the phrase is in the parse. None if the sentence has no parse."""
    in_best_parse: bool
    _phrases: "PhraseChart" = field(repr=False, compare=False)

    @property
    def tree(self) -> Tree:
        """Its best one. A large grammar has far too many entries to build them all beforehand."""
        return self._phrases.tree(self.symbol, self.begin, self.end)

    @property
    def best(self) -> float:
        return 2**self.log2_best

    @property
    def inside(self) -> float:
        return 2**self.log2_inside

    @property
    def outside(self) -> float:
        return 2**self.log2_outside

    @property
    def backpointer(self) -> list[Child]:
        pcfg = self._phrases.chart.closure.pcfg
        node = pcfg.symbol_id(self.symbol), self.begin, self.end
        return [
            Child(self._phrases.words[begin], begin, end, True)
            if pcfg.is_word(symbol)
            else Child(pcfg.names[symbol], begin, end, False)
            for symbol, begin, end in self._phrases.forest.best_children(node)
        ]

    @property
    def starred(self) -> str:
        return self.symbol + "*" * self.in_best_parse

    def row(self) -> list[str]:
        """Under `COLUMNS`."""
        figures = map(show_probability, (self.log2_best, self.log2_inside, self.log2_outside))
        chance = "-" if self.chance is None else f"{100 * self.chance:.3g}%"
        parts = (
            c.symbol if c.is_word else f"{c.symbol} {c.begin}-{c.end}" for c in self.backpointer
        )
        return [self.starred, *figures, chance, " + ".join(parts)]

    def as_json(self) -> dict[str, Any]:
        return {
            "symbol": self.symbol,
            "begin": self.begin,
            "end": self.end,
            "best": self.best,
            "inside": self.inside,
            "outside": self.outside,
            "chance": self.chance,
            "log2_best": self.log2_best,
            "log2_inside": self.log2_inside,
            "log2_outside": finite(self.log2_outside),
            "in_best_parse": self.in_best_parse,
            "backpointer": [child._asdict() for child in self.backpointer],
        }


@dataclass(frozen=True, repr=False)
class CkyTable:
    """`table[0, 2]["NP"]` is the NP over the first two words."""

    words: Words
    cells: dict[Span, dict[str, ChartEntry]]
    """Shortest span first. In a cell, the best parse's symbols come first."""

    def __getitem__(self, span: Span) -> dict[str, ChartEntry]:
        return self.cells[span]

    def __iter__(self) -> Iterator[ChartEntry]:
        return (entry for cell in self.cells.values() for entry in cell.values())

    @cached_property
    def _labels(self) -> dict[Span, list[tuple[str, str]]]:
        return {
            span: [(e.starred, show_probability(e.log2_best)) for e in cell.values()]
            for span, cell in self.cells.items()
        }

    def triangle(self, width: int, depth: int = _MOST_IN_A_CELL, *, ruled: bool = True) -> Triangle:
        """With best probabilities, where they fit the width. `depth` is a cell's most lines."""
        return Triangle(self.words, self._labels, width, depth, ruled=ruled)

    def lines(self, width: int) -> list[str]:
        rows = ([f"{entry.begin}-{entry.end}", *entry.row()] for entry in self)
        table = table_lines(["Span", *COLUMNS], rows)
        return [*self.triangle(width).lines(), "", *table, "", *LEGEND, "* is in the best parse."]

    def __repr__(self) -> str:
        return "\n".join(self.triangle(120).lines())


def cky_table(
    team: Team, words: Words, start: str | None = None, parser: "Parser | None" = None
) -> CkyTable:
    from workbench.analysis.parses import PhraseChart
    from workbench.engine.outside import Outside

    phrases = PhraseChart(team, words, parser)
    phrases.require_few()
    symbol_id = phrases.chart.closure.pcfg.symbol_id
    outside = Outside(phrases.chart, symbol_id(start or team.s1.start))
    best = phrases.forest.best(start)
    chosen = {(node.label, span) for node, span in best.tree.spans().items()} if best else set()

    def entries(span: Span) -> Iterator[ChartEntry]:
        checkpoint("Filling the chart", span[1] - span[0], len(words))
        for symbol, (inside, viterbi) in phrases.symbols(*span).items():
            log2_outside, chance = outside.use(symbol_id(symbol), *span)
            yield ChartEntry(
                symbol,
                span[0],
                span[1],
                viterbi,
                inside,
                log2_outside,
                chance if best else None,
                (symbol, span) in chosen,
                phrases,
            )

    def rank(entry: ChartEntry) -> tuple[bool, bool, float]:
        return not entry.in_best_parse, entry.log2_outside == -math.inf, -entry.log2_best

    cells = {
        span: {e.symbol: e for e in sorted(entries(span), key=rank)} for span in phrases.spans()
    }
    return CkyTable(words, cells)
