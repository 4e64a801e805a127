"""Trees and tables laid out in characters."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from workbench.grammar.tree import Branch, Tree
from workbench.support.wording import printable

_GAP = 2
EMPTY = "∅"
_FOLDED = "›"
_JUNCTIONS = " ╶╴─╷┌┐┬╵└┘┴│├┤┼"
_HEAVY = str.maketrans("┌┬┐│├└", "┎┰┒┃┝┕")
MOST_DRAWN_WORDS = 60
"""A longer sentence gets an outline: a line down to each word would take words² pieces."""


class Piece(NamedTuple):
    """Some text in one row of a drawing."""

    x: int
    text: str
    node: Tree | str | None = None
    """The node or word that this piece shows; None for a line."""
    folded: tuple[Tree, ...] = ()
    """The chain of only children that it stands for too."""
    parent: Tree | None = None
    """Of a word."""


@dataclass(frozen=True)
class Drawing:
    """A tree laid out in rows of characters."""

    rows: list[list[Piece]]
    """The pieces of each row, left to right."""

    @property
    def width(self) -> int:
        return max((row[-1].x + cell_len(row[-1].text) for row in self.rows if row), default=0)

    def lines(self) -> list[str]:
        lines = []
        for row in self.rows:
            parts, x = [], 0
            for piece in row:
                parts.append(" " * (piece.x - x) + piece.text)
                x = piece.x + cell_len(piece.text)
            lines.append("".join(parts))
        return lines


class Tightness(NamedTuple):
    """How much a drawing gives up to save room."""

    gap: int = _GAP
    folds: bool = False
    label_width: int = 200
    """A longer label is cut short, where its words are narrower too."""


_TIGHTER = (
    Tightness(),
    Tightness(1),
    Tightness(_GAP, True),
    *(Tightness(1, True, width) for width in (200, 12, 9, 7, 5, 3, 1)),
)


def junction(up: bool = False, down: bool = False, left: bool = False, right: bool = False) -> str:
    """The box character whose lines go these ways."""
    return _JUNCTIONS[8 * up + 4 * down + 2 * left + right]


def _label(node: Tree | str) -> str:
    return printable(node if isinstance(node, str) else node.label)


def _children(node: Tree) -> tuple[Tree | str, ...]:
    return node.children or (EMPTY,)


@dataclass
class _Box:
    """A word, a node or a folded chain, over the columns from `first` to `last`."""

    piece: Piece
    first: int
    below: list["_Box"]
    last: int = 0
    height: int = 0
    centre: int = 0


def _boxes(tree: Tree, folds: bool) -> list[_Box]:
    """Children before their parents."""
    boxes, column = list[_Box](), 0
    pending: list[tuple[Tree | str, Tree | None, list[_Box]]] = [(tree, None, [])]
    while pending:
        node, parent, siblings = pending.pop()
        chain = [] if isinstance(node, str) else [node]
        while folds and chain and isinstance(only := _children(chain[-1])[0], Tree):
            if chain[-1].children[1:]:
                break
            chain.append(only)
        text = _label(node) + (_FOLDED if chain[1:] else "")
        box = _Box(Piece(0, text, node, tuple(chain[1:]), None if chain else parent), column, [])
        column += not chain
        boxes.append(box)
        siblings.append(box)
        if chain:
            pending += [(child, chain[-1], box.below) for child in reversed(_children(chain[-1]))]
    return boxes[::-1]


def cut(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 2 else set_cell_size(text, width)


def top_down(
    tree: Tree, tightness: Tightness = _TIGHTER[0], heads: Collection[Branch] = ()
) -> Drawing:
    """The words stand on the bottom line, and each label is in the bracket over its children.

    The line down to a head is heavy.
    """
    boxes, (gap, _, label_width) = _boxes(tree, tightness.folds), tightness
    widths = [cell_len(box.piece.text) for box in reversed(boxes) if not box.below]
    for box in boxes:
        box.last = box.below[-1].last if box.below else box.first
        box.height = max((child.height + 1 for child in box.below), default=0)
        room = sum(widths[box.first : box.last + 1]) + gap * (box.last - box.first)
        widths[box.last] += max(0, min(cell_len(box.piece.text), label_width) - room)
    starts = [0, *accumulate(width + gap for width in widths)]
    rows: list[list[Piece]] = [[] for _ in range(boxes[-1].height + 1)]
    for box in boxes:
        left, right = starts[box.first], starts[box.last + 1] - gap
        centres = [child.centre for child in box.below] or [(left + right - 1) // 2]
        text, row = cut(box.piece.text, right - left), rows[box.height]
        box.centre, size = (centres[0] + centres[-1]) // 2, cell_len(text)
        x = max(left, min(box.centre - (size - 1) // 2, right - size))
        marks = dict.fromkeys(centres, "┬") | {centres[0]: "┌", centres[-1]: "┐"}
        phrase = (box.piece.node, *box.piece.folded)[-1]
        head = next((child for at, child in enumerate(box.below) if (phrase, at) in heads), None)
        if head:
            marks[head.centre] = marks[head.centre].translate(_HEAVY)
        row.append(box.piece._replace(x=x, text=text))
        for side in (range(centres[0], x), range(x + size, centres[-1] + 1)):
            row += [Piece(side[0], "".join(marks.get(at, "─") for at in side))] if side else []
        for child in box.below:
            for height in range(child.height + 1, box.height):
                rows[height].append(Piece(child.centre, "┃" if child is head else "│"))
    return Drawing([sorted(row, key=lambda piece: piece.x) for row in reversed(rows)])


def tightened(tree: Tree, width: int, height: int, heads: Collection[Branch] = ()) -> Drawing:
    """The loosest drawing that fits, or else the tightest."""
    for tightness in _TIGHTER:
        drawing = top_down(tree, tightness, heads)
        if drawing.width <= width and (tightness.folds or len(drawing.rows) <= height):
            break
    return drawing


def outline(tree: Tree, heads: Collection[Branch] = ()) -> Drawing:
    """A row for each branch. A chain of only children shares one row."""
    rows = []
    pending: list[tuple[Tree | str, Tree | None, str, str]] = [(tree, None, "", "")]
    while pending:
        node, parent, lead, indent = pending.pop()
        row, x = [Piece(0, lead)], len(lead)
        while True:
            row.append(Piece(x, _label(node), node, (), parent if isinstance(node, str) else None))
            x += cell_len(_label(node))
            if isinstance(node, str) or len(node.children) > 1:
                break
            row.append(Piece(x, f" {_FOLDED} "))
            parent, node, x = node, _children(node)[0], x + 3
        rows.append(row)
        if isinstance(node, Tree):
            for at, child in reversed(list(enumerate(node.children))):
                mark, below = ("├", "│ ") if node.children[at + 1 :] else ("└", "  ")
                mark = mark.translate(_HEAVY) + "━" if (node, at) in heads else mark + " "
                pending.append((child, node, indent + mark, indent + below))
    return Drawing(rows)


def fitted(tree: Tree, width: int, heads: Collection[Branch] = ()) -> Drawing:
    """For print, where no label may be hidden or cut."""
    for tightness in _TIGHTER[:2] if len(tree.words()) <= MOST_DRAWN_WORDS else ():
        if (drawing := top_down(tree, tightness, heads)).width <= width:
            return drawing
    return outline(tree, heads)


def side_by_side(pieces: Sequence[Tree | str], width: int) -> list[str]:
    """Small trees and lone words in a row, wrapped to the width, with the words at the bottom."""
    rows: list[list[list[str]]] = []
    room = 0
    for piece in pieces:
        lines = [printable(piece)] if isinstance(piece, str) else fitted(piece, width).lines()
        needed = max(map(cell_len, lines))
        if needed > room:
            rows.append([])
            room = width
        rows[-1].append([set_cell_size(line, needed + _GAP + 1) for line in lines])
        room -= needed + _GAP + 1
    joined = []
    for blocks in rows:
        height = max(map(len, blocks))
        padded = [[" " * cell_len(block[0])] * (height - len(block)) + block for block in blocks]
        joined += ["", *("".join(parts).rstrip() for parts in zip(*padded, strict=True))]
    return joined[1:]


def table_lines(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """A heading that starts with > is aligned right."""
    table = [[printable(cell) for cell in row] for row in rows]
    titles = [printable(heading.removeprefix(">")) for heading in headings]
    widths = [max(map(cell_len, column)) for column in zip(titles, *table, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = []
        for cell, width, heading in zip(cells, widths, headings, strict=True):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if heading.startswith(">") else cell + padding)
        return "  ".join(padded).rstrip()

    return [line(titles), *map(line, table)]
