"""What the tools share: dialogs in a row, work with a progress bar, and safe edits."""

import os
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.grammar.problem import InputError
from workbench.team.files import require_unused
from workbench.team.folder import Team
from workbench.tui.screens.dialogs import Prompt, Working

if TYPE_CHECKING:
    from workbench.tui.workspace import Workspace

Result = TypeVar("Result")


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on an unknown ~name.


def _unused(typed: str) -> str:
    require_unused(typed_path(typed))
    return f"The new folder will be {typed_path(typed).absolute()}"


def existing(typed: str) -> str:
    if not os.path.isfile(typed_path(typed)):  # noqa: PTH113  Path.is_file raises on a name too long.
        raise InputError(f"There is no file {typed_path(typed).absolute()}")
    return ""


class Tools:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._session = workspace, workspace.session
        self._editors, self._keeper = workspace.editors, workspace.keeper

    def _open(self, screen: Any, then: Callable[[Any], object] = lambda _: None) -> None:
        def closed(result: Any) -> None:
            if result is not None:
                then(result)

        self._workspace.app.push_screen(screen, closed)

    def _run(
        self, title: str, work: Callable[[], Result], then: Callable[[Result], object]
    ) -> None:
        self._open(Working(self._session.jobs, title, work), then)

    def _apply(self, team: Team, changes: Mapping[str, str]) -> bool:
        if self._editors.team().texts != team.texts:
            self._session.tell("A file changed meanwhile, so nothing was done. Try again.", "warn")
            return False
        self._editors.apply(changes)
        return True

    def _ask_for_new_folder(self, suffix: str, then: Callable[[Path], object]) -> None:
        root = self._session.root.resolve()
        names = (f"{root}-{suffix}{f'-{n}' if n > 1 else ''}" for n in count(1))
        free = next(name for name in names if not os.path.lexists(name))
        self._open(
            Prompt("Write it to this new folder", value=free, check=_unused),
            lambda t: then(typed_path(t)),
        )
