import shutil
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.cli.common import AsJson, Folder, print_json, say, typed_sentence, working
from workbench.grammar.drawing import side_by_side
from workbench.team.folder import load_team
from workbench.team.marks import read_marks

if TYPE_CHECKING:
    from workbench.analysis.why.suggestions import Suggestion


def why(
    folder: Folder,
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE", help="In quotes.")],
    as_json: AsJson = False,
) -> None:
    """Explain why S1 misses a sentence, and suggest what to add."""
    from workbench.analysis.why.diagnosis import diagnose
    from workbench.analysis.why.suggestions import NO_ADVICE, Adviser

    team = load_team(folder)
    words = typed_sentence(team, sentence).words
    with working():
        diagnosis = diagnose(team, words)
        adviser = Adviser(team, read_marks(folder))
        advice = adviser.advise(words)
    if as_json:
        print_json(
            {
                "sentence": " ".join(words),
                "s1": diagnosis.parses,
                "summary": diagnosis.summary(),
                "tags": diagnosis.tags,
                "unproducible": diagnosis.unproducible,
                "stuck_at": None if diagnosis.parses else diagnosis.stuck_at,
                "expected": diagnosis.expected,
                "pieces": [p if isinstance(p, str) else p.penn() for p in diagnosis.pieces],
                "suggestions": [_as_json(each) for each in advice if each.completes],
                "next_steps": [_as_json(each) for each in advice if not each.completes],
            }
        )
        return
    say(*diagnosis.summary(), "", f"Tags: {'  '.join(diagnosis.tagged())}", "")
    if not diagnosis.parses:
        say("The largest pieces that S1 builds:")
    say(*side_by_side(diagnosis.pieces, shutil.get_terminal_size().columns))
    for number, each in enumerate(advice, 1):
        say("", f"{number}. {each.title}  ({each.effect})", *(f"   {d}" for d in each.details()))
    if not advice and not diagnosis.parses:
        say("", adviser.obstacle(words) or NO_ADVICE)


def _as_json(suggestion: "Suggestion") -> dict[str, Any]:
    rules = [{"lhs": r.lhs, "rhs": r.rhs, "weight": r.weight} for r in suggestion.rules]
    return {
        **rules[0],
        "title": suggestion.title,
        "rules": rules,
        "gains": suggestion.gains,
        "lets_back": suggestion.lets_back,
        "examples": suggestion.examples,
    }
