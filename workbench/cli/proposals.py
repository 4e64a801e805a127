"""What the commands that change a grammar share: show the diff, and write only when told to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli.common import say
from workbench.grammar.differences import diff_texts
from workbench.grammar.wording import listed
from workbench.team.folder import Team

if TYPE_CHECKING:
    from workbench.learn.proposal import Proposal

MoreSentences = Annotated[
    Path | None,
    typer.Argument(metavar="[SENTENCES]", help="Text to add to the dev and thumbs-up sentences."),
]
Write = Annotated[bool, typer.Option("--write", help="Change the files.")]


def conclude(team: Team, proposal: "Proposal", write: bool) -> None:
    if proposal.changes:
        say(diff_texts(team.texts, proposal.changes), "")
    say(*proposal.report())
    if proposal.edit and write:
        proposal.edit.write(proposal.title)
        say("", f"Wrote {listed(proposal.changes)}. To undo this, open History in the app.")
    elif proposal.changes:
        say("", "Nothing was written. Add --write to accept.")
