"""The figures, and above them a line that says what happened or what to do next."""

import time

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Vertical

from workbench.analysis.samples import ENOUGH_JUDGED
from workbench.analysis.scores import change, entropy_change
from workbench.engine.jit import COMPILING
from workbench.support.errors import Problem
from workbench.support.wording import bits, counted
from workbench.tui.commands import key
from workbench.tui.panes.next_step import next_step
from workbench.tui.state.session import Session
from workbench.tui.widgets.listing import wrapped
from workbench.tui.widgets.text import Line, Role

Parts = list[tuple[str, Role]]
_BAR: tuple[str, Role] = (" │ ", "dim")
_DOT: tuple[str, Role] = (" · ", "dim")
_SLOW_SECONDS = 1.0
_ONE_ROW = 130
"""Any narrower, and the figures keep two rows, so that the panes do not jump."""


def _width(parts: Parts) -> int:
    return sum(cell_len(text) for text, _ in parts)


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
        for signal in (
            results.report,
            results.stale,
            results.checked,
            session.judgments.mark_check,
        ):
            signal.subscribe(self.update)
        for other in (session.sampling.judged, session.notices, session.texts):
            other.subscribe(self.update)
        session.coaching.forecast.subscribe(self.update)
        session.coaching.study.subscribe(self.update)
        self.set_interval(0.3, self._update_notice)
        self.update()

    def on_resize(self) -> None:
        self.update()

    def update(self) -> None:
        """A group that does not fit goes to the next line, so that no figure is ever cut."""
        self._update_notice()
        width, lines = self.app.size.width - 2, list[Parts]()
        dev, forecast, thumbs, troubles = (
            self._dev(),
            self._forecast(),
            self._thumbs(),
            self._troubles(),
        )
        rows = [[dev, forecast, thumbs, *troubles]]
        if width < _ONE_ROW or sum(_width([*group, _BAR]) for group in rows[0]) > width:
            rows = [[dev, *troubles], [forecast, thumbs]]
            if _width([*forecast, _BAR, *thumbs]) > width:
                rows = [[dev, thumbs], [forecast, *troubles]]
        for groups in rows:
            lines.append([])
            for group in filter(None, groups):
                lines += [[]] if lines[-1] and _width([*lines[-1], _BAR, *group]) > width else []
                lines[-1] += [_BAR, *group] if lines[-1] else group
        self.figures.show(*[part for line in lines for part in [("\n", _BAR[1]), *line]][1:])
        self.figures.styles.height = sum(
            len(wrapped("".join(t for t, _ in x), width)) for x in lines
        )

    def _update_notice(self) -> None:
        session, jobs = self._session, self._session.jobs
        slow = [
            job
            for name, job in jobs.running.items()
            if name != "tool" and job.total and time.monotonic() - job.started > _SLOW_SECONDS
        ]
        notice: tuple[str, Role] = session.notices.value or (next_step(session, self.pane), "next")
        if self.pane == "editor" and not session.notices.value and (problem := self.problem):
            notice = problem.message, "bad" if problem.severity == "error" else "warn"
        if jobs.compiling:
            notice = f"{COMPILING}… You can edit meanwhile.", "warn"
        elif slow:
            notice = f"{slow[0].step}: {slow[0].done:,} of {slow[0].total:,}", "dim"
        self.notice.show(notice)
        # With an automatic height, every new message would lay the whole screen out again.
        self.notice.styles.height = min(4, len(wrapped(notice[0], self.app.size.width - 2)))

    def _dev(self) -> Parts:
        session, results = self._session, self._session.results
        report, stale = results.report.value, results.stale.value
        if not report:
            return [(stale, "bad") if stale else ("Scoring…", "dim")]
        now, parts = report.scores, Parts()
        if stale:
            parts.append((f"{stale}, STALE: ", "bad"))
        elif session.buffers.unsaved:
            parts.append(("Unsaved: ", "warn"))
        before = report.before if report.before and not stale else now
        role: Role = "bold" if results.is_current else "dim"
        parts += [
            ("Dev ", "dim"),
            (f"S1 {now.covered}/{len(now.sentences)}", role),
            (
                change(before.covered, now.covered),
                "good" if now.covered > before.covered else "bad",
            ),
            _DOT,
        ]
        entropy = now.cross_entropy_of_rest
        if now.failures:
            parts.append((f"∞ bits ({now.failures} unparsed, rest {bits(entropy)})", "bad"))
        elif not now.sentences:
            parts.append(("no dev sentences", "dim"))
        else:
            parts.append((f"{bits(entropy)} bits/word", role))
        moved, improved = entropy_change(before, now)
        return [*parts, (moved, "good" if improved else "bad")]

    def _forecast(self) -> Parts:
        session = self._session
        if not (forecast := session.coaching.forecast.value) or session.results.stale.value:
            return []
        if forecast.caveat:
            return [(f"No forecast ({key('palette')}, Forecast)", "dim")]
        role: Role = "bold" if forecast.team is session.buffers.team else "dim"
        parts: Parts = [("Forecast ≈ ", "dim")]
        for row in forecast.rows()[:2]:  # One figure in bits is enough to watch.
            parts += [(row.brief, role), (row.change, "good" if row.improved else "bad"), _DOT]
        return parts[:-1]

    def _thumbs(self) -> Parts:
        if not self._session.results.report.value:
            return []
        _, now, before = self._session.sampling.judged.value
        if not now.settled:
            if not (now.judged or before.settled):
                return []
            progress = f"judged {now.judged} of {ENOUGH_JUDGED}"
            stale = f"Your 👍 {before.share:.0%} stale, {progress}"
            return [(stale if before.settled else f"You {progress}", "dim")]
        low, high = now.interval
        moved = change(100 * before.share, 100 * now.share) if before.settled else ""
        return [
            ("Your ", "dim"),
            (f"👍 {now.share:.0%} of {now.judged}", "bold"),
            (f" ({100 * low:.0f}–{high:.0%})", "dim"),
            (moved, "good" if now.share > before.share else "bad"),
        ]

    def _troubles(self) -> list[Parts]:
        results, groups = self._session.results, []
        mark_check = self._session.judgments.mark_check.value
        checked = None if results.stale.value else results.checked.value
        if severities := [
            p.severity for p in (checked.problems if checked else ()) if p.severity != "info"
        ]:
            role: Role = "bad" if "error" in severities else "warn"
            groups.append(Parts([(counted(len(severities), "problem"), role)]))
        if mark_check and mark_check.failing:
            groups.append(
                Parts([(f"{counted(mark_check.failing, 'mark')} to fix ({key('marks')})", "warn")])
            )
        return groups
