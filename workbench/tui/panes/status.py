"""The saved figures, and above them a line that says what happened or what to do next."""

import time

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Vertical

from workbench.analysis.progress import change
from workbench.analysis.samples import ENOUGH_JUDGED
from workbench.engine.warmup import COMPILING
from workbench.grammar.problem import Problem
from workbench.grammar.wording import bits, counted
from workbench.tui.state.session import Session
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import wrapped
from workbench.tui.widgets.styles import Role

Parts = list[tuple[str, Role]]
_BAR: tuple[str, Role] = (" │ ", "dim")
_SLOW_SECONDS = 1.0
_IN_PANE = {
    "samples": "Is it good English? Press y or n. It need not make sense.",
    "dev": "S2 only means that S1 misses it: Enter shows why. The number is its bits/word.",
    "tree": "Arrows move, Enter chooses, Esc goes back to the list, F10 maximises.",
    "problems": "Enter goes to the line. Problems follow the text as you type.",
}


class StatusBar(Vertical):
    """The notice line and the figures."""

    def __init__(self, session: Session) -> None:
        super().__init__(id="status")
        self._session = session
        self.pane = "editor"
        self.problem: Problem | None = None
        """On the line of the editor's cursor."""
        self.notice, self.figures = Line(id="notice"), Line(id="figures")

    def compose(self) -> ComposeResult:
        yield from (self.notice, self.figures)

    def on_mount(self) -> None:
        session, results = self._session, self._session.results
        for signal in (results.report, results.stale, results.checked, session.judgments.review):
            signal.subscribe(self.update)
        for other in (session.sampling.judged, session.notices, session.texts):
            other.subscribe(self.update)
        self.set_interval(0.3, self._update_notice)
        self.update()

    def on_resize(self) -> None:
        self.update()

    def update(self) -> None:
        self._update_notice()
        for room in (2, 1, 0):
            parts = self._figures(room)
            if sum(cell_len(text) for text, _ in parts) <= self.size.width - 2:
                break
        self.figures.show(*parts)

    def _update_notice(self) -> None:
        jobs = self._session.jobs
        slow = [
            job
            for name, job in jobs.running.items()
            if name != "tool" and job.total and time.monotonic() - job.started > _SLOW_SECONDS
        ]
        notice: tuple[str, Role] = self._session.notices.value or (self._next_step(), "plain")
        if self.pane == "editor" and not self._session.notices.value and (problem := self.problem):
            notice = problem.message, "bad" if problem.severity == "error" else "warn"
        if jobs.compiling:
            notice = f"{COMPILING}… You can edit meanwhile.", "warn"
        elif slow:
            notice = f"{slow[0].step}: {slow[0].done:,} of {slow[0].total:,}", "dim"
        self.notice.show(notice)
        # With an automatic height, every new message would lay the whole screen out again.
        self.notice.styles.height = min(4, len(wrapped(notice[0], self.app.size.width - 3)))

    def _next_step(self) -> str:
        session, results = self._session, self._session.results
        report, checked, review = (
            results.report.value,
            results.checked.value,
            session.judgments.review.value,
        )
        errors = [p for p in checked.problems if p.severity == "error"] if checked else []
        if not report:
            return (
                "Press F6 to see what is broken." if results.stale.value else "Starting the parser…"
            )
        scores = report.scores
        gained = report.before and report.before.covered != scores.covered
        if session.buffers.unsaved and (self.pane == "editor" or gained):
            return "Next: press Ctrl+S to save."
        if self.pane in _IN_PANE:
            return _IN_PANE[self.pane]
        if errors:
            return f"Next: press F6. Of the problems, {len(errors)} will cost you points."
        misses = scores.covered < len(scores.sentences)
        if not session.sampling.judged.value.now.settled and (report.before or not misses):
            return "Next: press F3, and judge ten samples with y (good) or n (bad)."
        if misses:
            return "Next: press F4, pick a sentence that S1 misses, and press Enter to see why."
        if review and review.failing:
            return "Next: press F8 to see the marks that S1 gets wrong, and the rules to blame."
        return "S1 parses every dev sentence. Try your own (Ctrl+T), or train S2 (Ctrl+P)."

    def _figures(self, room: int) -> Parts:
        """With less room, the least important words go first."""
        session, results, parts = self._session, self._session.results, Parts()
        report, stale, checked = results.report.value, results.stale.value, results.checked.value
        if stale:
            parts.append((f"{stale}, STALE: " if report else stale, "bad"))
        elif session.buffers.unsaved:
            parts.append(("Unsaved: ", "warn"))
        if report:
            now = report.scores
            before = report.before if report.before and not stale else now
            role: Role = "bold" if results.is_current else "dim"
            parts += [
                (f"S1 {now.covered}/{len(now.sentences)}", role),
                (
                    change(before.covered, now.covered),
                    "good" if now.covered > before.covered else "bad",
                ),
                _BAR,
            ]
            entropy, earlier = now.cross_entropy_of_rest, before.cross_entropy_of_rest
            if now.failures:
                parts.append((f"∞ bits ({now.failures} unparsed, rest {bits(entropy)})", "bad"))
            elif not now.sentences:
                parts.append(("no dev sentences", "dim"))
            else:
                parts.append((f"{bits(entropy)} {'bits/word' if room else 'bits'}", role))
            if now.failures == before.failures:
                parts.append((change(earlier, entropy, 2), "good" if entropy < earlier else "bad"))
            elif not now.failures:
                parts.append((" (was ∞)", "good"))
            if room > 1 and now.sentences:
                parts.append((f" (best parse {bits(now.best_parse_cross_entropy)})", "dim"))
            parts += [_BAR, *self._grammaticality(room)]
        elif not stale:
            parts.append(("Scoring…", "dim"))
        if checked and not stale:
            severities = [p.severity for p in checked.problems if p.severity != "info"]
            role = "bad" if "error" in severities else "warn" if severities else "dim"
            parts += (
                [_BAR, (counted(len(severities), "problem"), role)] if room or severities else []
            )
        if (review := session.judgments.review.value) and (failing := review.failing):
            parts += [
                _BAR,
                (f"{counted(failing, 'mark') if room else failing} to fix (F8)", "warn"),
            ]
        return parts

    def _grammaticality(self, room: int) -> Parts:
        _, now, before = self._session.sampling.judged.value
        if not now.settled:
            progress = f"judged {now.judged} of {ENOUGH_JUDGED}"
            return [
                (f"👍 {before.share:.0%} stale, {progress}" if before.settled else progress, "dim")
            ]
        low, high = now.interval
        moved = change(100 * before.share, 100 * now.share) if before.settled else ""
        return [
            (f"👍 {now.share:.0%} of {now.judged}", "bold"),
            (f" ({100 * low:.0f}–{high:.0%})" if room else "", "dim"),
            (moved, "good" if now.share > before.share else "bad"),
        ]
