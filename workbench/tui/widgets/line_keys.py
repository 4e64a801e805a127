"""The keys for whole lines and whole files that Textual's editor lacks."""

import re
from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TextArea
from textual.widgets.text_area import Selection

from workbench.tui.commands import Command, bindings


def _inherited(own: Iterable[Command]) -> list[Binding]:
    """Textual's keys, without ours, and without those that belong to the whole screen."""
    taken = {"f6", "f7", "ctrl+e", *(key for command in own for key in command.keys.split(","))}
    return [each for each in Binding.make_bindings(TextArea.BINDINGS) if each.key not in taken]


class LineKeys(TextArea, inherit_bindings=False):
    """A text area that can move, duplicate and comment the selected lines."""

    COMMANDS = (
        Command("ctrl+a", "select_all", "Select the whole file"),
        Command("ctrl+home", "edge(0, False)", "Go to the start of the file"),
        Command("ctrl+end", "edge(1, False)", "Go to the end of the file"),
        Command("ctrl+shift+home", "edge(0, True)", "Select to the start of the file"),
        Command("ctrl+shift+end", "edge(1, True)", "Select to the end of the file"),
        Command("shift+pageup", "select_page(-1)", "Select a page up"),
        Command("shift+pagedown", "select_page(1)", "Select a page down"),
        Command("alt+up,ctrl+up", "move_lines(-1)", "Move the lines up"),
        Command("alt+down,ctrl+down", "move_lines(1)", "Move the lines down"),
        Command("ctrl+d", "duplicate", "Duplicate the lines"),
        Command("ctrl+underscore", "comment", "Turn lines into comments, or back"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [*_inherited(COMMANDS), *bindings(COMMANDS, "text")]

    def _selected_rows(self) -> tuple[int, int]:
        (first, _), (last, column) = sorted(self.selection)
        return first, last - (last > first and column == 0)

    def _replace_rows(self, first: int, last: int, lines: list[str], moved: int) -> None:
        selection = [(row + moved, column) for row, column in self.selection]
        self.replace("\n".join(lines), (first, 0), (last, len(self.document[last])))
        self.selection = Selection(*map(self.clamp_visitable, selection))

    def action_edge(self, end: int, select: bool) -> None:
        self.move_cursor(self.document.end if end else (0, 0), select=select)

    def action_select_page(self, step: int) -> None:
        row, column = self.cursor_location
        row += step * self.size.height
        place = (0, 0) if row < 0 else min(self.document.end, (row, column))
        self.move_cursor(self.clamp_visitable(place), select=True)

    def action_move_lines(self, step: int) -> None:
        first, last = self._selected_rows()
        lines = self.document.lines[first : last + 1]
        if step < 0 < first:
            self._replace_rows(first - 1, last, [*lines, self.document[first - 1]], step)
        elif step > 0 and last + 1 < self.document.line_count:
            self._replace_rows(first, last + 1, [self.document[last + 1], *lines], step)

    def action_duplicate(self) -> None:
        first, last = self._selected_rows()
        lines = self.document.lines[first : last + 1]
        self._replace_rows(first, last, lines * 2, len(lines))

    def action_comment(self) -> None:
        first, last = self._selected_rows()
        lines = self.document.lines[first : last + 1]
        if all(line.lstrip().startswith("#") for line in lines if line.strip()):
            toggled = [re.sub(r"# ?", "", line, count=1) for line in lines]
        else:
            toggled = [f"# {line}" if line.strip() else line for line in lines]
        self.replace("\n".join(toggled), (first, 0), (last, len(lines[-1])))
