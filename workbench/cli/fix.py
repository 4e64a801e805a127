from typing import Annotated

import typer

from workbench.cli.advice import Pick, Sentence, Take, print_advice, take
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
from workbench.team.marks import MARKS_FILE, read_marks, store_mark


def fix(
    folder: Folder,
    sentence: Sentence,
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
    """Find the fault in a bad sentence of S1's, and suggest how to mend it."""
    from workbench.coach.advice import Situation
    from workbench.coach.fixes.fixes import Fixer

    grammar = load_from(folder)
    team = grammar.team
    team.require_help()
    words = typed_sentence(grammar, sentence).words
    corrected = typed_sentence(grammar, correction).words if correction is not None else ()
    with working():
        marks = read_marks(folder)
        insists = anyway or marks.get(" ".join(words)) is False
        fixer = Fixer(Situation(team, marks), words, corrected, insists=insists)
        fault, fixes, place = fixer.fault, fixer.fixes(), fixer.place()
    no_fix = None if fixes else fixer.why_no_fix
    if fixer.waits_for_the_team:
        no_fix = f"{no_fix} If it is bad all the same, add --anyway, or correct it with --as."
    caveat = fixer.caveat if fixes else ""
    if as_json:
        print_json(
            {
                "sentence": " ".join(words),
                "s1": fixer.tree is not None,
                "fault": fault.explanation if fault else None,
                "span": (fault.begin, fault.end) if fault else None,
                "correction": " ".join(fault.correction) if fault else None,
                "place": place or None,
                "fixes": [each.as_json() for each in fixes],
                "no_fix": no_fix,
                "caveat": caveat or None,
            }
        )
    else:
        say(*([fault.explanation, f"It should be: {' '.join(fault.correction)}"] if fault else []))
        say(*([f"The rule that lets it in: {place}"] if place else []))
        say(*filter(None, [caveat, no_fix]))
        print_advice(fixes)
    if write:
        take(fixes, pick, "fix")
        for marked, good in ((words, False), (corrected, True)):
            if fixes and marked and marks.get(text := " ".join(marked)) is not good:
                store_mark(folder, text, good)
                note(f'Wrote a thumbs-{"up" if good else "down"} for "{text}" into {MARKS_FILE}.')
