"""The editor pane: a tab for each file, and edits that span files."""

from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import PurePath

from textual.app import ComposeResult
from textual.widget import Widget

from workbench.analysis.lines import describe_line
from workbench.analysis.progress import change
from workbench.grammar.wording import bits, listed
from workbench.team import shipped
from workbench.team.folder import Team
from workbench.tui.commands import Command, bindings
from workbench.tui.panes.pane import Pane
from workbench.tui.session import Session
from workbench.tui.widgets.editor import Editor
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.tab_row import TabRow

Step = dict[str, tuple[str, str]]
"""The texts before and after a tool's edit."""


def _editable(team: Team) -> dict[str, str]:
    """S1.gr comes first. Without a sentence file, the tab holds the built-in sentences."""
    layout = team.layout
    names = sorted(layout.grammar_files, key=lambda name: name != "S1.gr")
    names += filter(None, [layout.sentence_file])
    texts = {name: team.texts[name] for name in names if name in team.texts}
    return texts if layout.sentence_file else texts | {"dev.sen": shipped.dev_sentences()}


class EditorPane(Pane):
    TITLE = "Editor"
    COMMANDS = (
        Command("ctrl+n", "next_file", "Next file", "Next file"),
        Command("ctrl+r", "sample_rule", "Sample only sentences that use this rule", "Sample rule"),
        Command("", "sample_symbol", "Sample from the symbol under the cursor"),
        Command(
            "ctrl+g",
            "definition",
            "Go to the rules of this symbol, or from there to its uses",
            "Go to",
        ),
        Command("", "uses", "Find the uses of this symbol"),
        Command("ctrl+f", "find", "Find text in all files"),
        Command("ctrl+l", "go_to_line", "Go to a line"),
        Command("ctrl+underscore", "comment", "Turn lines into comments, or back"),
        Command("", "rename", "Rename this symbol in all files"),
        Command("", "expansion", "Show the rules that this line expands to"),
        Command("", "external", "Open this file in your own editor ($EDITOR)"),
    )
    BINDINGS = bindings(COMMANDS)
    heading: TabRow

    def __init__(self, session: Session) -> None:
        super().__init__(session, "editor")
        # The other tabs wait until after the first paint, when `follow` adds them.
        first = islice(_editable(session.saved).items(), 1)
        self._by_name = {name: self._editor(name, text) for name, text in first}
        self._active = next(iter(self._by_name), "")
        self.heading, self._info, self._preview = TabRow(), Line(id="rule-info"), Line(id="preview")
        self._roomy = False
        self._done: list[Step] = []
        self._undone: list[Step] = []

    def compose(self) -> ComposeResult:
        yield from (self.heading, *self.editors, self._info, self._preview)

    def set_room(self, *, roomy: bool, cramped: bool) -> None:
        self._roomy, self._info.display = roomy, not cramped
        self._preview.display = roomy or bool(self.changes())

    def on_mount(self) -> None:
        self.session.listen(self._learn_the_draft, "draft")
        self.session.listen(self._underline, "problems")
        self.open(self._active)

    @property
    def editors(self) -> list[Editor]:
        return list(self._by_name.values())

    @property
    def current(self) -> Editor | None:
        return self._by_name.get(self._active)

    @property
    def focus_target(self) -> Widget:
        return self.current or self

    def changes(self) -> dict[str, str]:
        return {editor.file: editor.text for editor in self.editors if editor.unsaved}

    def team(self) -> Team:
        """The folder with the text that is in the editor at this moment."""
        saved, draft, changes = self.session.saved, self.session.draft, self.changes()
        if draft and draft.texts == {**saved.texts, **changes} and draft.layout == saved.layout:
            return draft
        return saved.edited(changes) if changes else saved

    def can_edit(self, name: str) -> bool:
        """A file that has a tab, or a new grammar file beside the others."""
        new = name.endswith(".gr") and name == PurePath(name).name
        return name in self._by_name or (new and not (self.session.root / name).exists())

    def open(self, name: str) -> None:
        had_focus = self.has_focus_within
        self._active = name if name in self._by_name else next(iter(self._by_name), "")
        for editor in self.editors:
            editor.display = editor.file == self._active
        if had_focus:
            self.screen.set_focus(self.focus_target)
        self._describe()

    def apply(self, changes: Mapping[str, str]) -> None:
        """Edit any number of files as one step of undo."""
        step = {}
        for name, text in changes.items():
            editor = self._by_name.get(name) or self._add(name, "")
            if editor.text != text:
                step[name] = editor.text, text
                editor.put(text)
        if step:
            self._done, self._undone = [*self._done[-19:], step], []
            self.open(next(iter(step)))

    def undo(self, *, redo: bool = False) -> None:
        """A tool's edit is undone in all its files at once. Typing is undone only in the editor."""
        source, target = (self._undone, self._done) if redo else (self._done, self._undone)
        texts, step = {e.file: e.text for e in self.editors}, source[-1] if source else {}
        latest = step and all(texts.get(name) == pair[not redo] for name, pair in step.items())
        if latest and (self._active in step or not self.has_focus_within):
            target.append(source.pop())
            for name, pair in step.items():
                self._by_name[name].rewind(pair[redo], forward=redo)
            verb = "Redid" if redo else "Undid"
            self.session.tell(f"{verb} the change to {listed(step)}. Ctrl+S saves.", "good")
        elif self.current and self.has_focus_within:
            self.current.redo() if redo else self.current.undo()
        else:
            self.session.tell(
                "To undo typing, go to the editor (F2). To clear a mark, press x.", "warn"
            )

    def mark_saved(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            self._by_name[name].saved = text
        self._describe()

    def follow(self, team: Team, keep: Collection[str]) -> None:
        """Take on a folder that changed outside. The files in `keep` hold on to their edits."""
        texts = _editable(team)
        for name in self._by_name.keys() - texts.keys():
            if name in keep:
                self._by_name[name].saved = ""
            else:
                self._by_name.pop(name).remove()
        for name, text in texts.items():
            editor = self._by_name.get(name) or self._add(name, text)
            editor.saved = text
            if name not in keep and editor.text != text:
                row, column = editor.cursor_location
                editor.put(text)
                editor.go_to(row + 1, column)
        self.open(self._active)

    def action_next_file(self) -> None:
        if names := list(self._by_name):
            self.open(names[(names.index(self._active) + 1) % len(names)])

    def action_comment(self) -> None:
        if self.current:
            self.current.toggle_comment()

    def on_tab_row_chosen(self, event: TabRow.Chosen) -> None:
        event.stop()
        self.open(list(self._by_name)[event.index])
        self.focus_target.focus()

    def on_text_area_changed(self) -> None:
        self._describe()

    def on_text_area_selection_changed(self) -> None:
        self._describe_line()

    def _editor(self, name: str, saved: str) -> Editor:
        sentences = self.session.saved.layout.sentence_file or "dev.sen"
        return Editor(name, saved, is_grammar=name != sentences)

    def _add(self, name: str, saved: str) -> Editor:
        editor = self._by_name[name] = self._editor(name, saved)
        editor.display = False
        self.mount(editor, before=self._info)
        return editor

    def _learn_the_draft(self) -> None:
        if team := self.session.draft:
            symbols = team.whole.nonterminals
            words = sorted(team.vocabulary)
            names = sorted({*words, *(symbols.keys() - team.backoff_symbols)})
            for editor in self.editors:
                editor.learn(symbols, names if editor.is_grammar else words)
        self._describe()

    def _underline(self) -> None:
        for editor in self.editors:
            editor.underline(self.session.problems or ())
        self._describe_line()

    def _describe(self) -> None:
        unsaved = [editor.unsaved for editor in self.editors]
        labels = [name + " ●" * dot for name, dot in zip(self._by_name, unsaved, strict=True)]
        self.heading.show(labels, list(self._by_name).index(self._active) if labels else 0)
        self._preview.display = self._roomy or any(unsaved)
        scores, report = self.session.preview, self.session.report
        if not any(unsaved):
            self._preview.show((" Everything is saved.", "dim"))
        elif scores and report:
            covered = change(report.scores.covered, scores.covered)
            entropy = change(report.scores.cross_entropy, scores.cross_entropy, 2)
            coverage = f"{scores.covered}/{len(scores.sentences)}{covered}"
            figures = f"S1 {coverage} │ {bits(scores.cross_entropy)} bits{entropy}"
            self._preview.show((f" Unsaved: {figures}", "warn"))
        else:
            self._preview.show((" Unsaved. Ctrl+S saves.", "warn"))
        self._describe_line()

    def _describe_line(self) -> None:
        editor, team = self.current, self.session.draft
        if not editor:
            return
        number = editor.line_number
        self.session.point_at(next(iter(editor.problems.get(number, ())), None))
        lines = team.lines.get(editor.file, []) if team else []
        known = team and lines[number - 1 : number] == [editor.document[number - 1]]
        self._info.show(
            (f" {describe_line(team, editor.file, number)}" if team and known else "", "dim")
        )
