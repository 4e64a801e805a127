"""Each command is declared once, and the footer, the palette and the help all come from that."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType

_KEY_NAMES = {
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "question_mark": "?",
    "colon": ":",
    "ctrl+underscore": "Ctrl+/",
    "escape": "Esc",
}


class Command(NamedTuple):
    """Something that the user can ask for."""

    keys: str
    """Separated by commas; empty for a command that only the palette offers."""
    action: str
    title: str
    label: str = ""
    """What the footer shows, if anything."""
    priority: bool = False
    common: bool = False
    """The palette lists it before anything is typed."""

    def name(self, section: str) -> str:
        """What the keymap calls it: `save`, `pane-dev` or `samples-mark-true`."""
        words = re.findall(r"-1|[a-z0-9]+", re.sub(r".*[:.]", "", self.action).lower())
        return "-".join(filter(None, [section, *words])).replace("--1", "-back")

    @property
    def key_names(self) -> str:
        keys = filter(None, map(str.strip, self.keys.split(",")))
        return " or ".join(_KEY_NAMES.get(key, key.title() if key[1:] else key) for key in keys)


def tool(name: str) -> str:
    """The action that starts a function of `tui.tools`, named as `module:function`."""
    return f"screen.tool('{name}')"


def bindings(commands: Iterable[Command], section: str = "") -> list[BindingType]:
    return [
        Binding(c.keys, c.action, c.label, bool(c.label), priority=c.priority, id=c.name(section))
        for c in commands
        if c.keys
    ]


MARK_COMMANDS = (
    Command("y", "mark(True)", "Thumbs-up: this is good English", "👍 Good"),
    Command("n", "mark(False)", "Thumbs-down: this is not English", "👎 Bad"),
    Command("x", "mark(None)", "Clear this sentence's mark"),
)


_in_force: dict[str, Command] = {}
"""By name, with the user's own keys. Preferences hold for the whole process."""


def use_keys(sections: Iterable[tuple[str, Iterable[Command]]], own: Mapping[str, str]) -> None:
    for section, commands in sections:
        for each in commands:
            name = each.name(section)
            _in_force[name] = each._replace(keys=own.get(name, each.keys))


def first_key(name: str) -> str:
    """What a message calls a command's key."""
    return _in_force[name].key_names.split(" or ")[0]


def key(name: str) -> str:
    """The same, but one that also works in the editor, if the command has such a key."""
    names = _in_force[name].key_names.split(" or ")
    return next((each for each in names if each[1:]), names[0])


def save_or_undo() -> str:
    return f"{key('save')} saves; {key('undo')} undoes it."
