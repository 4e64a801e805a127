"""All the parses in a chart, best first."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart
from workbench.engine.pcfg import NONE, Floats, Ints
from workbench.grammar.tree import Tree, build_tree
from workbench.support.errors import InputError
from workbench.support.limits import MAX_TREE_NODES
from workbench.support.progress import checkpoint

Node = tuple[int, int, int]
"""A symbol over a span."""
Linked = tuple[Any, "Linked"] | None
"""A list that shares its tail with others."""


class ScoredTree(NamedTuple):
    """A tree and its probability."""

    tree: Tree
    log2_prob: float


class _Edge(NamedTuple):
    best: float
    production: int
    children: tuple[Node, ...]


class Forest:
    """The trees in a chart, in terms of the user's own rules."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self._pcfg = chart.closure.pcfg
        self._spare = chart.closure.spare_scores()
        self._rules: dict[int, tuple[Ints, Floats]] = {}
        self._rankings: dict[Node, tuple[Ints, Floats]] = {}
        self._edges: dict[tuple[Node, int], _Edge] = {}

    def parses(
        self, symbol: str | None = None, span: tuple[int, int] | None = None
    ) -> Iterator[ScoredTree]:
        """Best first, without end where a cycle allows it.

        This is A* over top-down derivations, with the chart's best scores as an exact heuristic.
        An agenda entry is a derivation up to one choice that is not the best. It is finished
        greedily, so that ties cost nothing and each parse takes time in proportion to its size.
        """
        root = self._pcfg.symbol_id(symbol) if symbol else 0, *(span or (0, len(self.chart.words)))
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
                    chosen, pending = (self.chart.words[node[1]], chosen), rest
                    continue
                edge = self._edge(node, rank)
                assert edge
                if runner_up := self._edge(node, rank + 1):
                    loss = edge.best - runner_up.best
                    heapq.heappush(agenda, (cost + loss, next(order), chosen, pending, rank + 1))
                if edge.production != NONE:
                    lhs, rhs = self._pcfg.productions[edge.production]
                    chosen = ((lhs, len(rhs)), chosen)
                pending = rest
                for child in reversed(edge.children):
                    pending = (child, pending)
                rank = 0
            flat = []
            while chosen:
                entry, chosen = chosen
                flat.append(entry)
            yield ScoredTree(build_tree(reversed(flat)), -cost)

    def best(
        self, symbol: str | None = None, span: tuple[int, int] | None = None
    ) -> ScoredTree | None:
        return next(self.parses(symbol, span), None)

    def best_children(self, node: Node) -> list[Node]:
        """Those of its best tree. Unlike `parses` it keeps nothing, so it suits a whole chart."""
        children = [node]
        while children and (children[0] is node or children[0][0] >= len(self._pcfg.names)):
            first = children[0]  # The node itself, or a helper.
            children[:1] = self._edge_at(first, int(self._scores(first).argmax()), 0.0).children
        return children

    def _edge(self, node: Node, rank: int) -> _Edge | None:
        """The best way to build a node, or the second best, and so on."""
        if (node, rank) not in self._edges:
            places, scores = self._ranked(node)
            if rank == len(places):
                return None
            self._edges[node, rank] = self._edge_at(node, places.item(rank), scores.item(rank))
        return self._edges[node, rank]

    def _edge_at(self, node: Node, place: int, score: float) -> _Edge:
        symbol, begin, end = node
        row, offset = divmod(place, end - begin + 1)
        left, right, production = self._rules_of(symbol)[0][row].tolist()
        pair = (left, begin, begin + offset), (right, begin + offset, end)
        return _Edge(score, production, tuple(child for child in pair if child[0] != NONE))

    def _ranked(self, node: Node) -> tuple[Ints, Floats]:
        """Places in `_scores`, best first, and their scores."""
        if node in self._rankings:
            return self._rankings[node]
        scores = self._scores(node)
        places = np.flatnonzero(scores > -np.inf)
        places = places[np.argsort(-scores[places], kind="stable")]
        return self._rankings.setdefault(node, (places, scores[places]))

    def _scores(self, node: Node) -> Floats:
        """A flat table of the symbol's rules by their splits."""
        checkpoint()
        (symbol, begin, end), cells, closure = node, self.chart.cells, self.chart.closure
        rules, log2_probs = self._rules_of(symbol)
        with jit.metered():
            table = kernels.best_splits(cells, closure.best_empty, rules, begin, end, self._spare)
        return (table + log2_probs).ravel()

    def _rules_of(self, symbol: int) -> tuple[Ints, Floats]:
        if symbol not in self._rules:
            own = self._pcfg.binary.where(self._pcfg.binary.parent == symbol)
            rules = np.column_stack([own.left, own.right, own.production])
            self._rules[symbol] = rules, np.log2(own.probability)[:, None]
        return self._rules[symbol]
