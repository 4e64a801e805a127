"""Progress and cancellation. Long loops call `checkpoint`; the app and the commands watch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int], None]
"""Takes the step's name, how much is done and the total. It may raise Cancelled."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Nobody is waiting for this work any more."""


def checkpoint(step: str = "", done: int = 0, total: int = 0) -> None:
    """Without a step, this only offers a chance to cancel."""
    if watcher := _watcher.get():
        watcher(step, done, total)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def as_one_step(step: str, done: int, total: int) -> Iterator[None]:
    """Every checkpoint inside is shown as this one."""
    checkpoint(step, done, total)
    outer = _watcher.get()
    with watched(lambda *_: outer(step, done, total) if outer else None):
        yield
