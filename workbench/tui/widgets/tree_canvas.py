"""A drawn tree with a cursor on one node. It scrolls both ways."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from workbench.grammar.drawing import Drawing, Piece, outline, top_down
from workbench.grammar.tree import Tree
from workbench.tui.widgets.styles import Role, style_of


class TreeCanvas(ScrollView, can_focus=True):
    """A tree to walk through with the arrow keys."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "climb", show=False),
        Binding("down", "descend", show=False),
        Binding("left", "sideways(-1)", show=False),
        Binding("right", "sideways(1)", show=False),
        Binding("shift+up", "scroll_up", show=False),
        Binding("shift+down", "scroll_down", show=False),
        Binding("shift+left", "page_left", show=False),
        Binding("shift+right", "page_right", show=False),
    ]

    class Moved(Message):
        pass

    @dataclass
    class Clicked(Message):
        node: Tree

    def __init__(self) -> None:
        super().__init__()
        self.root: Tree | None = None
        self.node: Tree | None = None
        self._as_outline: bool | None = None
        """None chooses by the width."""
        self._showing_outline = False
        self._drawing = Drawing([])
        self._places: dict[Tree, tuple[int, Piece]] = {}
        self._suspects: Collection[Tree] = ()

    def show(self, tree: Tree | None, suspects: Collection[Tree] = ()) -> None:
        self.root, self._suspects = tree, suspects
        self._draw()
        self.scroll_to(0, 0, animate=False, force=True, immediate=True)
        self.select(next((node for node in suspects if node in self._places), tree))

    def toggle_form(self) -> None:
        self._as_outline = not self._showing_outline
        self._draw()
        self.select(self.node)

    def select(self, node: Tree | None) -> None:
        self.node = node
        if node and self.size:
            row, piece = self._places[node]
            region = Region(piece.x, row, cell_len(piece.text) + 1, 1)
            self.scroll_to_region(region, spacing=Spacing(0, 2, 1, 2), animate=False, force=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_climb(self) -> None:
        self.select(next((n for n in self._places if self.node in n.children), self.node))

    def action_descend(self) -> None:
        if below := [c for c in (self.node.children if self.node else ()) if isinstance(c, Tree)]:
            self.select(below[0])
        else:
            self.action_sideways(1)

    def action_sideways(self, step: int) -> None:
        """To the nearest node that is wholly to one side."""
        if self.root and self.node:
            order = list(self.root.walk())
            at, depth = next((at, d) for at, (node, d) in enumerate(order) if node is self.node)
            others = order[at + 1 :] if step > 0 else reversed(order[:at])
            beside = (n for n, d in others if isinstance(n, Tree) and d <= depth)
            self.select(next(beside, self.node))

    def on_click(self, event: events.Click) -> None:
        x, y = event.x + self.scroll_offset.x - 1, event.y + self.scroll_offset.y
        for node, (row, piece) in self._places.items():
            if row == y and piece.x <= x < piece.x + cell_len(piece.text):
                self.select(node)
                self.post_message(self.Clicked(node))

    def on_resize(self) -> None:
        self._draw()
        self.select(self.node)

    def _draw(self) -> None:
        drawing = top_down(self.root) if self.root and not self._as_outline else Drawing([])
        too_wide = drawing.width > (self.size.width or 80) - 2
        self._showing_outline = too_wide if self._as_outline is None else self._as_outline
        self._drawing = outline(self.root) if self.root and self._showing_outline else drawing
        self._places = {
            piece.node: (row, piece)
            for row, pieces in enumerate(self._drawing.rows)
            for piece in pieces
            if isinstance(piece.node, Tree)
        }
        self.virtual_size = Size(self._drawing.width + 1, len(self._drawing.rows))

    def render_line(self, y: int) -> Strip:
        base, (left, top) = self.rich_style, self.scroll_offset
        segments, x = [Segment(" ", base)], 0
        for piece in self._drawing.rows[top + y] if top + y < len(self._drawing.rows) else ():
            suspect = isinstance(piece.node, Tree) and piece.node in self._suspects
            role: Role = (
                "word" if isinstance(piece.node, str) else "symbol" if piece.node else "dim"
            )
            chosen = piece.node is self.node and (self.has_focus or suspect)
            style = base + style_of(self.app, "bad" if suspect else role)
            style += Style(reverse=chosen, underline=suspect)
            segments += Segment(" " * (piece.x - x), base), Segment(piece.text, style)
            x = piece.x + cell_len(piece.text)
        return Strip(segments).crop_extend(left, left + self.size.width, base)
