"""The coach's commands: forecast, why and fix."""

import shutil
from collections.abc import Sequence
from typing import Annotated

import typer

from workbench.cli.common import (
    AsJson,
    Folder,
    load_from,
    note,
    print_json,
    say,
    typed_sentence,
    working,
)
from workbench.coach.advice import Advice
from workbench.support.errors import InputError
from workbench.support.wording import listed
from workbench.team.marks import MARKS_FILE, read_marks, store_mark

TypedSentence = Annotated[str, typer.Argument(metavar="SENTENCE", help="In quotes.")]
Take = Annotated[bool, typer.Option("--write", help="Change the files, as the first one says.")]
Pick = Annotated[int, typer.Option(min=1, metavar="N", help="With --write, take number N.")]


def forecast(folder: Folder, as_json: AsJson = False) -> None:
    grammar = load_from(folder)
    with working():
        found = grammar.forecast()
        _ = found.constructions  # The checklist takes long enough to show progress.
    if as_json:
        print_json(found.as_json())
    else:
        say(*found.lines())


def why(
    folder: Folder,
    sentence: TypedSentence,
    write: Take = False,
    pick: Pick = 1,
    as_json: AsJson = False,
) -> None:
    grammar = load_from(folder)
    words = typed_sentence(grammar, sentence).words
    with working():
        found = grammar.explain(words, pick if write and not as_json else max(pick, 3))
    if as_json:
        print_json(found.as_json())
    else:
        say(*found.lines(shutil.get_terminal_size().columns))
    if write:
        take(found.hints, pick, "hint")


def fix(
    folder: Folder,
    sentence: TypedSentence,
    correction: Annotated[
        str | None, typer.Option("--as", metavar="CORRECTION", help="The sentence, put right.")
    ] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Go on although the referee accepts the sentence.")
    ] = False,
    write: Take = False,
    pick: Pick = 1,
    as_json: AsJson = False,
) -> None:
    grammar = load_from(folder)
    words = typed_sentence(grammar, sentence).words
    corrected = typed_sentence(grammar, correction).words if correction is not None else None
    with working():
        report = grammar.fix(words, corrected, anyway=anyway)
    if as_json:
        print_json(report.as_json())
    else:
        say(*report.lines())
    if write:
        take(report.fixes, pick, "fix")
        marks = read_marks(folder)
        for marked, good in ((words, False), (corrected, True)):
            if report.fixes and marked and marks.get(text := " ".join(marked)) is not good:
                store_mark(folder, text, good)
                note(f'Wrote a thumbs-{"up" if good else "down"} for "{text}" into {MARKS_FILE}.')


def take(advice: Sequence[Advice], pick: int, noun: str) -> None:
    """Having none to take is a result, and no error."""
    if not advice:
        note("Nothing was written.")
        return
    if pick > len(advice):
        raise InputError(f"There is no number {pick}: cgw has only {len(advice)}.")
    chosen = advice[pick - 1]
    chosen.trial.edit.write(chosen.title)
    note(f"Wrote {noun} {pick} into {listed(chosen.changes)}. To undo it, open History in the app.")
