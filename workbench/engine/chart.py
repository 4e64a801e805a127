"""The filled chart of one sentence."""

import math
import mmap
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine import kernels
from workbench.engine.closure import Closure
from workbench.engine.kernels import Cells, Records, Tables
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CHART_BYTES

_LARGE_BYTES = 2_000_000


class Score(NamedTuple):
    """Minus infinity where there is no parse."""

    log2_prob: float
    log2_best: float

    @property
    def parses(self) -> bool:
        return self.log2_prob > -math.inf


NO_PARSE = Score(-math.inf, -math.inf)


def too_big(length: int) -> InputError:
    return InputError(
        f"A sentence of {length:,} words has too many possible phrases under this grammar to fit "
        f"in the limit of {MAX_CHART_BYTES // 10**6} MB. Shorten the sentence."
    )


def room_for(count: int, kind: np.dtype[np.void]) -> Records:
    """Pages that are never written cost no memory.

    A large array gets a mapping of its own, because the heap would keep the pages it wrote.
    """
    if (size := count * kind.itemsize) < _LARGE_BYTES:
        return np.empty(count, kind)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind)


def allocate(tables: Tables, length: int) -> Cells:
    """Room for the worst case."""
    symbols, cell_count = len(tables.level), length * (length + 1) // 2
    room = (MAX_CHART_BYTES - 4 * length * symbols) // kernels.ITEM.itemsize
    if room < cell_count:
        raise too_big(length)
    return Cells(
        room_for(1 + min(room, cell_count * symbols), kernels.ITEM),
        np.ones(cell_count + 1, np.int32),
        np.zeros((length, symbols), np.int32),
        np.zeros(symbols, kernels.TOTAL),
        np.full(tables.levels, -1),
        np.zeros(length, np.int64),
    )


@dataclass(frozen=True, eq=False)
class Chart:
    """Spans run between words: (0, 1) is the first word, and (2, 2) is empty."""

    closure: Closure
    words: Words
    cells: Cells

    @property
    def phrase_count(self) -> int:
        """Of the user's own nonterminals, over all spans."""
        symbols = self.cells.items["symbol"][1 : self.cells.start[-1]]
        return int((symbols < len(self.closure.pcfg.nonterminal_ids)).sum())

    @property
    def steps(self) -> int:
        """At most so many rules were tried: each item's, for every span that it could begin."""
        rules, cells, length = (
            np.diff(self.closure.tables.binary_start),
            self.cells,
            len(self.words),
        )
        tried = np.append(0, np.cumsum(rules[cells.items["symbol"][1 : cells.start[-1]]]))
        ends = np.arange(1, length + 1)
        return int(np.diff(tried[cells.start - 1]) @ np.repeat(length - ends, ends))

    def items(self, begin: int, end: int) -> Records:
        """The raw items over a span that is not empty: words, helpers and twins too."""
        cell = end * (end + 1) // 2 - 1 - begin
        return self.cells.items[self.cells.start[cell] : self.cells.start[cell + 1]]

    def symbols(self, begin: int, end: int) -> dict[str, Score]:
        """The user's own nonterminals over a span, most probable first."""
        pcfg = self.closure.pcfg
        found = [
            (pcfg.names[item["symbol"]], _score(item))
            for item in self.items(begin, end)
            if item["symbol"] < len(pcfg.nonterminal_ids)
        ]
        return dict(sorted(found, key=lambda pair: -pair[1].log2_prob))

    def score(self, symbol: int, begin: int, end: int) -> Score:
        if begin == end:
            empty = self.closure.empty[symbol]
            return Score(math.log2(empty), self.closure.best_empty[symbol]) if empty else NO_PARSE
        index = self.index(symbol, begin, end)
        return _score(self.cells.items[index]) if index else NO_PARSE

    def index(self, symbol: int, begin: int, end: int) -> int:
        """Of the symbol's item over a span that is not empty, or 0."""
        return kernels.find(self.cells.items, self.cells.start, symbol, begin, end)


def _score(item: Records) -> Score:
    log2_prob = math.log2(item["mantissa"]) - kernels.SCALE_BITS * int(item["scale"])
    return Score(log2_prob, float(item["best"]))
