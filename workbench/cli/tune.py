from typing import Annotated, Literal

import typer

from workbench.cli.common import Folder, working
from workbench.cli.proposals import MoreSentences, Write, conclude
from workbench.grammar.problem import InputError
from workbench.team.files import read_sentence_file
from workbench.team.folder import load_team
from workbench.team.marks import read_marks, read_pins


def tune(
    folder: Folder,
    sentences: MoreSentences = None,
    only: Annotated[
        Literal["mix", "pins", "samples"] | None,
        typer.Option(help="mix: S1 against S2. pins: pinned parses win. samples: fewer bad ones."),
    ] = None,
    write: Write = False,
) -> None:
    """Learn the weights from sentences."""
    from workbench.learn.mix import propose_mix
    from workbench.learn.perceptron import propose_pinned
    from workbench.learn.sample_weights import propose_sample_weights
    from workbench.learn.tune import propose_tuning

    if sentences and only in ("pins", "samples"):
        raise InputError(f"--only {only} learns nothing from a file. Leave {sentences} out.")
    team = load_team(folder)
    extra = read_sentence_file(sentences) if sentences else ()
    with working():
        if only == "pins":
            proposal = propose_pinned(team, read_pins(folder))
        elif only == "samples":
            proposal = propose_sample_weights(team, read_marks(folder))
        else:
            proposal = (propose_mix if only == "mix" else propose_tuning)(team, extra)
    conclude(team, proposal, write)
