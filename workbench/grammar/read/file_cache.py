"""Reads one grammar file. Of a file that was read before, only the changed lines are parsed."""

from bisect import bisect_left
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.read.lines import NumberedLine, parse_lines
from workbench.support.diffs import changed_lines
from workbench.support.limits import MAX_RULES

_MOST_REMEMBERED_FILES, _MOST_REMEMBERED_RULES = 16, 2 * MAX_RULES


class ParsedFile(NamedTuple):
    """What a file says without the rest of its folder."""

    name: str
    text: str
    plain: tuple[Rule, ...] = ()
    others: tuple[NumberedLine, ...] = ()
    passes_limit_at: int = 0
    """The line at which it has too many rules, if any. Such a file gives nothing."""


_recent: list[ParsedFile] = []
"""Newest first. Threads share it, so it is replaced and never changed."""


def read_file(name: str, text: str) -> ParsedFile:
    global _recent
    versions = [file for file in _recent if file.name == name]
    file = next((version for version in versions if version.text == text), None)
    if file is None:
        nearest = min(versions, key=partial(_characters_to_parse, text), default=None)
        file = _edited(nearest, text) if nearest else _read_whole(name, text)
    files = [file, *(other for other in _recent if other is not file)][:_MOST_REMEMBERED_FILES]
    totals = accumulate(len(each.plain) for each in files)
    _recent = files[: sum(total <= _MOST_REMEMBERED_RULES for total in totals)]
    return file


def _characters_to_parse(text: str, old: ParsedFile) -> int:
    start, _, end = changed_lines(old.text, text)
    return len(text) if old.passes_limit_at else end - start


def _read_whole(name: str, text: str, first: int = 1) -> ParsedFile:
    plain: list[Rule] = []
    others: list[NumberedLine] = []
    room = MAX_RULES
    for found in parse_lines(text, name, first):
        if isinstance(found, Rule):
            plain.append(found)
            room -= 1
        else:
            others.append(found)
            room -= _rules_in(found)
        if room < 0:
            number = found.line if isinstance(found, Rule) else found.number
            return ParsedFile(name, text, passes_limit_at=number)
    return ParsedFile(name, text, tuple(plain), tuple(others))


def _rules_in(line: NumberedLine) -> int:
    return len(line.parsed.expansions) if isinstance(line.parsed, RuleLine) else 0


def _edited(old: ParsedFile, text: str) -> ParsedFile:
    if old.passes_limit_at:
        return _read_whole(old.name, text)
    start, old_end, end = changed_lines(old.text, text)
    first = text.count("\n", 0, start) + 1
    after = first + old.text.count("\n", start, old_end) + 1
    shift = first + text.count("\n", start, end) + 1 - after
    changed = _read_whole(old.name, text[start:end], first)

    head, tail = (bisect_left(old.plain, n, key=attrgetter("line")) for n in (first, after))
    plain = old.plain[:head] + changed.plain + _moved(old.plain[tail:], shift)
    others = (
        *(line for line in old.others if line.number < first),
        *changed.others,
        *(NumberedLine(n + shift, line, parsed) for n, line, parsed in old.others if n >= after),
    )
    if changed.passes_limit_at or len(plain) + sum(map(_rules_in, others)) > MAX_RULES:
        return _read_whole(old.name, text)  # To find the line.
    return ParsedFile(old.name, text, plain, others)


def _moved(rules: tuple[Rule, ...], shift: int) -> tuple[Rule, ...]:
    if not shift:
        return rules
    new = tuple.__new__
    return tuple([new(Rule, (lhs, rhs, w, file, n + shift)) for lhs, rhs, w, file, n in rules])
