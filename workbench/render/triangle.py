"""Lays out the CKY triangle: row i and column j hold the phrases from position i to position j."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len, set_cell_size

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span
from workbench.render.text import cut, junction
from workbench.support.wording import printable

RowPiece = tuple[str, Span | None]
"""Some text in a row, and the cell that it is in."""

_NARROWEST = 7


class Triangle:
    """A cell lists symbols, each with a figure. To fit the width, the figures go first."""

    def __init__(
        self,
        words: Words,
        cells: Mapping[Span, Sequence[tuple[str, str]]],
        width: int,
        depth: int,
        *,
        ruled: bool,
    ) -> None:
        self._size = size = len(words)
        self._margin = len(str(size)) + 1
        headings = {end: printable(f"{end} {word}") for end, word in enumerate(words, 1)}
        room = width - self._margin - size - 1
        for figures in (True, False):
            texts = {span: _cell_lines(own, depth, figures) for span, own in cells.items()}
            self._widths = {
                end: max(map(cell_len, [heading, *(t for b in range(end) for t in texts[b, end])]))
                for end, heading in headings.items()
            }
            if sum(self._widths.values()) <= room:
                break
        widest = max(self._widths.values())
        while widest > _NARROWEST and sum(self._widths.values()) > room:
            widest -= 1
            self._widths = {end: min(own, widest) for end, own in self._widths.items()}

        top = "".join(f" {self._padded(heading, end)}" for end, heading in headings.items())
        self.rows: list[list[RowPiece]] = [[(" " * self._margin + top, None)]]
        for begin in range(size):
            self.rows += [self._rule(begin)] if ruled else []
            ends = range(begin + 1, size + 1)
            for line in range(max(1, *(len(texts[begin, end]) for end in ends))):
                row: list[RowPiece] = [(self._lead(begin, "" if line else str(begin)) + "│", None)]
                for end in ends:
                    text = "".join(texts[begin, end][line : line + 1])
                    row += (self._padded(text, end), (begin, end)), ("│", None)
                self.rows.append(row)
        self.rows += [self._rule(size)] if ruled else []

    def lines(self) -> list[str]:
        return ["".join(text for text, _ in row).rstrip() for row in self.rows]

    def _padded(self, text: str, end: int) -> str:
        return set_cell_size(cut(text, self._widths[end]), self._widths[end])

    def _lead(self, begin: int, label: str) -> str:
        """The room to the left of a row's first cell, with the row's number at its end."""
        skipped = sum(self._widths[end] + 1 for end in range(1, begin + 1))
        return f"{label} ".rjust(self._margin + skipped)

    def _rule(self, row: int) -> list[RowPiece]:
        """The line over a row. It also closes the first cell of the row above."""
        first, size = max(0, row - 1), self._size
        text = self._lead(first, "")
        for at in range(first, size + 1):
            text += junction(
                up=row > 0, down=row <= at and row < size, left=at > first, right=at < size
            )
            text += "─" * self._widths.get(at + 1, 0)
        return [(text, None)]


def _cell_lines(entries: Sequence[tuple[str, str]], depth: int, figures: bool) -> list[str]:
    lines = [printable(" ".join(entry) if figures else entry[0]) for entry in entries[:depth]]
    if len(entries) <= depth:
        return lines
    if depth == 1:
        return [f"{lines[0]} +{len(entries) - 1}"]
    return [*lines[:-1], f"+{len(entries) - depth + 1} more"]
