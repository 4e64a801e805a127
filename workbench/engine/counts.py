"""How often each production is expected to occur in the parses of some sentences."""

from collections.abc import Sequence

import numpy as np

from workbench.engine import kernels
from workbench.engine.closure import Closure
from workbench.engine.equations import solve_linear
from workbench.engine.parser import Parser
from workbench.engine.pcfg import NONE, Floats
from workbench.engine.work import checkpoint
from workbench.grammar.sentences import Words


def expected_counts(
    parser: Parser, sentences: Sequence[Words], weights: Floats | None = None
) -> Floats:
    """One count for each of `Pcfg.productions`. Sentences without a parse add nothing."""
    closure, tables, rules = parser.closure, parser.closure.tables, parser.pcfg.binary
    binary_uses, unary_uses = np.zeros(len(tables.binary)), np.zeros(len(tables.unary))
    empties = np.zeros(len(closure.empty))
    weights = np.ones(len(sentences)) if weights is None else weights
    for words, weight in zip(sentences, weights.tolist(), strict=True):
        checkpoint()
        if not words:
            empties[0] += weight
            continue
        cells = parser.chart(words).cells
        if root := kernels.find(cells.items, cells.start, 0, 0, len(words)):
            flow = np.zeros(cells.start[-1])
            flow[root] = weight
            kernels.flow_down(tables, cells, len(words), flow, binary_uses, unary_uses)

    uses = np.zeros(len(rules.parent))
    uses[closure.binary_rules[closure.binary_order]] = binary_uses
    edge_uses = _unfold_cycles(closure, unary_uses[np.argsort(closure.unary_order)])
    np.add.at(uses, closure.unary.rule, edge_uses)
    np.add.at(empties, closure.unary.empty_sibling, edge_uses)
    uses += _uses_in_empty_phrases(closure, empties)
    own = rules.production != NONE
    counts = np.zeros(len(parser.pcfg.productions))
    counts[rules.production[own]] = uses[own]
    return counts


def _unfold_cycles(closure: Closure, table_uses: Floats) -> Floats:
    """From uses of the kernels' edges to uses of `Closure.unary`, cycles included."""
    unary = closure.unary
    uses = np.zeros(len(unary.parent))
    taken = int((~closure.in_cycle).sum())
    uses[~closure.in_cycle] = table_uses[:taken]
    for members, edges, sums, _ in closure.cycles:
        crossings = table_uses[taken : taken + sums.size].reshape(sums.shape)
        taken += sums.size
        slope = sums.T @ (crossings / np.maximum(sums, 1e-300)) @ sums.T
        where = members.searchsorted(unary.parent[edges]), members.searchsorted(unary.child[edges])
        uses[edges] = unary.weight[edges] * slope[where]
    return uses


def _uses_in_empty_phrases(closure: Closure, demand: Floats) -> Floats:
    rules, empty = closure.pcfg.binary, closure.empty
    share = rules.probability * empty[rules.left] * empty[rules.right]
    active = np.flatnonzero(share)
    symbols = np.flatnonzero(empty)
    parent = symbols.searchsorted(rules.parent[active])
    children = symbols.searchsorted(np.append(rules.left[active], rules.right[active]) % len(empty))
    share[active] /= empty[rules.parent[active]]
    # A critical empty phrase is infinitely large on average; the damping keeps its counts finite.
    damped = np.tile(share[active], 2) * (1 - 1e-13)
    visits = solve_linear(children, np.tile(parent, 2), damped, demand[symbols])
    share[active] *= np.maximum(visits[parent], 0)
    return share
