"""The main screen: it lays the panes out, and passes messages between them."""

import gc
from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Grid
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer

from workbench.grammar.wording import counted
from workbench.grammar.writing import append_lines
from workbench.tui.commands import Command, bindings
from workbench.tui.keeper import Keeper
from workbench.tui.panes.dev import DevPane
from workbench.tui.panes.editor_tools import GrammarEditorPane
from workbench.tui.panes.pane import Pane
from workbench.tui.panes.problems import ProblemsPane
from workbench.tui.panes.samples import SamplesPane
from workbench.tui.panes.status import StatusBar
from workbench.tui.panes.tree import TreePane
from workbench.tui.session import Session
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.tab_row import TabRow

_WIDE, _SMALLEST = (110, 32), (60, 16)
_TOO_SMALL = (
    f"This window is too small. Make it at least {_SMALLEST[0]} by {_SMALLEST[1]}. "
    "Your text is safe, and Ctrl+S and Ctrl+Q still work."
)
_ROWS = {
    "wide": "10fr 9fr 10fr 9fr",
    "narrow": "12fr 1 8fr",
    "reading": "7fr 1 13fr",
    "zoomed": "1fr",
}
_FIRST_FRAME_SECONDS = 0.04
"""Work that began any sooner would hold up the thread that writes to the terminal."""
_TYPING_PAUSE = 0.25
_POLL_SECONDS = 0.5
_EXPORT_ADVICE = (
    "This folder uses arrow lines, which most course graders cannot read. "
    "Hand it in through Export (Ctrl+P), or: cgw export"
)


