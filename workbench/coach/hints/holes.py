"""Holes: the (symbol, span) pairs that would complete a parse if only they were there."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine import jit, kernels
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Flags, Pcfg
from workbench.grammar.model import Production
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint

MOST_DENSE_CELLS = 15_000_000

Spans = NDArray[np.float32]


def fits(parser: Parser, words: Words) -> bool:
    return (len(words) + 1) ** 2 * len(parser.closure.tables.level) <= MOST_DENSE_CELLS


class Outline(NamedTuple):
    """Only where a sentence's phrases and holes are, which takes far less room."""

    pcfg: Pcfg
    words: Words
    inside: Flags
    outside: Flags

    @property
    def parses(self) -> bool:
        return bool(self.inside[0, -1, 0])

    def phrases(self, symbol: str) -> Flags:
        """[begin, end]. Any word can be named by a new rule, even one that the grammar lacks."""
        if symbol in self.pcfg.nonterminal_ids:
            return self.inside[:, :, self.pcfg.nonterminal_ids[symbol]]
        return np.diag([word == symbol for word in self.words], 1)

    def holes(self, symbol: str) -> Flags:
        number = self.pcfg.nonterminal_ids.get(symbol, self.pcfg.word_ids.get(symbol))
        return np.zeros((0, 0), np.bool_) if number is None else self.outside[:, :, number]

    def has(self, rhs: tuple[str, ...]) -> bool:
        """Whether these symbols stand side by side somewhere."""
        ends = np.ones(len(self.words) + 1, np.bool_)
        for symbol in rhs:
            ends = ends @ self.phrases(symbol)
        return bool(ends.any())


class Holes:
    """Inside and outside probabilities, [begin, end, symbol], of one sentence."""

    def __init__(self, parser: Parser, words: Words) -> None:
        checkpoint()
        jit.compile_kernels()
        self.words = words
        chart, closure, size = (
            parser.chart(words, every_phrase=True),
            parser.closure,
            len(words) + 1,
        )
        inside, outside = np.zeros((2, size, size, len(closure.tables.level)))
        ends, from_last = np.tril_indices(size, -1)
        counts = np.diff(chart.cells.start)
        items = chart.cells.items[1 : chart.cells.start[-1]]
        where = np.repeat(ends - 1 - from_last, counts), np.repeat(ends, counts), items["symbol"]
        inside[where] = np.ldexp(items["mantissa"], -kernels.SCALE_BITS * items["scale"])
        kernels.fill_outside(closure.tables, np.argsort(-closure.tables.level), inside, outside)

        pcfg = parser.pcfg
        self.inside = inside[:, :, : len(pcfg.nonterminal_ids)]
        self.outside = outside[:, :, closure.entry[: len(pcfg.names)]]
        self.outline = Outline(pcfg, words, self.inside > 0, self.outside > 0)


class HoleIndex:
    """Tells, for many sentences at once, which would gain a parse from one use of a new rule."""

    def __init__(self, sentences: Sequence[Outline]) -> None:
        self._sentences = sentences
        self._size = max((len(each.words) for each in sentences), default=0) + 1
        self._built: dict[tuple[str, ...], Spans] = {}
        self._wanted: dict[str, Spans] = {}

    @cached_property
    def parses(self) -> Flags:
        return np.array([each.parses for each in self._sentences], np.bool_)

    def gains_a_parse(self, production: Production) -> Flags:
        lhs, rhs = production
        if lhs not in self._wanted:
            self._wanted[lhs] = self._stacked([each.holes(lhs) for each in self._sentences])
        return np.asarray(np.einsum("sij,sij->s", self._wanted[lhs], self._spans(rhs)) > 0)

    def _spans(self, rhs: tuple[str, ...]) -> Spans:
        if rhs not in self._built:
            if len(rhs) == 1:
                spans = self._stacked([each.phrases(rhs[0]) for each in self._sentences])
            else:
                spans = self._spans(rhs[:-1]) @ self._spans(rhs[-1:])
            self._built[rhs] = spans
        return self._built[rhs]

    def _stacked(self, matrices: list[Flags]) -> Spans:
        stack = np.zeros((len(matrices), self._size, self._size), np.float32)
        for layer, matrix in zip(stack, matrices, strict=True):
            layer[: len(matrix), : len(matrix)] = matrix
        return stack
