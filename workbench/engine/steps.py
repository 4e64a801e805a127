"""A sentence's parses, packed as the steps that build their phrases.

Few of the combinations that a parser tries are part of any parse. So with the steps kept, the
inside and outside passes under other weights cost far less than parsing again.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart, too_big
from workbench.engine.kernels import Records
from workbench.engine.pcfg import Floats, Ints
from workbench.grammar.limits import MAX_CHART_BYTES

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