class Workspace(Screen[None]):
    AUTO_FOCUS = "Editor"
    COMMANDS_EVERYWHERE = (
        Command("ctrl+s", "save", "Save every changed file, and score it", "Save"),
        Command("ctrl+z", "undo", "Undo", priority=True),
        Command("ctrl+y", "redo", "Redo", priority=True),
        Command("f1,question_mark", "help", "Help", "Help"),
        Command(
            "ctrl+o,colon",
            "app.command_palette",
            "The palette, which lists every command (also Ctrl+P)",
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
            "f7", "tool('words')", "Words: see their tags, and tag many at once", priority=True
        ),
        Command("f8", "tool('marks')", "Marks: all your thumbs and pins, and the suspect rules"),
        Command("f9", "tool('history')", "History: the scores and diff of every save, and restore"),
        Command("f10,z", "zoom", "Maximise this pane, or shrink it back"),
        Command("ctrl+t", "try", "Try a sentence or a phrase"),
        Command("", "tool('export')", "Export: write a folder to hand in"),
        Command("", "tool('learn', 'backoff')", "Train S2: a backoff learned from sentences"),
        Command("", "tool('learn', 'tune')", "Tune all the weights (EM)"),
        Command("", "tool('learn', 'mix')", "Set the best mix of S1 and S2"),
        Command("", "tool('learn', 'pins')", "Learn weights from the pinned parses"),
        Command("", "tool('induce')", "Induce a new grammar from a treebank"),
        Command("", "cancel", "Cancel the scoring and searching that is under way"),
        Command("", "app.toggle_dark", "Switch between the light and the dark theme"),
        Command("ctrl+q,q", "app.quit", "Quit"),
    )
    BINDINGS = bindings(COMMANDS_EVERYWHERE)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.editors, self.samples = GrammarEditorPane(session), SamplesPane(session)
        self.dev, self.tree_pane, self.problems = (
            DevPane(session),
            TreePane(session),
            ProblemsPane(session),
        )
        self.status, self.keeper = StatusBar(session), Keeper(session, self.editors)
        self.panes: tuple[Pane, ...] = (
            self.editors,
            self.samples,
            self.dev,
            self.tree_pane,
            self.problems,
        )
        self._tabs = TabRow(id="lower-tabs")
        self._grid = Grid(*self.panes[:2], self._tabs, *self.panes[2:], id="panes")
        self._footer, self._too_small = Footer(compact=True), Line(_TOO_SMALL, id="too-small")
        self._current: Pane = self.editors
        self._last_list: Pane = self.dev
        self._lower: Pane = self.dev
        self._zoomed = self._advised_export = False
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        self._arrange()  # Before mounting, when it costs no restyling.
        yield from (self._grid, self.status, self._footer, self._too_small)

    def on_mount(self) -> None:
        self.session.listen(self._advise_export, "draft")
        self.session.listen(self._label_tabs, "problems")
        self.session.listen(self._follow_the_save, "settled")
        self.call_after_refresh(self.set_timer, _FIRST_FRAME_SECONDS, self._begin)

    def _begin(self) -> None:
        gc.enable()
        self.editors.follow(self.session.saved, keep=self.editors.changes())
        self.session.jobs.load_engine()
        self.samples.follow(self.session.saved)
        self.session.rescore()
        self.keeper.recall_grammaticality()
        self.keeper.offer_abandoned_drafts()
        self.set_interval(_POLL_SECONDS, self.keeper.poll)

    def _follow_the_save(self) -> None:
        self.dev.follow()
        self.samples.follow(self.session.saved)
        self.keeper.examine()

    @property
    def commands(self) -> dict[str, Sequence[Command]]:
        return {"Everywhere": self.COMMANDS_EVERYWHERE} | {p.TITLE: p.COMMANDS for p in self.panes}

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
        self.editors.set_room(roomy=layout != "narrow", cramped=reading)
        self.status.pane, self._footer.compact = str(self._current.id), not wide
        # The footer holds on to every key that it ever showed, until this is announced.
        self._footer.mutate_reactive(Footer.compact)
        self._too_small.display = width < _SMALLEST[0] or height < _SMALLEST[1]
        self.session.announce("notice")
        self._label_tabs()
        self.tree_pane.update()

    def _label_tabs(self) -> None:
        problems = sum(problem.severity != "info" for problem in self.session.problems or ())
        labels = [
            "F4 Dev sentences",
            "F5 Tree and why",
            "F6 Problems" + f" ({problems})" * bool(problems),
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
        self.session.tell("F10 brings the other panes back." * self._zoomed)
        self._arrange()

    def action_save(self) -> None:
        if not self.editors.changes():
            self.session.tell("Everything is saved.")
        self.keeper.save()

    def action_undo(self) -> None:
        self.editors.undo()

    def action_redo(self) -> None:
        self.editors.undo(redo=True)

    def action_help(self) -> None:
        from workbench.tui.screens.help import HelpView

        self.app.push_screen(HelpView(self.commands))

    def action_try(self) -> None:
        self.action_pane("dev")
        self.dev.action_try()

    def action_tool(self, name: str, *arguments: str) -> None:
        from workbench.tui.tools import (  # After the first paint.
            exporting,
            learning,
            views,
            vocabulary,
        )

        groups = (exporting.Exporting, learning.Learning, views.Views, vocabulary.Tagging)
        group = next(group for group in groups if hasattr(group, name))
        getattr(group(self), name)(*arguments)

    def action_cancel(self) -> None:
        if not self.session.jobs.running:
            self.session.tell("Nothing is under way.")
            return
        if "score" in self.session.jobs.running:
            self.session.broken = "Scoring was cancelled"
            self.session.announce("scores")
        self.session.jobs.cancel(*self.session.jobs.running)
        self.session.tell("Cancelled. The next save scores everything again.")

    def jump(self, file: str, line: int, column: int = 0) -> None:
        if editor := next((each for each in self.editors.editors if each.file == file), None):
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

    def on_grammar_editor_pane_sample(self, event: GrammarEditorPane.Sample) -> None:
        self.samples.narrow(self.editors.team(), event.title, event.productions, event.symbol)

    def on_tree_pane_insert(self, event: TreePane.Insert) -> None:
        team = self.editors.team()
        if changes := {} if team.errors else event.suggestion.changes(team):
            self.editors.apply(changes)
            added = counted(len(event.suggestion.rules), "line")
            self.session.tell(
                f"Added {added}. Ctrl+S saves; Ctrl+Z undoes it.",
                "good",
            )
        else:
            self.session.tell(
                f"First mend this. {team.errors[0]}" if team.errors else "It is there already.",
                "warn",
            )
            self.tree_pane.update(again=True)

    def on_dev_pane_add(self, event: DevPane.Add) -> None:
        for editor in self.editors.editors:
            if not editor.is_grammar:
                if event.text.split() not in map(str.split, editor.text.split("\n")):
                    self.editors.apply({editor.file: append_lines(editor.text, [event.text])})
                if self.keeper.save(only=[editor.file]):
                    self.session.tell(f"It is in {editor.file} now.", "good")
                    self.dev.follow()

    def on_text_area_changed(self) -> None:
        # The timer is not restarted, so that steady typing is still previewed and kept as a draft.
        if self._pause is None:
            self._pause = self.set_timer(_TYPING_PAUSE, self._after_typing)

    def _after_typing(self) -> None:
        self._pause = None
        self.keeper.keep_drafts()
        if "score" not in self.session.jobs.running:
            self.keeper.examine()

    def _advise_export(self) -> None:
        if (
            not self._advised_export
            and self.session.draft
            and self.session.draft.reading.arrow_lines
        ):
            self._advised_export = True
            self.notify(_EXPORT_ADVICE, timeout=12, markup=False)
