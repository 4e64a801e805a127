from typing import Annotated, Literal

import typer

from workbench.cli.common import Folder, working
from workbench.cli.proposals import MoreSentences, Write, conclude
from workbench.team.files import read_sentence_file
from workbench.team.folder import load_team
from workbench.team.marks import read_pins


def tune(
    folder: Folder,
    sentences: MoreSentences = None,
    only: Annotated[
        Literal["mix", "pins"] | None,
        typer.Option(help="mix: just the S1:S2 weights. pins: make the pinned parses win."),
    ] = None,
    write: Write = False,
) -> None:
    """Learn the weights from sentences."""
    from workbench.learn.mix import propose_mix
    from workbench.learn.perceptron import propose_pinned
    from workbench.learn.tune import propose_tuning

    team = load_team(folder)
    extra = read_sentence_file(sentences) if sentences else ()
    with working():
        if only == "pins":
            proposal = propose_pinned(team, read_pins(folder))
        else:
            proposal = (propose_mix if only == "mix" else propose_tuning)(team, extra)
    conclude(team, proposal, write)
