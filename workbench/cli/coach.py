"""The coach's commands: forecast, why, fix, compare and report."""

import shutil
from collections.abc import Sequence
from pathlib import Path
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
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.wording import listed
from workbench.team.marks import MARKS_FILE, read_marks, store_mark
from workbench.team.origins import Origin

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
        found = grammar.fix(words, corrected, anyway=anyway)
    if as_json:
        print_json(found.as_json())
    else:
        say(*found.lines())
    if write:
        take(found.fixes, pick, "fix")
        marks = read_marks(folder)
        for marked, good in ((words, False), (corrected, True)):
            if found.fixes and marked and marks.get(text := " ".join(marked)) is not good:
                store_mark(folder, text, good)
                note(f'Wrote a thumbs-{"up" if good else "down"} for "{text}" into {MARKS_FILE}.')


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The folder before the change.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The folder after it.")],
    as_json: AsJson = False,
) -> None:
    grammars = []
    for folder in (old, new):
        try:
            grammars.append(load_from(folder))
        except BrokenFiles as error:
            raise InputError(f"In {folder}:\n{error}") from None
    with working():
        review = grammars[0].compare(grammars[1])
        _ = review.remarks
    if as_json:
        print_json(review.as_json())
    else:
        say(*review.lines())


def report(folder: Folder, as_json: AsJson = False) -> None:
    write_up = load_from(folder).report()
    with working():
        found = write_up.as_json()
    if as_json:
        print_json(found)
    else:
        say(*write_up.origin_lines(), "", f"Wrote {write_up.write()}. Add your own account to it.")


def take(advice: Sequence[Advice], pick: int, noun: Origin) -> None:
    """Having none to take is a result, and no error."""
    if not advice:
        note("Nothing was written.")
        return
    if pick > len(advice):
        raise InputError(f"There is no number {pick}: cgw has only {len(advice)}.")
    chosen = advice[pick - 1]
    chosen.trial.edit.write(chosen.title, noun)
    note(f"Wrote {noun} {pick} into {listed(chosen.changes)}. To undo it, open History in the app.")
    if not chosen.completes:
        left = (
            "S1 can still say the sentence in another way."
            if chosen.is_fix
            else "That is not all that the sentence needs."
        )
        note(f"{left} Run this again for the next step.")
