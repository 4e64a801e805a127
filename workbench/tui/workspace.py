"""The main screen: it lays the panes out, and passes messages between them."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Footer

from workbench.grammar.tree import Tree
from workbench.support.errors import InputError, Problem
from workbench.support.process import after_first_paint
from workbench.support.wording import listed
from workbench.tui.commands import Command, bindings, key, tool
from workbench.tui.ladder.page import Page
from workbench.tui.pane_layout import is_wide, narrow_regions, wide_regions
from workbench.tui.panes.dev import DevPane
from workbench.tui.panes.drawn_tree import DrawnTree
from workbench.tui.panes.editor import EditorPane
from workbench.tui.panes.pane import Pane
from workbench.tui.panes.problems import ProblemsPane
from workbench.tui.panes.samples import SamplesPane
from workbench.tui.panes.status import StatusBar
from workbench.tui.panes.tree import TreePane
from workbench.tui.state.session import Session
from workbench.tui.tools.context import TYPE_AHEAD_SECONDS, Cursor, Tools
from workbench.tui.widgets.line_keys import LineKeys
from workbench.tui.widgets.tab_row import TabRow

if TYPE_CHECKING:
    from workbench.analysis.parses import Inspection
    from workbench.coach.advice import Advice

_FIRST_FRAME_SECONDS = 0.04
"""Work that began any sooner would hold up the thread that writes to the terminal."""
_POLL_SECONDS = 0.25
_QUIET_SECONDS = 1.5
"""A question that came up sooner after a key could be answered by the next one."""
_EVERYWHERE, _TEXT = "Everywhere", "Editing text"


class _Panes(Container):
    """Tells the screen when the panes have more room, or less."""

    def __init__(self, panes: tuple[Pane, ...], arrange: Callable[[], None]) -> None:
        super().__init__(*panes, id="panes")
        self._rearrange = arrange

    def on_resize(self) -> None:
        self._rearrange()


class Workspace(Screen[None]):
    """The five panes, the status bar and the footer."""

    AUTO_FOCUS = "Editor"
    COMMANDS_EVERYWHERE = (
        Command("ctrl+s", tool("save:save"), "Save every changed file, and score it", "Save"),
        Command("ctrl+z", "undo", "Undo", priority=True),
        Command("ctrl+y", "undo(True)", "Redo", priority=True),
        Command("question_mark,f1", tool("views:show_help"), "Help", "Help", common=True),
        Command(
            "ctrl+p,ctrl+o,colon",
            tool("views:palette"),
            "The palette, which finds every command",
            "Commands",
        ),
        Command(
            "1,ctrl+e",
            tool("teaching:review"),
            "Review: what your edit changed, with its sentences to mark",
            "Review",
            common=True,
        ),
        Command("2,f2", "pane('editor')", "Go to the editor"),
        Command("3,f3", "pane('samples')", "Go to the samples"),
        Command("4,f4", "pane('dev')", "Go to the dev sentences"),
        Command("5,f5", "pane('tree')", "Go to the tree, or why S1 misses a sentence"),
        Command("6,f6", "pane('problems')", "Go to the problems"),
        Command("escape", "back", "Go back: between the editor and the last list", priority=True),
        Command("tab", "cycle(1)", "Go to the next pane (outside the editor)"),
        Command("shift+tab", "cycle(-1)", "Go to the previous pane"),
        Command(
            "7,f7", tool("words:words"), "Words: see their tags, and tag many at once", common=True
        ),
        Command(
            "8,f8", tool("views:marks"), "Marks: all your thumbs and pins, and the suspect rules"
        ),
        Command(
            "9,f9",
            tool("history:history"),
            "History: the scores and review of every save, and restore",
            common=True,
        ),
        Command("z,f10", "zoom", "Maximise this pane, or shrink it back"),
        Command(
            "ctrl+t", tool("sentences:try_sentence"), "Try a sentence or a phrase", common=True
        ),
        Command(
            "",
            tool("learn:finish"),
            "Finish: train S2, tune, check, write up and export",
            common=True,
        ),
        Command(
            "",
            tool("views:forecast"),
            "Forecast: the three scores, and what they rest on",
            common=True,
        ),
        Command("", tool("learn:weights"), "Weights: train S2, tune, or set the mix", common=True),
        Command("", tool("export:export"), "Export: write a folder to hand in"),
        Command("", "cancel", "Cancel the scoring and searching that is under way"),
        Command("", "app.switch_theme", "Switch between the light and the dark theme"),
        Command("ctrl+q,q", "app.quit", "Quit"),
    )
    BINDINGS = bindings(COMMANDS_EVERYWHERE)

    def __init__(self, session: Session, keymap: Mapping[str, str]) -> None:
        super().__init__()
        self.session, self._keymap = session, keymap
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
        self._tabs, self._area = TabRow(), _Panes(self.panes, self._place)
        self._footer = Footer(compact=True)
        self._current: Pane = self.editors
        self._last_list: Pane = self.dev
        self._zoomed = self._advised_export = self._has_begun = False
        self._clashes_asked_about: object = {}

    def compose(self) -> ComposeResult:
        self._arrange()  # Before mounting, when it costs no restyling.
        yield from (self._tabs, self._area, self.status, self._footer)

    def on_mount(self) -> None:
        self.session.results.team.subscribe(self._advise_export)
        self.session.results.checked.subscribe(self._label_tabs)
        self.call_after_refresh(self.set_timer, _FIRST_FRAME_SECONDS, self._begin)

    def _begin(self) -> None:
        after_first_paint()
        self.editors.show_buffers()
        self.session.begin()
        self.tools.start("save:recover_drafts")
        self.app.set_interval(_POLL_SECONDS, self._poll)
        self._has_begun = True

    def _poll(self) -> None:
        session = self.session
        session.poll()
        clashes, quiet = session.clashes.value, time.monotonic() - session.last_key > _QUIET_SECONDS
        if "save:save" in self.tools.running or "save:settle_clashes" in self.tools.running:
            self._clashes_asked_about = clashes
        elif (
            clashes
            and clashes != self._clashes_asked_about
            and quiet
            and self.is_active
            and not self.tools.running
        ):
            self.tools.start("save:settle_clashes")

    def holds_back(self, event: events.Event) -> bool:
        """Whether input has to wait: for the start, for a tool, or for what it would act on."""
        if not self._has_begun or any(t.holds_back(event) for t in self.tools.running.values()):
            return True
        acts = isinstance(event, events.Key) and (event.key == "enter" or event.is_printable)
        recent = time.monotonic() - event.time < TYPE_AHEAD_SECONDS
        return acts and recent and self.is_active and self._current.is_loading

    @classmethod
    def sections(cls) -> list[tuple[str, str, Sequence[Command]]]:
        """Each has a title, the first word of its commands' names, and the commands."""
        panes = {
            "editor": EditorPane,
            "samples": SamplesPane,
            "dev": DevPane,
            "tree": TreePane,
            "problems": ProblemsPane,
        }
        return [
            (_EVERYWHERE, "", cls.COMMANDS_EVERYWHERE),
            *((pane.TITLE, name, pane.COMMANDS) for name, pane in panes.items()),
            (_TEXT, "text", LineKeys.COMMANDS),
        ]

    def commands(self, *, usable: bool = False) -> dict[str, list[Command]]:
        """By section. `usable` leaves out those that make no sense at the moment."""
        panes = {pane.TITLE: pane for pane in self.panes}

        def is_usable(title: str, command: Command) -> bool:
            if title in panes:
                return bool(panes[title].check_action(command.action.partition("(")[0], ()))
            return "palette" not in command.action

        return {
            title: [
                each._replace(keys=self._keymap.get(each.name(section), each.keys))
                for each in commands
                if not usable or is_usable(title, each)
            ]
            for title, section, commands in self.sections()
        }

    async def run_command(self, section: str, command: Command) -> None:
        pane = next((pane for pane in self.panes if section == pane.TITLE), None)
        if pane or section == _TEXT:
            self.action_pane(str((pane or self.editors).id))
        target = self.editors.current if section == _TEXT else pane
        await self.app.run_action(command.action, target or self)

    @property
    def advice(self) -> "Advice | None":
        return self.tree_pane.advice

    @property
    def page(self) -> Page:
        return self.tree_pane.page

    def select_next_blank(self) -> None:
        if editor := self.editors.current:
            editor.select_next_blank()

    @property
    def parse(self) -> "Inspection | None":
        return self.tree_pane.shown

    @property
    def drawn_tree(self) -> Tree | None:
        drawn = self.tree_pane.drawn
        return drawn.canvas.root if drawn.display else None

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
        if is_wide(self.app.size) == self._footer.compact:
            self._arrange()

    def _place(self) -> None:
        """Also whenever a message takes another row, so it does no more than it must."""
        window, focus = self.app.size, str(self._current.id)
        wide = is_wide(window)
        size = self._area.size or Size(window.width, window.height - (4 if wide else 5))
        last_list = str(self._last_list.id)
        regions = wide_regions(size, focus, last_list) if wide else narrow_regions(size, focus)
        for pane in self.panes:
            region = ({focus: size.region} if self._zoomed else regions).get(str(pane.id))
            pane.display = region is not None
            if region is not None:
                pane.styles.offset = region.offset
                pane.styles.width, pane.styles.height = region.size
        self.tree_pane.update()

    def _arrange(self) -> None:
        wide, focus = is_wide(self.app.size), str(self._current.id)
        self._place()
        for pane in self.panes:
            pane.show_key(typing=self._current is self.editors)
            pane.set_class(pane is self._current, "current")
        self._tabs.display = self._zoomed or not wide
        self._area.set_classes("wide" if wide else "narrow")
        self.status.pane, self._footer.compact = focus, not wide
        # The footer holds on to every key that it ever showed, until this is announced.
        self._footer.mutate_reactive(Footer.compact)
        self.status.update()
        self._label_tabs()

    def _label_tabs(self) -> None:
        checked = self.session.results.checked.value
        problems = sum(problem.severity != "info" for problem in checked.problems) if checked else 0
        names = (
            "Editor",
            "Samples",
            "Dev",
            "Tree",
            f"Problems ({problems})" if problems else "Problems",
        )
        labels = [f"{pane.key} {name}" for pane, name in zip(self.panes, names, strict=True)]
        self._tabs.show(labels, self.panes.index(self._current))

    def _enter(self, pane: Pane) -> None:
        if pane in (self.samples, self.dev, self.problems):
            self._last_list = pane
        if pane is not self._current:
            self._current = pane
            self.editors.light(None)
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
        if self._current.goes_up():
            return
        to_list = self._current in (self.editors, self.tree_pane)
        self.action_pane(str((self._last_list if to_list else self.editors).id))

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.session.tell(f"{key('zoom')} brings the other panes back." if self._zoomed else "")
        self._arrange()

    def action_undo(self, redo: bool = False) -> None:
        before = self.editors.current
        try:
            names = self.session.undo(redo=redo)
        except InputError as error:
            self.session.tell(str(error), "bad")
            return
        if not names:
            self.session.tell(
                f"There is nothing to {'redo' if redo else 'undo'}. {key('samples-mark-none')} "
                "clears a mark."
            )
        elif names[1:] or self.editors.current is not before or self._current is not self.editors:
            verb = "Redid" if redo else "Undid"
            self.session.tell(f"{verb} the change to {listed(names)}. {key('save')} saves.", "good")

    def action_tool(self, name: str) -> None:
        self.tools.start(name)

    def action_cancel(self) -> None:
        if self.session.jobs.running:
            self.session.results.cancel()
            self.session.tell(f"Cancelled. {key('save')} scores everything again.")
        else:
            self.session.tell("Nothing is under way.")

    def jump(self, file: str, line: int, column: int = 0) -> None:
        if editor := self.editors.editors.get(file):
            self.action_pane("editor")
            self.editors.open(file)
            self.set_focus(editor)
            editor.go_to(line, column)
        else:
            self.session.tell(f"{file} has no tab here. Open it in another editor.", "warn")

    def on_pane_jump(self, event: Pane.Jump) -> None:
        self.session.tell(f"Keys type in the editor. {key('back')} goes back to the list.")
        self.jump(event.file, event.line, event.column)

    def on_pane_open_tree(self) -> None:
        self.action_pane("tree")

    def on_drawn_tree_on_rule(self, event: DrawnTree.OnRule) -> None:
        if self._current is self.tree_pane:
            self.editors.light(event.rule)

    def on_tab_row_chosen(self, event: TabRow.Chosen) -> None:
        self.action_pane(str(self.panes[event.index].id))

    def on_editor_pane_on_problem(self, event: EditorPane.OnProblem) -> None:
        self.status.problem = event.problem
        self.status.update()

    def _advise_export(self) -> None:
        team = self.session.results.team.value
        if not self._advised_export and team and team.reading.arrow_lines:
            self._advised_export = True
            if not self.session.notices.value:
                self.session.tell(
                    "This folder uses arrow lines, which most course graders cannot read. "
                    f"Hand it in through Finish or Export ({key('palette')})."
                )
