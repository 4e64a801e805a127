"""A tool's figures and diff, to accept or to leave."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.styles import Role

_ROLES: dict[str, Role] = {"+": "good", "-": "bad", "@": "dim"}


def diff_entries(diff: str) -> list[Item]:
    return [Item(line, _ROLES.get(line[:1], "plain"), wrap=False) for line in diff.splitlines()]


class ProposalView(View[bool]):
    """Gives True if the changes are accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Accept and save")]

    def __init__(self, title: str, report: list[str], diff: str) -> None:
        advice = (
            [Item(""), Item("Enter accepts this, Esc leaves it. The changes:", "bold")]
            if diff
            else []
        )
        super().__init__(title, [*map(Item, report), *advice, *diff_entries(diff)])
        self._has_changes = bool(diff)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "accept" or self._has_changes

    def action_accept(self) -> None:
        self.finish(True)
