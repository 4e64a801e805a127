"""Joins two edits of one text, where they touch different lines."""

from difflib import SequenceMatcher
from itertools import pairwise


def _edits(base: list[str], text: str) -> set[tuple[int, int, tuple[str, ...]]]:
    lines = text.split("\n")
    steps = SequenceMatcher(None, base, lines).get_opcodes()
    return {(begin, end, tuple(lines[a:b])) for kind, begin, end, a, b in steps if kind != "equal"}


def merged(base: str, mine: str, theirs: str) -> str | None:
    """None where both changed the same line. Lines that both added at one place are all kept."""
    lines = base.split("\n")
    edits = sorted(_edits(lines, mine) | _edits(lines, theirs))
    if any(earlier[1] > later[0] for earlier, later in pairwise(edits)):
        return None
    for begin, end, replacement in reversed(edits):
        lines[begin:end] = replacement
    return "\n".join(lines)
