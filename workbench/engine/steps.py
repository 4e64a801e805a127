"""A sentence's parses, packed as the steps that build their phrases.

Few of the combinations that a parser tries are part of any parse. So with the steps kept, the
inside and outside passes under other weights cost far less than parsing again.
"""

from typing import NamedTuple

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.chart import Chart, too_big
from workbench.engine.kernels import Cells, Records, Tables
from workbench.engine.pcfg import Flags, Floats, Ints
from workbench.grammar.limits import MAX_CHART_BYTES

_STEP = np.dtype([*((name, "i4") for name in ("parent", "left", "right", "edge")), ("share", "f8")])
"""Three items of the chart, an edge, and the step's share of its parent's probability. The unary
edges are numbered after the binary ones, and have item 0 on their right."""
_USUAL_STEPS = 500_000


@jit.kernel
def _list_steps(tables: Tables, cells: Cells, length: int, used: Flags, steps: Records) -> int:
    """From the top down. Gives their number, even where they do not all fit."""
    binary, binary_start, unary, unary_start = tables[:4]
    items, start, column = cells[:3]

    def note(at: int, parent: int, left: int, right: int, rule: int, edge: Records) -> None:
        used[left] = used[right] = True
        if at < len(steps):
            mantissa = edge["mantissa"] * items[left]["mantissa"] / items[parent]["mantissa"]
            scale = items[parent]["scale"] - edge["scale"] - items[left]["scale"]
            if right:
                mantissa, scale = mantissa * items[right]["mantissa"], scale - items[right]["scale"]
            step = steps[at]
            step["parent"], step["left"], step["right"], step["edge"] = parent, left, right, rule
            step["share"] = mantissa * kernels.SCALE ** float(scale) if scale else mantissa

    count = 0
    for end in range(length, 0, -1):
        for begin in range(end):
            cell = kernels.cell_of(begin, end)
            for index in range(start[cell], start[cell + 1]):
                column[begin, items[index]["symbol"]] = index
        for begin in range(end):
            cell = kernels.cell_of(begin, end)
            for index in range(start[cell + 1] - 1, start[cell] - 1, -1):
                symbol = items[index]["symbol"]
                for rule in range(unary_start[symbol], unary_start[symbol + 1]):
                    parent = column[begin, unary[rule]["parent"]]
                    if parent and used[parent]:
                        note(count, parent, index, 0, len(binary) + rule, unary[rule])
                        count += 1
            for split in range(begin + 1, end if used[start[cell] : start[cell + 1]].any() else 0):
                left_cell = kernels.cell_of(begin, split)
                for index in range(start[left_cell], start[left_cell + 1]):
                    symbol = items[index]["symbol"]
                    for rule in range(binary_start[symbol], binary_start[symbol + 1]):
                        edge = binary[rule]
                        parent, right = column[begin, edge["parent"]], column[split, edge["right"]]
                        if parent and right and used[parent]:
                            note(count, parent, index, right, rule, edge)
                            count += 1
            for index in range(start[cell], start[cell + 1]):
                column[begin, items[index]["symbol"]] = 0
    return count


@jit.kernel
def _pass_up(steps: Records, factors: Floats, inside: Floats) -> None:
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        weight = step["share"] * factors[step["edge"]]
        inside[step["parent"]] += weight * inside[step["left"]] * inside[step["right"]]


@jit.kernel
def _pass_down(
    steps: Records, factors: Floats, inside: Floats, outside: Floats, uses: Floats
) -> None:
    for step in steps:
        above = outside[step["parent"]] * step["share"] * factors[step["edge"]]
        left, right = inside[step["left"]], inside[step["right"]]
        outside[step["left"]] += above * right
        outside[step["right"]] += above * left
        uses[step["edge"]] += above * left * right


class Steps(NamedTuple):
    """`factors` multiply the edges' weights. Scores are relative to those in the chart."""

    steps: Records
    root: int
    """Its item, or 0 where there is no parse."""
    words: Ints
    items: int

    @classmethod
    def of(cls, chart: Chart, symbol: int = 0) -> "Steps":
        jit.compile_kernels()
        cells, length = chart.cells, len(chart.words)
        root, items = chart.index(symbol, 0, length) if length else 0, int(cells.start[-1])
        count, steps = _USUAL_STEPS if root else 0, np.empty(0, _STEP)
        while count > len(steps):
            if count * _STEP.itemsize > MAX_CHART_BYTES:
                raise too_big(length)
            steps, used = np.empty(count, _STEP), np.arange(items) == root
            count = _list_steps(chart.closure.tables, cells, length, used, steps)
        ends = np.arange(1, length + 1 if root else 1)
        words = cells.start[ends * (ends - 1) // 2].astype(np.int64)  # Each is first in its cell.
        return cls(steps[:count].copy() if count < len(steps) else steps, root, words, items)

    def inside(self, factors: Floats) -> Floats:
        """For each item."""
        inside = np.zeros(self.items)
        inside[0] = inside[self.words] = 1.0
        _pass_up(self.steps, factors, inside)
        return inside

    def outside(self, factors: Floats, inside: Floats, count: float, uses: Floats) -> Floats:
        """For `count` copies of the sentence. Adds each edge's expected count to `uses`."""
        outside = np.zeros(self.items)
        outside[self.root] = count / inside[self.root]
        _pass_down(self.steps, factors, inside, outside, uses)
        return outside
