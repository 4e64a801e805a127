"""Rules as text: their names, their lines, and the columns that those keep."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from workbench.grammar.model import Production, RuleLine
from workbench.grammar.notation import ARROWS
from workbench.grammar.read.lines import fields, parse_line
from workbench.support.errors import LineEdit

_FURTHEST_COMMENT, _WIDEST_CHOICE = 48, 56


def format_weight(weight: float, digits: int = 4) -> str:
    """A short weight that is 0 only if the weight is."""
    return str(round(weight)) if 10**digits - 0.5 <= weight < 1e15 else f"{weight:.{digits}g}"


def format_rule(
    weight: float | str, production: Production, like: str = "", digits: int = 4
) -> str:
    """One rule's line, in the columns and the arrow style of the line `like`, if any."""
    lhs, rhs = production
    return format_line(weight, lhs, " ".join(rhs), like, arrow=False, digits=digits)


def format_line(
    weight: float | str, lhs: str, rhs: str, like: str, *, arrow: bool, digits: int = 4
) -> str:
    """`arrow` says that the right side needs one. Otherwise it has one if `like` has."""
    number = weight if isinstance(weight, str) else format_weight(weight, digits)
    model, parsed = fields(like), parse_line(like)
    follows_habit = isinstance(parsed, RuleLine) and parsed.arrow and bool(rhs)
    if arrow or (follows_habit and all(map(is_valid_symbol, rhs.split()))):
        rhs = f"{ARROWS[0]} {rhs or 'e'}"
    if not isinstance(parsed, RuleLine) or len(model) < 3:
        return f"{number}\t{lhs}\t{rhs}".rstrip()
    after_lhs = like[model[1].end :]
    gap = after_lhs[: len(after_lhs) - len(after_lhs.lstrip())]
    return (
        like[: model[0].start]
        + _padded(number, model[0].text, like[model[0].end : model[1].start])
        + _padded(lhs, model[1].text, gap)
        + rhs
    ).rstrip()


def as_choices(sides: Iterable[str]) -> list[tuple[str, int]]:
    """Right sides joined in braces, as many to a line as fit, and the number in each line."""
    rows: list[list[str]] = []
    for side in sides:
        if not rows or len(" | ".join([*rows[-1], side])) > _WIDEST_CHOICE:
            rows.append([])
        rows[-1].append(side)
    return [(f"{{{' | '.join(row)}}}" if row[1:] else row[0], len(row)) for row in rows]


def in_shorthand(sides: Sequence[tuple[str, ...]]) -> str:
    """Several right sides as one, with what they share written once."""
    if len(sides := list(dict.fromkeys(sides))) == 1:
        return " ".join(sides[0])
    for token in (t for t in sides[0] if all(t in rhs for rhs in sides)):
        cuts = [(rhs[: rhs.index(token)], rhs[rhs.index(token) + 1 :]) for rhs in sides]
        before, after = zip(*cuts, strict=True)
        if len(set(before)) * len(set(after)) == len(sides):
            return f"{in_shorthand(before)} {token} {in_shorthand(after)}".strip()
    if all(sides) and len({rhs[-1] for rhs in sides}) == 1:
        return f"{in_shorthand([rhs[:-1] for rhs in sides])} {sides[0][-1]}"
    if () in sides:
        return f"({in_shorthand([*filter(None, sides)])})"
    firsts = dict.fromkeys(rhs[0] for rhs in sides)
    for first in firsts:
        rests, others = [r[1:] for r in sides if r[0] == first], [r for r in sides if r[0] != first]
        if set(rests) == set(others):
            return f"({first}) {in_shorthand(rests)}"
    return "{" + " | ".join(in_shorthand([r for r in sides if r[0] == t]) for t in firsts) + "}"


def _padded(new: str, old: str, gap: str) -> str:
    """`new` in the place of `old`, with the next column left where it was if there is room."""
    if gap.strip(" ") or len(gap) == 1:
        return new + gap
    return new + " " * max(1, len(old) + len(gap) - len(new))


def with_weight(line: str, weight: float, digits: int = 4) -> str:
    old, lhs = fields(line)[:2]
    number = _padded(format_weight(weight, digits), old.text, line[old.end : lhs.start])
    return line[: old.start] + number + line[lhs.start :]


def replace_lines(text: str, replacements: Mapping[int, Sequence[str]]) -> str:
    """Put any number of lines, none included, in the place of each numbered line."""
    numbered = enumerate(text.split("\n"), 1)
    return "\n".join(new for number, old in numbered for new in replacements.get(number, [old]))


def edited_texts(texts: Mapping[str, str], edits: Iterable[LineEdit]) -> dict[str, str]:
    """The texts that the edits change."""
    by_file: dict[str, dict[int, Sequence[str]]] = {}
    for file, number, lines in edits:
        by_file.setdefault(file, {})[number] = lines
    return {file: replace_lines(texts[file], lines) for file, lines in by_file.items()}


def with_names(line: str, names: Mapping[str, str], *, left_side_only: bool = False) -> str:
    """A rule's line with whole symbols replaced, and all else as it is."""
    for field in reversed(fields(line)[1 : 2 if left_side_only else None]):
        line = line[: field.start] + names.get(field.text, field.text) + line[field.end :]
    return line


def append_lines(text: str, lines: Iterable[str]) -> str:
    separator = "\n" if text and not text.endswith("\n") else ""
    return text + separator + "".join(line + "\n" for line in lines)


def is_valid_symbol(name: str, *, shorthand: bool = True) -> bool:
    """Whether a rule line reads `name` back as that one symbol, wherever it stands.

    Without `shorthand`, only plain lines are asked, so that `(` and `e` pass.
    """
    lines = [f"1 {name} {name}", *([f"1 {name} -> {name}"] if shorthand else [])]
    return all(
        isinstance(parsed, RuleLine) and (parsed.lhs, parsed.expansions) == (name, ((name,),))
        for parsed in map(parse_line, lines)
    )


def name_for_word(word: str) -> str:
    """Letters and digits that stand for a word, such as FullStop for `.`"""
    return "".join(
        c if c.isascii() and c.isalnum() else re.sub(r"\W", "", unicodedata.name(c, "x").title())
        for c in word
    )


def realigned(old: str, new: str) -> str:
    """`new`, with the columns set again in each changed paragraph that is laid out in spaces."""
    if "  " not in old and "  " not in new:
        return new
    known, lines = set(old.split("\n")), []
    spaced = sum(map(_is_padded, known))
    padded = bool(spaced) and 2 * spaced > sum(line[:1].isdigit() for line in known)
    for _, run in groupby(new.split("\n"), lambda line: bool(line.strip())):
        paragraph = list(run)
        stays = known.issuperset(paragraph) or _is_ragged(known.intersection(paragraph))
        lines += paragraph if stays else _in_columns(paragraph, padded)
    return "\n".join(lines)


def _is_ragged(lines: Iterable[str]) -> bool:
    """Whether one fixed gap follows each left side, however long, so that there are no columns."""
    rules = [own for line in lines if line[:1].isdigit() and (own := fields(line))[2:]]
    gaps, widths = {x[2].start - x[1].end for x in rules}, {len(x[1].text) for x in rules}
    return len(gaps) == 1 and len(widths) > 1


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
