"""What is wrong with the text in the editor, worst first."""

from textual.app import ComposeResult

from workbench.tui.commands import Command, bindings, key, tool
from workbench.tui.panes.pane import Pane
from workbench.tui.state.session import Session
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.teaching import terms_for
from workbench.tui.widgets.text import Role

_SIGNS: dict[str, tuple[str, Role]] = {
    "error": ("✗ ", "bad"),
    "warning": ("! ", "warn"),
    "info": ("i ", "dim"),
}


class ProblemsPane(Pane):
    """The problems, and then some facts about the folder."""

    TITLE = "Problems"
    AWAITS = ("problems",)
    COMMANDS = (
        Command("enter", "choose", "Go to this problem's line", "Go to line"),
        Command("m", tool("mends:mend"), "Mend this problem, where the mend is obvious", "Mend"),
        Command(
            "r",
            tool("mends:repair_backoff"),
            "Repair S2, so that every sentence has a parse",
            "Repair S2",
        ),
        Command("l", tool("teaching:problem_lesson"), "Open the lesson on this problem", "Lesson"),
    )
    BINDINGS = bindings(COMMANDS, "problems")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "problems")
        self.listing = Listing()

    def compose(self) -> ComposeResult:
        yield self.listing

    def on_mount(self) -> None:
        self.listing.show([Item("Checking…", "dim")])
        self.session.results.checked.subscribe(self._show)

    def on_descendant_focus(self) -> None:
        self._show()

    on_descendant_blur = on_descendant_focus

    def action_choose(self) -> None:
        if problem := self.listing.value:
            self.post_message(self.Jump(problem.file, problem.line, max(0, problem.column - 1)))

    def _show(self) -> None:
        if checked := self.session.results.checked.value:
            items = [
                Item(
                    f"{p}  [{key('problems-mend')}: {p.mend.label}]" if p.mend else str(p),
                    "plain",
                    p,
                    *_SIGNS[p.severity],
                )
                for p in checked.problems[:500]
            ]
            notes = (Item(note, "dim") for note in checked.notes if note and self.has_focus_within)
            shown = items or [Item("No problems.", "good")]
            self.listing.show([*shown, *terms_for(items), *notes])
