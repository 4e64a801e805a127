from typing import Annotated

import typer

from workbench.cli.advice import Pick, Sentence, Take, print_advice, take
from workbench.cli.common import AsJson, Folder, load_from, print_json, say, typed_sentence, working
from workbench.team.marks import read_marks, store_mark


def fix(
    folder: Folder,
    sentence: Sentence,
    correction: Annotated[
        str | None, typer.Option("--as", metavar="CORRECTION", help="The sentence, put right.")
    ] = None,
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
        fixer = Fixer(Situation(team, read_marks(folder)), words, corrected)
        fault, fixes, place = fixer.fault, fixer.fixes(), fixer.place()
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
                "no_fix": None if fixes else fixer.why_no_fix,
            }
        )
    else:
        say(*([fault.explanation, f"It should be: {' '.join(fault.correction)}"] if fault else []))
        say(*([f"The rule that lets it in: {place}"] if place else []))
        print_advice(fixes)
        say(*([] if fixes else [fixer.why_no_fix]))
    if write:
        take(fixes, pick, "fix")
        for marked, good in ((words, False), (corrected, True)):
            if marked and not fixer.obstacle:
                store_mark(folder, " ".join(marked), good)
