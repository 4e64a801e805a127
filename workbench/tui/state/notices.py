"""The line that says what has just happened."""

from typing import NamedTuple

from workbench.tui.state.signals import Signal
from workbench.tui.widgets.styles import Role


class Notice(NamedTuple):
    """A message, and how good its news is."""

    text: str
    role: Role


class Notices(Signal[Notice | None]):
    """The latest notice. It fades after a few keys, and bad news after more."""

    def __init__(self) -> None:
        super().__init__(None)
        self._keys_left = 0

    def tell(self, text: str, role: Role = "plain") -> None:
        self._keys_left = 12 if role == "bad" else 2
        self.update(Notice(text, role) if text else None)

    def add_bad_news(self, text: str) -> None:
        earlier = self.value.text if self.value and self.value.role in ("bad", "good") else ""
        self.tell(earlier if text in earlier else f"{earlier} {text}".strip(), "bad")

    def key_pressed(self) -> None:
        self._keys_left -= 1
        if self._keys_left < 0:
            self.update(None)
