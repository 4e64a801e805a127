"""Outside probabilities of the phrases in a chart."""

import math
from typing import NamedTuple

import numpy as np

from workbench.engine.chart import Chart
from workbench.engine.steps import Steps


class Use(NamedTuple):
    """What the sentence's parses make of one phrase."""

    log2_outside: float
    chance: float
    """That the phrase is in the parse, given the sentence."""


UNUSED = Use(-math.inf, 0.0)


class Outside:
    """Inside times outside is the phrase's expected count times the sentence's probability."""

    def __init__(self, chart: Chart, root: int) -> None:
        closure, steps = chart.closure, Steps.of(chart, root)
        self._chart, self._total = chart, chart.score(root, 0, len(chart.words)).log2_prob
        same = np.ones(closure.edge_count)
        self._counts = steps.outside(same, steps.inside(same), 1.0, np.zeros(len(same)))
        self._counts[0] = 0.0
        self._cycles = {
            member: (cycle, place)
            for cycle in closure.cycles
            for place, member in enumerate(cycle.members.tolist())
        }

    def use(self, symbol: int, begin: int, end: int) -> Use:
        # The chart counts a unary cycle's member only where the parse enters the cycle by it.
        entrances, visits = [(symbol, 1.0)], 1.0
        if symbol in self._cycles:
            cycle, place = self._cycles[symbol]
            entrances = list(zip(cycle.members.tolist(), cycle.sums[:, place], strict=True))
            visits = cycle.sums[place, place]
        inside, count = self._chart.score(symbol, begin, end).log2_prob, 0.0
        for entrance, paths in entrances:
            if entries := self._counts[self._chart.index(entrance, begin, end)]:
                above = self._chart.score(entrance, begin, end).log2_prob
                count += entries * paths * 2 ** (inside - above)
        if not count:
            return UNUSED
        return Use(math.log2(count) + self._total - inside, min(1.0, float(count / visits)))
