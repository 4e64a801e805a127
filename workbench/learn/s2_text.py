"""Puts generated rules into S2, for the repair and for the trained backoff alike."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from workbench.grammar.model import Rule
from workbench.grammar.writing import append_lines, format_rule, replace_lines
from workbench.learn.shares import backoff_share, with_share
from workbench.team.backoff import BACKOFF_FILE, BACKOFF_PREFIX, BACKOFF_SYMBOL
from workbench.team.folder import Team

_HEADING = "# cgw: "
_NEW_SHARE = 0.1


def _generated(rule: Rule) -> bool:
    return any(symbol.startswith(BACKOFF_PREFIX) for symbol in (rule.lhs, *rule.rhs))


def _backoff_file(team: Team) -> str:
    layout = team.layout
    if BACKOFF_FILE in layout.grammar_files:
        return BACKOFF_FILE
    if BACKOFF_SYMBOL in team.whole.by_lhs:
        return team.whole.by_lhs[BACKOFF_SYMBOL][0].file
    return layout.grammar_files[-1] if layout.fixed_files else BACKOFF_FILE


def write_backoff(
    team: Team, heading: Iterable[str], rules: Iterable[Rule], retired: Collection[Rule] = ()
) -> dict[str, str]:
    """New texts, with `rules` added and the start symbol leading to S2.

    Retired rules become comments. Those that cgw wrote are deleted, with their heading.
    """
    removed: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for rule in sorted(retired, key=lambda rule: (rule.file, rule.line)):
        line = team.lines[rule.file][rule.line - 1]
        removed[rule.file][rule.line] = [] if _generated(rule) else [f"# {line}"]
    for file in {rule.file for rule in retired if _generated(rule)}:
        numbered = enumerate(team.lines[file], 1)
        removed[file] |= {number: [] for number, line in numbered if line.startswith(_HEADING)}
    changes = {file: replace_lines(team.texts[file], lines) for file, lines in removed.items()}

    block = [_HEADING + line for line in heading]
    entries = team.backoff.entries
    if not any(rule.rhs == (BACKOFF_SYMBOL,) and rule not in retired for rule in entries):
        start = team.start
        if start == "S1" and not team.layout.start:  # S2 must stand beside S1, and not inside it.
            start, home = "START", team.whole.by_lhs["S1"][0].file
            changes[home] = append_lines(changes.get(home, team.texts[home]), ["", "1\tSTART\tS1"])
        block.append(format_rule(0, (start, (BACKOFF_SYMBOL,))))
    block += [format_rule(rule.weight, rule.production, digits=3) for rule in rules]
    file = _backoff_file(team)
    text = changes.get(file, team.texts.get(file, ""))
    gap = [""] if text.strip() and not text.endswith("\n\n") else []
    changes[file] = append_lines(text, [*gap, *block])
    edited = team.edited(changes)
    if not backoff_share(edited):
        changes |= with_share(edited, _NEW_SHARE)
    return changes


def trained_on(team: Team) -> int:
    """How many sentences the present S2 was trained on, or 0 if it was written by hand."""
    text = team.texts.get(_backoff_file(team), "")
    found = re.search(rf"^{_HEADING}.* trained on (\d{{1,9}}) sentences", text, re.MULTILINE)
    return int(found[1]) if found else 0
