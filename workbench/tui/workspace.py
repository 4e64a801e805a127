"""The main screen: it lays the panes out, and passes messages between them."""

import gc
import time

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid
from textual.screen import Screen
from textual.widgets import Footer

from workbench.grammar.problem import Problem
from workbench.grammar.wording import listed
from workbench.tui.commands import Command, bindings, tool
from workbench.tui.panes.dev import DevPane
from workbench.tui.panes.editor import EditorPane
from workbench.tui.panes.pane import Pane
from workbench.tui.panes.problems import ProblemsPane
from workbench.tui.panes.samples import SamplesPane
from workbench.tui.panes.status import StatusBar
from workbench.tui.panes.tree import TreePane
from workbench.tui.state.session import Session
from workbench.tui.tools.context import TYPE_AHEAD_SECONDS, Cursor, Tools
from workbench.tui.widgets.tab_row import TabRow

_WIDE = (110, 32)
_ROWS = {
    "wide": "10fr 9fr 10fr 9fr",
    "narrow": "12fr 1 8fr",
    "reading": "7fr 1 13fr",
    "zoomed": "1fr",
}
_FIRST_FRAME_SECONDS = 0.04
"""Work that began any sooner would hold up the thread that writes to the terminal."""
_POLL_SECONDS = 0.25
_QUIET_SECONDS = 1.5
"""A question that came up sooner after a key could be answered by the next one."""
_EVERYWHERE = "Everywhere"
_EXPORT_ADVICE = (
    "This folder uses arrow lines, which most course graders cannot read. "
    "Hand it in through Export (Ctrl+P), or: cgw export"
)


