"""The app shell: opening a folder, passing on input, and surviving a small window or a crash."""

from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from workbench.support.errors import InputError
from workbench.team.folder import open_team
from workbench.team.layout import NoGrammar
from workbench.team.new_folders import new_folder
from workbench.tui.commands import use_keys
from workbench.tui.crashes import CrashReportingApp
from workbench.tui.input_queue import InputQueue
from workbench.tui.preferences import (
    Preferences,
    has_few_colours,
    read_preferences,
    store_theme,
    theme_name,
)
from workbench.tui.screens.too_small import TooSmall, is_too_small, until_large_enough
from workbench.tui.state.session import Session
from workbench.tui.widgets.text import plain
from workbench.tui.workspace import Workspace


class WorkbenchApp(CrashReportingApp):
    """The workbench, open on one team's folder."""

    TITLE = "cgw"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # It searches later than it takes Enter, so ours replaces it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save_unseen", show=False, id="save")
    ]

    def __init__(self, folder: Path) -> None:
        super().__init__(ansi_color=has_few_colours() or None)
        self._folder = folder
        self.input = InputQueue(self, self._deliver, self._must_wait)
        names = [c.name(section) for _, section, own in Workspace.sections() for c in own if c.keys]
        self._preferences, self._complaint = Preferences(True, {}), ""
        try:
            self._preferences = read_preferences(names)
        except InputError as error:
            self._complaint = str(error)
        use_keys(((name, own) for _, name, own in Workspace.sections()), self._preferences.keys)
        self.theme = theme_name(self._preferences.dark)
        try:
            self.workspace: Workspace | None = self._open()
        except NoGrammar:
            self.workspace = None

    def _open(self) -> Workspace:
        session = Session(self, open_team(self._folder))
        session.tell(self._complaint, "bad")
        return Workspace(session, self._preferences.keys)

    def action_switch_theme(self) -> None:
        self.theme = theme_name(not self.current_theme.dark)
        try:
            store_theme(self.current_theme.dark)
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)

    def get_default_screen(self) -> Screen[Any]:
        return self.workspace or Screen()

    def on_mount(self) -> None:
        if self._preferences.keys:
            self.set_keymap(self._preferences.keys)
        self.run_worker(self.input.run())
        if not self.workspace:
            self.run_worker(self._start_a_folder())

    async def _start_a_folder(self) -> None:
        from workbench.tui.screens.dialogs import Question

        message = (
            f"There is no grammar in {self._folder.absolute()} yet. Start one from the starter?"
        )
        await until_large_enough(self)
        if await self.push_screen_wait(Question(message, "Start from the starter", "Quit")) != 0:
            self.exit()
            return
        try:
            new_folder(self._folder)
            self.workspace = self._open()
        except (InputError, OSError) as error:
            self.exit(return_code=2, message=plain(str(error)))
        else:
            self.push_screen(self.workspace)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            if self.workspace and not isinstance(event, events.MouseMove):
                self.workspace.session.key_pressed()
            self.input.put(event)
        else:
            await super().on_event(event)

    def _must_wait(self, event: events.Event) -> bool:
        if isinstance(self.screen, TooSmall):
            return False
        if self.workspace:
            return self.workspace.holds_back(event)
        return len(self.screen_stack) == 1 and self.return_code is None

    async def _deliver(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and self.workspace is self.screen:
            self.workspace.session.notices.key_pressed()
        outside = isinstance(event, events.MouseDown) and not self.size.contains_point(event.offset)
        if not outside:
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        if is_too_small(event.size) and not isinstance(self.screen, TooSmall):
            self.push_screen(TooSmall())
        elif isinstance(self.screen, TooSmall) and not is_too_small(event.size):
            self.pop_screen()

    def action_save_unseen(self) -> None:
        if self.workspace and isinstance(self.screen, TooSmall):
            self.workspace.tools.start("save:save")

    async def action_quit(self) -> None:
        """A window too small for the question leaves a draft, which the next start offers back."""
        if self.workspace and not isinstance(self.screen, TooSmall):
            self.workspace.tools.start("save:quit_app")
        else:
            self.exit()

    def on_unmount(self) -> None:
        """Also after a crash, when the drafts stay behind for the next start."""
        if self.workspace:
            self.workspace.session.close()
