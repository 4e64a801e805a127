"""Handing a file to the user's own editor."""

import os
import shlex
import shutil
import subprocess

from textual.app import SuspendNotSupported

from workbench.tui.commands import key
from workbench.tui.tools.context import Context


def editor_command(setting: str, *, windows: bool = os.name == "nt") -> list[str]:
    """On Windows a backslash is no escape, and a program such as `code` is really code.cmd."""
    program, *arguments = shlex.split(setting.replace("\\", "\\\\") if windows else setting) or [""]
    whole = shutil.which(setting)  # A path with a space in it, and no quotes.
    return [whole] if whole else [shutil.which(program) or program, *arguments]


async def open_in_editor(context: Context) -> None:
    setting, cursor = os.environ.get("VISUAL") or os.environ.get("EDITOR"), context.screen.cursor
    if not setting or not cursor:
        advice = "You can open the file in any editor: cgw takes in what you save there."
        context.tell(f"EDITOR is not set. {advice}", "warn")
    elif cursor.file in context.session.buffers.unsaved:
        context.tell(
            f"Save first ({key('save')}), so that the other editor sees your text.", "warn"
        )
    else:
        path = (context.session.buffers.root / cursor.file).absolute()
        try:
            arguments = [*editor_command(setting), str(path)]
            with context.app.suspend():
                failure = _run(arguments)
        except (SuspendNotSupported, ValueError) as error:
            failure = str(error)
        if failure:
            context.tell(f"Cannot run {setting}: {failure}. Check EDITOR.", "bad")


def _run(arguments: list[str]) -> str:
    """An exception that left `suspend` would leave the app suspended."""
    try:
        subprocess.run(arguments, check=False)
    except OSError as error:
        return error.strerror or "it failed"
    return ""
