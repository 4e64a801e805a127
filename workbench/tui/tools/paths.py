"""Asking for a file to read, or for a new folder to write."""

import os
from itertools import count
from pathlib import Path

from workbench.support.errors import InputError
from workbench.support.files import require_unused
from workbench.tui.screens.dialogs import Prompt
from workbench.tui.tools.context import Context


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on an unknown ~name.


def existing(typed: str) -> str:
    if not os.path.exists(typed_path(typed)):  # noqa: PTH110  Path.exists raises on a name too long.
        raise InputError(f"There is no file {typed_path(typed).absolute()}")
    return ""


def free_folder(root: Path, suffix: str) -> Path:
    names = (f"{root.resolve()}-{suffix}{f'-{n}' if n > 1 else ''}" for n in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


async def ask_for_new_folder(context: Context, suffix: str) -> Path:
    def unused(typed: str) -> str:
        require_unused(typed_path(typed))
        return f"The new folder will be {typed_path(typed).absolute()}"

    free = str(free_folder(context.session.buffers.root, suffix))
    prompt = Prompt("Write it to this new folder", value=free, check=unused)
    return typed_path(await context.ask(prompt))
