"""The command that writes a folder for a grader: export."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import Folder, note, say, working
from workbench.export.folder import export_folder, export_for
from workbench.export.graders import GRADERS, Form, LayoutName, Target
from workbench.support.errors import InputError
from workbench.team.folder import load_team
from workbench.team.settings import SETTINGS_FILE, store_setting

_COURSES = " ".join(f"{name}: {grader.description}." for name, grader in GRADERS.items())


def export(
    folder: Folder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder to write.")],
    grader: Annotated[
        Target | None,
        typer.Option(
            "--for",
            help=f"Your course's tools, remembered for next time. {_COURSES} "
            "nltk, which is not remembered: a .pcfg file for NLTK.",
        ),
    ] = None,
    form: Annotated[
        Form | None,
        typer.Option(help="For other tools. strict suits CKY homework. Default: plain."),
    ] = None,
    layout: Annotated[
        LayoutName | None,
        typer.Option(help="Three files or five. Default: as in FOLDER."),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="SYMBOL", help="Rename the start symbol, as to TOP.")
    ] = None,
) -> None:
    options = {"--form": form, "--layout": layout, "--start": start}
    chosen = [option for option, value in options.items() if value is not None]
    if grader and chosen:
        raise InputError(
            f"--for chooses the form, the files and the start symbol, so it cannot go with "
            f"{chosen[0]}. Leave out one of the two."
        )
    team = load_team(folder)
    course = None if chosen else grader or team.layout.grader
    with working():
        if course:
            report = export_for(team, out, course)
        else:
            report = export_folder(team, out, form or "plain", layout, start)
    say(*report)
    if grader and grader in GRADERS and grader != team.layout.grader:
        _remember(folder, grader)


def _remember(folder: Path, grader: str) -> None:
    try:
        store_setting(folder, "grader", grader)
    except InputError:
        note(f"{folder / SETTINGS_FILE} cannot be saved, so give --for {grader} again next time.")
    else:
        say(
            f"{folder / SETTINGS_FILE} remembers --for {grader}, so you can leave it out next time."
        )
