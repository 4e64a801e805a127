"""All the parses in a chart: the best first, and how many there are."""

import heapq
import math
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart
from workbench.engine.pcfg import NONE, Ints
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_TREE_NODES
from workbench.grammar.problem import InputError
from workbench.grammar.tree import Tree, build_tree

Node = tuple[int, int, int]
"""A symbol over a span."""
Linked = tuple[Any, "Linked"] | None
"""A list that shares its tail with others."""

_MOST_EDGES_COUNTED = 2_000_000


class Parse(NamedTuple):
    """A tree and its probability."""

    tree: Tree
    log2_prob: float


class _Edge(NamedTuple):
    best: float
    rule: int
    children: tuple[Node, ...]


class Forest:
    """The trees in a chart, in terms of the user's own rules."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self._pcfg = chart.closure.pcfg
        self._spare = chart.closure.spare_scores()
        self._rules: dict[int, Ints] = {}
        self._edges: dict[Node, list[_Edge]] = {}

    def parses(
        self, symbol: str | None = None, span: tuple[int, int] | None = None
    ) -> Iterator[Parse]:
        """Best first, without end where a cycle allows it.

        This is A* over top-down derivations, with the chart's best scores as an exact heuristic.
        An agenda entry is a derivation up to one choice that is not the best. It is finished
        greedily, so that ties cost nothing and each parse takes time in proportion to its size.
        """
        root = self._node(symbol, span)
        score = self.chart.score(*root)
        if not score.parses:
            return
        order = count()
        agenda: list[tuple[float, int, Linked, Linked, int]]
        agenda = [(-score.log2_best, next(order), None, (root, None), 0)]
        while agenda:
            cost, _, chosen, pending, rank = heapq.heappop(agenda)
            size = 0
            while pending:
                node, rest = pending
                if (size := size + 1) > MAX_TREE_NODES:
                    raise InputError(
                        f"This parse passes the limit of {MAX_TREE_NODES:,} nodes for a tree. Look "
                        "for symbols that can be empty and that multiply, as in: 1 A B B"
                    )
                if self._pcfg.is_word(node[0]):
                    chosen, pending = (self._pcfg.names[node[0]], chosen), rest
                    continue
                edges = self._edges_of(node)
                if rank + 1 < len(edges):
                    loss = edges[rank].best - edges[rank + 1].best
                    heapq.heappush(agenda, (cost + loss, next(order), chosen, pending, rank + 1))
                production = self._pcfg.binary.production[edges[rank].rule]
                if production != NONE:
                    lhs, rhs = self._pcfg.productions[production]
                    chosen = ((lhs, len(rhs)), chosen)
                pending = rest
                for child in reversed(edges[rank].children):
                    pending = (child, pending)
                rank = 0
            flat = []
            while chosen:
                entry, chosen = chosen
                flat.append(entry)
            yield Parse(build_tree(reversed(flat)), -cost)

    def best(self, symbol: str | None = None, span: tuple[int, int] | None = None) -> Parse | None:
        return next(self.parses(symbol, span), None)

    def count(self, symbol: str | None = None) -> int | float | None:
        """The exact number of parses, infinity, or None for a chart too large to count."""
        root = self._node(symbol, None)
        counts: dict[Node, int] = {}
        open_nodes: set[Node] = set()
        pending, seen = [root], 0
        while pending:
            node = pending[-1]
            if node in counts or self._pcfg.is_word(node[0]):
                counts.setdefault(pending.pop(), 1)
            elif node in open_nodes:
                edges = self._edges_of(node)
                counts[node] = sum(math.prod(counts[c] for c in e.children) for e in edges)
                open_nodes.remove(node)
                if counts[node].bit_length() > _MOST_EDGES_COUNTED // 100:
                    return None
            else:
                open_nodes.add(node)
                children = [child for edge in self._edges_of(node) for child in edge.children]
                if not open_nodes.isdisjoint(children):
                    return math.inf
                if (seen := seen + len(children)) > _MOST_EDGES_COUNTED:
                    return None
                pending += [child for child in children if child not in counts]
        return counts[root]

    def _node(self, symbol: str | None, span: tuple[int, int] | None) -> Node:
        return self._pcfg.symbol_id(symbol) if symbol else 0, *(span or (0, len(self.chart.words)))

    def _edges_of(self, node: Node) -> list[_Edge]:
        """Every way to build a node, best first."""
        if node in self._edges:
            return self._edges[node]
        checkpoint()
        symbol, begin, end = node
        binary = self._pcfg.binary
        if symbol not in self._rules:
            self._rules[symbol] = np.flatnonzero(binary.parent == symbol)
        rules = self._rules[symbol]
        left, right = binary.left[rules], binary.right[rules]
        pairs, best_empty = np.column_stack([left, right]), self.chart.closure.best_empty
        with jit.metered():
            scores = kernels.best_splits(
                self.chart.cells, best_empty, pairs, begin, end, self._spare
            )
        scores += np.log2(binary.probability[rules])[:, None]
        edges = []
        for row, offset in np.argwhere(scores > -np.inf).tolist():
            split = begin + offset
            pair = (int(left[row]), begin, split), (int(right[row]), split, end)
            children = tuple(child for child in pair if child[0] != NONE)
            edges.append(_Edge(float(scores[row, offset]), int(rules[row]), children))
        edges.sort(key=lambda edge: -edge.best)
        self._edges[node] = edges
        return edges
