"""The commands that start a team folder: new and import."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import Folder, say
from workbench.support.wording import listed
from workbench.team.new_folders import copy_starter, import_nltk, new_folder
from workbench.team.origins import IS_KEPT


def new(
    folder: Folder,
    source: Annotated[
        str,
        typer.Option(
            "--from", metavar="starter|english|PATH", help="The grammar or folder to begin with."
        ),
    ] = "starter",
) -> None:
    if source in ("starter", "english"):
        written = new_folder(folder, source)
    else:
        written = copy_starter(Path(source).expanduser(), folder)
    say(f"Wrote {listed(written, 12)} in {folder}.", IS_KEPT, f"Open it with: cgw {folder}")


def import_grammar(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .cfg or .pcfg file.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
) -> None:
    say(*import_nltk(file, out), f"Open it with: cgw {out}")
