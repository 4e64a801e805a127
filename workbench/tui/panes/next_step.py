"""The "Next" line: of all that the team could do now, what would gain the most."""

from typing import NamedTuple

from workbench.tui.commands import first_key, key
from workbench.tui.state.session import Session

_TOO_MANY_BAD, _FEW_BAD = 0.8, 0.9
_MANY_FIXES = 20
_WORTH_PRACTISING = 0.02


class Suggestion(NamedTuple):
    """Something to do, and the pane to do it in."""

    pane: str
    text: str


def next_step(session: Session, pane: str) -> str:
    results = session.results
    if not results.report.value and not results.stale.value:
        return "Starting the parser…"
    where, text = _best_suggestion(session, pane)
    if not session.last_key and where == "dev":
        return (
            f"Next: press {key('back')} for the sentences that your grammar, S1, misses. "
            f"{key('show-help')} is help."
        )
    if where in ("", pane):
        return f"Next: {text}"
    if pane == "tree" and not results.stale.value:
        choose, back = key("tree-choose"), key("back")
        editor = first_key("pane-editor")
        return (
            f"Next: the arrows move, {choose} chooses, {editor} is the editor and {back} the list."
        )
    way = first_key(where if where == "marks" else f"pane-{where}")
    would_be_typed = pane == "editor" and len(way) == 1
    return f"Next: press {key('back') + ' ' if would_be_typed else ''}{way}, then {text}"


def _best_suggestion(session: Session, pane: str) -> Suggestion:
    results, coaching = session.results, session.coaching
    report, checked = results.report.value, results.checked.value
    errors = sum(p.severity == "error" for p in checked.problems) if checked else 0
    to_line, palette = key("problems-choose"), key("palette")
    yes, no, doubted = key("samples-mark-true"), key("samples-mark-false"), key("samples-doubted")
    if not report or results.stale.value:
        return Suggestion("problems", f"see what is broken. {to_line} goes to its line.")
    scores = report.scores
    review = session.reviewing.review.value
    if session.buffers.unsaved and review and review.faults and pane == "editor":
        return Suggestion("", f"mend what the review found, or press {key('save')} to save.")
    if session.buffers.unsaved:
        return Suggestion("", f"press {key('save')} to save.")
    if errors:
        return Suggestion(
            "problems", f"mend what will cost you points ({errors}). {to_line} goes there."
        )
    forecast, study = coaching.forecast.value, coaching.study.value
    forecast = None if forecast and forecast.caveat else forecast
    good = forecast.grammaticality if forecast else None
    misses, judged = len(scores.sentences) - scores.covered, session.sampling.judged.value
    fix = f"{no}, {key('samples-choose')}"
    doubts = Suggestion("samples", f"list the doubted samples ({doubted}), and open one ({fix}).")
    if sum(not mark for mark in session.judgments.marks.value.values()) >= _MANY_FIXES:
        more = f"fix more samples ({first_key('pane-samples')}, {doubted})"
        doubts = Suggestion("", f'{more}, or make them rare with "Weights" ({palette}).')
    if good is not None and good < _TOO_MANY_BAD:
        return doubts
    if pane == "samples" and not judged.now.settled:
        return Suggestion(
            "samples", f"is it good English? Press {yes} or {no}. It need not make sense."
        )
    if misses and (forecast or judged.now.settled or not report.before):
        return Suggestion(
            "dev", f'open an "S2 only" sentence ({key("dev-choose")}) to see what S1 lacks.'
        )
    if (marks := session.judgments.mark_check.value) and marks.failing:
        return Suggestion("marks", "open a marked sentence that S1 gets wrong.")
    if not (judged.now.settled or (forecast and judged.before.settled)):
        return Suggestion("samples", f"judge ten samples with {yes} (good) or {no} (bad).")
    if good is not None and good < _FEW_BAD:
        return doubts
    if forecast and study and study.checklist and study.checklist[0].gain >= _WORTH_PRACTISING:
        best, practice = study.checklist[0], key("dev-practice")
        return Suggestion(
            "dev", f"practise ({practice}): {best.name} would add {best.gain:.0%} recall."
        )
    return Suggestion("", f'press {palette} and choose "Finish", to tune, check and export.')
