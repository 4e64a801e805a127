"""Where two texts differ."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain

_LINE_NUMBER = re.compile(r"(?<=[-+])\d+")


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def diff_texts(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """A unified diff of the files in `after`."""
    diffs = (_diff(name, before.get(name, ""), text) for name, text in after.items())
    return "\n".join(chain.from_iterable(diffs))


def _diff(name: str, old: str, new: str) -> Iterator[str]:
    """difflib is slow on a long file, so it sees only the changed lines and their neighbours."""
    start, _, end = changed_lines(old, new)
    head, tail = max(0, new.count("\n", 0, start) - 1), max(0, new.count("\n", end) - 2)
    sides = (lines[head : len(lines) - tail] for lines in map(lines_of, (old, new)))
    for line in difflib.unified_diff(next(sides), next(sides), name, name, n=1, lineterm=""):
        is_heading = line.startswith("@@")
        yield _LINE_NUMBER.sub(lambda n: str(int(n[0]) + head), line) if is_heading else line


def changed_lines(old: str, new: str) -> tuple[int, int, int]:
    """Where the lines that differ start, and where they end in the old text and in the new."""
    shorter = min(len(old), len(new))
    head = _agreement(shorter, lambda a, b: old[a:b] == new[a:b])
    tail = _agreement(
        shorter - head,
        lambda a, b: old[len(old) - b : len(old) - a] == new[len(new) - b : len(new) - a],
    )
    line_break = new.find("\n", len(new) - tail)
    end = len(new) if line_break < 0 else line_break
    return new.rfind("\n", 0, head) + 1, end + len(old) - len(new), end


def _agreement(most: int, same_between: Callable[[int, int], bool]) -> int:
    """How many characters two texts share. Halving lets whole slices be compared at once."""
    known = 0
    while known < most:
        middle = (known + most + 1) // 2
        if same_between(known, middle):
            known = middle
        else:
            most = middle - 1
    return known
