"""What the panes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from workbench.tui.commands import Command
from workbench.tui.state.session import Session
from workbench.tui.widgets.listing import Listing


class Pane(Vertical):
    """A part of the main screen. It reads the Session, and posts what the user asks for."""

    TITLE: ClassVar[str]
    COMMANDS: ClassVar[Sequence[Command]] = ()
    AWAITS: ClassVar[Sequence[str]] = ()
    """The jobs whose results it shows."""
    heading: Widget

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
        self.session = session

    @property
    def is_loading(self) -> bool:
        running = self.session.jobs.running
        return bool(self.AWAITS) and (
            self.session.is_behind or any(j in running for j in self.AWAITS)
        )

    @property
    def focus_target(self) -> Widget:
        return self.query_one(Listing)

    def action_choose(self) -> None:
        self.post_message(self.OpenTree())

    def on_listing_double_clicked(self) -> None:
        self.action_choose()
