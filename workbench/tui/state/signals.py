"""How the Session tells the panes what is new, and the line that says what has just happened."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from workbench.tui.widgets.text import Role

Value = TypeVar("Value")


class Signal(Generic[Value]):
    """A value and its subscribers.

    Textual's own signals arrive later or swallow errors. An editor must hear of a change before
    the next key, or that key would write the old text back.
    """

    def __init__(self, value: Value) -> None:
        self._value = value
        self._subscribers: list[Callable[[], object]] = []

    @property
    def value(self) -> Value:
        return self._value

    def subscribe(self, subscriber: Callable[[], object]) -> None:
        self._subscribers.append(subscriber)

    def unsubscribe(self, subscriber: Callable[[], object]) -> None:
        self._subscribers.remove(subscriber)

    def publish(self, value: Value) -> None:
        self._value = value
        for subscriber in tuple(self._subscribers):
            subscriber()

    def update(self, value: Value) -> None:
        """Publish only what differs."""
        if value != self._value:
            self.publish(value)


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
