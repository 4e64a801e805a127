"""All marks and pins, checked against the saved grammar, and the rules that they accuse."""

from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from workbench.tui.commands import MARK_COMMANDS, bindings, first_key, key
from workbench.tui.screens.dialogs import View
from workbench.tui.state.marks import Judgments
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.text import THUMBS

_PIN_STATES = {
    "wins": "is the best parse",
    "loses": "is NOT the best parse",
    "inseparable": "ties: no weights can separate these",
    "impossible": "needs a rule that is gone",
}


class SuspectLine(NamedTuple):
    """A line, and the share of the bad sentences that it makes."""

    file: str
    line: int
    text: str
    share: float


class MarksView(View[SuspectLine | tuple[str, str]]):
    """Gives a suspect rule to go to, or a sentence to show."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(MARK_COMMANDS),
        Binding("enter", "choose", "Go to it"),
    ]

    def __init__(self, judgments: Judgments, suspects: list[SuspectLine]) -> None:
        super().__init__("Marks: they are checked again after every edit")
        self._judgments, self._suspects = judgments, suspects
        thumbs = mark_check.thumbs if (mark_check := judgments.mark_check.value) else None
        self._sections = {
            "Thumbs-up, but S1 has lost them": thumbs.lost if thumbs else [],
            "Thumbs-down, and S1 still generates them": thumbs.still_generated if thumbs else [],
        }
        failing = {text for texts in self._sections.values() for text in texts}
        self._sections["As they should be"] = [
            t for t in reversed(judgments.marks.value) if t not in failing
        ]
        self._show()

    def _show(self) -> None:
        judgments, entries = self._judgments, list[Item]()
        marks, pins, mark_check = (
            judgments.marks.value,
            judgments.pins.value,
            judgments.mark_check.value,
        )
        for title, texts in self._sections.items():
            entries += [Item(f"{title} ({len(texts)})", "bold")] if texts else []
            entries += [Item(t, "plain", ("mark", t), THUMBS[marks.get(t)] + " ") for t in texts]
        statuses = mark_check.pins if mark_check else {}
        entries += [Item("Pinned parses", "bold")] if pins else []
        for text in pins:
            state = statuses[text].state if text in statuses else None
            note = f"  (the pin {_PIN_STATES[state]})" if state else ""
            entries.append(Item(text + note, "plain" if state == "wins" else "warn", ("pin", text)))
        if self._suspects:
            entries.append(Item("The lines that make the most bad sentences", "bold"))
        for each in self._suspects:
            text = f"{each.text}  ({each.file}:{each.line})"
            entries.append(Item(text, "plain", each, f"▲ {each.share:4.0%} ", "bad"))
        empty = Item(
            f"No marks yet. Press {key('back')}, then {first_key('pane-samples')}, and judge "
            f"samples with {key('samples-mark-true')} and {key('samples-mark-false')}.",
            "dim",
        )
        self.listing.show(entries or [empty])

    def action_mark(self, good: bool | None) -> None:
        match self.listing.value:
            case ("mark", str(text)):
                self._judgments.mark(text, good)
                self.listing.move_to(self.listing.cursor + 1)
            case ("pin", str(text)) if good is None:
                self._judgments.pin(text, None)
        self._show()
