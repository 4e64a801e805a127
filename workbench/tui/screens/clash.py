"""The one question about lines that were changed on both sides."""

from collections.abc import Mapping, Sequence

from workbench.grammar.wording import counted, listed, shortened
from workbench.team.merging import Clash, Side
from workbench.tui.screens.dialogs import Question
from workbench.tui.state.signals import Signal

SIDES: tuple[Side, ...] = ("both", "mine", "theirs")
_MOST_LINES = 2


def _message(clashes: Mapping[str, Sequence[Clash]]) -> str:
    first, *others = (clash for own in clashes.values() for clash in own)
    lines = [f"You and someone outside this window changed the same line of {listed(clashes)}.", ""]
    for label, own in (("Mine:", first.mine), ("Theirs:", first.theirs)):
        shown = [shortened(" ".join(line.split()), 45) for line in own[:_MOST_LINES]]
        more = " …" if own[_MOST_LINES:] else ""
        lines.append(f"{label:8}" + f"\n{'':8}".join(shown or ["(deleted)"]) + more)
    also = (
        f"This also settles {counted(len(others), 'more clash', 'more clashes')}. "
        if others
        else ""
    )
    return "\n".join([*lines, "", f"{also}Every other change is kept, and History has both texts."])


class ClashQuestion(Question):
    """Gives an index into SIDES. It stays about the newest text, however often that changes."""

    def __init__(self, clashes: Signal[dict[str, list[Clash]]]) -> None:
        super().__init__(_message(clashes.value), "Keep both", "Keep mine", "Take theirs")
        self._clashes = clashes

    def on_mount(self) -> None:
        self._clashes.subscribe(self._update)

    def on_unmount(self) -> None:
        self._clashes.unsubscribe(self._update)

    def _update(self) -> None:
        if any(self._clashes.value.values()):
            self.message.show((_message(self._clashes.value), "plain"))
        else:
            self.finish(0)
