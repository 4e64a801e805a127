"""A tool's figures and diff, to accept or to leave."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.styles import Role

_ROLES: dict[str, Role] = {"+": "good", "-": "bad", "@": "dim"}
_LONG_DIFF = 120


def diff_entries(diff: str) -> list[Item]:
    return [Item(line, _ROLES.get(line[:1], "plain"), wrap=False) for line in diff.splitlines()]


class ProposalView(View[bool]):
    """Gives True if the changes are accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Accept"),
        Binding("d", "fold", "Show or fold the changes"),
    ]

    def __init__(self, title: str, report: list[str], diff: str, *, goes_on: bool = False) -> None:
        """With `goes_on` there is something to accept even where no file changes."""
        super().__init__(title)
        self._report, self._diff, self._acceptable = report, diff, bool(diff) or goes_on
        self._folded = diff.count("\n") > _LONG_DIFF
        self._show()

    def _show(self) -> None:
        items, lines = [*map(Item, self._report)], diff_entries(self._diff)
        if self._acceptable:
            items += [Item(""), Item("Enter accepts this, Esc leaves it.", "bold")]
        changed = sum(item.role in ("good", "bad") for item in lines)
        folded = [Item(f"The changes take {changed:,} lines. d shows them.", "dim")]
        self.listing.show([*items, *(folded if self._folded and lines else lines)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"accept": self._acceptable, "fold": bool(self._diff)}.get(action, True)

    def action_fold(self) -> None:
        self._folded = not self._folded
        self._show()

    def action_accept(self) -> None:
        self.finish(True)
