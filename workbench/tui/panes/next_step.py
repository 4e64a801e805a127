"""The "Next" line: of all that the team could do now, what would gain the most."""

from typing import NamedTuple

from workbench.tui.state.session import Session

_NUMBERS = {"samples": 3, "dev": 4, "problems": 6, "marks": 8}
_TOO_MANY_BAD, _FEW_BAD = 0.8, 0.9
_WELCOME = "Next: press Esc for the sentences that your grammar, S1, misses. F1 is help."
_MANY_FIXES = 20
_WORTH_PRACTISING = 0.02
_WORTH_TRAINING = 1 / 3
"""Of the dev sentences. Until S1 has these, its rules gain more than a better S2."""


class Step(NamedTuple):
    """Something to do, and the pane to do it in."""

    pane: str
    text: str


def next_step(session: Session, pane: str) -> str:
    results = session.results
    if not results.report.value and not results.stale.value:
        return "Starting the parser…"
    where, text = _best_step(session, pane)
    if not session.last_key and where == "dev":
        return _WELCOME
    if where in ("", pane):
        return f"Next: {text}"
    if pane == "tree" and not results.stale.value:
        return "Next: the arrows move, Enter chooses, and Esc goes back to the list."
    return f"Next: press {'Esc ' if pane == 'editor' else ''}{_NUMBERS[where]}, then {text}"


def _best_step(session: Session, pane: str) -> Step:
    results, coaching = session.results, session.coaching
    report, checked, review = results.report.value, results.checked.value, session.judgments.review
    errors = sum(p.severity == "error" for p in checked.problems) if checked else 0
    if not report or results.stale.value:
        return Step("problems", "see what is broken. Enter goes to its line.")
    scores = report.scores
    if session.buffers.unsaved:
        return Step("", "press Ctrl+S to save.")
    if errors:
        return Step("problems", f"mend what will cost you points ({errors}). Enter goes there.")
    forecasts, study = coaching.forecasts.value, coaching.study.value
    forecast = forecasts.now if forecasts and not forecasts.now.caveat else None
    good = forecast.grammaticality if forecast else None
    misses, judged = len(scores.sentences) - scores.covered, session.sampling.judged.value
    doubts = Step("samples", "list the doubted samples (d), and fix one (n, Enter).")
    if sum(not mark for mark in session.judgments.marks.value.values()) >= _MANY_FIXES:
        doubts = Step("", 'fix more samples (3, d), or choose "Tune for good samples" (Ctrl+P).')
    if good is not None and good < _TOO_MANY_BAD:
        return doubts
    if pane == "samples" and not judged.now.settled:
        return Step("samples", "is it good English? Press y or n. It need not make sense.")
    is_time = scores.covered >= _WORTH_TRAINING * len(scores.sentences) > 0
    if study and not study.backoff_is_trained and is_time and not coaching.has_tried_training:
        return Step("", 'press Ctrl+P and choose "Train S2". It can save a bit a word.')
    if misses and (forecast or judged.now.settled or not report.before):
        return Step("dev", 'open an "S2 only" sentence (Enter) to see what S1 lacks.')
    if review.value and review.value.failing:
        return Step("marks", "open a marked sentence that S1 gets wrong.")
    if not (judged.now.settled or (forecast and judged.before.settled)):
        return Step("samples", "judge ten samples with y (good) or n (bad).")
    if good is not None and good < _FEW_BAD:
        return doubts
    if forecast and study and study.checklist and study.checklist[0].gain >= _WORTH_PRACTISING:
        best = study.checklist[0]
        return Step("dev", f"practise (p): {best.name} would add {best.gain:.0%} recall.")
    return Step("", 'press Ctrl+P and choose "Finish", to tune, check and export.')
