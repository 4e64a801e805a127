"""The one way in which two edits of a text are joined."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from workbench.support.diffs import lines_of

Side = Literal["both", "mine", "theirs"]
Lines = Sequence[str]


class Clash(NamedTuple):
    """What each side made of the same lines."""

    mine: Lines
    theirs: Lines


class Merge(NamedTuple):
    """The joined text, and the clashes that were settled in it."""

    text: str
    clashes: list[Clash]


class _Hunk(NamedTuple):
    begin: int
    end: int
    is_mine: bool
    lines: Lines


def merge(base: str, mine: str, theirs: str, keep: Side = "both") -> Merge:
    """Every change of both sides. `keep` decides only where both changed the same line."""
    if base in (mine, theirs) or mine == theirs:
        return Merge(theirs if base == mine else mine, [])
    old, own, other = map(lines_of, (base, mine, theirs))
    lines: list[str] = []
    clashes: list[Clash] = []
    for part in _line_by_line(old, own, other):
        if isinstance(part, Clash):
            clashes.append(part)
            lines += {"both": _union(*part), "mine": part.mine, "theirs": part.theirs}[keep]
        else:
            lines += part
    ends = [text.endswith("\n") or not text for text in (base, mine, theirs)]
    ending = "\n" if lines and ends[1 if ends[1] != ends[0] else 2] else ""
    return Merge("\n".join(_without_doubles(lines, old, own, other)) + ending, clashes)


def _line_by_line(base: Lines, mine: Lines, theirs: Lines) -> Iterator[Lines | Clash]:
    """Each line stands by itself, where diff3 would call neighbouring changes a conflict."""
    hunks = sorted([*_hunks(base, mine, is_mine=True), *_hunks(base, theirs, is_mine=False)])
    done = 0
    while hunks:
        group = [hunks.pop(0)]
        begin, end = group[0][:2]
        while hunks and (hunks[0].begin < end or hunks[0][:2] == (begin, end)):
            group.append(hunks.pop(0))
            end = max(end, group[-1].end)
        own, other = (
            [line for hunk in group if hunk.is_mine == side for line in hunk.lines]
            for side in (True, False)
        )
        changed = Counter(at for hunk in group for at in range(hunk.begin, hunk.end))
        same_line = any(sides > 1 and base[at].strip() for at, sides in changed.items())
        joined = _union(own, other)
        agree = own == other or (own and other and len(joined) == max(len(own), len(other)))
        yield base[done:begin]
        yield Clash(own, other) if same_line and not agree else joined
        done = end
    yield base[done:]


def _hunks(base: Lines, edited: Lines, *, is_mine: bool) -> Iterator[_Hunk]:
    for kind, begin, end, first, last in SequenceMatcher(None, base, edited).get_opcodes():
        if kind == "replace" and end - begin == last - first:
            for at, line in enumerate(edited[first:last], begin):
                yield _Hunk(at, at + 1, is_mine, [line])
        elif kind != "equal":
            yield _Hunk(begin, end, is_mine, edited[first:last])


def _union(mine: Lines, theirs: Lines) -> list[str]:
    """Theirs come first, so that a line still being typed stays last."""
    own = Counter(mine)
    extra = []
    for line in theirs:
        own[line] -= 1
        if own[line] < 0:
            extra.append(line)
    return [*extra, *mine]


def _without_doubles(lines: Lines, base: Lines, mine: Lines, theirs: Lines) -> Iterator[str]:
    """Wherever in the file: a rule that both added counts once, and a deleted one stays deleted."""
    old, own, other = (Counter(tuple(x.split()) for x in side) for side in (base, mine, theirs))
    allowed = (own | other) - ((old - own) | (old - other)) + ((old - own) & (old - other))
    for line in lines:
        fields = tuple(line.split())
        allowed[fields] -= 1
        if allowed[fields] >= 0 or not fields or fields[0].startswith("#"):
            yield line
