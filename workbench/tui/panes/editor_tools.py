"""The editor's commands that know the grammar."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass

from textual.app import SuspendNotSupported
from textual.message import Message

from workbench.analysis.edits import Use, base_name, renamed, uses_of
from workbench.analysis.lines import shares_of_line
from workbench.grammar.model import Production, show_production
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted
from workbench.tui import screens
from workbench.tui.panes.editor import EditorPane
from workbench.tui.widgets.listing import Item

_MOST_FOUND = 2_000


class GrammarEditorPane(EditorPane):
    @dataclass
    class Sample(Message):
        """Asks for samples that use one of some productions, or that begin at a symbol."""

        title: str
        productions: tuple[Production, ...] = ()
        symbol: str | None = None

    def _symbol(self) -> str | None:
        symbol = self.current.symbol_at_cursor if self.current else None
        if symbol is None:
            self.session.tell("First put the editor's cursor on a rule.", "warn")
        return symbol

    def _pick(self, title: str, places: Iterable[Use]) -> None:
        lines = self.team().lines
        entries = [
            Item(
                lines[file][line - 1].strip(),
                "plain",
                (file, line, column),
                f"{file}:{line}  ",
                "dim",
                wrap=False,
            )
            for file, line, column, _ in list(places)[:_MOST_FOUND]
        ]

        def go(place: tuple[str, int, int] | None) -> None:
            if place:
                self.post_message(self.Jump(*place))

        if entries:
            self.app.push_screen(screens.Picker(title, entries), go)
        else:
            self.session.tell(f"{title}: none.", "warn")

    def action_definition(self) -> None:
        if (symbol := self._symbol()) and (editor := self.current):
            rules = [use for use in uses_of(self.team(), symbol) if use.defines]
            row, column = editor.cursor_location
            on_left = any(
                use[:2] == (editor.file, row + 1) and column <= use.column + len(symbol)
                for use in rules
            )
            if rules and not on_left:
                self.post_message(self.Jump(*rules[0][:3]))
            else:
                self.action_uses()

    def action_uses(self) -> None:
        if symbol := self._symbol():
            self._pick(
                f"Uses of {symbol}", (u for u in uses_of(self.team(), symbol) if not u.defines)
            )

    def action_find(self) -> None:
        def search(wanted: str | None) -> None:
            if wanted:
                editors = sorted(self.editors, key=lambda editor: editor is not self.current)
                lines = self.team().lines
                places = (
                    Use(editor.file, number, line.lower().index(wanted.lower()), False)
                    for editor in editors
                    for number, line in enumerate(lines.get(editor.file, ()), 1)
                    if wanted.lower() in line.lower()
                )
                self._pick(f'Lines with "{wanted}"', places)

        self.app.push_screen(screens.Prompt("Find text in all files"), search)

    def action_go_to_line(self) -> None:
        def number(typed: str) -> str:
            if not (typed.isdecimal() and len(typed) < 10):
                raise InputError("Type a line number, such as 12.")
            return ""

        def go(typed: str | None) -> None:
            if typed and self.current:
                self.post_message(self.Jump(self.current.file, int(typed)))

        self.app.push_screen(screens.Prompt("Go to line", check=number), go)

    def action_rename(self) -> None:
        if not (symbol := self._symbol()):
            return
        team = self.team()

        def preview(new: str) -> str:
            return f"This changes {counted(len(renamed(team, symbol, new)), 'file')}."

        def rename(new: str | None) -> None:
            if new and self.team().texts == team.texts:
                self.apply(renamed(team, symbol, new))
                self.session.tell(f"Renamed {symbol} to {new}. Ctrl+S saves; Ctrl+Z undoes it.")

        self.app.push_screen(screens.Prompt(f"Rename {symbol} to", check=preview), rename)

    def action_expansion(self) -> None:
        if self._symbol() and (editor := self.current):
            shares = shares_of_line(self.team(), editor.file, editor.line_number)[:_MOST_FOUND]
            entries = [
                Item(show_production(r.production), "plain", True, f"{s:6.1%}  ", "number")
                for r, s in shares
            ]
            title = f"This line gives {counted(len(shares), 'rule')}, with these probabilities"
            self.app.push_screen(screens.Picker(title, entries))

    def action_sample_rule(self) -> None:
        if self._symbol() and (editor := self.current):
            rules = self.team().s1.by_line.get((editor.file, editor.line_number), ())
            title = f"using {editor.file}:{editor.line_number}"
            self.post_message(self.Sample(title, tuple(rule.production for rule in rules)))

    def action_sample_symbol(self) -> None:
        if symbol := self._symbol():
            defined = self.team().s1.by_lhs
            instances = (s for s in defined if "?" in symbol and base_name(s) == base_name(symbol))
            symbol = symbol if symbol in defined else next(instances, symbol)
            self.post_message(self.Sample(f"of {symbol}", symbol=symbol))

    def action_external(self) -> None:
        command = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        if not command or not self.current:
            message = (
                "EDITOR is not set. You can open the file in any editor: cgw reloads it on saving."
            )
            self.session.tell(message, "warn")
        elif self.current.unsaved:
            self.session.tell(
                "Save first (Ctrl+S), so that the other editor sees your text.", "warn"
            )
        else:
            path = (self.session.root / self.current.file).absolute()
            try:
                arguments = [*shlex.split(command, posix=os.name != "nt"), str(path)]
                with self.app.suspend():
                    failure = _run(arguments)
            except (SuspendNotSupported, ValueError) as error:
                failure = str(error)
            if failure:
                self.session.tell(f"Cannot run {command}: {failure}. Check EDITOR.", "bad")


def _run(arguments: list[str]) -> str:
    """An exception that left `suspend` would leave the app suspended."""
    try:
        subprocess.run(arguments, check=False)
    except OSError as error:
        return error.strerror or "it failed"
    return ""
