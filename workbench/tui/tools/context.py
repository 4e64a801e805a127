"""What a tool can do: ask, work with progress, and edit. Also what runs the tools."""

import asyncio
import time
from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from textual import events
from textual.app import App
from textual.screen import Screen

from workbench.grammar.tree import Tree
from workbench.support.errors import InputError, Problem
from workbench.team.folder import Team
from workbench.team.origins import Origin, record_edit
from workbench.tui.commands import Command
from workbench.tui.ladder.page import Page
from workbench.tui.screens.too_small import until_large_enough
from workbench.tui.state.session import Session

if TYPE_CHECKING:
    from workbench.analysis.parses import Inspection
    from workbench.coach.advice import Advice
    from workbench.edit.safety import Edit, Scope
Result = TypeVar("Result")

_UNNOTICED_SECONDS = 0.2
"""Work that is done this soon shows no progress bar."""
TYPE_AHEAD_SECONDS = 3.0
"""Keys wait this long for work to end. After that they would act on something not yet seen."""


class Cursor(NamedTuple):
    """Where the editor's cursor is."""

    file: str
    line: int
    column: int
    symbol: str | None


class MainScreen(Protocol):
    """The little that tools need of the main screen."""

    @property
    def cursor(self) -> Cursor | None: ...

    @property
    def problem(self) -> Problem | None: ...

    @property
    def advice(self) -> "Advice | None": ...

    @property
    def page(self) -> Page: ...

    @property
    def parse(self) -> "Inspection | None": ...

    @property
    def drawn_tree(self) -> Tree | None: ...

    def commands(self, *, usable: bool = False) -> dict[str, list[Command]]: ...

    async def run_command(self, section: str, command: Command) -> None: ...

    def jump(self, file: str, line: int, column: int = 0) -> None: ...

    def select_next_blank(self) -> None: ...

    def action_pane(self, name: str) -> None: ...


class Abandoned(Exception):
    """The user has left a dialog with Esc, which ends the tool."""


class Context:
    """One run of one tool."""

    def __init__(self, app: App[Any], session: Session, screen: MainScreen) -> None:
        self.app, self.session, self.screen, self.tell = app, session, screen, session.tell
        self._dialog: Screen[Any] | None = None
        self._working_since: float | None = None

    @property
    def team(self) -> Team:
        """The folder with the text that is in the editor at this moment."""
        return self.session.buffers.team

    async def ask(self, dialog: Screen[Result | None]) -> Result:
        await until_large_enough(self.app)
        self._dialog = dialog
        answer = await self.app.push_screen_wait(dialog)
        if answer is None:
            raise Abandoned
        return answer

    async def choose(self, message: str, *choices: str) -> int:
        from workbench.tui.screens.dialogs import Question

        return await self.ask(Question(message, *choices or ["OK"]))

    async def work(self, title: str, work: Callable[[], Result]) -> Result:
        from workbench.tui.screens.dialogs import Working

        jobs = self.session.jobs
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        jobs.start("tool", work, outcome.set_result, outcome.set_exception)
        self._working_since = time.monotonic()
        try:
            await asyncio.wait([outcome], timeout=_UNNOTICED_SECONDS)
            if not outcome.done():
                await self.ask(Working(jobs, title, outcome))
            return outcome.result()
        finally:
            self._working_since = None
            jobs.cancel("tool")

    def plan(self, team: Team, changes: Mapping[str, str], scope: "Scope" = "rules") -> "Edit":
        from workbench.edit.safety import Edit

        return Edit(team, changes, self.session.judgments.marks.value, scope)

    async def check(self, edit: "Edit") -> None:
        """A change that does harm goes ahead only if the team, who asked for it, says so again."""
        harm = await self.work("Trying it", lambda: edit.harm)
        if harm and not await self.choose(harm, "Change nothing", "Do it anyway"):
            self.tell("Nothing was changed.")
            raise Abandoned

    async def apply(
        self, edit: "Edit", origin: Origin | None = None, note: str = "", *, reveal: bool = True
    ) -> None:
        await self.check(edit)
        self.replace_texts(edit.team, edit.changes, origin, note, reveal=reveal)

    def replace_texts(
        self,
        team: Team,
        changes: Mapping[str, str],
        origin: Origin | None = None,
        note: str = "",
        *,
        reveal: bool = True,
    ) -> None:
        """Unchecked, and so only for the team's own texts, as they go with `team`."""
        if self.team.texts != team.texts:
            raise InputError("A file changed meanwhile, so nothing was done. Try again.")
        self.session.edit(changes, reveal=reveal)
        buffers = self.session.buffers
        buffers.recorder.later(partial(record_edit, buffers.on_disk, team, self.team, origin, note))

    def holds_back(self, event: events.Event) -> bool:
        """Whether input has to wait, because the tool is on its way to its next dialog."""
        if self._dialog not in self.app.screen_stack:
            return True
        cancels = isinstance(event, events.Key) and event.key == "escape"
        since = self._working_since
        return bool(since and time.monotonic() - since < TYPE_AHEAD_SECONDS and not cancels)


class Tools:
    """Starts tools by name, as in `save:save`. Their modules load on first use."""

    def __init__(self, session: Session, screen: MainScreen, app: Callable[[], App[Any]]) -> None:
        self._session, self._screen, self._app = session, screen, app
        self.running: dict[str, Context] = {}

    def start(self, name: str) -> None:
        if name not in self.running:
            context = self.running[name] = Context(self._app(), self._session, self._screen)
            context.app.run_worker(self._run(name, context))

    async def _run(self, name: str, context: Context) -> None:
        try:
            try:
                await find_tool(name)(context)
            except InputError as error:
                await context.choose(str(error)[:900])
        except Abandoned:
            pass
        finally:
            del self.running[name]


def find_tool(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")
