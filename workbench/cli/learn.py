"""The commands that learn: tune and backoff. They show a diff, and write only when told to."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli.common import Folder, say, working
from workbench.grammar.sentences import read_sentence_file
from workbench.learn.backoff import propose_backoff, propose_repair
from workbench.learn.mix import propose_mix
from workbench.learn.pins import propose_pinned
from workbench.learn.proposal import Proposal
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.diffs import diff_texts
from workbench.support.errors import InputError
from workbench.support.wording import listed
from workbench.team.folder import Team, load_team
from workbench.team.marks import read_marks, read_pins

MoreSentences = Annotated[
    Path | None,
    typer.Argument(metavar="[SENTENCES]", help="Text to add to the dev and thumbs-up sentences."),
]
Write = Annotated[bool, typer.Option("--write", help="Change the files.")]


def tune(
    folder: Folder,
    sentences: MoreSentences = None,
    only: Annotated[
        Literal["mix", "pins", "samples"] | None,
        typer.Option(help="mix: S1 against S2. pins: pinned parses win. samples: fewer bad ones."),
    ] = None,
    write: Write = False,
) -> None:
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


def backoff(
    folder: Folder,
    sentences: MoreSentences = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Keep your own S2, and only close its gaps.")
    ] = False,
    write: Write = False,
) -> None:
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


def conclude(team: Team, proposal: Proposal, write: bool) -> None:
    if proposal.changes:
        say(diff_texts(team.texts, proposal.changes), "")
    say(*proposal.report())
    if proposal.edit and write:
        proposal.edit.write(proposal.title)
        say("", f"Wrote {listed(proposal.changes)}. To undo this, open History in the app.")
    elif proposal.changes:
        say("", "Nothing was written. Add --write to accept.")
