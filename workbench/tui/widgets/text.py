"""Styled text that follows the theme. All of the user's text reaches the screen through here."""

from functools import lru_cache
from typing import Any, Literal

from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.widget import Widget

from workbench.support.wording import printable

Role = Literal["plain", "dim", "bold", "good", "bad", "warn", "symbol", "word", "number", "next"]
_DARK = {"dim": "#a3abb5", "good": "#7ee08a", "bad": "#ff8a8a", "warn": "#ffcc66"}
_DARK |= {"symbol": "#82c4ff", "word": "#a5e6a0", "number": "#e0b0ff"}
_LIGHT = {"dim": "#59616b", "good": "#116329", "bad": "#b3121f", "warn": "#7d4e00"}
_LIGHT |= {"symbol": "#0a50a8", "word": "#116329", "number": "#7a2fb8"}

_DARK["next"], _LIGHT["next"] = _DARK["symbol"], _LIGHT["symbol"]
_FEW = {"good": "green", "bad": "red", "word": "green", "number": "magenta"}
_FEW_DARK = {role: f"bright_{colour}" for role, colour in _FEW.items()}
_FEW_DARK |= {"warn": "bright_yellow", "symbol": "bright_cyan", "next": "bright_cyan"}
_FEW_LIGHT = _FEW | {"warn": "magenta", "symbol": "blue", "next": "blue"}

THUMBS = {True: "👍", False: "👎", None: "  "}


@lru_cache
def _style(dark: bool, few_colours: bool, role: Role) -> Style:
    colours = ((_LIGHT, _DARK), (_FEW_LIGHT, _FEW_DARK))[few_colours][dark]
    return Style(color=colours.get(role), bold=role in ("bold", "bad", "next") or None)


def style_of(app: App[Any], role: Role) -> Style:
    return _style(app.current_theme.dark, app.current_theme.ansi, role)


def styled(app: App[Any], *parts: tuple[str, Role]) -> Text:
    """Never markup, and never a raw control character."""
    text = Text(end="")
    for part, role in parts:
        text.append(printable(part), style_of(app, role))
    return text


def plain(text: str) -> Text:
    return Text(printable(text))


class Line(Widget):
    """Text that is never read as markup."""

    def __init__(self, text: str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self._parts: tuple[tuple[str, Role], ...] = ((text, "plain"),)

    @property
    def text(self) -> str:
        return "".join(part for part, _ in self._parts)

    def show(self, *parts: tuple[str, Role]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.refresh(layout=self.styles.height is not None and self.styles.height.is_auto)

    def render(self) -> Text:
        return styled(self.app, *self._parts)
