"""The text of one file, with highlighting, underlined problems and completion."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from operator import eq

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.strip import Strip
from textual.theme import Theme
from textual.widgets.text_area import DocumentNavigator, Edit, EditResult, Selection, TextAreaTheme

from workbench.grammar.model import RuleLine
from workbench.grammar.notation import BLANK
from workbench.grammar.parameters import VARIABLE
from workbench.grammar.read.lines import fields, parse_line
from workbench.support.errors import Problem
from workbench.support.files import normalised
from workbench.support.wording import printable
from workbench.tui.widgets.completion import Completion, complete
from workbench.tui.widgets.document import (
    TAB_WIDTH,
    MeasuredDocument,
    UnwrappedDocument,
    for_display,
    from_display,
)
from workbench.tui.widgets.line_keys import LineKeys
from workbench.tui.widgets.text import style_of

_UNDERLINE, _REVERSE = Style(underline=True), Style(reverse=True)
_BLAMED = "▲"


def _in_common(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _overlaid(strip: Strip, x: int, segment: Segment) -> Strip:
    parts = strip.crop(0, x), Strip([segment]), strip.crop(x + segment.cell_length)
    return Strip.join(parts).crop(0, strip.cell_length)


def _moved_row(old: list[str], new: list[str], row: int) -> int:
    from rapidfuzz.distance import Indel

    blocks = Indel.opcodes(old, new).as_list()
    kind, begin, _, first, _ = next(block for block in blocks if block[1] <= row < block[2])
    return first + (row - begin if kind == "equal" else 0)


class Editor(LineKeys):
    """A view of one buffer. It keeps no history of its own."""

    def __init__(
        self,
        file: str,
        text: str,
        report: Callable[[str, str, object], None],
        pasted: Callable[[str], None],
        *,
        is_grammar: bool,
    ) -> None:
        """`report` takes the file, its new text, and what makes edits one step of undo."""
        self.file, self.is_grammar, self._report = file, is_grammar, report
        self.problems: dict[int, list[Problem]] = {}
        self._shown, self._pasted = text, pasted
        self._rows = LRUCache[object, Strip](500)
        self._symbols: Collection[str] = ()
        self._completions: Sequence[str] = ()
        self._suggested_at = (0, 0)
        self._completion: Completion | None = None
        self._blamed: Collection[str] = ()
        self._lit: int | None = None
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
        self.wrapped_document = UnwrappedDocument(self.document)
        self.navigator = DocumentNavigator(self.wrapped_document)

    def on_mount(self) -> None:
        # The usual cursor line has a text colour too, which would hide the highlighting.
        for name, colour in (("dark", "#222b33"), ("light", "#d3d7dc")):
            self.register_theme(TextAreaTheme(name, cursor_line_style=Style(bgcolor=colour)))
        self.app.theme_changed_signal.subscribe(self, self._follow_theme)
        self._follow_theme(self.app.current_theme)

    def _follow_theme(self, theme: Theme) -> None:
        self.theme = "css" if theme.ansi else "dark" if theme.dark else "light"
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

    def blame(self, lines: Collection[str]) -> None:
        """By their text. The margin marks them."""
        if lines != self._blamed:
            self._blamed = lines
            self.refresh()

    def light(self, line: int | None) -> None:
        """Show a line, and leave the cursor where it is."""
        self._lit = line
        if line:
            top = line - 1 - self.size.height // 2
            self.scroll_to(y=top, animate=False, force=True, immediate=True)
        self.refresh()

    def on_focus(self) -> None:
        self.highlight_cursor_line = True

    def on_resize(self) -> None:
        if self.has_focus:
            self.call_after_refresh(self.scroll_cursor_visible)
        elif self._lit:  # A tab that has just been opened had no size to scroll by.
            self.call_after_refresh(lambda: self.light(self._lit))

    def on_blur(self) -> None:
        self.highlight_cursor_line = False
        self._set_completion(None)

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
        before, after = self.document[row][:column], self.document[row][column : column + 1]
        in_rule = not self.is_grammar or (len(before.split()) > 1 and before.lstrip()[0] != "?")
        wanted = in_rule and "#" not in before and not after.strip() and self.has_focus
        self._set_completion(complete(before, self._completions) if wanted else None)
        self._suggested_at = self.cursor_location

    def _set_completion(self, completion: Completion | None) -> None:
        if any(each and each.is_open for each in (self._completion, completion)):
            self.refresh()
        self._completion, self.suggestion = completion, completion.rest if completion else ""

    def on_text_area_selection_changed(self) -> None:
        if self.cursor_location != self._suggested_at:
            self._set_completion(None)

    def action_cursor_right(self, select: bool = False) -> None:
        self._set_completion(None)  # Only Tab completes: an arrow should never change the text.
        super().action_cursor_right(select)

    def select_next_blank(self) -> bool:
        """False if none follows the cursor."""
        row, column = max(self.selection)
        for number, line in enumerate(self.document.lines[row:], row):
            at = line.partition("#")[0].find(BLANK, column if number == row else 0)
            if at >= 0:
                self.selection = Selection((number, at), (number, at + len(BLANK)))
                return True
        return False

    def on_paste(self, event: events.Paste) -> None:
        self._pasted(event.text)

    def on_key(self, event: events.Key) -> None:
        menu = self._completion if self.cursor_location == self._suggested_at else None
        if menu and event.key == "tab" and menu.rest:
            self.insert(menu.rest)
        elif event.key == "tab" and self.is_grammar and self.select_next_blank():
            pass
        elif menu and menu.is_open and event.key in ("up", "down"):
            menu.chosen = (menu.chosen + (1 if event.key == "down" else -1)) % len(menu.names)
            self._set_completion(menu)
        else:
            return
        event.stop()
        event.prevent_default()

    def render_line(self, y: int) -> Strip:
        row, strip = y + self.scroll_offset.y, self._text_row(y)
        if row < self.document.line_count and self.document[row] in self._blamed:
            style = self.rich_style + style_of(self.app, "bad")
            strip = _overlaid(strip, self.gutter_width - 2, Segment(_BLAMED, style))
        if row + 1 == self._lit:
            strip = Strip(
                [Segment(strip.text, self.rich_style + style_of(self.app, "warn") + _REVERSE)]
            )
        if (menu := self._completion) and menu.is_open:
            cursor_y = self.cursor_location[0] - self.scroll_offset.y
            has_room = cursor_y + len(menu.names) < self.size.height
            at = y - cursor_y + (-1 if has_room or cursor_y < len(menu.names) else len(menu.names))
            if 0 <= at < len(menu.names):
                x = self.cursor_screen_offset.x - self.content_region.x - cell_len(menu.typed) - 1
                style = self.rich_style + style_of(
                    self.app, "symbol" if at == menu.chosen else "dim"
                )
                strip = _overlaid(strip, max(0, x), Segment(menu.rows()[at], style + _REVERSE))
        return strip

    def _text_row(self, y: int) -> Strip:
        """Textual draws every row again at each key. Only the selected rows need that."""
        row, (first, last) = y + self.scroll_offset.y, sorted(self.selection)
        is_selected = first[0] <= row <= last[0]
        if is_selected or row >= self.document.line_count or row + 1 in self.problems:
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
