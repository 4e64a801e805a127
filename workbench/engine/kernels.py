"""The compiled loops over a chart: inside, best and outside scores, and look-ups.

A number is `mantissa * 2 ** (-256 * scale)`. Every item has its own scale, because two symbols
over one span can differ by more than a double's range. Finished cells are runs of items in one
array, in the order of `cell_of`; only the column being filled has a dense index.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine import jit
from workbench.engine.pcfg import Flags, Floats, Ints

Records = NDArray[Any]

_SCORE = [("scale", "i4"), ("mantissa", "f8"), ("best", "f8")]
ITEM = np.dtype([("symbol", "i4"), *_SCORE], align=True)
TOTAL = np.dtype([("next", "i4"), *_SCORE], align=True)
EDGE = np.dtype([("right", "i4"), ("parent", "i4"), *_SCORE], align=True)

STEP = np.dtype([*((name, "i4") for name in ("parent", "left", "right", "edge")), ("share", "f8")])
"""Three items of the chart, an edge, and the step's share of its parent's probability. The unary
edges are numbered after the binary ones, and have item 0 on their right."""
SCALE_BITS = 256
SCALE = 2.0**SCALE_BITS
WORD_CLASSES = 255
"""The lookahead knows a word by its number modulo this. The last bit is the sentence's end."""
_LOW, _HIGH = 2.0**-128, 2.0**128
_SHRINK = np.array([1.0, 2.0**-256, 2.0**-512, 2.0**-768, 0.0])


class Tables(NamedTuple):
    """A grammar without empty rules or cycles. Edges are grouped by their (left) child."""

    binary: Records
    binary_start: Ints
    unary: Records
    unary_start: Ints
    level: Ints
    """A unary edge always leads to a higher level."""
    levels: int
    follow: NDArray[np.uint64]
    """For each symbol, 256 bits: the word classes that can come next in a sentence."""


class Cells(NamedTuple):
    """The arrays of one chart."""

    items: Records
    """Item 0 is unused, so that 0 in `column` means absent."""
    start: NDArray[np.int32]
    column: NDArray[np.int32]
    totals: Records
    waiting: Ints
    """For each level, the first symbol of a list linked through `totals`."""
    splits: Ints


@jit.kernel
def cell_of(begin: int, end: int) -> int:
    return end * (end + 1) // 2 - 1 - begin


@jit.kernel
def fill(tables: Tables, cells: Cells, words: Ints, first: int, last: int) -> bool:
    """Fill the columns that end at `first` to `last`. False if the items do not fit."""
    binary, binary_start, unary, unary_start, level, levels, follow = tables
    items, start, column, totals, waiting, splits = cells

    def add(symbol: int, mantissa: float, scale: int, best: float) -> None:
        total = totals[symbol]
        if total["mantissa"] == 0.0:
            total["mantissa"], total["scale"], total["best"] = mantissa, scale, best
            total["next"] = waiting[level[symbol]]
            waiting[level[symbol]] = symbol
        else:
            if scale == total["scale"]:
                total["mantissa"] += mantissa
            elif scale > total["scale"]:
                total["mantissa"] += mantissa * _SHRINK[min(scale - total["scale"], 4)]
            else:
                total["mantissa"] = (
                    mantissa + total["mantissa"] * _SHRINK[min(total["scale"] - scale, 4)]
                )
                total["scale"] = scale
            total["best"] = max(total["best"], best)

    for end in range(first, last + 1):
        upcoming = words[end] % WORD_CLASSES if end < len(words) else WORD_CLASSES
        lane, bit = upcoming >> 6, np.uint64(1) << np.uint64(upcoming & 63)
        used = start[cell_of(end - 1, end)]
        split_count = 0
        if words[end - 1] >= 0:
            add(words[end - 1], 1.0, 0, 0.0)
        for begin in range(end - 1, -1, -1):
            for index in range(split_count):
                split = splits[index]
                cell = cell_of(begin, split)
                for left_index in range(start[cell], start[cell + 1]):
                    left = items[left_index]
                    for rule in range(
                        binary_start[left["symbol"]], binary_start[left["symbol"] + 1]
                    ):
                        edge = binary[rule]
                        right_index = column[split, edge["right"]]
                        if right_index and follow[edge["parent"], lane] & bit:
                            right = items[right_index]
                            add(
                                edge["parent"],
                                edge["mantissa"] * left["mantissa"] * right["mantissa"],
                                edge["scale"] + left["scale"] + right["scale"],
                                edge["best"] + left["best"] + right["best"],
                            )
            cell = cell_of(begin, end)
            for height in range(levels):
                while waiting[height] >= 0:
                    if used == len(items):
                        return False
                    symbol = waiting[height]
                    total = totals[symbol]
                    waiting[height] = total["next"]
                    mantissa, scale, best = (
                        total["mantissa"],
                        np.int64(total["scale"]),
                        total["best"],
                    )
                    total["mantissa"] = 0.0
                    while mantissa < _LOW:
                        mantissa, scale = mantissa * SCALE, scale + 1
                    while mantissa > _HIGH:
                        mantissa, scale = mantissa / SCALE, scale - 1
                    item = items[used]
                    item["symbol"], item["best"] = symbol, best
                    item["mantissa"], item["scale"] = mantissa, scale
                    column[begin, symbol] = used
                    used += 1
                    for rule in range(unary_start[symbol], unary_start[symbol + 1]):
                        edge = unary[rule]
                        if follow[edge["parent"], lane] & bit:
                            add(
                                edge["parent"],
                                edge["mantissa"] * mantissa,
                                edge["scale"] + scale,
                                edge["best"] + best,
                            )
            start[cell + 1] = used
            if used > start[cell]:
                splits[split_count] = begin
                split_count += 1
        for index in range(split_count):
            cell = cell_of(splits[index], end)
            for stored in range(start[cell], start[cell + 1]):
                column[splits[index], items[stored]["symbol"]] = 0
    return True


