"""The forecast for the text in the editor, and what the coach makes of that grammar."""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from workbench.team.buffers import Buffers
from workbench.team.folder import Team
from workbench.team.marks import Marks
from workbench.tui.state.baseline import Baseline
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.review import Reviewing
from workbench.tui.state.signals import Notices, Signal

if TYPE_CHECKING:
    from workbench.coach.forecast import Forecast
    from workbench.coach.practice import ChecklistRow
    from workbench.coach.trial import Situation


JOBS = ("forecast", "study", "review")


class Study(NamedTuple):
    """What there is to practise and to mend."""

    checklist: list["ChecklistRow"]
    blame: dict[tuple[str, str], float]
    """The share of the bad sentences that a line makes. By file and text, since lines move."""


class Coaching:
    """The part of the Session that asks the referee."""

    def __init__(
        self, buffers: Buffers, jobs: Jobs, notices: Notices, marks: Signal[Marks]
    ) -> None:
        self._buffers, self._jobs, self._notices, self._marks = buffers, jobs, notices, marks
        self.forecast: Signal[Forecast | None] = Signal(None)
        self.study: Signal[Study | None] = Signal(None)
        self.reviewing = Reviewing(buffers, jobs, marks)
        self._drop: tuple[Team, str] | None = None
        self._saved: Baseline[Forecast] = Baseline()
        self._known: Situation | None = None
        marks.subscribe(self._marks_changed)

    def refresh(self, team: Team) -> None:
        marks = self._marks.value
        self._jobs.cancel(*JOBS)
        self.reviewing.start(team)
        notice = self._notices.value
        if notice and self._drop and self._drop[0] is not team and self._drop[1] in notice.text:
            self._notices.tell("")
        if self._known and (self._known.team, self._known.marks) == (team, marks):
            self._show(self._known)
        else:
            work, failed = partial(_with_forecast, team, marks), partial(self._failed, team)
            # The first has to load the referee.
            is_quick = self._known is not None and not team.is_large
            if is_quick:
                self._jobs.give_way()  # So that the other jobs let this figure be drawn first.
            self._jobs.start("forecast", work, self._show, failed, urgent=is_quick)

    def situation(self, team: Team) -> "Situation":
        """It caches the blame, and what every trial compares against."""
        from workbench.coach.trial import Situation

        known, marks = self._known, self._marks.value
        return (
            known
            if known and (known.team, known.marks) == (team, marks)
            else Situation(team, marks)
        )

    def _marks_changed(self) -> None:
        if self._known and self._known.team is self._buffers.team:
            self.refresh(self._buffers.team)

    def _dropped(self, team: Team, cause: str | None) -> None:
        if cause and team is self._buffers.on_disk:
            self._drop = team, cause
            self._notices.add_bad_news(cause)

    def _failed(self, team: Team, error: Exception) -> None:
        self.forecast.update(None)
        if team is self._buffers.on_disk and not self._notices.value:
            self._notices.tell(f"There is no forecast. {error}", "warn")

    def _show(self, situation: "Situation") -> None:
        self._known = situation
        team, found, is_new_save = situation.team, situation.forecast, False
        if team is self._buffers.on_disk:
            self.reviewing.keep(situation)
        if found and team is self._buffers.on_disk:
            is_new_save = self._saved.saved(team, found)
            if is_new_save and not found.caveat:
                figures = {f"forecast_{name}": value for name, value in found.figures().items()}
                self._buffers.recorder.figures(team.texts, figures)
        shown = found.since(self._saved.before(team)) if found else None
        self.forecast.publish(shown)
        self._jobs.give_way()
        if is_new_save and shown and shown.before:
            self._jobs.start("drop", lambda: shown.drop, partial(self._dropped, team))
        self._jobs.start("study", partial(_study, situation), self.study.publish, lambda _: None)


def _with_forecast(team: Team, marks: Marks) -> "Situation":
    from workbench.coach.trial import Situation

    situation = Situation(team, marks)
    _ = situation.forecast  # Cached, for the status bar and for the study.
    return situation


def _study(situation: "Situation") -> Study:
    from workbench.coach.practice import checklist

    team, shares = situation.team, defaultdict[tuple[str, str], float](float)
    if team.layout.help != "off":
        for rule, share in situation.blame.suspects().items():
            file, line = situation.blame.rules.places[rule][0]
            shares[file, team.lines[file][line - 1]] += share
    return Study(checklist(team), dict(shares))
