"""What the panes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from workbench.support.wording import printable
from workbench.tui.commands import Command, first_key, key
from workbench.tui.state.session import Session
from workbench.tui.widgets.listing import Listing


class Pane(Vertical):
    """A part of the main screen. It reads the Session, and posts what the user asks for."""

    TITLE: ClassVar[str]
    COMMANDS: ClassVar[Sequence[Command]] = ()
    AWAITS: ClassVar[Sequence[str]] = ()
    """The jobs whose results it shows."""

    @dataclass
    class Jump(Message):
        """Asks for a place in the editor."""

        file: str
        line: int
        column: int = 0

    class OpenTree(Message):
        """Asks for the Tree pane."""

    def __init__(self, session: Session, id: str) -> None:
        super().__init__(id=id)
        self.session, self.key = session, first_key(f"pane-{id}")
        self._heading = self._note = ""
        self.set_title(self.TITLE)

    def set_title(self, title: str) -> None:
        """Only a change is passed on, since each one redraws the pane."""
        self._title = title
        if (heading := f"[{self.key}] {title}") != self._heading:
            self._heading, self.border_title = heading, Content(printable(heading))

    def show_key(self, *, typing: bool) -> None:
        """In the editor, a digit is text."""
        self.key = (key if typing else first_key)(f"pane-{self.id}")
        self.set_title(self._title)

    def set_note(self, note: str) -> None:
        """In the bottom border."""
        if note != self._note:
            self._note, self.border_subtitle = note, Content(printable(note))

    @property
    def is_loading(self) -> bool:
        running = self.session.jobs.running
        return bool(self.AWAITS) and (
            self.session.is_behind or any(j in running for j in self.AWAITS)
        )

    @property
    def focus_target(self) -> Widget:
        return self.query_one(Listing)

    def goes_up(self) -> bool:
        """Esc leaves an inner list before it leaves the pane. True if it did."""
        return False

    def action_choose(self) -> None:
        self.post_message(self.OpenTree())

    def on_listing_double_clicked(self) -> None:
        self.action_choose()
