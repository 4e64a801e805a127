from typing import Annotated, Literal

import typer

from workbench.cli.common import Folder, say
from workbench.grammar.wording import listed
from workbench.team.shipped import new_folder


def new(
    folder: Folder,
    source: Annotated[
        Literal["starter", "english"], typer.Option("--from", help="The grammar to begin with.")
    ] = "starter",
) -> None:
    """Start a team folder. Nothing is ever overwritten."""
    written = new_folder(folder, source)
    say(f"Wrote {listed(written)} in {folder}.", f"Open it with: cgw {folder}")
