"""The command palette: every command of every pane."""

from collections.abc import Iterator
from functools import partial

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.types import IgnoreReturnCallbackType

from workbench.tui.panes.pane import Pane
from workbench.tui.workspace import Workspace


async def _run(workspace: Workspace, pane: Pane | None, action: str) -> None:
    if pane:
        workspace.action_pane(str(pane.id))
    await workspace.app.run_action(action, pane or workspace)


class AllCommands(Provider):
    def _commands(self) -> Iterator[tuple[str, Content, IgnoreReturnCallbackType]]:
        workspace = self.screen
        if not isinstance(workspace, Workspace):
            return
        owned = [(None, command) for command in workspace.COMMANDS_EVERYWHERE]
        every = [
            *owned,
            *((pane, command) for pane in workspace.panes for command in pane.COMMANDS),
        ]
        # What has no key comes first, since this is the only way to it.
        for pane, command in sorted(every, key=lambda pair: bool(pair[1].keys)):
            applies = pane is None or pane.check_action(command.action.partition("(")[0], ())
            if applies and command.action != "app.command_palette":
                shown = Content.assemble(command.title, (f"  {command.key_names}", "dim"))
                yield command.title, shown, partial(_run, workspace, pane, command.action)

    async def discover(self) -> Hits:
        for title, shown, run in self._commands():
            yield DiscoveryHit(shown, run, title)

    async def search(self, query: str) -> Hits:
        """By whole words: scattered letters match nearly every one of these long titles."""
        wanted = query.lower().split()
        for title, shown, run in self._commands():
            if all(word in title.lower() for word in wanted):
                yield Hit(
                    1 / (1 + title.lower().index(wanted[0])) if wanted else 1, shown, run, title
                )
