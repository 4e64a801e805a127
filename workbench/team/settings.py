"""cgw.toml: reading it, and changing one setting."""

import json
from pathlib import Path
from typing import Any

from workbench.render.heads import HEADS_EXAMPLE, HeadChoice, read_choice
from workbench.support.errors import InputError
from workbench.support.files import read_text, save_texts
from workbench.support.wording import did_you_mean, listed

SETTINGS_FILE = "cgw.toml"
GRADERS = ("mit", "stanford", "jar", "sfu")
HELP_LEVELS = ("suggest", "explain", "off")
_EXAMPLES = {
    "grammar": '["S1.gr", "S2.gr", "Vocab.gr"]',
    "s1": '["S1.gr", "Vocab.gr"]',
    "start": '"START"',
    "sentences": '"dev.sen"',
    "words": '"allowed_words.txt"',
    "grader": '"jar"',
    "referee": '"english"',
    "help": '"explain"',
    "treebank": "true",
}
_HEADS = "heads"
_CHOICES: dict[str, tuple[str, ...]] = {"grader": GRADERS, "help": HELP_LEVELS}


def read_settings(root: Path) -> dict[str, Any]:
    if not (root / SETTINGS_FILE).exists():
        return {}
    import tomllib  # Imported late: few folders have settings.

    try:
        settings = tomllib.loads(read_text(root / SETTINGS_FILE, SETTINGS_FILE))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        example = 'A setting looks like: start = "START"'
        raise InputError(f"{SETTINGS_FILE}: {error}. {example}") from None
    names = [*_EXAMPLES, _HEADS]
    for key, value in settings.items():
        if key == _HEADS:
            settings[key] = _read_heads(value)
            continue
        if key not in _EXAMPLES:
            raise InputError(
                f"{SETTINGS_FILE}: there is no setting {key}.{did_you_mean(key, names)} "
                f"The settings are {', '.join(names)}."
            )
        if not _is_like(value, _EXAMPLES[key]):
            raise InputError(f"{SETTINGS_FILE}: write {key} like this: {key} = {_EXAMPLES[key]}")
        if key in _CHOICES and value not in _CHOICES[key]:
            raise InputError(
                f"{SETTINGS_FILE}: {key} cannot be {value}. The choices are "
                f"{listed(_CHOICES[key], 9)}, as in: {key} = {_EXAMPLES[key]}"
            )
    return settings


def _is_like(value: object, example: str) -> bool:
    if example == "true":
        return isinstance(value, bool)
    names = value if isinstance(value, list) else [value]
    return isinstance(value, list) == example.startswith("[") and all(
        isinstance(name, str) and name and name.isprintable() for name in names
    )


def _read_heads(table: object) -> tuple[HeadChoice, ...]:
    if not isinstance(table, dict):
        raise InputError(f"{SETTINGS_FILE}: to choose heads, {HEADS_EXAMPLE}")
    choices = []
    for key, value in table.items():
        if key in _EXAMPLES:
            raise InputError(
                f"{SETTINGS_FILE}: {key} stands under [heads], where it would be taken for a "
                "symbol. Move it above that line."
            )
        if not (choice := read_choice(key, value)):
            raise InputError(
                f"{SETTINGS_FILE}: the head of {key} must be a child's name, or its place counted "
                f"from 1. For example, {HEADS_EXAMPLE}"
            )
        choices.append(choice)
    return tuple(choices)


def store_setting(root: Path, key: str, value: str) -> None:
    """The file's other lines and its comments stay as they are."""
    import tomlkit

    read_settings(root)  # A broken file gets its usual message, and is left alone.
    path = root / SETTINGS_FILE
    document = tomlkit.parse(read_text(path, SETTINGS_FILE) if path.exists() else "")
    document[key] = value
    save_texts(root, {SETTINGS_FILE: tomlkit.dumps(document)})


def settings_texts(start: str) -> dict[str, str]:
    return {SETTINGS_FILE: f"start = {json.dumps(start, ensure_ascii=False)}\n"}
