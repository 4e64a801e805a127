"""The command palette."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from workbench.tui.screens.dialogs import Dialog
from workbench.tui.widgets.listing import Item, Listing


class Palette(Dialog[Any]):
    """Gives the value of the chosen item. It filters as each key arrives."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
    ]

    def __init__(self, items: Sequence[Item]) -> None:
        super().__init__()
        self._items, self.listing = items, Listing()
        self.listing.can_focus = False
        self.listing.show(items)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (
                Input(placeholder="Type to search the commands", compact=True),
                self.listing,
            )

    def action_move(self, step: int) -> None:
        self.listing.move_to(self.listing.cursor + step)

    def on_input_changed(self, event: Input.Changed) -> None:
        """By whole words: scattered letters would match nearly every one of these long titles."""
        wanted = event.value.lower().split()
        found = [item for item in self._items if all(word in item.text.lower() for word in wanted)]
        found.sort(key=lambda item: item.text.lower().index(wanted[0]) if wanted else 0)
        self.listing.show(found or [Item("No command has these words.", "dim")], 0)

    def on_input_submitted(self) -> None:
        if self.listing.value is not None:
            self.finish(self.listing.value)

    def on_listing_double_clicked(self) -> None:
        self.on_input_submitted()
