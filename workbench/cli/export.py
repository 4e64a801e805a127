from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli.common import Folder, say, working
from workbench.team.folder import load_team


def export(
    folder: Folder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder to write.")],
    form: Annotated[
        Literal["plain", "binary", "cnf"],
        typer.Option(help="plain suits most graders, binary pcfg_parse_gen.py, cnf CYK homework."),
    ] = "plain",
    layout: Annotated[
        Literal["three", "five"] | None,
        typer.Option(help="Three files or five. Default: as in FOLDER."),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="SYMBOL", help="Rename the start symbol, as to TOP.")
    ] = None,
) -> None:
    """Write a copy for the course's grader, and check that it scores the same."""
    from workbench.export.folder import export_folder

    team = load_team(folder)
    with working():
        report = export_folder(team, out, form, layout, start)
    say(*report)
