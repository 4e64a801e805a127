"""The editor pane: a tab for each buffer."""

from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from workbench.analysis.lines import describe_line, sentences_needing
from workbench.grammar.model import Rule
from workbench.support.errors import Problem
from workbench.support.wording import counted
from workbench.team.folder import Team
from workbench.team.origins import IS_KEPT
from workbench.tui.commands import Command, bindings, key, tool
from workbench.tui.panes.pane import Pane
from workbench.tui.state.session import Session
from workbench.tui.widgets.editor import Editor
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.tab_row import TabRow
from workbench.tui.widgets.teaching import remark_item, terms_for
from workbench.tui.widgets.text import Line

_INVITATION = Item(f"Type a rule, and its review appears here. {IS_KEPT}", "dim")


class EditorPane(Pane):
    """Shows the buffers, and reports what is typed into them."""

    TITLE = "Editor"
    COMMANDS = (
        Command("ctrl+n", "next_file", "Next file", "Next file"),
        Command(
            "ctrl+r",
            tool("editor:sample_rule"),
            "Sample only sentences that use this rule",
        ),
        Command("", tool("editor:sample_symbol"), "Sample from the symbol under the cursor"),
        Command(
            "ctrl+g",
            tool("editor:definition"),
            "Go to the rules of this symbol, or from there to its uses",
            "Its rules",
        ),
        Command("", tool("editor:uses"), "Find the uses of this symbol"),
        Command("ctrl+f", tool("editor:find"), "Find text in all files"),
        Command("ctrl+l", tool("editor:go_to_line"), "Go to a line"),
        Command("", tool("editor:rename"), "Rename this symbol in all files"),
        Command("", tool("editor:expansion"), "Show the rules that this line expands to"),
        Command("", tool("editor:open_in_editor"), "Open this file in your own editor ($EDITOR)"),
    )
    BINDINGS = bindings(COMMANDS, "editor")

    @dataclass
    class OnProblem(Message):
        """The cursor has come to a line with this problem, or has left one."""

        problem: Problem | None

    def __init__(self, session: Session) -> None:
        super().__init__(session, "editor")
        self._buffers = session.buffers
        # The other tabs wait until after the first paint.
        self.editors = {name: self._editor(name) for name in self._buffers.names[:1]}
        self._active = next(iter(self.editors), "")
        self.heading, self._info = TabRow(), Line(id="rule-info")
        self.remarks = Listing(id="review")
        self.remarks.can_focus = False
        self.remarks.show([_INVITATION])
        self._before_lighting = ""
        self._problem: Problem | None = None
        self._needed: tuple[object, int | None] = (None, None)
        """A line of one grammar, and the dev sentences that need it."""

    def compose(self) -> ComposeResult:
        yield from (self.heading, *self.editors.values(), self._info, self.remarks)

    def on_mount(self) -> None:
        self.session.texts.subscribe(self.show_buffers)
        self.session.results.team.subscribe(self._learn_the_symbols)
        self.session.results.checked.subscribe(self._underline)
        self.session.coaching.study.subscribe(self._mark_the_blamed)
        self.session.reviewing.review.subscribe(self._show_review)
        self.session.results.stale.subscribe(self._show_review)
        self.session.results.report.subscribe(self._show_review)
        self._label_tabs()

    @property
    def current(self) -> Editor | None:
        return self.editors.get(self._active)

    @property
    def focus_target(self) -> Widget:
        return self.current or self

    @property
    def _tabs(self) -> list[str]:
        """A file that vanishes keeps its tab while it is open, so that no key lands in another."""
        return list(dict.fromkeys(filter(None, [*self._buffers.names, self._active])))

    def show_buffers(self) -> None:
        reveal = self.session.texts.value.reveal
        for name in self._tabs:
            if name not in self.editors:
                editor = self.editors[name] = self._editor(name)
                editor.display = False
                self.mount(editor, before=self._info)
        for name, editor in self.editors.items():
            editor.show_text(self._buffers.files[name].current, reveal=reveal is not None)
        self.open(
            reveal
            if reveal in self._tabs and reveal
            else self._active or next(iter(self._tabs), "")
        )

    def open(self, name: str) -> None:
        if name != self._active:
            had_focus, self._active = self.has_focus_within, name
            for editor in self.editors.values():
                editor.display = editor.file == name
            if had_focus:
                self.screen.set_focus(self.focus_target)
        self._label_tabs()
        self._describe_line()

    def action_next_file(self) -> None:
        if names := self._tabs:
            self.open(names[(names.index(self._active) + 1) % len(names)])

    def light(self, rule: Rule | None) -> None:
        for editor in self.editors.values():
            editor.light(None)
        if rule and self.display and rule.file in self.editors:
            self._before_lighting = self._before_lighting or self._active
            self.open(rule.file)
            self.editors[rule.file].light(rule.line)
        elif self._before_lighting:
            self.open(self._before_lighting)
            self._before_lighting = ""

    def on_tab_row_chosen(self, event: TabRow.Chosen) -> None:
        event.stop()
        self.open(self._tabs[event.index])
        self.screen.set_focus(self.focus_target)

    def on_text_area_selection_changed(self) -> None:
        self._describe_line()

    def _editor(self, name: str) -> Editor:
        text, is_grammar = self._buffers.files[name].current, name != self._buffers.sentence_file
        return Editor(name, text, self.session.type, self.session.paste, is_grammar=is_grammar)

    def _learn_the_symbols(self) -> None:
        if team := self.session.results.team.value:
            symbols, words = team.whole.nonterminals, sorted(team.vocabulary)
            names = sorted({*words, *(symbols.keys() - team.backoff_symbols)})
            for editor in self.editors.values():
                editor.learn(symbols, names if editor.is_grammar else words)
        self._describe_line()

    def _underline(self) -> None:
        checked = self.session.results.checked.value
        for editor in self.editors.values():
            editor.underline(checked.problems if checked else ())
        self._describe_line()

    def _mark_the_blamed(self) -> None:
        blame = study.blame if (study := self.session.coaching.study.value) else {}
        for name, editor in self.editors.items():
            editor.blame({text for file, text in blame if file == name})
        self._describe_line()

    def _show_review(self) -> None:
        if (items := self._review_items()) != self.remarks.items:  # A redraw delays the figures.
            self.remarks.show(items)

    def _review_items(self) -> list[Item]:
        review, editor = self.session.reviewing.review.value, self.current
        if stale := self.session.results.stale.value:
            return [Item(f"{stale}, so there is no review yet.", "dim")]
        if not (review and editor):
            return [_INVITATION]
        if self.session.reviewing.answered is not self._buffers.team:
            return [Item("Reviewing…", "dim")]  # An old yes would mislead.
        from workbench.coach.lessons import lesson_on

        teaches, items = self._buffers.team.layout.help != "off", []
        for remark in review.remarks_near(editor.file, editor.line_number):
            lesson = lesson_on(remark.kind, remark.text) if teaches else None
            more = f" ({key('review')}: lesson on {lesson.topic.lower()})" if lesson else ""
            items.append(remark_item(remark._replace(text=remark.text + more)))
        return [*items, *terms_for(items)]

    def _label_tabs(self) -> None:
        tabs, present, unsaved = self._tabs, self._buffers.names, self._buffers.unsaved
        labels = [n + (" ●" if n in unsaved else "" if n in present else " (gone)") for n in tabs]
        self.heading.show(labels, tabs.index(self._active) if tabs else 0)

    def _describe_line(self) -> None:
        editor, team = self.current, self.session.results.team.value
        if not editor:
            return
        number = editor.line_number
        if (problem := next(iter(editor.problems.get(number, ())), None)) != self._problem:
            self._problem = problem
            self.post_message(self.OnProblem(problem))
        lines = team.lines.get(editor.file, []) if team else []
        known = team and lines[number - 1 : number] == [editor.document[number - 1]]
        description = describe_line(team, editor.file, number) if team and known else ""
        if not (team and description):
            self._info.show()
            return
        study = self.session.coaching.study.value
        share = study.blame.get((editor.file, editor.document[number - 1])) if study else None
        needed = self._sentences_needing(team, editor.file, number)
        self._info.show(
            (f" ▲ Makes {share:.0%} of the bad samples." if share else "", "bad"),
            ("" if needed is None else f" Needed by {counted(needed, 'dev sentence')}.", "plain"),
            (f" {description}", "dim"),
        )

    def _sentences_needing(self, team: Team, file: str, line: int) -> int | None:
        """None until it is known."""

        def known(count: int) -> None:
            self._needed = place, count
            self._describe_line()

        place = team, file, line
        if place != self._needed[0] and team is self.session.buffers.team:
            self._needed = place, None
            if (file, line) in team.s1.by_line:
                work = partial(sentences_needing, team, file, line)
                self.session.jobs.start("needs", work, known, lambda _: None)
            else:
                self.session.jobs.cancel("needs")
        return self._needed[1] if place == self._needed[0] else None
