from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import say


def importing(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .cfg or .pcfg file.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
) -> None:
    """Make a team folder from a grammar in NLTK's notation."""
    from workbench.team.importing import import_nltk

    say(*import_nltk(file, out), f"Open it with: cgw {out}")
