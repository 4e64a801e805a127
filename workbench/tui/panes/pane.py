"""What the panes share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from workbench.tui.commands import Command
from workbench.tui.session import Session
from workbench.tui.widgets.listing import Listing


class Pane(Vertical):
    TITLE: ClassVar[str]
    COMMANDS: ClassVar[Sequence[Command]] = ()
    heading: Widget

    @dataclass
    class Jump(Message):
        """Asks for a place in the editor."""

        file: str
        line: int
        column: int = 0

    class OpenTree(Message):
        pass

    def __init__(self, session: Session, id: str) -> None:
        super().__init__(id=id)
        self.session = session

    @property
    def focus_target(self) -> Widget:
        return self.query_one(Listing)

    def action_choose(self) -> None:
        self.post_message(self.OpenTree())

    def on_listing_double_clicked(self) -> None:
        self.action_choose()
