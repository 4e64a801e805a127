"""A diff cut down to what a reader needs: the new lines, and the renames in one line."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from workbench.grammar.notation import ARROWS, SYMBOL
from workbench.support.wording import counted, listed

_TOKEN = re.compile(rf"{SYMBOL}|\S")
_ROOM, _ROOM_IN_OTHER_FILES, _NAMED = 8, 3, 3

Renames = dict[int, tuple[str, str]]
"""The old and the new symbol, by place in the line. The left side is at 1."""


def brief_diff(diff: str, *, fold_renames: bool) -> list[str]:
    """The changed rule lines, with each file's name. What has no room is counted.

    A hint's renames stay in sight, since a line that only gains a variable is its point.
    """
    lines, shown = list[str](), _summed_up if fold_renames else _line_by_line
    for file, (added, removed) in _changed_rules(diff).items():
        if own := shown(added, removed, _ROOM_IN_OTHER_FILES if lines else _ROOM):
            lines += [f"{file}:", *own]
    return lines


def _line_by_line(added: Sequence[str], removed: Sequence[str], room: int) -> list[str]:
    """Less those that only gain or lose an arrow."""
    new, old = ({line.replace(" -> ", " "): line for line in side} for side in (added, removed))
    lines = [f"+ {new[rule]}" for rule in new if rule not in old]
    lines += [f"- {old[rule]}" for rule in old if rule not in new]
    return [*lines[:room], *_more(len(lines) - room)]


def _more(unseen: int) -> list[str]:
    return [f"  and {counted(unseen, 'more line')}"] if unseen > 0 else []


def _changed_rules(diff: str) -> dict[str, tuple[list[str], list[str]]]:
    """Each file's added and removed lines, without comments or lines that only moved."""
    by_file = dict[str, tuple[list[str], list[str]]]()
    for line in diff.split("\n"):
        if line.startswith("+++ "):
            own = by_file.setdefault(line[4:], ([], []))
        elif line[:1] in ("+", "-") and line[:4] != "--- " and line[1:].partition("#")[0].strip():
            own[line[0] == "-"].append(" ".join(line[1:].split()))
    return {
        file: ([x for x in added if x not in removed], [x for x in removed if x not in added])
        for file, (added, removed) in by_file.items()
    }


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line.partition("#")[0]) if token not in ARROWS]


def _paired(added: Sequence[str], removed: Sequence[str]) -> dict[str, tuple[str, Renames]]:
    """For each added line that is a removed one with other names: that line, and the names."""
    alike, known = defaultdict(list), set[str]()
    for line in removed:
        tokens = _tokens(line)
        alike[tokens[0], *(token[0] for token in tokens)].append((line, tokens))
        known.update(tokens)
    pairs = {}
    for line in added:
        new = _tokens(line)
        for old_line, old in alike[new[0], *(token[0] for token in new)]:
            renames = {at: (a, b) for at, (a, b) in enumerate(zip(old, new, strict=True)) if a != b}
            if renames and all(_is_renamed(a, b, known) for a, b in renames.values()):
                pairs[line] = old_line, renames
                break
    return pairs


def _is_renamed(old: str, new: str, known: set[str]) -> bool:
    """A new symbol begins with the first word of the old one, as NP[sg] and NPAfterVerb do."""
    stem = re.match(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z\[\]]*", old)
    return new not in known and new.startswith(stem[0] if stem else old)


def _summed_up(added: Sequence[str], removed: Sequence[str], room: int) -> list[str]:
    pairs = _paired(added, removed)
    replaced = {old for old, _ in pairs.values()}
    new = [f"+ {line}" for line in added if line not in pairs]
    gone = [f"- {line}" for line in removed if line not in replaced]
    # A rule that asks for a narrower symbol is the point of a fix. The rest only pass it on.
    asking = [line for line, (_, renames) in pairs.items() if 1 not in renames]
    asking.sort(key=lambda line: -len(pairs[line][1]))
    passing = [line for line, (_, renames) in pairs.items() if 1 in renames and len(renames) > 1]
    shown = [*new, *(f"+ {line}" for line in asking), *gone][:room]
    shown += [f"+ {line}" for line in passing[: min(2, room - len(shown))]]
    more = _more(len({*new, *gone} - set(shown)))
    hidden = [renames for line, (_, renames) in pairs.items() if f"+ {line}" not in shown]
    return [*shown, *more, *_renames_line(hidden)]


def _renames_line(lines: Sequence[Renames]) -> list[str]:
    uses = Counter(
        (old, re.sub(r"\[.*]", "[…]", new)) for renames in lines for old, new in renames.values()
    )
    names = listed([f"{old} to {new}" for (old, new), _ in uses.most_common()], _NAMED)
    return [f"  and renames, in {counted(len(lines), 'line')}: {names}"] if lines else []