@jit.kernel
def find(items: Records, start: NDArray[np.int32], symbol: int, begin: int, end: int) -> int:
    """The index of a symbol's item over a span, or 0."""
    cell = cell_of(begin, end)
    for index in range(start[cell], start[cell + 1]):
        if items[index]["symbol"] == symbol:
            return index
    return 0


@jit.kernel
def score_all(tables: Tables, cells: Cells, words: Ints, offsets: Ints, scores: Floats) -> bool:
    """The log2 inside and best scores of the start symbol, for many sentences in one call."""
    zero: Any = np.int64(0)  # A literal would make Numba compile the callees a second time.
    for sentence in range(len(offsets) - 1):
        length = offsets[sentence + 1] - offsets[sentence]
        own_words = words[offsets[sentence] : offsets[sentence + 1]]
        if not fill(tables, cells, own_words, zero + 1, length):
            return False
        if length == 0:
            continue
        root = find(cells.items, cells.start, zero, zero, length)
        if root:
            item = cells.items[root]
            scores[sentence, 0] = (
                np.log(item["mantissa"]) / np.log(2.0) - SCALE_BITS * item["scale"]
            )
            scores[sentence, 1] = item["best"]
    return True


@jit.kernel
def label_all(tables: Tables, cells: Cells, words: Ints, offsets: Ints, labels: Flags) -> bool:
    """labels[phrase, symbol]: whether the symbol covers the whole phrase."""
    one: Any = np.int64(1)
    for phrase in range(len(offsets) - 1):
        length = offsets[phrase + 1] - offsets[phrase]
        if not fill(tables, cells, words[offsets[phrase] : offsets[phrase + 1]], one, length):
            return False
        cell = cell_of(one - 1, length)
        for index in range(cells.start[cell], cells.start[cell + 1] if length else 0):
            if cells.items[index]["symbol"] < labels.shape[1]:
                labels[phrase, cells.items[index]["symbol"]] = True
    return True


@jit.kernel
def best_splits(
    cells: Cells, best_empty: Floats, rules: Ints, begin: int, end: int, spare: Floats
) -> Floats:
    """[rule, split - begin]: the best log2 score of a rule's children, split there.

    A row of `rules` begins with a left child and a right child. `spare` is two rows of minus
    infinity, with an element for each symbol and one for NONE.
    """
    items, start = cells.items, cells.start
    scores = np.empty((len(rules), end - begin + 1))

    def spread_out(side: int, first: int, last: int, clear: bool) -> None:
        if first < last:
            cell = cell_of(first, last)
            for item in items[start[cell] : start[cell + 1]]:
                spare[side, item["symbol"]] = -np.inf if clear else item["best"]

    for split in range(begin, end + 1):
        spread_out(0, begin, split, False)
        spread_out(1, split, end, False)
        for rule in range(len(rules)):
            left, right = rules[rule, 0], rules[rule, 1]
            score = spare[0, left] if begin < split else best_empty[left]
            scores[rule, split - begin] = score + (
                spare[1, right] if split < end else best_empty[right]
            )
        spread_out(0, begin, split, True)
        spread_out(1, split, end, True)
    return scores


