"""How the Session tells the panes what is new."""

from collections.abc import Callable
from typing import Generic, TypeVar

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
