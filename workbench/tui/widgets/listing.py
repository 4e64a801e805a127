"""A list with a cursor that draws only the rows in view, so that its length costs nothing."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from workbench.support.wording import printable
from workbench.tui.widgets.text import Role, style_of

_MOST_WRAPPED = 2_000


class Item(NamedTuple):
    """One thing in a list, which may take several rows."""

    text: str
    role: Role = "plain"
    value: Any = None
    """The cursor passes over an item without a value."""
    lead: str = ""
    lead_role: Role = "plain"
    details: tuple[tuple[str, Role], ...] = ()
    """Shown under the item while the cursor is on it."""
    wrap: bool = True


class _Row(NamedTuple):
    item: int
    text: str
    first: bool
    detail: Role | None = None


def wrapped(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    held = re.sub(r" (?=[.?!]$)", "\xa0", text)  # The last full stop stays with its word.
    lines = textwrap.wrap(held, max(8, width), subsequent_indent=" ", break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in lines] or [""]


class Listing(ScrollView, can_focus=True):
    """Items with a cursor."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"listing--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "edge(-1)", show=False),
        Binding("end", "edge(1)", show=False),
    ]

    @dataclass
    class Highlighted(Message):
        listing: "Listing"

    @dataclass
    class DoubleClicked(Message):
        listing: "Listing"

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.items: list[Item] = []
        self.cursor = 0
        self._choices: list[int] = []
        self._rows: list[_Row] = []
        self._starts: list[int] = [0]
        self._has_details = False

    @property
    def value(self) -> Any:
        """Of the item under the cursor."""
        return self.items[self._choices[self.cursor]].value if self._choices else None

    def show(self, items: Iterable[Item], cursor: int | None = None) -> None:
        """The cursor counts only the items that have a value. By default it stays."""
        self.items = list(items)
        self._choices = [at for at, item in enumerate(self.items) if item.value is not None]
        self._has_details = any(item.details for item in self.items)
        self.cursor = max(0, min(self.cursor if cursor is None else cursor, len(self._choices) - 1))
        self._lay_out()
        if cursor is not None:
            self._reveal()

    def replace(self, cursor: int, item: Item) -> None:
        """For a change that leaves the item's text as it is."""
        self.items[self._choices[cursor]] = item
        self.refresh()

    def move_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self._choices) - 1))
        if self._has_details:
            self._lay_out()
        self._reveal()
        self.refresh()
        self.post_message(self.Highlighted(self))

    def action_move(self, step: int) -> None:
        if 0 <= self.cursor + step < len(self._choices):
            self.move_to(self.cursor + step)
        else:  # There may be more to read past the last choice.
            self.scroll_relative(y=step, animate=False)

    def action_page(self, step: int) -> None:
        rows = max(1, self.size.height - 1)
        if 0 <= self.cursor + step < len(self._choices):
            self.move_to(self.cursor + step * max(1, rows * len(self.items) // len(self._rows)))
        else:
            self.scroll_relative(y=step * rows, animate=False)

    def action_edge(self, step: int) -> None:
        self.move_to(step * len(self._choices))
        self.scroll_to(y=step * len(self._rows), animate=False)

    def on_click(self, event: events.Click) -> None:
        y = event.y + self.scroll_offset.y
        if 0 <= y < len(self._rows) and self.items[self._rows[y].item].value is not None:
            self.move_to(self._choices.index(self._rows[y].item))
            if event.chain == 2:
                self.post_message(self.DoubleClicked(self))

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.refresh()

    def on_resize(self) -> None:
        self._lay_out()
        if self.cursor:
            self._reveal()

    @property
    def text_width(self) -> int:
        return max(20, self.size.width - 2) if self.size.width else 78

    def _lay_out(self) -> None:
        current = self._choices[self.cursor] if self._choices else -1
        self._rows, self._starts = [], []
        for index, item in enumerate(self.items):
            self._starts.append(len(self._rows))
            width = self.text_width - cell_len(item.lead)
            wraps = item.wrap and index < _MOST_WRAPPED
            lines = wrapped(item.text, width) if wraps else [item.text]
            self._rows += [_Row(index, line, at == 0) for at, line in enumerate(lines)]
            for detail, role in item.details if index == current else ():
                self._rows += [_Row(index, line, False, role) for line in wrapped(detail, width)]
        self._starts.append(len(self._rows))
        self.virtual_size = Size(0, len(self._rows))
        self.refresh()

    def _reveal(self) -> None:
        if self._choices and self.size.height:
            index = self._choices[self.cursor]
            top, bottom = self._starts[index], self._starts[index + 1]
            # The first choice brings the text above it into view too, if that fits.
            if self.cursor == 0:
                top = min(top, max(0, top + 1 - self.size.height))
                bottom = top + 1
            height = min(bottom - top, self.size.height)
            self.scroll_to_region(
                Region(0, top, 1, height), animate=False, force=True, immediate=True
            )

    def scroll_cursor_to_top(self) -> None:
        top = self._starts[self._choices[self.cursor]] if self._choices else 0
        self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def render_line(self, y: int) -> Strip:
        base, width = self.rich_style, self.size.width
        y += self.scroll_offset.y
        if y >= len(self._rows):
            return Strip.blank(width, base)
        row = self._rows[y]
        item = self.items[row.item]
        current = bool(self._choices) and row.item == self._choices[self.cursor]
        current &= self.has_focus or not self.can_focus
        if current and not row.detail:
            base += self.get_component_rich_style("listing--cursor")
        lead = printable(item.lead) if row.first else " " * cell_len(item.lead)
        text = printable(row.text[: 2 * width]).expandtabs(4).replace("\n", " ")
        segments = [
            Segment("▸" if current and row.first else " ", base),
            Segment(lead, base + style_of(self.app, item.lead_role)),
            Segment(text, base + style_of(self.app, row.detail or item.role)),
        ]
        if base.reverse:  # Colours would turn into a patchwork of backgrounds.
            segments = [Segment(segment.text, base) for segment in segments]
        return Strip(segments).adjust_cell_length(width, base)
