"""Trees as an SVG picture."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from html import escape

from rich.cells import cell_len

from workbench.grammar.tree import Branch, Tree
from workbench.render.text import EMPTY
from workbench.support.wording import printable

_FONT_SIZE, _ROW, _GAP, _MARGIN = 14, 36, 14, 10
_FONTS = "Helvetica, Arial, sans-serif"
_NOT_XML = str.maketrans("\ufffe\uffff", "\ufffd\ufffd")


@dataclass
class _Label:
    text: str
    is_word: bool
    is_head: bool
    row: int
    below: list["_Label"] = field(default_factory=list)
    width: float = 0
    """Of all that is under it too."""
    offset: float = 0
    """Of its middle from the left of that width."""
    left: float = 0

    @property
    def x(self) -> float:
        return self.left + self.offset


def svg(trees: Sequence[Tree], heads: Collection[Branch] = ()) -> str:
    """One picture, with each tree under the one before and its words on one line."""
    lines, texts, width, rows = [], [], 0.0, 0
    for tree in trees:
        labels = _laid_out(tree, heads, rows)
        width, rows = max(width, labels[0].width), max(label.row for label in labels) + 2
        for label in labels:
            style = ' font-style="italic" fill="#116329"' * label.is_word
            place = f'x="{label.x:.1f}" y="{_baseline(label.row)}"'
            texts.append(f"<text {place}{style}>{escape(label.text)}</text>")
            for child in label.below:
                # A line to a word bends, so that it crosses no label on its way down.
                tops = (_baseline(row) - _FONT_SIZE for row in sorted({label.row + 1, child.row}))
                points = [(label.x, _baseline(label.row) + 5), *((child.x, y) for y in tops)]
                route = " ".join(f"{x:.1f},{y}" for x, y in points)
                weight = ' stroke-width="2.5"' * child.is_head
                lines.append(f'<polyline points="{route}"{weight}/>')
    wide, high = round(width) + 2 * _MARGIN, _baseline(rows - 2) + _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" '
            f'viewBox="0 0 {wide} {high}" role="img">',
            f"<title>{escape(_text(' '.join(trees[0].words())))}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            '<g fill="none" stroke="#444" stroke-linecap="round">',
            *lines,
            f'</g>\n<g font-family="{_FONTS}" font-size="{_FONT_SIZE}" text-anchor="middle">',
            *texts,
            "</g>\n</svg>\n",
        ]
    )


def _text(text: str) -> str:
    return printable(text).translate(_NOT_XML)


def _baseline(row: int) -> int:
    return _MARGIN + _FONT_SIZE + row * _ROW


def _text_width(text: str) -> float:
    """Generous, since the reader's font is not known."""
    ems = (1.0 if c in "MWmw@%" else 0.75 if c.isupper() else 0.6 * cell_len(c) for c in text)
    return _FONT_SIZE * sum(ems) + _GAP


def _laid_out(tree: Tree, heads: Collection[Branch], first_row: int) -> list[_Label]:
    """Parents before their children."""
    labels = list[_Label]()
    pending: list[tuple[Tree | str, bool, int, list[_Label]]] = [(tree, False, first_row, [])]
    while pending:
        node, is_head, row, siblings = pending.pop()
        text = _text(node if isinstance(node, str) else node.label)
        labels.append(label := _Label(text, isinstance(node, str), is_head, row))
        siblings.append(label)
        if isinstance(node, Tree):
            for at, part in reversed(list(enumerate(node.children or (EMPTY,)))):
                pending.append((part, (node, at) in heads, row + 1, label.below))
    bottom = max(label.row for label in labels)
    for label in reversed(labels):
        for child in label.below:  # For now, `left` counts from the parent's.
            child.left, label.width = label.width, label.width + child.width
        label.row = bottom if label.is_word else label.row
        middle = (label.below[0].x + label.below[-1].x) / 2 if label.below else 0
        half = _text_width(label.text) / 2
        label.offset = max(middle, half)
        for child in label.below:
            child.left += label.offset - middle
        label.width = max(label.width + label.offset - middle, label.offset + half)
    labels[0].left = _MARGIN
    for label in labels:
        for child in label.below:
            child.left += label.left
    return labels