class Workspace(Screen[None]):
    """The five panes, the status bar and the footer."""

    AUTO_FOCUS = "Editor"
    COMMANDS_EVERYWHERE = (
        Command("ctrl+s", tool("saving:save"), "Save every changed file, and score it", "Save"),
        Command("ctrl+z", "undo", "Undo", priority=True),
        Command("ctrl+y", "undo(True)", "Redo", priority=True),
        Command("f1,question_mark", tool("views:show_help"), "Help", "Help"),
        Command(
            "ctrl+p,ctrl+o,colon",
            tool("views:palette"),
            "The palette, which lists every command",
            "Commands",
        ),
        Command("f2", "pane('editor')", "Go to the editor"),
        Command("f3", "pane('samples')", "Go to the samples"),
        Command("f4", "pane('dev')", "Go to the dev sentences"),
        Command("f5", "pane('tree')", "Go to the tree, or why S1 misses a sentence"),
        Command("f6", "pane('problems')", "Go to the problems", priority=True),
        Command("escape", "back", "Go back: between the editor and the last list", priority=True),
        Command("tab", "cycle(1)", "Go to the next pane (outside the editor)"),
        Command("shift+tab", "cycle(-1)", "Go to the previous pane"),
        Command(
            "f7",
            tool("vocabulary:words"),
            "Words: see their tags, and tag many at once",
            priority=True,
        ),
        Command(
            "f8", tool("views:marks"), "Marks: all your thumbs and pins, and the suspect rules"
        ),
        Command(
            "f9", tool("history:history"), "History: the scores and diff of every save, and restore"
        ),
        Command("f10,z", "zoom", "Maximise this pane, or shrink it back"),
        Command("ctrl+t", tool("sentences:try_sentence"), "Try a sentence or a phrase"),
        Command("", tool("exporting:export"), "Export: write a folder to hand in"),
        Command("", tool("learning:train_backoff"), "Train S2: a backoff learned from sentences"),
        Command("", tool("learning:tune"), "Tune all the weights (EM)"),
        Command("", tool("learning:set_mix"), "Set the best mix of S1 and S2"),
        Command("", tool("learning:learn_from_pins"), "Learn weights from the pinned parses"),
        Command("", tool("learning:induce"), "Induce a new grammar from a treebank"),
        Command("", "cancel", "Cancel the scoring and searching that is under way"),
        Command("", "app.toggle_dark", "Switch between the light and the dark theme"),
        Command("ctrl+q,q", "app.quit", "Quit"),
    )
    BINDINGS = bindings(COMMANDS_EVERYWHERE)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.editors, self.samples = EditorPane(session), SamplesPane(session)
        self.dev, self.tree_pane, self.problems = (
            DevPane(session),
            TreePane(session),
            ProblemsPane(session),
        )
        self.status, self.tools = StatusBar(session), Tools(session, self, lambda: self.app)
        self.panes: tuple[Pane, ...] = (
            self.editors,
            self.samples,
            self.dev,
            self.tree_pane,
            self.problems,
        )
        self._tabs = TabRow(id="lower-tabs")
        self._grid = Grid(*self.panes[:2], self._tabs, *self.panes[2:], id="panes")
        self._footer = Footer(compact=True)
        self._current: Pane = self.editors
        self._last_list: Pane = self.dev
        self._lower: Pane = self.dev
        self._zoomed = self._advised_export = self._has_begun = False
        self._clashes_asked_about: object = {}

    def compose(self) -> ComposeResult:
        self._arrange()  # Before mounting, when it costs no restyling.
        yield from (self._grid, self.status, self._footer)

    def on_mount(self) -> None:
        self.session.results.team.subscribe(self._advise_export)
        self.session.results.checked.subscribe(self._label_tabs)
        self.call_after_refresh(self.set_timer, _FIRST_FRAME_SECONDS, self._begin)

    def _begin(self) -> None:
        gc.enable()
        self.editors.show_buffers()
        self.session.begin()
        self.tools.start("saving:recover_drafts")
        self.app.set_interval(_POLL_SECONDS, self._poll)
        self._has_begun = True

    def _poll(self) -> None:
        session = self.session
        session.poll()
        clashes, quiet = session.clashes.value, time.monotonic() - session.last_key > _QUIET_SECONDS
        if "saving:save" in self.tools.running or "saving:settle_clashes" in self.tools.running:
            self._clashes_asked_about = clashes
        elif (
            clashes
            and clashes != self._clashes_asked_about
            and quiet
            and self.is_active
            and not self.tools.running
        ):
            self.tools.start("saving:settle_clashes")

    def holds_back(self, event: events.Event) -> bool:
        """Whether input has to wait: for the start, for a tool, or for what it would act on."""
        if not self._has_begun or any(t.holds_back(event) for t in self.tools.running.values()):
            return True
        acts = isinstance(event, events.Key) and (event.key == "enter" or event.is_printable)
        recent = time.monotonic() - event.time < TYPE_AHEAD_SECONDS
        return acts and recent and self.is_active and self._current.is_loading

    def commands(self, *, usable: bool = False) -> dict[str, list[Command]]:
        """By section. `usable` leaves out those that make no sense at the moment."""
        everywhere = [c for c in self.COMMANDS_EVERYWHERE if not (usable and "palette" in c.action)]
        return {_EVERYWHERE: everywhere} | {
            pane.TITLE: [
                c
                for c in pane.COMMANDS
                if not usable or pane.check_action(c.action.partition("(")[0], ())
            ]
            for pane in self.panes
        }

    async def run_command(self, section: str, command: Command) -> None:
        pane = next((pane for pane in self.panes if section == pane.TITLE), None)
        if pane:
            self.action_pane(str(pane.id))
        await self.app.run_action(command.action, pane or self)

    @property
    def problem(self) -> Problem | None:
        selected: Problem | None = self.problems.listing.value
        return selected

    @property
    def cursor(self) -> Cursor | None:
        if not (editor := self.editors.current):
            return None
        return Cursor(
            editor.file, editor.line_number, editor.cursor_location[1], editor.symbol_at_cursor
        )

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.app.size
        wide = width >= _WIDE[0] and height >= _WIDE[1]
        for pane in self.panes:
            usual = wide or pane in (self.editors, self.samples, self._lower)
            pane.display = pane is self._current if self._zoomed else usual
            pane.heading.set_class(pane is self._current, "current")
        self._tabs.set_class(self._current is self._lower, "current")
        self._tabs.display = not (wide or self._zoomed)
        layout = "zoomed" if self._zoomed else "wide" if wide else "narrow"
        if not self._grid.has_class(layout):
            self._grid.set_classes(layout)
        reading = layout == "narrow" and self._current is self.tree_pane
        self._grid.styles.grid_rows = _ROWS["reading" if reading else layout]
        self.status.pane, self._footer.compact = str(self._current.id), not wide
        # The footer holds on to every key that it ever showed, until this is announced.
        self._footer.mutate_reactive(Footer.compact)
        self.status.update()
        self._label_tabs()
        self.tree_pane.update()

    def _label_tabs(self) -> None:
        checked = self.session.results.checked.value
        problems = sum(problem.severity != "info" for problem in checked.problems) if checked else 0
        labels = [
            "F4 Dev sentences",
            "F5 Tree and why",
            f"F6 Problems ({problems})" if problems else "F6 Problems",
        ]
        self._tabs.show(labels, self.panes.index(self._lower) - 2)

    def _enter(self, pane: Pane) -> None:
        if pane in (self.samples, self.dev, self.problems):
            self._last_list = pane
        if pane in self.panes[2:]:
            self._lower = pane
        if pane is not self._current:
            self._current = pane
            self._arrange()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if pane := next((pane for pane in self.panes if pane.has_focus_within), None):
            self._enter(pane)

    def action_pane(self, name: str) -> None:
        pane = self.query_one(f"#{name}", Pane)
        self._enter(pane)
        self.set_focus(pane.focus_target)

    def action_cycle(self, step: int) -> None:
        self.action_pane(
            str(self.panes[(self.panes.index(self._current) + step) % len(self.panes)].id)
        )

    def action_back(self) -> None:
        to_list = self._current in (self.editors, self.tree_pane)
        self.action_pane(str((self._last_list if to_list else self.editors).id))

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.session.tell("F10 brings the other panes back." if self._zoomed else "")
        self._arrange()

    def action_undo(self, redo: bool = False) -> None:
        before = self.editors.current
        names = self.session.undo(redo=redo)
        if not names:
            self.session.tell(f"There is nothing to {'redo' if redo else 'undo'}. x clears a mark.")
        elif names[1:] or self.editors.current is not before or self._current is not self.editors:
            verb = "Redid" if redo else "Undid"
            self.session.tell(f"{verb} the change to {listed(names)}. Ctrl+S saves.", "good")

    def action_tool(self, name: str) -> None:
        self.tools.start(name)

    def action_cancel(self) -> None:
        if self.session.jobs.running:
            self.session.results.cancel()
            self.session.tell("Cancelled. Ctrl+S scores everything again.")
        else:
            self.session.tell("Nothing is under way.")

    def jump(self, file: str, line: int, column: int = 0) -> None:
        if editor := self.editors.editors.get(file):
            self.editors.open(file)
            self.action_pane("editor")
            editor.go_to(line, column)
        else:
            self.session.tell(f"{file} has no tab here. Open it in another editor.", "warn")

    def on_pane_jump(self, event: Pane.Jump) -> None:
        self.jump(event.file, event.line, event.column)

    def on_pane_open_tree(self) -> None:
        self.action_pane("tree")

    def on_tab_row_chosen(self, event: TabRow.Chosen) -> None:
        self.action_pane(str(self.panes[event.index + 2].id))

    def on_editor_pane_on_problem(self, event: EditorPane.OnProblem) -> None:
        self.status.problem = event.problem
        self.status.update()

    def _advise_export(self) -> None:
        team = self.session.results.team.value
        if not self._advised_export and team and team.reading.arrow_lines:
            self._advised_export = True
            self.notify(_EXPORT_ADVICE, timeout=12, markup=False)
