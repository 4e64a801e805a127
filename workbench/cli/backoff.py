from typing import Annotated

import typer

from workbench.cli.common import Folder, working
from workbench.cli.proposals import MoreSentences, Write, conclude
from workbench.grammar.problem import InputError
from workbench.team.files import read_sentence_file
from workbench.team.folder import load_team


def backoff(
    folder: Folder,
    sentences: MoreSentences = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Keep your own S2, and only close its gaps.")
    ] = False,
    write: Write = False,
) -> None:
    """Train S2 as a bigram model that accepts every string of allowed words."""
    from workbench.learn.backoff import propose_backoff
    from workbench.learn.repair import propose_repair

    if repair and sentences:
        raise InputError(
            f"--repair learns nothing from sentences, so it cannot use {sentences}. "
            "Leave the file out, or leave --repair out to train S2 on it."
        )
    team = load_team(folder)
    extra = read_sentence_file(sentences) if sentences else ()
    with working():
        proposal = propose_repair(team) if repair else propose_backoff(team, extra)
    conclude(team, proposal, write)
