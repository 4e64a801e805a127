"""Keeps the columns of a grammar file straight after an edit."""

from itertools import groupby

from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.terminals import ARROWS

_FURTHEST_COMMENT = 48


def realigned(old: str, new: str) -> str:
    """`new`, with the columns set again in each changed paragraph that is laid out in spaces."""
    if "  " not in old and "  " not in new:
        return new
    known, lines = set(old.split("\n")), []
    spaced = sum(map(_is_padded, known))
    padded = bool(spaced) and 2 * spaced > sum(line[:1].isdigit() for line in known)
    for _, run in groupby(new.split("\n"), lambda line: bool(line.strip())):
        paragraph = list(run)
        lines += paragraph if known.issuperset(paragraph) else _in_columns(paragraph, padded)
    return "\n".join(lines)


def _is_padded(line: str) -> bool:
    return "  " in line and line[:1].isdigit() and "  " in line.partition("#")[0].strip()


def _in_columns(paragraph: list[str], padded: bool) -> list[str]:
    if not padded and not any(map(_is_padded, paragraph)):
        return paragraph
    rules = {at: x for at, x in enumerate(paragraph) if isinstance(parse_line(x), RuleLine)}
    padded = bool(rules) and (padded or any(map(_is_padded, rules.values())))
    if not padded or any("\t" in line or line[0].isspace() for line in rules.values()):
        return paragraph
    rows = {at: _cells(line) for at, line in rules.items()}
    places = [fields(line) for line in rules.values()]
    first = max(min(each[1].start for each in places), *(len(row[0]) + 2 for row in rows.values()))
    second = max(len(row[1]) for row in rows.values()) + 1
    # Columns that are straight already stay where they are, however wide.
    second = max(second, min((x[2].start - x[1].start - 1 for x in places if x[2:]), default=0))
    codes = {
        at: f"{weight:{first}}{lhs:{second}}{'' if rhs.startswith(ARROWS) else ' '}{rhs}".rstrip()
        for at, (weight, lhs, rhs, _) in rows.items()
    }
    lengths = (len(codes[at]) for at, row in rows.items() if row[3])
    third = max((length for length in lengths if length < _FURTHEST_COMMENT), default=1)
    done = {
        at: f"{codes[at]:{third}}  {row[3]}" if row[3] else codes[at] for at, row in rows.items()
    }
    return [done.get(at, line) for at, line in enumerate(paragraph)]


def _cells(line: str) -> tuple[str, str, str, str]:
    code, mark, comment = line.partition("#")
    weight, lhs, *rest = code.split(maxsplit=2)
    return weight, lhs, "".join(rest).strip(), mark + comment
