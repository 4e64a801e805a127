"""The text of one file, with highlighting, underlined problems and completion."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from operator import eq

from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.strip import Strip
from textual.theme import Theme
from textual.widgets import TextArea
from textual.widgets.text_area import (
    DocumentNavigator,
    Edit,
    EditResult,
    Selection,
    TextAreaTheme,
    WrappedDocument,
)

from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.problem import Problem
from workbench.grammar.wording import printable
from workbench.team.files import normalised
from workbench.tui.widgets.document import TAB_WIDTH, MeasuredDocument, for_display, from_display
from workbench.tui.widgets.styles import style_of

_UNDERLINE = Style(underline=True)
_TYPED = re.compile(r"[^\s(){}|]+$")


def _in_common(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _moved_row(old: list[str], new: list[str], row: int) -> int:
    from rapidfuzz.distance import Indel

    blocks = Indel.opcodes(old, new).as_list()
    kind, begin, _, first, _ = next(block for block in blocks if block[1] <= row < block[2])
    return first + (row - begin if kind == "equal" else 0)


class Editor(TextArea):
    """A view of one buffer. It keeps no history of its own."""

    def __init__(
        self, file: str, text: str, report: Callable[[str, str, object], None], *, is_grammar: bool
    ) -> None:
        """`report` takes the file, its new text, and what makes edits one step of undo."""
        self.file, self.is_grammar, self._report = file, is_grammar, report
        self.problems: dict[int, list[Problem]] = {}
        self._shown = text
        self._rows = LRUCache[object, Strip](500)
        self._symbols: Collection[str] = ()
        self._completions: Sequence[str] = ()
        self._suggested_at = (0, 0)
        super().__init__(
            soft_wrap=False,
            tab_behavior="indent",
            show_line_numbers=True,
            max_checkpoints=1,
            compact=True,
        )
        self.indent_type, self.indent_width = "tabs", TAB_WIDTH
        self.cursor_blink = self.match_cursor_bracket = False
        self.document = MeasuredDocument(for_display(text))
        self.wrapped_document = WrappedDocument(self.document, tab_width=TAB_WIDTH)
        self.navigator = DocumentNavigator(self.wrapped_document)

    def on_mount(self) -> None:
        # The usual cursor line has a text colour too, which would hide the highlighting.
        for name, colour in (("dark", "#222b33"), ("light", "#d3d7dc")):
            self.register_theme(TextAreaTheme(name, cursor_line_style=Style(bgcolor=colour)))
        self.app.theme_changed_signal.subscribe(self, self._follow_theme)
        self._follow_theme(self.app.current_theme)

    def _follow_theme(self, theme: Theme) -> None:
        self.theme = "dark" if theme.dark else "light"
        self._redraw()

    @property
    def line_number(self) -> int:
        return self.cursor_location[0] + 1

    @property
    def symbol_at_cursor(self) -> str | None:
        """Or the line's left side, where the cursor is on no symbol."""
        row, column = self.cursor_location
        line = self.document[row]
        if not self.is_grammar or not isinstance(parse_line(line), RuleLine):
            return None
        symbols = fields(line)[1:]
        return next((f for f in symbols if f.start <= column <= f.end), symbols[0]).text

    def learn(self, symbols: Collection[str], completions: Sequence[str]) -> None:
        """`completions` is sorted."""
        self._symbols, self._completions = symbols, completions
        self._redraw()

    def underline(self, problems: Iterable[Problem]) -> None:
        self.problems = {}
        for problem in problems:
            if problem.file == self.file and problem.severity != "info":
                self.problems.setdefault(problem.line, []).append(problem)
        self._redraw()

    def show_text(self, text: str, *, reveal: bool) -> None:
        """Take on the buffer's text. The cursor goes to the change, or else stays on its line."""
        if text == self._shown:
            return
        self._shown, self.problems = text, {}
        old, new = list(self.document.lines), for_display(text).split("\n")
        head = min(_in_common(old, new), len(old) - 1, len(new) - 1)
        tail = _in_common(old[:head:-1], new[:head:-1])
        last, changed, selection = len(old) - tail - 1, new[head : len(new) - tail], self.selection
        super().edit(Edit("\n".join(changed), (head, 0), (last, len(old[last])), False))
        if not reveal:
            moved = (self.clamp_visitable((_moved_row(old, new, y), x)) for y, x in selection)
            self.selection = Selection(*moved)
        elif len(changed) == 1:
            same = _in_common(old[head], new[head])
            after = _in_common(
                old[last][same if last == head else 0 :][::-1], new[head][same:][::-1]
            )
            self.move_cursor((head, len(new[head]) - after))
        else:
            self.go_to(head + 1 + (not new[head].strip() and head + 2 < len(new)))

    def undo(self) -> None:
        """Textual's would also take back a teammate's lines."""

    redo = undo

    def go_to(self, line: int, column: int = 0) -> None:
        self.scroll_to(x=0, animate=False, immediate=True)
        self.move_cursor(self.clamp_visitable((max(0, line - 1), column)))
        self.call_after_refresh(self._centre_the_line)

    def _centre_the_line(self) -> None:
        self.scroll_to(y=self.line_number - 1 - self.size.height // 2, animate=False)

    def toggle_comment(self) -> None:
        (first, _), (last, column) = sorted(self.selection)
        last -= last > first and column == 0
        lines = [self.document[row] for row in range(first, last + 1)]
        if all(line.lstrip().startswith("#") for line in lines if line.strip()):
            toggled = [re.sub(r"# ?", "", line, count=1) for line in lines]
        else:
            toggled = [f"# {line}" if line.strip() else line for line in lines]
        self.replace("\n".join(toggled), (first, 0), (last, len(lines[-1])))

    def edit(self, edit: Edit) -> EditResult:
        edit.text = for_display(normalised(edit.text).replace("\0", ""))
        in_one_line = edit.top[0] == edit.bottom[0] and "\n" not in edit.text
        if not in_one_line:
            self.problems = {}  # Their lines have moved. The next check brings them back.
        result = super().edit(edit)
        self._shown = from_display(self.text)
        one_letter = in_one_line and len(edit.text) + len(result.replaced_text) == 1
        run = (self.file, edit.top[0], bool(edit.text)) if one_letter else None
        self._report(self.file, self._shown, run)
        return result

    def update_suggestion(self) -> None:
        row, column = self.cursor_location
        line = self.document[row]
        typed = _TYPED.search(line[max(0, column - 80) : column])
        self.suggestion = ""
        in_rule = not self.is_grammar or len(line[:column].split()) > 1
        if typed and in_rule and "#" not in line[:column] and not line[column : column + 1].strip():
            at = bisect_left(self._completions, typed[0])
            nearby = self._completions[at : at + 50]
            matches = takewhile(lambda name: name.startswith(typed[0]), nearby)
            self.suggestion = printable(min(matches, key=len, default=typed[0])[len(typed[0]) :])
        self._suggested_at = self.cursor_location

    def on_text_area_selection_changed(self) -> None:
        if self.cursor_location != self._suggested_at:
            self.suggestion = ""

    def action_cursor_right(self, select: bool = False) -> None:
        self.suggestion = ""  # Only Tab completes: an arrow key should never change the text.
        super().action_cursor_right(select)

    def on_key(self, event: events.Key) -> None:
        if event.key == "tab" and self.suggestion and self.cursor_location == self._suggested_at:
            event.stop()
            event.prevent_default()
            self.insert(self.suggestion)

    def render_line(self, y: int) -> Strip:
        """Textual draws every row again at each key. Only the selected rows need that."""
        row, (first, last) = y + self.scroll_offset.y, sorted(self.selection)
        if (
            first[0] <= row <= last[0]
            or row >= self.document.line_count
            or row + 1 in self.problems
        ):
            return super().render_line(y)
        key = (row, self.document[row], self.scroll_offset.x, self.size, self.gutter_width)
        if key not in self._rows:
            self._rows[key] = super().render_line(y)
        return self._rows[key]

    def notify_style_update(self) -> None:
        self._rows.clear()
        super().notify_style_update()

    def get_line(self, line_index: int) -> Text:
        line = from_display(self.document.get_line(line_index))
        text = Text(printable(line), end="", no_wrap=True)
        if self.is_grammar and isinstance(parse_line(line), RuleLine):
            weight, lhs, *rhs = fields(line)
            text.stylize(style_of(self.app, "number"), weight.start, weight.end)
            text.stylize(
                style_of(self.app, "symbol") + style_of(self.app, "bold"), lhs.start, lhs.end
            )
            for field in rhs[:100]:
                is_symbol = field.text in self._symbols or VARIABLE.search(field.text)
                text.stylize(
                    style_of(self.app, "symbol" if is_symbol else "word"), field.start, field.end
                )
        if "#" in line:
            text.stylize(style_of(self.app, "dim") + Style(italic=True), line.index("#"))
        for problem in self.problems.get(line_index + 1, ()):
            start = max(0, problem.column - 1)
            end = start + problem.length if problem.column else len(line.partition("#")[0].rstrip())
            colour = style_of(self.app, "bad" if problem.severity == "error" else "warn")
            text.stylize(colour + _UNDERLINE, start, end)
        return text

    def _redraw(self) -> None:
        self.notify_style_update()
        self.refresh()
