"""The order in which a sentence's phrases leave the agenda, under best-first and A* search.

No rule raises a priority, so each phrase leaves with its best probability, and they leave in order
of priority. That order can therefore be read off the chart, without running the search again.
"""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.parses import PhraseChart
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Floats, Pcfg
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.render.text import table_lines
from workbench.support.wording import show_probability
from workbench.team.folder import Team

_TIE_PLACES = 9
"""Priorities that differ only by rounding are ties."""


class AgendaItem(NamedTuple):
    """One symbol over the words from `begin` up to `end`."""

    symbol: str
    begin: int
    end: int
    log2_best: float
    log2_priority: float

    def cells(self) -> list[str]:
        return [f"{self.symbol} {self.begin}-{self.end}", show_probability(self.log2_priority)]


@dataclass(frozen=True, repr=False)
class Agenda:
    """Each list ends with the whole sentence, or has every phrase if there is no parse."""

    best_first: list[AgendaItem]
    a_star: list[AgendaItem]
    cky: int
    """The number of phrases in CKY's table."""
    tree: Tree | None

    def as_json(self) -> dict[str, Any]:
        orders = {"best_first": self.best_first, "a_star": self.a_star}
        items = {name: [each._asdict() for each in order] for name, order in orders.items()}
        return items | {"cky": self.cky, "tree": self.tree.penn() if self.tree else None}

    def __repr__(self) -> str:
        both = (map(AgendaItem.cells, order) for order in (self.best_first, self.a_star))
        rows = enumerate(zip_longest(*both, fillvalue=["", ""]), 1)
        headings = [">Step", "Best-first", ">Priority", "A*", ">Priority"]
        sizes = f"best-first {len(self.best_first):,}, A* {len(self.a_star):,}, CKY {self.cky:,}"
        table = table_lines(headings, ([str(step), *one, *other] for step, (one, other) in rows))
        return "\n".join([*table, "", f"Phrases: {sizes}", f"Best parse: {self.tree or 'none'}"])


def _word_bounds(pcfg: Pcfg) -> Floats:
    """By symbol number, the log2 of a word's best rule. A rule's words share it equally."""
    is_word = pcfg.word_flags[pcfg.rhs] & (pcfg.probabilities[pcfg.rhs_owner] > 0)
    owner, bounds = pcfg.rhs_owner[is_word], np.full(pcfg.symbol_count + 1, -np.inf)
    shares = np.log2(pcfg.probabilities[owner]) / np.bincount(owner)[owner]
    np.maximum.at(bounds, pcfg.rhs[is_word], shares)
    return np.where(bounds > -np.inf, bounds, 0.0)


def agenda_of(team: Team, words: Words, start: str | None, parser: Parser) -> Agenda:
    """A* multiplies a phrase's probability by the best rule of each word outside it."""
    phrases = PhraseChart(team, words, parser)
    phrases.require_few()
    before = np.append(0, np.cumsum(_word_bounds(parser.pcfg)[parser.word_ids([words])])).tolist()
    names, goal = parser.pcfg.names, (start or parser.pcfg.grammar.start, 0, len(words))
    plain, informed = list[AgendaItem](), list[AgendaItem]()
    for begin, end in phrases.spans():  # Shortest first and children first, which breaks ties.
        shown, outside = phrases.symbols(begin, end), before[begin] + before[-1] - before[end]
        for symbol in phrases.chart.items(begin, end)["symbol"].tolist():
            if symbol < len(parser.pcfg.nonterminal_ids) and names[symbol] in shown:
                best = shown[names[symbol]].log2_best
                plain.append(AgendaItem(names[symbol], begin, end, best, best))
                informed.append(AgendaItem(names[symbol], begin, end, best, best + outside))

    def until_the_goal(items: list[AgendaItem]) -> list[AgendaItem]:
        order = sorted(items, key=lambda item: -round(item.log2_priority, _TIE_PLACES))
        return order[: next((n for n, item in enumerate(order, 1) if item[:3] == goal), None)]

    parse = phrases.forest.best(start)
    return Agenda(until_the_goal(plain), until_the_goal(informed), len(plain), parse and parse.tree)
