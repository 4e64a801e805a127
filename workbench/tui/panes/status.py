"""The saved figures, and above them a line that says what happened or what to do next."""

import time

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Vertical

from workbench.analysis.progress import change
from workbench.analysis.samples import ENOUGH_JUDGED
from workbench.engine.warmup import COMPILING
from workbench.grammar.wording import bits, counted
from workbench.tui.session import Session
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
    def __init__(self, session: Session) -> None:
        super().__init__(id="status")
        self._session = session
        self.pane = "editor"
        self.notice, self.figures = Line(id="notice"), Line(id="figures")

    def compose(self) -> ComposeResult:
        yield from (self.notice, self.figures)

    def on_mount(self) -> None:
        self._session.listen(
            self.update, "scores", "problems", "judged", "review", "notice", "draft"
        )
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
        notice = self._session.notice or (self._next_step(), "plain")
        if (
            self.pane == "editor"
            and not self._session.notice
            and (problem := self._session.problem_at_cursor)
        ):
            notice = problem.message, "bad" if problem.severity == "error" else "warn"
        if jobs.compiling:
            notice = f"{COMPILING}… You can edit meanwhile.", "warn"
        elif slow:
            notice = f"{slow[0].step}: {slow[0].done:,} of {slow[0].total:,}", "dim"
        self.notice.show(notice)
        # With an automatic height, every new message would lay the whole screen out again.
        self.notice.styles.height = min(4, len(wrapped(notice[0], self.app.size.width - 3)))

    def _next_step(self) -> str:
        session = self._session
        errors = [problem for problem in session.problems or () if problem.severity == "error"]
        if not session.report:
            return "Press F6 to see what is broken." if session.broken else "Starting the parser…"
        if session.preview and (
            self.pane == "editor" or session.preview.covered != session.report.scores.covered
        ):
            return "Next: press Ctrl+S to save. The figures below are for the saved text."
        if self.pane in _IN_PANE:
            return _IN_PANE[self.pane]
        if errors:
            return f"Next: press F6. Of the problems, {len(errors)} will cost you points."
        scores = session.report.scores
        misses = scores.covered < len(scores.sentences)
        if not session.judged.settled and (session.previous or not misses):
            return "Next: press F3, and judge ten samples with y (good) or n (bad)."
        if misses:
            return "Next: press F4, pick a sentence that S1 misses, and press Enter to see why."
        if session.review and session.review.failing_marks:
            return "Next: press F8 to see the marks that S1 gets wrong, and the rules to blame."
        return "S1 parses every dev sentence. Try your own (Ctrl+T), or train S2 (Ctrl+P)."

    def _figures(self, room: int) -> Parts:
        """With less room, the least important words go first."""
        session, parts = self._session, Parts()
        if session.broken:
            parts += [(session.broken + ", STALE:" * bool(session.report), "bad"), (" ", "plain")]
        if session.report:
            now = session.report.scores
            before = session.previous.scores if session.previous and not session.broken else now
            role: Role = "dim" if session.broken else "bold"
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
            else:
                parts.append((f"{bits(entropy)} bits{'/word' * bool(room)}", role))
            if now.failures == before.failures:
                parts.append((change(earlier, entropy, 2), "good" if entropy < earlier else "bad"))
            elif not now.failures:
                parts.append((" (was ∞)", "good"))
            if room > 1:
                parts.append((f" (best parse {bits(now.best_parse_cross_entropy)})", "dim"))
            parts += [_BAR, *self._grammaticality(room)]
        elif not session.broken:
            parts.append(("Scoring…", "dim"))
        if session.problems is not None and not session.broken:
            severities = [p.severity for p in session.problems if p.severity != "info"]
            role = "bad" if "error" in severities else "warn" if severities else "dim"
            parts += [_BAR, (counted(len(severities), "problem"), role)] * bool(room or severities)
        if session.review and (failing := session.review.failing_marks):
            parts += [
                _BAR,
                (f"{counted(failing, 'mark') if room else failing} to fix (F8)", "warn"),
            ]
        return parts

    def _grammaticality(self, room: int) -> Parts:
        now, before = self._session.judged, self._session.judged_before
        if not now.settled:
            progress = f"judged {now.judged} of {ENOUGH_JUDGED}"
            return [
                (f"👍 {before.share:.0%} stale, {progress}" if before.settled else progress, "dim")
            ]
        low, high = now.interval
        moved = change(100 * before.share, 100 * now.share) if before.settled else ""
        return [
            (f"👍 {now.share:.0%} of {now.judged}", "bold"),
            (f" ({100 * low:.0f}–{high:.0%})" * bool(room), "dim"),
            (moved, "good" if now.share > before.share else "bad"),
        ]
