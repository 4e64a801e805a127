"""Removes empty rules and cycles exactly, which leaves the kernels an acyclic grammar.

A rule with a child that can be empty gains a unary edge, weighted by that probability. A symbol
on a unary cycle gets an entry twin, which collects what comes from outside the cycle and passes
it to every member with the sum over all ways round.
"""

from collections import defaultdict
from copy import copy
from typing import NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.equations import least_solution
from workbench.engine.kernels import Records, Tables
from workbench.engine.pcfg import NONE, Flags, Floats, Ints, Pcfg
from workbench.support.errors import BrokenFiles
from workbench.support.graphs import components, is_cyclic
from workbench.support.limits import MAX_CYCLE_SYMBOLS
from workbench.support.progress import checkpoint
from workbench.support.wording import listed

_MOST_TURNS = 1e9
"""Past this many expected turns round a cycle, rounding would reach the sixth decimal."""
_SECONDS_TO_SPREAD = 5e-6


class UnaryEdges(NamedTuple):
    """Every way to make a symbol from one child, with any sibling left empty."""

    parent: Ints
    child: Ints
    weight: Floats
    best: Floats
    rule: Ints
    """The index in `Pcfg.binary`."""
    empty_sibling: Ints


class Cycle(NamedTuple):
    """Symbols that lead to one another without adding a word, with the sums over all paths."""

    members: Ints
    edges: Ints
    """The unary edges between members."""
    sums: Floats
    best: Floats


