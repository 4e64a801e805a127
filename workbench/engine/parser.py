"""Scores and charts for sentences."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import chain, repeat

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart, Score, allocate, too_big
from workbench.engine.closure import Closure
from workbench.engine.derivations import Derivations
from workbench.engine.kernels import Tables
from workbench.engine.pcfg import NONE, Flags, Floats, Ints, for_recent_grammars, pcfg_of
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Sentence, Words, too_long
from workbench.support.errors import BrokenFiles
from workbench.support.limits import MAX_TREE_NODES
from workbench.support.progress import checkpoint

_LONG_SENTENCE = 60
"""Longer sentences are parsed a word at a time, so that they can be cancelled."""
_HUGE_TABLE = 100_000
"""With more edges, every sentence is."""
_BATCH, _LARGE_TABLE = 500, 3_000
_SECONDS_A_WORD = 2e-4


class Parser:
    """The exact parser of one grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self.pcfg = pcfg_of(grammar)
        self.closure = Closure(self.pcfg)
        self._longest_short = _LONG_SENTENCE if len(self.closure.tables.binary) < _HUGE_TABLE else 0

    def reweighted(self, weights: Floats) -> "Parser":
        """With new weights for the grammar's rules, and far sooner than a new parser."""
        other = copy(self)
        other.pcfg = self.pcfg.reweighted(weights)
        other.closure = self.closure.reweighted(other.pcfg)
        return other

    @property
    def _without_lookahead(self) -> Tables:
        tables = self.closure.tables
        return tables._replace(follow=~np.zeros_like(tables.follow))

    def chart(self, words: Words, *, every_phrase: bool = False) -> Chart:
        """By default, phrases that cannot be part of a whole sentence may be absent."""
        if problem := too_long(Sentence(words)):
            raise BrokenFiles([problem])
        tables = self._without_lookahead if every_phrase else self.closure.tables
        cells, ids = allocate(tables, len(words)), self.word_ids([words])
        is_long = len(words) > self._longest_short
        step = 1 if is_long or not jit.is_compiled() else _LONG_SENTENCE
        for end in range(1, len(words) + 1, step):
            if is_long:
                checkpoint(f"Parsing a sentence of {len(words):,} words", end, len(words))
            with jit.metered():
                if not kernels.fill(tables, cells, ids, end, min(end + step - 1, len(words))):
                    raise too_big(len(words))
        used = int(cells.start[-1])
        if used < 1_000_000:  # Hand the spare room back, unless the copy itself would be large.
            cells = cells._replace(items=cells.items[:used].copy())
        return Chart(self.closure, words, cells)

    def score(self, words: Words) -> Score:
        return self.chart(words).score(0, 0, len(words))

    def parses(self, sentences: Sequence[Words]) -> list[bool]:
        return [bool(each) for each in np.isfinite(self.score_table(sentences)[:, 0]).tolist()]

    def scores(self, sentences: Sequence[Words]) -> list[Score]:
        return list(map(Score._make, self.score_table(sentences).tolist()))

    def score_table(self, sentences: Sequence[Words], threads: int | None = None) -> Floats:
        """A row for each sentence: log2 of the sum over its parses, and of the best parse."""
        jit.expect(sum(map(len, sentences[:_BATCH])) * _SECONDS_A_WORD)
        if not jit.is_compiled():
            return np.array([*map(self.score, sentences)], np.float64).reshape(-1, 2)
        table = np.empty((len(sentences), 2))
        # Smaller batches share the cores evenly, where a sentence costs more than handing it over.
        size = _BATCH if len(self.closure.tables.binary) < _LARGE_TABLE else _BATCH // 40
        starts = range(0, len(sentences), size)

        def score_batch(start: int) -> None:
            table[start : start + size] = self._score_short(sentences[start : start + size])

        if len(starts) == 1:
            checkpoint()
            score_batch(0)
        else:
            pool = ThreadPoolExecutor(threads or os.cpu_count())
            try:
                for start, _ in zip(starts, pool.map(score_batch, starts), strict=True):
                    checkpoint("Parsing sentences", start, len(sentences))
            finally:
                pool.shutdown(cancel_futures=True)
        for index, words in enumerate(sentences):
            if not 0 < len(words) <= self._longest_short:
                table[index] = self.score(words)
        return table

    def labels(self, phrases: Sequence[Words]) -> Flags:
        """A row for each short phrase: which nonterminals cover the whole of it."""
        checkpoint()
        jit.compile_kernels()
        lengths, tables = [0, *map(len, phrases)], self._without_lookahead
        labels = np.zeros((len(phrases), len(self.pcfg.nonterminal_ids)), np.bool_)
        cells = allocate(tables, max(lengths))
        if not kernels.label_all(tables, cells, self.word_ids(phrases), np.cumsum(lengths), labels):
            raise too_big(max(lengths))
        return labels

    def best_parses(self, sentences: Sequence[Words]) -> Derivations:
        """For many short sentences."""
        jit.compile_kernels()
        tables, binary = self.closure.tables, self.pcfg.binary
        binary = binary.where(np.argsort(binary.parent, kind="stable"))
        rule_start = binary.parent.searchsorted(np.arange(self.pcfg.symbol_count + 1))
        rules = np.column_stack([binary.left, binary.right, binary.production])
        spare = self.closure.spare_scores()
        known = rules, rule_start, np.log2(binary.probability), self.closure.best_empty, spare
        cells = allocate(tables, max(map(len, sentences), default=0))
        out, parts = np.empty(MAX_TREE_NODES, np.int64), [np.zeros(0, np.int64)]
        ids, at = self.word_ids(sentences), 0
        for size in map(len, sentences):
            checkpoint()
            if not kernels.fill(tables, cells, ids[at : (at := at + size)], 1, size):
                raise too_big(size)
            parts.append(out[: kernels.best_derivation(cells, *known, size, out)].copy())
        return Derivations(self.pcfg, np.concatenate(parts), np.cumsum([*map(len, parts)]))

    def _score_short(self, sentences: Sequence[Words]) -> Floats:
        short = [words if len(words) <= self._longest_short else () for words in sentences]
        lengths = [0, *map(len, short)]
        table = np.full((len(short), 2), -np.inf)
        tables = self.closure.tables
        cells = allocate(tables, max(lengths))
        if not kernels.score_all(tables, cells, self.word_ids(short), np.cumsum(lengths), table):
            raise too_big(max(lengths))
        return table

    def word_ids(self, sentences: Sequence[Words]) -> Ints:
        ids = map(self.pcfg.word_ids.get, chain.from_iterable(sentences), repeat(NONE))
        return np.fromiter(ids, np.int64)


@for_recent_grammars
def parser_of(grammar: Grammar) -> Parser:
    return Parser(grammar)
