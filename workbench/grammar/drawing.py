"""Lays a tree out in box characters, top-down or as an outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from workbench.grammar.tree import Tree
from workbench.grammar.wording import printable

_GAP = 2
_EMPTY = "∅"


class Piece(NamedTuple):
    """Some text in one row of a drawing."""

    x: int
    text: str
    node: Tree | str | None = None
    """The node or word that this piece shows; None for a line."""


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


class _Shape(NamedTuple):
    """A subtree's room to the left and right of its centre, and its children's centres."""

    left: int
    right: int
    offsets: tuple[int, ...] = ()


def _label(node: Tree | str) -> str:
    return printable(node if isinstance(node, str) else node.label)


def _children(node: Tree) -> tuple[Tree | str, ...]:
    return node.children or (_EMPTY,)


def _own_shape(node: Tree | str) -> _Shape:
    width = cell_len(_label(node))
    return _Shape(width // 2, width - width // 2)


def _shapes(tree: Tree) -> dict[Tree, _Shape]:
    shapes: dict[Tree, _Shape] = {}
    for node in reversed(list(tree.nodes())):
        centres, x = [], 0
        for child in _children(node):
            shape = _own_shape(child) if isinstance(child, str) else shapes[child]
            centres.append(x + shape.left)
            x += shape.left + shape.right + _GAP
        middle, own = (centres[0] + centres[-1]) // 2, _own_shape(node)
        offsets = tuple(centre - middle for centre in centres)
        shapes[node] = _Shape(max(own.left, middle), max(own.right, x - _GAP - middle), offsets)
    return shapes


def _branches(offsets: tuple[int, ...]) -> str:
    if len(offsets) == 1:
        return "│"
    marks = dict.fromkeys(offsets, "┬") | {offsets[0]: "┌", offsets[-1]: "┐"}
    marks[0] = "┼" if 0 in marks else "┴"
    return "".join(marks.get(x, "─") for x in range(offsets[0], offsets[-1] + 1))


def top_down(tree: Tree) -> Drawing:
    shapes = _shapes(tree)
    rows: list[list[Piece]] = []

    def put(row: int, piece: Piece) -> None:
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].append(piece)

    pending: list[tuple[Tree | str, int, int]] = [(tree, 0, shapes[tree].left)]
    while pending:
        node, row, centre = pending.pop()
        put(row, Piece(centre - _own_shape(node).left, _label(node), node))
        if isinstance(node, Tree):
            children, offsets = _children(node), shapes[node].offsets
            if len(children) > 1 or isinstance(
                children[0], Tree
            ):  # A word sits right under its tag.
                row += 1
                put(row, Piece(centre + offsets[0], _branches(offsets)))
            placed = [(c, row + 1, centre + x) for c, x in zip(children, offsets, strict=True)]
            pending += reversed(placed)
    return Drawing(rows)


def outline(tree: Tree) -> Drawing:
    """A row for each branch. A chain of only children shares one row."""
    rows = []
    pending: list[tuple[Tree | str, str, str]] = [(tree, "", "")]
    while pending:
        node, lead, indent = pending.pop()
        row, x = [Piece(0, lead)], len(lead)
        while True:
            row.append(Piece(x, _label(node), node))
            x += cell_len(_label(node))
            if isinstance(node, str) or len(node.children) > 1:
                break
            row.append(Piece(x, " › "))
            node, x = _children(node)[0], x + 3
        rows.append(row)
        if isinstance(node, Tree):
            *others, last = node.children
            pending.append((last, indent + "└ ", indent + "  "))
            pending += [(child, indent + "├ ", indent + "│ ") for child in reversed(others)]
    return Drawing(rows)


def fitted(tree: Tree, width: int) -> Drawing:
    drawing = top_down(tree)
    return drawing if drawing.width <= width else outline(tree)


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
