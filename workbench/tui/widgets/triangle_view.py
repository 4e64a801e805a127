"""The CKY triangle, with one cell selected. It scrolls to keep that cell in view."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from workbench.analysis.cky import CkyTable
from workbench.grammar.tree import Span
from workbench.render.triangle import RowPiece
from workbench.tui.widgets.text import Role, style_of

_SHARE_OF_SCREEN = 0.67
_DEPTHS = ((4, True), (3, True), (2, True), (1, True), (1, False))
"""Lines in a cell and whether rows are ruled, roomiest first."""


class TriangleView(ScrollView, can_focus=False):
    """The table at a glance."""

    @dataclass
    class Clicked(Message):
        span: Span

    def __init__(self, table: CkyTable) -> None:
        super().__init__()
        self._table, self._rows, self._span = table, list[list[RowPiece]](), (0, 1)
        self._in_best_parse = {(entry.begin, entry.end) for entry in table if entry.in_best_parse}

    def fit(self, screen: Size) -> None:
        room = int(screen.height * _SHARE_OF_SCREEN)
        for depth, ruled in _DEPTHS:
            self._rows = self._table.triangle(screen.width - 1, depth, ruled=ruled).rows
            if len(self._rows) <= room:
                break
        width = max(sum(cell_len(text) for text, _ in row) for row in self._rows)
        self.virtual_size = Size(width, len(self._rows))
        self.styles.height = min(room, len(self._rows) + (width >= screen.width))

    def on_resize(self) -> None:
        self.select(self._span)

    def select(self, span: Span) -> None:
        self._span = span
        if own := [region for region, at in self._regions() if at == span]:
            region, spacing = Region.from_union(own), Spacing(1, 1, 0, 3)
            self.scroll_to_region(region, spacing=spacing, animate=False, force=True)
        self.refresh()

    def _regions(self) -> Iterator[tuple[Region, Span]]:
        for y, row in enumerate(self._rows):
            x = 0
            for text, span in row:
                if span:
                    yield Region(x, y, cell_len(text), 1), span
                x += cell_len(text)

    def on_click(self, event: events.Click) -> None:
        for region, span in self._regions():
            if region.contains_point(event.offset + self.scroll_offset):
                self.post_message(self.Clicked(span))

    def render_line(self, y: int) -> Strip:
        base, left = self.rich_style, self.scroll_offset.x
        row = y and y + self.scroll_offset.y  # The words stay on the top line.
        segments = []
        for text, span in self._rows[row] if row < len(self._rows) else ():
            role: Role = "word" if not row else "dim" if not span else "symbol"
            role = "warn" if span in self._in_best_parse else role
            style = base + style_of(self.app, role) + Style(reverse=span == self._span)
            segments.append(Segment(text, style))
        return Strip(segments).crop_extend(left, left + self.size.width, base)
