"""Outside probabilities, from a sentence's parses packed as the steps that build their phrases.

Few of the combinations that a parser tries are part of any parse. So with the steps kept, the
inside and outside passes under other weights cost far less than parsing again.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart, too_big
from workbench.engine.kernels import Records
from workbench.engine.pcfg import Floats, Ints
from workbench.support.limits import MAX_CHART_BYTES

_USUAL_STEPS = 500_000


class Steps(NamedTuple):
    """`factors` multiply the edges' weights. Scores are relative to those in the chart."""

    steps: Records
    root: int
    """Its item, or 0 where there is no parse."""
    words: Ints
    items: int

    @classmethod
    def of(cls, chart: Chart, symbol: int = 0) -> "Steps":
        cells, length = chart.cells, len(chart.words)
        root, items = chart.index(symbol, 0, length) if length else 0, int(cells.start[-1])
        count, steps = _USUAL_STEPS if root else 0, np.empty(0, kernels.STEP)
        while count > len(steps):
            if count * kernels.STEP.itemsize > MAX_CHART_BYTES:
                raise too_big(length)
            steps, used = np.empty(count, kernels.STEP), np.arange(items) == root
            with jit.metered():
                count = kernels.list_steps(chart.closure.tables, cells, length, used, steps)
        ends = np.arange(1, length + 1 if root else 1)
        words = cells.start[ends * (ends - 1) // 2].astype(np.int64)  # Each is first in its cell.
        return cls(steps[:count].copy() if count < len(steps) else steps, root, words, items)

    def inside(self, factors: Floats) -> Floats:
        """For each item."""
        inside = np.zeros(self.items)
        inside[0] = inside[self.words] = 1.0
        kernels.pass_up(self.steps, factors, inside)
        return inside

    def outside(self, factors: Floats, inside: Floats, count: float, uses: Floats) -> Floats:
        """For `count` copies of the sentence. Adds each edge's expected count to `uses`."""
        outside = np.zeros(self.items)
        outside[self.root] = count / inside[self.root]
        kernels.pass_down(self.steps, factors, inside, outside, uses)
        return outside


class PhraseUse(NamedTuple):
    """What the sentence's parses make of one phrase."""

    log2_outside: float
    chance: float
    """That the phrase is in the parse, given the sentence."""


UNUSED = PhraseUse(-math.inf, 0.0)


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

    def use(self, symbol: int, begin: int, end: int) -> PhraseUse:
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
        return PhraseUse(math.log2(count) + self._total - inside, min(1.0, float(count / visits)))