class Closure:
    """A grammar in the form that the kernels take."""

    def __init__(self, pcfg: Pcfg) -> None:
        self._take_weights(pcfg)
        self.binary_rules = np.flatnonzero(pcfg.binary.right != NONE)
        first, self._follow = self._lookahead()
        self.cycles: list[Cycle] = []
        self.in_cycle: Flags = np.zeros(len(self.unary.parent), np.bool_)
        self._level = self._find_levels_and_cycles(np.count_nonzero(first, axis=1) > 0)
        self.tables = self._tables(self._level, self._follow)

    def reweighted(self, pcfg: Pcfg) -> "Closure":
        """With the same edges in the same order. `pcfg` is this one's, reweighted."""
        other = copy(self)
        other._take_weights(pcfg)
        other.cycles = [other._solve_cycle(cycle.members) for cycle in self.cycles]
        other.tables = other._tables(self._level, self._follow)
        return other

    @property
    def edge_count(self) -> int:
        return len(self.tables.binary) + len(self.tables.unary)

    def spare_scores(self) -> Floats:
        """Room for `kernels.best_splits` to work in."""
        return np.full((2, len(self.tables.level) + 1), -np.inf)

    def _take_weights(self, pcfg: Pcfg) -> None:
        self.pcfg = pcfg
        self.empty = least_solution(pcfg.binary, np.zeros(pcfg.symbol_count + 1, np.bool_))
        self.best_empty = self._best_empty()
        self.unary = self._unary_edges()

    def _best_empty(self) -> Floats:
        rules = self.pcfg.binary
        rules = rules.where((self.empty[rules.left] > 0) & (self.empty[rules.right] > 0))
        best = np.full(len(self.empty), -np.inf)
        best[NONE] = 0.0
        while True:
            checkpoint()
            scores = np.log2(rules.probability) + best[rules.left] + best[rules.right]
            if not (scores > best[rules.parent]).any():
                return best
            np.maximum.at(best, rules.parent, scores)

    def _unary_edges(self) -> UnaryEdges:
        rules = self.pcfg.binary
        keeps_left = np.flatnonzero((rules.left != NONE) & (self.empty[rules.right] > 0))
        keeps_right = np.flatnonzero((rules.right != NONE) & (self.empty[rules.left] > 0))
        rule = np.concatenate([keeps_left, keeps_right])
        child = np.concatenate([rules.left[keeps_left], rules.right[keeps_right]])
        sibling = np.concatenate([rules.right[keeps_left], rules.left[keeps_right]])
        probability = rules.probability[rule]
        weight = probability * self.empty[sibling]
        best = np.log2(probability) + self.best_empty[sibling]
        return UnaryEdges(rules.parent[rule], child, weight, best, rule, sibling)

    def _lookahead(self) -> tuple[Records, Records]:
        """The word classes that can begin each symbol, and those that can follow it."""
        size = self.pcfg.symbol_count
        parent, left, right = (column[self.binary_rules] for column in self.pcfg.binary[:3])
        parents = np.concatenate([parent, self.unary.parent])
        # Rows from 0 hold the first words, and rows from `size` the following words.
        source = np.concatenate([left, self.unary.child, right, parents + size])
        target = np.concatenate([parents, left + size, right + size, self.unary.child + size])
        bits = np.zeros((2 * size, 4), np.uint64)
        words = len(self.pcfg.nonterminal_ids) + np.arange(len(self.pcfg.word_ids))
        classes = np.append(words % kernels.WORD_CLASSES, kernels.WORD_CLASSES).astype(np.uint64)
        bits[np.append(words, size), classes >> 6] = np.uint64(1) << (classes & 63)
        jit.expect(len(source) * _SECONDS_TO_SPREAD)
        with jit.metered():
            kernels.spread(bits, source, target, np.full(4 * size + len(source), -1))
        return bits[:size], bits[size:]

    def _find_levels_and_cycles(self, has_words: Flags) -> Ints:
        """Levels are even, which leaves the odd level under a cycle free for its twins."""
        unary, nonterminals = self.unary, len(self.pcfg.nonterminal_ids)
        lexical = (unary.child >= nonterminals) & (unary.child < len(self.pcfg.names))
        level = np.zeros(self.pcfg.symbol_count, np.int64)
        level[unary.parent[lexical]] = 2
        phrasal = ~lexical & has_words[unary.child]
        below: dict[int, list[int]] = defaultdict(list)
        pairs = zip(unary.parent[phrasal].tolist(), unary.child[phrasal].tolist(), strict=True)
        for parent, child in pairs:
            below[parent].append(child)
        heights: dict[int, int] = {}
        for members in components(below):
            height = 2 + max([heights.get(c, 2) for member in members for c in below[member]])
            for member in members:
                heights[member] = height
            if is_cyclic(members, below):
                self.cycles.append(self._solve_cycle(np.sort(members)))
        level[list(heights)] = list(heights.values())
        return level

    def _solve_cycle(self, members: Ints) -> Cycle:
        unary, size = self.unary, len(members)
        inside = np.zeros(self.pcfg.symbol_count, np.bool_)
        inside[members] = True
        edges = np.flatnonzero(inside[unary.parent] & inside[unary.child])
        self.in_cycle[edges] = True
        if size > MAX_CYCLE_SYMBOLS:
            raise self._refuse(
                members, f"and the limit for one loop is {MAX_CYCLE_SYMBOLS} symbols"
            )
        where = members.searchsorted(unary.parent[edges]), members.searchsorted(unary.child[edges])
        sums, best = np.zeros((size, size)), np.full((size, size), -np.inf)
        np.add.at(sums, where, unary.weight[edges])
        np.maximum.at(best, where, unary.best[edges])
        # Kleene's algorithm only adds, so a tiny sum stays exact where an inverse would not.
        for via in range(size):
            leak = 1 - sums[via, via]
            if leak < 1 / _MOST_TURNS:
                raise self._refuse(members, "with weights that almost never let the loop end")
            sums += np.outer(sums[:, via], sums[via] / leak)
            best = np.maximum(best, best[:, via, None] + best[via])
        np.fill_diagonal(best, 0.0)
        return Cycle(members, edges, sums + np.eye(size), best)

    def _refuse(self, members: Ints, reason: str) -> BrokenFiles:
        names = [self.pcfg.names[m] for m in members if m < len(self.pcfg.nonterminal_ids)]
        message = (
            f"{listed(names)} can be rewritten in a loop that adds no word, {reason}. "
            "Remove a rule of the loop, or lower its weight."
        )
        rule = self.pcfg.grammar.by_lhs[names[0]][0]
        return BrokenFiles([rule.problem("limit", "error", message)])

    def _tables(self, level: Ints, follow: Records) -> Tables:
        rules, unary, size = self.pcfg.binary, self.unary, self.pcfg.symbol_count
        self.entry = entry = np.arange(size)
        outside = ~self.in_cycle
        parents, children = [unary.parent[outside]], [unary.child[outside]]
        weights, bests = [unary.weight[outside]], [unary.best[outside]]
        for members, _, sums, best in self.cycles:
            entry[members] = size + np.arange(len(members))
            size += len(members)
            parents.append(np.repeat(members, len(members)))
            children.append(np.tile(entry[members], len(members)))
            weights.append(sums.ravel())
            bests.append(best.ravel())
        parents[0] = entry[parents[0]]
        if self.cycles:
            twinned = np.concatenate([cycle.members for cycle in self.cycles])
            level = np.append(level, level[twinned] - 1)
            follow = np.concatenate([follow, follow[twinned]])
        unary_edges, unary_start, self.unary_order = _edges(
            size,
            np.concatenate(children),
            np.concatenate(parents),
            np.concatenate(weights),
            np.concatenate(bests),
        )
        pairs = rules.where(self.binary_rules)
        binary_edges, binary_start, self.binary_order = _edges(
            size, pairs.left, entry[pairs.parent], pairs.probability, np.log2(pairs.probability)
        )
        binary_edges["right"] = pairs.right[self.binary_order]
        levels = int(level.max()) + 1
        return Tables(binary_edges, binary_start, unary_edges, unary_start, level, levels, follow)


def _edges(
    size: int, child: Ints, parent: Ints, weight: Floats, best: Floats
) -> tuple[Records, Ints, Ints]:
    """Edges grouped by child, where each group starts, and each edge's index in the input."""
    order = np.argsort(child)
    start = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(child, minlength=size), out=start[1:])
    # A product of tiny weights may have rounded to 0, and then its best path is all of it.
    weight, best = weight[order], best[order]
    scale = np.rint(-best / kernels.SCALE_BITS).astype(np.int32)
    shift = scale * kernels.SCALE_BITS
    edges = np.zeros(len(order), kernels.EDGE)
    edges["parent"], edges["scale"], edges["best"] = parent[order], scale, best
    edges["mantissa"] = np.where(weight > 1e-300, np.ldexp(weight, shift), np.exp2(best + shift))
    return edges, start, order
