"""The owner of the app's state. A change goes one way: buffers, disk, results, panes."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from textual.app import App
from textual.timer import Timer

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.wording import listed
from workbench.team.buffers import Buffers
from workbench.team.folder import Team
from workbench.team.merge import Clash, Side
from workbench.team.origins import record_paste
from workbench.team.settings import SETTINGS_FILE
from workbench.team.watcher import FileWatcher
from workbench.tui.commands import key
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.results import Results
from workbench.tui.state.signals import Notices, Signal

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 1.5
_DRAFT_SECONDS = 0.25


@dataclass(frozen=True)
class Subject:
    """What the Tree pane shows."""

    words: Words
    sampled: Tree | None = None
    symbol: str | None = None
    message: str = ""
    rank: int = 0
    """The parse to begin with."""
    is_bad: bool = False
    """Known to be no English, unless the team's mark says otherwise."""
    correction: Words = ()
    span: tuple[int, int] | None = None
    """The words that the team has pointed at."""


class TextChange(NamedTuple):
    """The buffers have changed, or have been saved."""

    reveal: str | None = None
    """A file whose change the user should be shown."""


class Session:
    """What panes and tools read, and the requests that they may make."""

    def __init__(self, app: App[Any], team: Team) -> None:
        self._app = app
        self.notices = Notices()
        self.tell = self.notices.tell
        complain = partial(self.tell, role="bad")
        self.buffers = Buffers(team, lambda message: app.call_later(complain, message))
        self.jobs = Jobs(app, complain)
        self.results = Results(app, self.buffers, self.jobs, self.notices)
        self.judgments, self.sampling = self.results.judgments, self.results.sampling
        self.coaching, self.reviewing = self.results.coaching, self.results.coaching.reviewing
        self.texts = Signal(TextChange())
        self.clashes: Signal[dict[str, list[Clash]]] = Signal({})
        self.subject: Signal[Subject | None] = Signal(None)
        self.tried: Signal[Words | None] = Signal(None)
        """A sentence that the team has typed, shown among the dev sentences."""
        self.last_key = 0.0
        self._watcher = FileWatcher()
        self._pause: Timer | None = None
        self._draft_due: Timer | None = None

    @property
    def is_behind(self) -> bool:
        """Whether work on the text in the editor has yet to start."""
        return bool(self._pause) or self.results.is_starting

    @property
    def is_busy(self) -> bool:
        return bool(self.jobs.running or self.is_behind or self._draft_due)

    def begin(self) -> None:
        self.jobs.load_engine()
        self.sampling.draw(self.buffers.team)
        self.results.refresh()
        self.jobs.start("recall", self.buffers.recorder.history.versions, self.sampling.recall)

    def close(self) -> None:
        self.jobs.cancel(*self.jobs.running)
        self.buffers.close()

    def key_pressed(self) -> None:
        self.last_key = time.monotonic()
        self.jobs.give_way()

    def select(self, subject: Subject) -> None:
        self.subject.update(subject)

    def try_sentence(self, words: Words | None) -> None:
        self.tried.publish(words)

    def type(self, name: str, text: str, run: object) -> None:
        """The review comes at once. The rest waits for a pause, longer for a slower grammar."""
        before, subject = self.buffers.team, self.subject.value
        if self.buffers.edit({name: text}, run):
            self.results.abandon()
            self.reviewing.typing(before, subject.words if subject else ())
            self._app.call_after_refresh(self._review_the_typing, self.buffers.team)
            self._stop_waiting()
            pause = min(max(_SHORTEST_PAUSE, 5 * self.results.seconds_to_score), _LONGEST_PAUSE)
            self._pause = self._app.set_timer(pause, self._refresh)
            self._keep_drafts_soon()
            self.texts.publish(TextChange())

    def _review_the_typing(self, team: Team) -> None:
        report = self.results.report.value
        if team is self.buffers.team and report and not report.team.is_large:
            self.reviewing.start(team, mid_word=True)

    def paste(self, text: str) -> None:
        """Lines that are only moved or copied within the folder keep their origin."""
        own = {line for each in self.buffers.files.values() for line in each.current.split("\n")}
        if text != self._app.clipboard and (lines := set(text.splitlines()) - own):
            self.buffers.recorder.later(partial(record_paste, self.buffers.on_disk, lines))

    def edit(self, changes: Mapping[str, str], *, reveal: bool = True) -> None:
        """Any number of files, as one step of undo."""
        if names := self.buffers.edit(changes):
            self.reviewing.tool_has_written()
            self._changed(names[0] if reveal else None)

    def undo(self, *, redo: bool) -> list[str]:
        if names := self.buffers.undo(redo=redo):
            self._changed(names[0])
        return names

    def save(self, note: str = "", only: Collection[str] | None = None) -> list[str]:
        """Reload, and settle any clash, first."""
        names = self.buffers.save(note, only)
        self._changed()
        return names

    def discard_unsaved(self) -> None:
        self.buffers.discard_unsaved()
        self._changed()

    def resolve(self, keep: Side) -> None:
        self.buffers.resolve(keep)
        self.clashes.update({})
        self._changed()

    def poll(self) -> None:
        self.judgments.poll()
        names = (".", SETTINGS_FILE, *self.buffers.on_disk.layout.files, *self.buffers.files)
        if self._watcher.has_changed(self.buffers.root, names):
            self.reload()

    def reload(self) -> None:
        root = self.buffers.root
        if change := self.buffers.reload():
            if self.buffers.root != root:
                self.tell(
                    f"The folder is now called {self.buffers.root.name}. cgw goes on there.", "warn"
                )
            elif change.merged:
                self.tell(
                    f"Merged: {listed(change.merged)} changed outside cgw. "
                    f"It now has those lines and yours. {key('save')} saves.",
                    "warn",
                )
            elif change.taken:
                self.tell(f"Reloaded: {listed(change.taken)} changed outside cgw.", "warn")
            self._changed()
        self.clashes.update(self.buffers.clashes())

    def _changed(self, reveal: str | None = None) -> None:
        self.texts.publish(TextChange(reveal))
        self._keep_drafts_soon()
        self._refresh()

    def _refresh(self) -> None:
        self._stop_waiting()
        self.results.refresh()

    def _stop_waiting(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = None

    def _keep_drafts_soon(self) -> None:
        """This timer is not restarted, so that steady typing is kept too."""

        def keep() -> None:
            self._draft_due = None
            self.buffers.keep_drafts()

        self._draft_due = self._draft_due or self._app.set_timer(_DRAFT_SECONDS, keep)
