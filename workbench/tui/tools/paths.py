"""Paths that the team types, and a name for a new folder."""

import os
from itertools import count
from pathlib import Path

from workbench.support.errors import InputError


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on an unknown ~name.


def existing(typed: str) -> str:
    if not os.path.exists(typed_path(typed)):  # noqa: PTH110  Path.exists raises on a name too long.
        raise InputError(f"There is no file {typed_path(typed).absolute()}")
    return ""


def free_folder(root: Path, suffix: str) -> Path:
    names = (f"{root.resolve()}-{suffix}{f'-{n}' if n > 1 else ''}" for n in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))
