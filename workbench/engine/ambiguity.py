"""How many parses a sentence has."""

import math
from collections import defaultdict

import numpy as np

from workbench.engine.chart import Chart
from workbench.engine.closure import Closure
from workbench.engine.outside import Steps
from workbench.engine.pcfg import NONE
from workbench.support.errors import InputError
from workbench.support.graphs import components, is_cyclic
from workbench.support.progress import checkpoint

_MOST_STEPS, _STEPS_AT_ONCE, _MOST_BITS = 5_000_000, 100_000, 20_000
_INFINITE, _TOO_MANY = -2, -1
"""In the place of a count. The lower of the two decides."""


def count_parses(chart: Chart, symbol: str | None = None) -> int | float | None:
    """The exact number, infinity, or None where there are too many to count."""
    closure = chart.closure
    root, empties = closure.pcfg.symbol_id(symbol) if symbol else 0, _empty_trees(closure)
    count = _count(chart, root, empties) if chart.words else empties.get(root, 0)
    return {_INFINITE: math.inf, _TOO_MANY: None}.get(count, count)


def _count(chart: Chart, root: int, empties: dict[int, int]) -> int:
    closure = chart.closure
    try:
        steps = Steps.of(chart, root)
    except InputError:
        return _TOO_MANY
    # An edge stands for every tree of its empty sibling. The last edges lead round cycles.
    unary = [
        empties[sibling] for sibling in closure.unary.empty_sibling[~closure.in_cycle].tolist()
    ]
    unary += [_INFINITE] * (len(closure.unary_order) - len(unary))
    ways = [1] * len(closure.tables.binary) + [unary[at] for at in closure.unary_order.tolist()]
    used = np.flatnonzero(np.bincount(steps.steps["edge"])).tolist()
    if (fewest := min(map(ways.__getitem__, used), default=0)) <= 0:
        return fewest
    if len(steps.steps) > _MOST_STEPS:
        return _TOO_MANY
    counts, upward = [0] * steps.items, steps.steps[::-1]
    for item in (0, *steps.words.tolist()):
        counts[item] = 1
    for first in range(0, len(upward), _STEPS_AT_ONCE):
        checkpoint()
        for parent, left, right, edge, _ in upward[first : first + _STEPS_AT_ONCE].tolist():
            counts[parent] += ways[edge] * counts[left] * counts[right]
            if counts[parent].bit_length() > _MOST_BITS:
                return _TOO_MANY
    return counts[steps.root]


def _empty_trees(closure: Closure) -> dict[int, int]:
    """For each symbol that can be empty, in how many ways."""
    rules = closure.pcfg.binary
    rules = rules.where((closure.empty[rules.left] > 0) & (closure.empty[rules.right] > 0))
    children: dict[int, list[int]] = defaultdict(list)
    for parent, left, right in np.column_stack(rules[:3]).tolist():
        children[parent] += left, right
    counts = {NONE: 1}
    for members in components(children):
        own = [counts.get(child, 0) for child in children[members[0]]]
        total = sum(left * right for left, right in zip(own[::2], own[1::2], strict=True))
        if is_cyclic(members, children):
            total = _INFINITE
        elif min(own) < 0 or total.bit_length() > _MOST_BITS:
            total = min(*own, _TOO_MANY)
        counts |= dict.fromkeys(members, total)
    return counts
