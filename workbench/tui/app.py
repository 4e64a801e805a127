"""The app shell: opening a folder, and quitting without losing anything."""

import sys
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from workbench.grammar.problem import InputError
from workbench.grammar.wording import listed
from workbench.team.folder import open_team
from workbench.team.layout import NoGrammar
from workbench.team.shipped import new_folder
from workbench.tui import screens
from workbench.tui.palette import AllCommands
from workbench.tui.session import Session
from workbench.tui.widgets.styles import plain
from workbench.tui.workspace import Workspace


class WorkbenchApp(App[None]):
    TITLE = "cgw"
    CSS_PATH = "app.tcss"
    COMMANDS = {AllCommands}  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+p", "command_palette", "Commands", show=False, priority=True)
    ]

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._asking_to_quit = self._leaves_no_draft = False
        try:
            self.workspace: Workspace | None = Workspace(Session(self, open_team(folder)))
        except NoGrammar:
            self.workspace = None

    def get_default_screen(self) -> Screen[Any]:
        return self.workspace or Screen()

    def on_mount(self) -> None:
        # A worker then hands Python's lock to the UI sooner than the default 5 ms.
        sys.setswitchinterval(0.001)
        if self.workspace:
            return
        message = (
            f"There is no grammar in {self._folder.absolute()} yet. Start one from the starter?"
        )
        self.push_screen(
            screens.Question(message, "Start from the starter", "Quit"), self._start_a_folder
        )

    def _start_a_folder(self, choice: int | None) -> None:
        if choice != 0:
            self.exit()
            return
        try:
            new_folder(self._folder)
            self.workspace = Workspace(Session(self, open_team(self._folder)))
        except (InputError, OSError) as error:
            self.exit(return_code=2, message=plain(str(error)))
        else:
            self.push_screen(self.workspace)

    async def on_event(self, event: events.Event) -> None:
        if self.workspace and isinstance(event, events.Key):
            self.workspace.session.jobs.give_way()
            if self.screen is self.workspace and not event.is_forwarded:
                self.workspace.session.key_pressed()
        await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or self.screen is self.workspace

    async def action_quit(self) -> None:
        workspace = self.workspace
        if not workspace or not (unsaved := workspace.editors.changes()):
            self.exit()
            return

        def settle(choice: int | None) -> None:
            self._asking_to_quit = False
            if choice == 0 and workspace.keeper.save():
                self.exit()
            elif choice == 1:
                workspace.keeper.shelve("unsaved, at quitting")
                self._leaves_no_draft = True
                self.exit()

        if not self._asking_to_quit:
            self._asking_to_quit = True
            message = f"There is unsaved text in {listed(unsaved)}."
            self.push_screen(
                screens.Question(message, "Save and quit", "Quit without saving", "Stay"), settle
            )

    def on_unmount(self) -> None:
        """Also after a crash, when the drafts stay behind for the next start."""
        if self.workspace:
            jobs = self.workspace.session.jobs
            jobs.cancel(*jobs.running)
            self.workspace.keeper.close(discard=self._leaves_no_draft)
