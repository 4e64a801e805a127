"""What one person prefers in every folder: the theme, and other keys."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path
from rich.console import Console

from workbench.support.errors import InputError
from workbench.support.files import read_text, save_texts
from workbench.support.wording import did_you_mean

_EXAMPLE = 'Write theme = "light" or "dark", and under [keys] lines such as: save = "ctrl+w"'


class Preferences(NamedTuple):
    """The contents of the file."""

    dark: bool
    keys: dict[str, str]
    """By the names of the commands."""


def preferences_path() -> Path:
    return user_config_path("cgw", appauthor=False) / "preferences.toml"


def read_preferences(commands: Collection[str]) -> Preferences:
    if not (path := preferences_path()).is_file():
        return Preferences(True, {})
    import tomllib

    try:
        found = tomllib.loads(read_text(path, str(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. {_EXAMPLE}") from None
    theme, keys = found.pop("theme", "dark"), found.pop("keys", {})
    if found or theme not in ("dark", "light") or not isinstance(keys, dict):
        raise InputError(f"{path} has a line that cgw does not know. {_EXAMPLE}")
    for name, key in keys.items():
        if name not in commands:
            raise InputError(f"{path}: no command is called {name}.{did_you_mean(name, commands)}")
        if not (isinstance(key, str) and all(map(str.strip, key.split(",")))):
            raise InputError(f"{path}: {name} needs a key. {_EXAMPLE}")
    return Preferences(theme == "dark", {name: key.lower() for name, key in keys.items()})


def store_theme(dark: bool) -> None:
    import tomlkit
    from tomlkit.exceptions import ParseError

    path = preferences_path()
    try:
        document = tomlkit.parse(read_text(path, str(path)) if path.is_file() else "")
        path.parent.mkdir(parents=True, exist_ok=True)
    except (ParseError, OSError) as error:
        raise InputError(f"The theme cannot be kept in {path}: {error}") from None
    document["theme"] = "dark" if dark else "light"
    save_texts(path.parent, {path.name: tomlkit.dumps(document)})


def has_few_colours() -> bool:
    """Rounded to 16 colours or to none, the full themes would lose their shades."""
    return Console().color_system in ("standard", "windows") or "NO_COLOR" in os.environ


def theme_name(dark: bool) -> str:
    return f"{'ansi' if has_few_colours() else 'textual'}-{'dark' if dark else 'light'}"
