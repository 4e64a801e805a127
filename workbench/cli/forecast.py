from typing import TYPE_CHECKING

from workbench.cli.common import AsJson, Folder, print_json, print_table, say, working
from workbench.grammar.problem import InputError
from workbench.team.folder import Team, load_team
from workbench.team.history import History
from workbench.team.marks import read_marks

if TYPE_CHECKING:
    from workbench.coach.practice import Progress

_SHOWN = 5


def forecast(folder: Folder, as_json: AsJson = False) -> None:
    """Estimate the contest's three scores, and list what to practise."""
    from workbench.coach import forecast as forecasting
    from workbench.coach.practice import checklist

    team, marks = load_team(folder), read_marks(folder)
    with working():
        found, constructions = forecasting.forecast(team, marks), checklist(team)
        earlier = _last_other_save(team) if found else None
        before = forecasting.forecast(earlier, marks) if earlier else None
    if not found:
        raise InputError(forecasting.why_no_forecast(team))
    practice = list(dict.fromkeys(" ".join(words) for c in constructions for words in c.missed))
    drop = found.cause_of_drop(before) if before else ""
    if as_json:
        print_json(
            found.as_json()
            | {
                "before": before.figures() if before else None,
                "drop": drop or None,
                "constructions": [*map(_as_json, constructions)],
                "practice": practice,
            }
        )
        return
    print_table(
        ["Forecast", ">", "Since the last save" if before else ""],
        (row[:3] for row in found.rows(before)),
    )
    say("", *filter(None, [drop]), *forecasting.explanation(found), "")
    print_table(
        ["Construction", ">Covered", ">Bad let in", ">Recall to gain"],
        (
            [c.name, f"{c.covered}/{c.total}", f"{len(c.let_in)}/{c.bad_total}", f"{c.gain:.0%}"]
            for c in constructions
        ),
    )
    if practice:
        say("", f"Most to gain: {constructions[0].name}. Try these with cgw why:")
        say(*(f"  {text}" for text in practice[:_SHOWN]))


def _last_other_save(team: Team) -> Team | None:
    history, names = History(team.layout.root), team.layout.grammar_files
    for version in reversed(history.versions()):
        texts = history.texts(version)
        earlier = team.edited({name: texts.get(name, "") for name in names})
        if earlier.texts != team.texts and "unsaved" not in version.note and not earlier.errors:
            return earlier
    return None


def _as_json(each: "Progress") -> dict[str, object]:
    return {
        "name": each.name,
        "covered": each.covered,
        "total": each.total,
        "bad_accepted": len(each.let_in),
        "bad_total": each.bad_total,
        "recall_to_gain": each.gain,
    }
