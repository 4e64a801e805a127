"""The CKY chart, one span at a time."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.styles import Role

if TYPE_CHECKING:
    from workbench.analysis.parses import ChartEntry

Span = tuple[int, int]


class ChartView(View["ChartEntry"]):
    """Gives the phrase whose tree is to be shown."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "shift(-1, -1)", "Earlier", priority=True),
        Binding("right", "shift(1, 1)", "Later", priority=True),
        Binding("plus,equals_sign,shift+right", "shift(0, 1)", "Longer", key_display="+"),
        Binding("minus,shift+left", "shift(0, -1)", "Shorter", key_display="-"),
        Binding("enter", "choose", "Show its tree"),
    ]

    def __init__(self, words: tuple[str, ...], cells: dict[Span, list["ChartEntry"]]) -> None:
        super().__init__("Chart: what S1's rules can call each stretch of words")
        self._words, self._cells = words, cells
        self._span = max(cells, key=lambda span: (bool(cells[span]), span[1] - span[0]))
        self._sentence = Line(id="caption")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._sentence, self.listing)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.action_shift(0, 0)

    def action_shift(self, begin_by: int, end_by: int) -> None:
        begin, end = self._span[0] + begin_by, self._span[1] + end_by
        if end > len(self._words) and not begin_by:  # At the end, grow to the left.
            begin, end = begin - 1, end - 1
        if (begin, end) not in self._cells:
            return
        self._span, words = (begin, end), self._words
        parts: list[tuple[str, Role]] = [
            (" ".join(words[:begin]), "dim"),
            (f" [ {' '.join(words[begin:end])} ] ", "good"),
            (" ".join(words[end:]) + "\n", "dim"),
        ]
        self._sentence.show(*parts)
        cell = self._cells[begin, end]
        width = max([6, *(len(entry.symbol) for entry in cell)])
        rows = [
            Item(e.split, "plain", e, f"{e.symbol:{width}} {e.probability:>11}  ", "symbol")
            for e in cell
        ]
        heading = Item(f"{'Symbol':{width}} Probability  Best split", "bold")
        own = [heading, *rows] if rows else [Item("No symbol covers exactly these words.", "dim")]
        whole = [
            Item(
                " ".join(e.symbol for e in entries),
                "symbol",
                lead=f"{' '.join(words[a:b])}:  ",
                wrap=False,
            )
            for (a, b), entries in reversed(self._cells.items())
            if entries
        ]
        self.listing.show(
            [*own, Item(""), Item("The whole chart, longest first", "bold"), *whole], 0
        )
