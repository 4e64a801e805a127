"""The team sorts words or rules into classes."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType

from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.listing import Item


class Sortable(NamedTuple):
    """One thing to sort."""

    group: str
    text: str


class Sorter(View[list[int]]):
    """Gives the index of each entry's class. All begin in the first."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "next_class", "Change its class"),
        Binding("g", "whole_group", "Same for the rest of its group"),
        Binding("enter", "accept", "Done"),
    ]

    def __init__(self, question: str, classes: Sequence[str], entries: Sequence[Sortable]) -> None:
        keys = ", ".join(f"{number} {name}" for number, name in enumerate(classes, 1))
        super().__init__(f"{question}  Keys: {keys}")
        self._names, self._entries, self._sorted = classes, entries, [0] * len(entries)
        self._show()

    def _show(self) -> None:
        items, width, group = [], max(map(len, self._names)) + 2, None
        for at, (entry, chosen) in enumerate(zip(self._entries, self._sorted, strict=True)):
            items += [Item(entry.group, "bold")] if entry.group != group else []
            lead, group = self._names[chosen].ljust(width), entry.group
            items.append(Item(entry.text, "word", at, lead, "warn" if chosen else "dim"))
        self.listing.show(items)

    def on_key(self, event: events.Key) -> None:
        if event.key in map(str, range(1, len(self._names) + 1)):
            self._sorted[self.listing.cursor] = int(event.key) - 1
            self._show()
            self.listing.move_to(self.listing.cursor + 1)

    def action_next_class(self) -> None:
        at = self.listing.cursor
        self._sorted[at] = (self._sorted[at] + 1) % len(self._names)
        self._show()

    def action_whole_group(self) -> None:
        first = self.listing.cursor
        for at, entry in enumerate(self._entries[first:], first):
            if entry.group == self._entries[first].group:
                self._sorted[at] = self._sorted[first]
        self._show()

    def action_choose(self) -> None:
        self.action_next_class()

    def action_accept(self) -> None:
        self.finish(self._sorted)
