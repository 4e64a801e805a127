"""Holes: the (symbol, span) pairs that would complete a parse if only they were there."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.engine import jit, kernels
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Flags, Floats
from workbench.engine.work import checkpoint
from workbench.grammar.model import Production
from workbench.grammar.sentences import Words

MOST_DENSE_CELLS = 15_000_000

Spans = NDArray[np.float32]


def fits(parser: Parser, words: Words) -> bool:
    return (len(words) + 1) ** 2 * len(parser.closure.tables.level) <= MOST_DENSE_CELLS


class Holes:
    """For each symbol that has any, a [begin, end] matrix of inside or outside probabilities."""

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
        self.parses = bool(inside[0, -1, 0])

        names, nonterminals = parser.pcfg.names, len(parser.pcfg.nonterminal_ids)
        self.inside = _by_name(names, inside[:, :, :nonterminals])
        self.outside = _by_name(names, outside[:, :, closure.entry[: len(names)]])
        for at, word in enumerate(words):
            if word not in parser.pcfg.nonterminal_ids:
                self.inside.setdefault(word, np.zeros((size, size)))[at, at + 1] = 1.0


def _by_name(names: list[str], scores: Floats) -> dict[str, Floats]:
    present = np.flatnonzero(scores.any(axis=(0, 1)))
    return dict(zip([names[s] for s in present], scores.transpose(2, 0, 1)[present], strict=True))


class HoleIndex:
    """Tells, for many sentences at once, which would gain a parse from one use of a new rule."""

    def __init__(self, sentences: Sequence[Holes]) -> None:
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
            self._wanted[lhs] = self._stacked([each.outside.get(lhs) for each in self._sentences])
        return np.asarray(np.einsum("sij,sij->s", self._wanted[lhs], self._spans(rhs)) > 0)

    def _spans(self, rhs: tuple[str, ...]) -> Spans:
        if rhs not in self._built:
            if len(rhs) == 1:
                spans = self._stacked([each.inside.get(rhs[0]) for each in self._sentences])
            else:
                spans = self._spans(rhs[:-1]) @ self._spans(rhs[-1:])
            self._built[rhs] = spans
        return self._built[rhs]

    def _stacked(self, matrices: list[Floats | None]) -> Spans:
        stack = np.zeros((len(matrices), self._size, self._size), np.float32)
        for layer, matrix in zip(stack, matrices, strict=True):
            if matrix is not None:
                layer[: len(matrix), : len(matrix)] = matrix > 0
        return stack
