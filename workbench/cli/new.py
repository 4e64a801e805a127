from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import Folder, say
from workbench.grammar.wording import listed
from workbench.team.shipped import new_folder


def new(
    folder: Folder,
    source: Annotated[
        str,
        typer.Option(
            "--from", metavar="starter|english|PATH", help="The grammar or folder to begin with."
        ),
    ] = "starter",
) -> None:
    """Start a team folder. Nothing is ever overwritten."""
    if source in ("starter", "english"):
        written = new_folder(folder, source)
    else:
        from workbench.team.own_starter import copy_starter

        written = copy_starter(Path(source).expanduser(), folder)
    say(f"Wrote {listed(written, 12)} in {folder}.", f"Open it with: cgw {folder}")