@jit.kernel
def best_derivation(
    cells: Cells,
    rules: Ints,
    rule_start: Ints,
    log2_prob: Floats,
    best_empty: Floats,
    spare: Floats,
    length: int,
    out: Ints,
) -> int:
    """Writes the best parse's productions in prefix order. Gives their number, or 0.

    A row of `rules` is a left child, a right child and a production. They are grouped by parent.
    """
    zero: Any = np.int64(0)
    pending, used = [(zero, zero, length)], 0
    while pending:
        symbol, begin, end = pending.pop()
        first, last = rule_start[symbol], rule_start[symbol + 1]
        scores = best_splits(cells, best_empty, rules[first:last], begin, end, spare)
        top, chosen, middle = -np.inf, -1, end
        for rule in range(first, last):
            for split in range(begin, end + 1):
                score = log2_prob[rule] + scores[rule - first, split - begin]
                if score > top:
                    top, chosen, middle = score, rule, split
        if chosen < 0 and not used:
            return 0
        if chosen >= 0:
            if rules[chosen, 2] >= 0:
                if used == len(out):
                    return 0
                out[used] = rules[chosen, 2]
                used += 1
            if rules[chosen, 1] >= 0:
                pending.append((rules[chosen, 1], middle, end))
            if rules[chosen, 0] >= 0:
                pending.append((rules[chosen, 0], begin, middle))
    return used


@jit.kernel
def fill_outside(tables: Tables, downward: Ints, inside: Floats, outside: Floats) -> None:
    """Outside probabilities, also of symbols that are not there: the holes that would make a parse.

    The arrays are dense, [begin, end, symbol], and unscaled, so this suits short sentences only.
    `downward` lists the symbols from the highest level to the lowest.
    """
    binary, binary_start, unary, unary_start = tables[:4]
    length = len(inside) - 1
    outside[0, length, 0] = 1.0
    for width in range(length, 0, -1):
        for begin in range(length - width + 1):
            end = begin + width
            around = outside[begin, end]
            for child in downward:
                for rule in range(unary_start[child], unary_start[child + 1]):
                    edge = unary[rule]
                    around[child] += (
                        around[edge["parent"]] * edge["mantissa"] * _SHRINK[min(edge["scale"], 4)]
                    )
            for left in downward:
                for rule in range(binary_start[left], binary_start[left + 1]):
                    edge = binary[rule]
                    weight = (
                        around[edge["parent"]] * edge["mantissa"] * _SHRINK[min(edge["scale"], 4)]
                    )
                    for split in range(begin + 1, end if weight else 0):
                        outside[begin, split, left] += weight * inside[split, end, edge["right"]]
                        outside[split, end, edge["right"]] += weight * inside[begin, split, left]


@jit.kernel
def spread(bits: NDArray[np.uint64], source: Ints, target: Ints, links: Ints) -> None:
    """Give each edge's target the bits of its source, until nothing changes.

    `links` is scratch space of -1s: two per symbol and one per edge.
    """
    size = len(bits)
    first_edge, next_symbol, next_edge = links[:size], links[size : 2 * size], links[2 * size :]
    for edge in range(len(source)):
        next_edge[edge] = first_edge[source[edge]]
        first_edge[source[edge]] = edge
    for symbol in range(size):
        next_symbol[symbol] = symbol + 1
    head, tail = 0, size - 1
    while head < size:
        edge = first_edge[head]
        while edge >= 0:
            symbol = target[edge]
            for lane in range(4):
                if bits[head, lane] & ~bits[symbol, lane]:
                    bits[symbol, lane] |= bits[head, lane]
                    if next_symbol[symbol] < 0:
                        next_symbol[tail], next_symbol[symbol] = symbol, size
                        tail = symbol
            edge = next_edge[edge]
        following = next_symbol[head]
        next_symbol[head] = -1
        head = following


@jit.kernel
def list_steps(tables: Tables, cells: Cells, length: int, used: Flags, steps: Records) -> int:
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
            step["share"] = mantissa * SCALE ** float(scale) if scale else mantissa

    count = 0
    for end in range(length, 0, -1):
        for begin in range(end):
            cell = cell_of(begin, end)
            for index in range(start[cell], start[cell + 1]):
                column[begin, items[index]["symbol"]] = index
        for begin in range(end):
            cell = cell_of(begin, end)
            for index in range(start[cell + 1] - 1, start[cell] - 1, -1):
                symbol = items[index]["symbol"]
                for rule in range(unary_start[symbol], unary_start[symbol + 1]):
                    parent = column[begin, unary[rule]["parent"]]
                    if parent and used[parent]:
                        note(count, parent, index, 0, len(binary) + rule, unary[rule])
                        count += 1
            for split in range(begin + 1, end if used[start[cell] : start[cell + 1]].any() else 0):
                left_cell = cell_of(begin, split)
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
def pass_up(steps: Records, factors: Floats, inside: Floats) -> None:
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        weight = step["share"] * factors[step["edge"]]
        inside[step["parent"]] += weight * inside[step["left"]] * inside[step["right"]]


@jit.kernel
def pass_down(
    steps: Records, factors: Floats, inside: Floats, outside: Floats, uses: Floats
) -> None:
    for step in steps:
        above = outside[step["parent"]] * step["share"] * factors[step["edge"]]
        left, right = inside[step["left"]], inside[step["right"]]
        outside[step["left"]] += above * right
        outside[step["right"]] += above * left
        uses[step["edge"]] += above * left * right
