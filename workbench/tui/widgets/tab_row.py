"""One line of clickable labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from workbench.support.wording import printable


class TabRow(Widget):
    """Labels, of which one is active."""

    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        index: int

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.labels: list[str] = []
        self._active = 0

    def show(self, labels: Sequence[str], active: int) -> None:
        padded = [f" {printable(label)} " for label in labels]
        if (padded, active) != (self.labels, self._active):
            self.labels, self._active = padded, active
            self.refresh()

    def _first_shown(self) -> int:
        first = 0
        while (
            first < self._active
            and cell_len("│".join(self.labels[first : self._active + 1])) > self.size.width
        ):
            first += 1
        return first

    def render(self) -> Text:
        tabs = [
            Text(label, "bold reverse" if index == self._active else "")
            for index, label in enumerate(self.labels)
        ]
        return Text("│", no_wrap=True, overflow="ellipsis").join(tabs[self._first_shown() :])

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for index in range(self._first_shown(), len(self.labels)):
            x -= cell_len(self.labels[index]) + 1
            if x < 0:
                self.post_message(self.Chosen(index))
                return
