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

from workbench.grammar.tree import Tree
from workbench.render.dependencies import arcs
from workbench.render.heads import Heads
from workbench.render.text import MOST_DRAWN_WORDS, Drawing, Piece, outline, tightened
from workbench.tui.widgets.text import Role, style_of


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
        self._as_outline = self._showing_outline = self._as_arcs = False
        self._heads = Heads({}, {}, [], [])
        self._lit: set[Tree] = set()
        """The selected node, and all under it."""
        self._drawing = Drawing([])
        self._places: dict[Tree, tuple[int, Piece]] = {}
        self._suspects: Collection[Tree] = ()

    @property
    def head_word(self) -> str | None:
        """Of the selected node."""
        at = self._heads.word.get(self.node) if self.node else None
        return None if at is None else self._heads.dependencies[at].word

    @property
    def _is_long(self) -> bool:
        return len(self._heads.dependencies) > MOST_DRAWN_WORDS

    def show(self, tree: Tree, heads: Heads, suspects: Collection[Tree] = ()) -> None:
        self.root, self._heads, self._suspects = tree, heads, suspects
        self._draw()
        self.scroll_to(0, 0, animate=False, force=True, immediate=True)
        self.select(next((node for node in suspects if node in self._places), tree))

    def toggle_form(self) -> None:
        self._as_outline, self._as_arcs = not self._showing_outline, False
        self._draw()
        self.select(self.node)

    def toggle_arcs(self) -> bool:
        """False for a sentence that is too long for them."""
        self._as_arcs = not (self._as_arcs or self._is_long)
        self._draw()
        self.scroll_to(0, 0, animate=False, force=True, immediate=True)
        self.select(self.node)
        return not self._is_long

    def select(self, node: Tree | None) -> None:
        self.node, self._lit = node, set(node.nodes() if node else ())
        if node and self.size:
            row, piece = self._places[node]
            region = Region(piece.x, row, cell_len(piece.text) + 1, 1)
            self.scroll_to_region(region, spacing=Spacing(0, 2, 2, 2), animate=False, force=True)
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
        x = event.x + self.scroll_offset.x - self._margin
        for node, (row, piece) in self._places.items():
            if (
                row == self._row_at(event.y)
                and piece.node is node
                and piece.x <= x < piece.x + cell_len(piece.text)
            ):
                self.select(node)
                self.post_message(self.Clicked(node))

    def on_resize(self) -> None:
        self._draw()
        self.select(self.node)

    def _draw(self) -> None:
        root, width, height = self.root, self.size.width or 78, self.size.height or 20
        heads, as_arcs = self._heads, self._as_arcs and not self._is_long
        self._showing_outline = not as_arcs and (self._as_outline or self._is_long)
        if not root:
            self._drawing = Drawing([])
        elif as_arcs:
            self._drawing = arcs(heads)
        elif self._showing_outline:
            self._drawing = outline(root, heads.marked)
        else:
            self._drawing = tightened(root, width - 3, height, heads.marked)
        self._places = {
            node: (row, piece)
            for row, pieces in enumerate(self._drawing.rows)
            for piece in pieces
            for node in (piece.node, *piece.folded)
            if isinstance(node, Tree)
        }
        if root and as_arcs:  # A phrase is where its head word is.
            row, words = len(self._drawing.rows) - 1, self._drawing.rows[-1] or [Piece(0, "")]
            self._places = {node: (row, words[heads.word.get(node, 0)]) for node in root.nodes()}
        self.virtual_size = Size(self._drawing.width + 1, len(self._drawing.rows))

    @property
    def _margin(self) -> int:
        return 1 if self._showing_outline else max(1, (self.size.width - self._drawing.width) // 2)

    def _row_at(self, y: int) -> int:
        """The words stay on the bottom line while a tall tree scrolls behind them."""
        last, bottom = len(self._drawing.rows) - 1, self.scrollable_content_region.height - 1
        pinned = y == bottom <= last and not self._showing_outline
        return last if pinned else y + self.scroll_offset.y

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.refresh()

    def _style_of(self, piece: Piece) -> Style:
        if isinstance(piece.node, str):
            lit = self.has_focus and piece.parent in self._lit and self.node is not self.root
            return style_of(self.app, "warn" if lit else "word") + Style(bold=True, underline=lit)
        own = (piece.node, *piece.folded)
        suspect = any(node in self._suspects for node in own)
        role: Role = "bad" if suspect else "symbol" if piece.node else "dim"
        chosen = self.has_focus and self.node is not None and self.node in own
        return style_of(self.app, role) + Style(reverse=chosen, underline=suspect)

    def render_line(self, y: int) -> Strip:
        base, left, row = self.rich_style, self.scroll_offset.x, self._row_at(y)
        segments, x = [Segment(" " * self._margin, base)], 0
        for piece in self._drawing.rows[row] if row < len(self._drawing.rows) else ():
            style = base + self._style_of(piece)
            segments += Segment(" " * (piece.x - x), base), Segment(piece.text, style)
            x = piece.x + cell_len(piece.text)
        return Strip(segments).crop_extend(left, left + self.size.width, base)
