from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import say, working
from workbench.grammar.wording import listed
from workbench.team.files import create_folder, require_unused


def induce(
    trees: Annotated[Path, typer.Argument(metavar="TREES", help="A file or folder of Penn trees.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
    unsmoothed: Annotated[
        bool, typer.Option("--unsmoothed", help="Plain relative frequencies for words too.")
    ] = False,
) -> None:
    """Estimate a grammar from a treebank."""
    from workbench.learn.treebank import propose_induction, read_treebank

    require_unused(out)
    parsed = read_treebank(trees)
    with working():
        proposal = propose_induction(parsed, out, smooth=not unsmoothed)
    create_folder(out, proposal.changes)
    say(*proposal.notes, f"Wrote {listed(proposal.changes)}. Open them with: cgw {out}")
