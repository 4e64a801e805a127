"""Styles by role, taken from the theme. All of the user's text reaches the screen through here."""

from functools import lru_cache
from typing import Any, Literal

from rich.style import Style
from rich.text import Text
from textual.app import App

from workbench.grammar.wording import printable

Role = Literal["plain", "dim", "bold", "good", "bad", "warn", "symbol", "word", "number"]
_DARK = {"dim": "#a3abb5", "good": "#7ee08a", "bad": "#ff8a8a", "warn": "#ffcc66"}
_DARK |= {"symbol": "#82c4ff", "word": "#a5e6a0", "number": "#e0b0ff"}
_LIGHT = {"dim": "#59616b", "good": "#116329", "bad": "#b3121f", "warn": "#7d4e00"}
_LIGHT |= {"symbol": "#0a50a8", "word": "#116329", "number": "#7a2fb8"}

THUMBS = {True: "👍", False: "👎", None: "  "}


@lru_cache
def _style(dark: bool, role: Role) -> Style:
    return Style(color=(_DARK if dark else _LIGHT).get(role), bold=role in ("bold", "bad") or None)


def style_of(app: App[Any], role: Role) -> Style:
    return _style(app.current_theme.dark, role)


def styled(app: App[Any], *parts: tuple[str, Role]) -> Text:
    """Never markup, and never a raw control character."""
    text = Text(end="")
    for part, role in parts:
        text.append(printable(part), style_of(app, role))
    return text


def plain(text: str) -> Text:
    return Text(printable(text))
