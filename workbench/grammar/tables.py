"""Rows of cells as aligned lines of text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from workbench.grammar.wording import printable


def table_lines(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """A heading that starts with > is aligned right."""
    table = [[printable(cell) for cell in row] for row in rows]
    titles = [printable(heading.removeprefix(">")) for heading in headings]
    widths = [max(map(cell_len, column)) for column in zip(titles, *table, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = []
        for cell, width, heading in zip(cells, widths, headings, strict=True):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if heading.startswith(">") else cell + padding)
        return "  ".join(padded).rstrip()

    return [line(titles), *map(line, table)]
