"""The team's thumbs and pins, and whether the grammar agrees with them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workbench.analysis.scores import quoted
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.wording import counted
from workbench.team.folder import Team
from workbench.team.marks import (
    MARKS_FILE,
    PINS_FILE,
    Marks,
    read_marks,
    read_pins,
    store_mark,
    store_pin,
)
from workbench.team.watcher import FileWatcher
from workbench.tui.commands import key
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.signals import Notices, Signal

if TYPE_CHECKING:
    from workbench.analysis.marks import PinStatus, Thumbs


class MarkCheck(NamedTuple):
    """The marks and the pins, checked against a grammar."""

    thumbs: "Thumbs"
    pins: dict[str, "PinStatus"]
    failing: int


class Judgments:
    """The part of the Session that holds marks and pins. Each is stored before it is shown."""

    def __init__(self, root: Callable[[], Path], jobs: Jobs, notices: Notices) -> None:
        self._root, self._jobs, self._notices = root, jobs, notices
        self.marks = Signal(read_marks(root()))
        self.pins = Signal(read_pins(root()))
        self.mark_check: Signal[MarkCheck | None] = Signal(None)
        self._team: Team | None = None
        self._watcher = FileWatcher()

    def mark(self, sentence: str, good: bool | None) -> bool:
        """False if it could not be stored."""
        if not self._stored(partial(store_mark, self._root(), sentence, good)):
            return False
        marks = {text: mark for text, mark in self.marks.value.items() if text != sentence}
        self.marks.publish(marks if good is None else marks | {sentence: good})
        self.check(self._team)
        return True

    def pin(self, sentence: str, tree: Tree | None) -> None:
        if self._stored(partial(store_pin, self._root(), sentence, tree)):
            pins = {text: pin for text, pin in self.pins.value.items() if text != sentence}
            self.pins.publish(pins | {sentence: tree} if tree else pins)
            self.check(self._team)

    def poll(self) -> None:
        """Another window, or git, may have added some."""
        root = self._root()

        def adopt(found: tuple[Marks, dict[str, Tree]]) -> None:
            if found[0] != self.marks.value or repr(found[1]) != repr(self.pins.value):
                self.marks.publish(found[0])
                self.pins.publish(found[1])
                self.check(self._team)

        if self._watcher.has_changed(root, (MARKS_FILE, PINS_FILE)) and root.is_dir():
            self._jobs.start("read marks", lambda: (read_marks(root), read_pins(root)), adopt)

    def check(self, team: Team | None) -> None:
        self._team = team
        if team:
            work = partial(_checked, team, self.marks.value, self.pins.value)
            self._jobs.start("check marks", work, self.mark_check.publish, lambda _: None)

    def _stored(self, store: Callable[[], None]) -> bool:
        self._jobs.cancel("read marks")
        try:
            store()
        except InputError as error:
            self._notices.tell(str(error), "bad")
            return False
        return True


def _checked(team: Team, marks: Marks, pins: dict[str, Tree]) -> MarkCheck:
    from workbench.analysis.marks import Thumbs, check_pins

    thumbs, statuses = Thumbs(team, marks), check_pins(team.s1, pins)
    beaten = sum(each.state != "wins" for each in statuses.values())
    return MarkCheck(thumbs, statuses, len(thumbs.lost) + len(thumbs.still_generated) + beaten)


def setbacks(old: MarkCheck, new: MarkCheck) -> str:
    """The marks that an edit has made to fail, or nothing."""
    news = []
    if lost := [text for text in new.thumbs.lost if old.thumbs.generated.get(text)]:
        news.append(f"LOST a thumbs-up sentence: {quoted(lost, 1)}.")
    if back := [t for t in new.thumbs.still_generated if not old.thumbs.generated.get(t, True)]:
        news.append(f"A thumbs-down sentence is back: {quoted(back, 1)}.")
    winning = {text for text, status in old.pins.items() if status.state == "wins"}
    if beaten := [t for t, status in new.pins.items() if status.state != "wins" and t in winning]:
        news.append(f"{counted(len(beaten), 'pinned parse')} no longer best.")
    return " ".join([*news, f"{key('marks')} lists the marks."]) if news else ""
