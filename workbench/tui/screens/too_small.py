"""Covers the app while the window is too small, so that no key acts unseen."""

import asyncio
from typing import Any

from textual.app import App, ComposeResult
from textual.geometry import Size
from textual.screen import Screen

from workbench.tui.commands import key
from workbench.tui.widgets.text import Line

_SMALLEST = Size(60, 16)


class TooSmall(Screen[None]):
    """Takes no key but those that save and quit."""

    def compose(self) -> ComposeResult:
        yield Line(
            f"This window is too small. Make it at least {_SMALLEST.width} by {_SMALLEST.height}. "
            f"Until then, only {key('save')} and Ctrl+Q work. Your text is safe."
        )


def is_too_small(size: Size) -> bool:
    return size.width < _SMALLEST.width or size.height < _SMALLEST.height


async def until_large_enough(app: App[Any]) -> None:
    while isinstance(app.screen, TooSmall):
        await asyncio.sleep(0.05)
