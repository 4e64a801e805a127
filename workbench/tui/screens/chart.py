"""The CKY table: the triangle, and under it one cell in full."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from workbench.analysis.cky import COLUMNS, LEGEND, ChartEntry, CkyTable
from workbench.render.text import table_lines
from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.text import Line
from workbench.tui.widgets.triangle_view import TriangleView


class ChartView(View[ChartEntry]):
    """Gives the phrase whose tree is to be shown."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "shift(-1, -1)", "Earlier", priority=True),
        Binding("right", "shift(1, 1)", "Later", priority=True),
        Binding("plus,equals_sign,shift+right", "shift(0, 1)", "Longer", key_display="+"),
        Binding("minus,shift+left", "shift(0, -1)", "Shorter", key_display="-"),
        Binding("shift+up", "shift(-1, 0)", show=False),
        Binding("shift+down", "shift(1, 0)", show=False),
        Binding("enter", "choose", "Show its tree"),
    ]

    def __init__(self, table: CkyTable) -> None:
        super().__init__(
            "Chart: S1's CKY table. * is in the best parse; +2 is 2 more. Shift+arrows move."
        )
        self._table, self._triangle = table, TriangleView(table)
        self._span = max(table.cells, key=lambda span: (bool(table[span]), span[1] - span[0]))
        self._sentence = Line(id="caption")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._triangle, self._sentence, self.listing)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._triangle.fit(self.app.size)
        self.action_shift(0, 0)

    def on_resize(self, event: events.Resize) -> None:
        self._triangle.fit(event.size)

    def on_triangle_view_clicked(self, event: TriangleView.Clicked) -> None:
        self._span = event.span
        self.action_shift(0, 0)

    def action_shift(self, begin_by: int, end_by: int) -> None:
        words = self._table.words
        begin, end = self._span[0] + begin_by, self._span[1] + end_by
        if end > len(words) and not begin_by:  # At the end, grow to the left.
            begin, end = begin - 1, end - 1
        if (begin, end) not in self._table.cells:
            return
        self._span = begin, end
        self._triangle.select(self._span)
        self._sentence.show(
            (f"{begin}-{end}  ", "bold"),
            (" ".join(words[:begin]), "dim"),
            (f" [ {' '.join(words[begin:end])} ] ", "good"),
            (" ".join(words[end:]), "dim"),
        )
        entries = list(self._table[self._span].values())
        heading, *lines = table_lines(COLUMNS, (entry.row() for entry in entries))
        split = heading.index(COLUMNS[-1])  # So that a long backpointer wraps under itself.
        rows = [
            Item(line[split:], "plain", entry, line[:split], "symbol")
            for line, entry in zip(lines, entries, strict=True)
        ]
        legend = [Item(""), *(Item(line, "dim") for line in LEGEND)]
        nothing = [Item("No symbol covers exactly these words.", "dim")]
        self.listing.show([Item(heading, "bold"), *rows, *legend] if rows else nothing, 0)
