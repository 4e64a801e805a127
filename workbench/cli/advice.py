"""What `why` and `fix` share: listing advice, and taking one piece of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli.common import note, say
from workbench.grammar.problem import InputError
from workbench.grammar.wording import listed

if TYPE_CHECKING:
    from workbench.coach.advice import Advice

Sentence = Annotated[str, typer.Argument(metavar="SENTENCE", help="In quotes.")]
Take = Annotated[bool, typer.Option("--write", help="Change the files, as the first one says.")]
Pick = Annotated[int, typer.Option(min=1, metavar="N", help="With --write, take number N.")]


def print_advice(advice: Sequence["Advice"]) -> None:
    from workbench.api.explanation import advice_lines

    say(*advice_lines(advice))


def take(advice: Sequence["Advice"], pick: int, noun: str) -> None:
    """Having none to take is a result, and no error."""
    if not advice:
        note("Nothing was written.")
        return
    if pick > len(advice):
        raise InputError(f"There is no number {pick}: cgw has only {len(advice)}.")
    chosen = advice[pick - 1]
    chosen.trial.edit.write(chosen.title)
    note(f"Wrote {noun} {pick} into {listed(chosen.changes)}. To undo it, open History in the app.")
