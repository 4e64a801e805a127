"""A text for Textual's editor, in which a key costs the same however long the file is."""

from collections import Counter
from collections.abc import Iterable

from rich.cells import cell_len
from textual.geometry import Size
from textual.widgets.text_area import Document, EditResult, Location, WrappedDocument

from workbench.grammar.read.lines import FALSE_LINE_BREAKS

TAB_WIDTH = 8
# Textual would break the line at these, so each has a noncharacter that stands in for it.
_STAND_INS = {mark: chr(0xFDD0 + number) for number, mark in enumerate(FALSE_LINE_BREAKS)}


def for_display(text: str) -> str:
    for mark, stand_in in _STAND_INS.items():
        text = text.replace(mark, stand_in)
    return text


def from_display(text: str) -> str:
    for mark, stand_in in () if text.isascii() else _STAND_INS.items():
        text = text.replace(stand_in, mark)
    return text


def _widths(lines: Iterable[str]) -> Counter[int]:
    expanded = (line.expandtabs(TAB_WIDTH) for line in lines)
    return Counter(len(line) if line.isascii() else cell_len(line) for line in expanded)


class MeasuredDocument(Document):
    """Remembers its text and its width, which Textual asks for at every key and every row."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text: str | None = text
        self._widths = _widths(self.lines)

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "\n".join(self.lines)
        return self._text

    def get_size(self, tab_width: int) -> Size:
        return Size(max(self._widths, default=0), self.line_count)

    def replace_range(self, start: Location, end: Location, text: str) -> EditResult:
        (first, _), (last, _) = sorted((start, end))
        self._widths -= _widths(self.lines[first : last + 1])
        result = super().replace_range(start, end, text)
        self._widths += _widths(self.lines[first : result.end_location[0] + 1])
        self._text = None
        return result


class UnwrappedDocument(WrappedDocument):
    """Textual counts every line for each row that it draws, and lays all out at each resize."""

    _laid_out: str | None = None

    @property
    def height(self) -> int:
        return self.document.line_count

    def wrap(self, width: int, tab_width: int | None = None) -> None:
        if self.document.text is not self._laid_out:
            self._laid_out = self.document.text
            super().wrap(0, TAB_WIDTH)
