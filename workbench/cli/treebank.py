"""The command that reads a treebank: induce."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import say, working
from workbench.support.files import create_folder, require_unused
from workbench.support.wording import listed
from workbench.treebank.induction import propose_induction
from workbench.treebank.reader import read_treebank


def induce(
    trees: Annotated[Path, typer.Argument(metavar="TREES", help="A file or folder of Penn trees.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
    unsmoothed: Annotated[
        bool, typer.Option("--unsmoothed", help="Plain relative frequencies for words too.")
    ] = False,
) -> None:
    require_unused(out)
    parsed = read_treebank(trees)
    with working():
        proposal = propose_induction(parsed, out, smooth=not unsmoothed)
    create_folder(out, proposal.changes)
    say(*proposal.notes, f"Wrote {listed(proposal.changes)}. Open them with: cgw {out}")
