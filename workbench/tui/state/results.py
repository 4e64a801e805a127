"""Everything that is worked out from the text in the editor. All panes follow that one text."""

import time
from functools import partial
from typing import Any, NamedTuple

from textual.app import App

from workbench.analysis.scores import Scores, finite, gained_and_lost, quoted, score_team
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.team.buffers import Buffers
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.state.baseline import Baseline
from workbench.tui.state.coach import JOBS, Coaching
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.marks import Judgments, MarkCheck, setbacks
from workbench.tui.state.samples import Sampling
from workbench.tui.state.signals import Notices, Signal

_JOBS = ("score", "prepare", "samples", "problems", "check marks", *JOBS)


class Report(NamedTuple):
    """The dev scores of the last text that could be scored."""

    team: Team
    scores: Scores
    before: Scores | None


class Checked(NamedTuple):
    """The problems of a text, and some facts about its folder."""

    team: Team
    problems: list[Problem]
    notes: list[str]


class Results:
    """The part of the Session that scores and checks."""

    def __init__(self, app: App[Any], buffers: Buffers, jobs: Jobs, notices: Notices) -> None:
        self._app, self._buffers, self._jobs, self._notices = app, buffers, jobs, notices
        self.judgments = Judgments(lambda: buffers.root, jobs, notices)
        self.sampling = Sampling(jobs, notices, self.judgments.marks)
        self.coaching = Coaching(buffers, jobs, notices, self.judgments.marks)
        self.team: Signal[Team | None] = Signal(None)
        """The grammar that trees and hints are made from. None while a line is broken."""
        self.report: Signal[Report | None] = Signal(None)
        self.stale = Signal("")
        """Why the report is not of the text in the editor, if no new one is on its way."""
        self.checked: Signal[Checked | None] = Signal(None)
        self.seconds_to_score, self.is_starting = 0.0, False
        self._scores, self._mark_checks = Baseline[Scores](), Baseline[MarkCheck]()
        self.sampling.judged.subscribe(self._thumbs_changed)
        self.judgments.mark_check.subscribe(self._mark_check_changed)

    @property
    def is_current(self) -> bool:
        report = self.report.value
        return report is not None and report.team is self._buffers.team and not self.stale.value

    def abandon(self) -> None:
        """The text has moved on."""
        self._jobs.cancel(*_JOBS)

    def refresh(self) -> None:
        """The figures come first, and the rest waits until they are drawn."""
        team, report = self._buffers.team, self.report.value
        self.abandon()
        self.is_starting = True
        if report and self.is_current:
            self._scored(team, report.scores)
        else:
            work, done = partial(self._score, team), partial(self._scored, team)
            self._jobs.start("score", work, done, partial(self._failed, team), urgent=True)

    def cancel(self) -> None:
        self._jobs.cancel(*self._jobs.running)
        self.is_starting = False
        if not self.is_current:
            self.stale.publish("Scoring was cancelled")
            self.team.publish(None)

    def _score(self, team: Team) -> Scores:
        began = time.monotonic()
        scores = score_team(team)
        self.seconds_to_score = time.monotonic() - began
        return scores

    def _scored(self, team: Team, scores: Scores) -> None:
        is_new_save = team is self._buffers.on_disk and self._scores.saved(team, scores)
        before = self._scores.before(team)
        if is_new_save:
            figures = {"covered": scores.covered, "cross_entropy": finite(scores.cross_entropy)}
            self._buffers.recorder.figures(team.texts, figures)
            if before:
                self._tell_gains_and_losses(before, scores)
        self.report.publish(Report(team, scores, before))
        self.stale.update("")
        self._app.call_after_refresh(self._work_out_the_rest, team)

    def _failed(self, team: Team, error: InputError) -> None:
        first = error.problems[0] if isinstance(error, BrokenFiles) else None
        self.stale.publish(f"{first.place} is broken" if first and first.file else "Cannot score")
        if team is self._buffers.on_disk:
            self._notices.tell(str(first or error), "bad")
        self._work_out_the_rest(team)

    def _work_out_the_rest(self, team: Team) -> None:
        if team is not self._buffers.team:
            return
        self.is_starting = False
        if team.errors:
            self.team.update(None)
        else:
            self.coaching.refresh(team)
            self.sampling.draw(team)
            self._thumbs_changed()
            self._jobs.start("prepare", partial(_prepared, team), self.team.update)
        self.judgments.check(None if team.errors else team)
        if not self.checked.value or self.checked.value.team is not team:
            self._jobs.start("problems", partial(_check, team), self.checked.publish)

    def _tell_gains_and_losses(self, before: Scores, after: Scores) -> None:
        gained, lost = gained_and_lost(before, after)
        if lost:
            also = f" Gained {len(gained)}." if gained else ""
            self._notices.add_bad_news(
                f"LOST from S1: {quoted(lost)}.{also} {key('undo')} undoes an edit."
            )
        elif gained:
            news = f"Now in S1: {quoted(gained, 1)}"
            self._notices.tell(news, "good")

    def _thumbs_changed(self) -> None:
        team, now, _ = self.sampling.judged.value
        if team is self._buffers.on_disk:
            self._buffers.recorder.figures(team.texts, {"good": now.good, "judged": now.judged})

    def _mark_check_changed(self) -> None:
        mark_check = self.judgments.mark_check.value
        if mark_check and (team := mark_check.thumbs.team) is self._buffers.on_disk:
            is_new_save, before = (
                self._mark_checks.saved(team, mark_check),
                self._mark_checks.before(team),
            )
            if is_new_save and before and (news := setbacks(before, mark_check)):
                self._notices.add_bad_news(news)


def _prepared(team: Team) -> Team:
    """With what the panes read worked out, so that no key waits for it."""
    _ = team.backoff_symbols, team.whole.by_line, team.s1.by_line, team.vocabulary, team.lines
    return team


def _check(team: Team) -> Checked:
    from workbench.analysis.problems.check import find_problems, length_note

    problems = find_problems(team)
    return Checked(team, problems, [length_note(team, problems), *team.describe_files()])
