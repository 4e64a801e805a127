import shutil

from workbench.cli.advice import Pick, Sentence, Take, print_advice, take
from workbench.cli.common import (
    AsJson,
    Folder,
    load_helped,
    print_json,
    say,
    typed_sentence,
    working,
)
from workbench.grammar.drawing import side_by_side
from workbench.team.marks import read_marks


def why(
    folder: Folder, sentence: Sentence, write: Take = False, pick: Pick = 1, as_json: AsJson = False
) -> None:
    """Explain why S1 misses a sentence, and suggest what to add."""
    from workbench.analysis.why.diagnosis import diagnose
    from workbench.coach.advice import Situation
    from workbench.coach.hints.hints import NO_GOOD_RULE, Hinter

    team = load_helped(folder)
    words = typed_sentence(team, sentence).words
    with working():
        diagnosis, hinter = (
            diagnose(team, words),
            Hinter(Situation(team, read_marks(folder)), words),
        )
        doubted = hinter.doubted and not diagnosis.parses
        hints = [] if doubted else hinter.hints(pick if write and not as_json else max(pick, 3))
        lessons = [] if diagnosis.parses else hinter.lessons()
    nothing = (
        f"{hinter.doubt} If it is, put it in {team.layout.sentence_file or 'dev.sen'} first."
        if doubted
        else hinter.obstacle or NO_GOOD_RULE
    )
    if as_json:
        print_json(
            {
                "sentence": " ".join(words),
                "s1": diagnosis.parses,
                "constructions": [{"name": x.title, "explanation": x.explanation} for x in lessons],
                "phrases": [phrase._asdict() for phrase in hinter.phrases()],
                "doubted": doubted,
                "summary": diagnosis.summary(),
                "tags": diagnosis.tags,
                "unproducible": diagnosis.unproducible,
                "stuck_at": None if diagnosis.parses else diagnosis.stuck_at,
                "expected": diagnosis.expected,
                "pieces": [p if isinstance(p, str) else p.penn() for p in diagnosis.pieces],
                "hints": (described := [each.as_json() for each in hints]),
                "suggestions": [each for each in described if each["completes"]],
                "next_steps": [each for each in described if not each["completes"]],
                "no_hint": None if hints or diagnosis.parses else nothing,
            }
        )
    elif diagnosis.parses:
        say(
            *diagnosis.summary(),
            "",
            *side_by_side(diagnosis.pieces, shutil.get_terminal_size().columns),
        )
    else:
        say(*(["This sentence needs:", *(f"  {x}" for x in lessons), ""] if lessons else []))
        if phrases := hinter.phrases():
            say("Its phrases. S1 cannot yet build those with ✗:", *(f"  {p}" for p in phrases), "")
        say(*diagnosis.summary(), f"Tags: {'  '.join(diagnosis.tagged())}")
        if not phrases:
            say("", "The largest pieces that S1 builds:")
            say(*side_by_side(diagnosis.pieces, shutil.get_terminal_size().columns))
        print_advice(hints)
        say(*([] if hints else ["", nothing]))
    if write:
        take(hints, pick, "hint")
