"""Edits to grammar text that keep comments, order and alignment."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.grammar.lines import RuleLine, fields, parse_line
from workbench.grammar.model import Production
from workbench.grammar.names import is_valid_symbol
from workbench.grammar.problem import LineEdit
from workbench.grammar.terminals import ARROWS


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


def append_lines(text: str, lines: Iterable[str]) -> str:
    separator = "\n" if text and not text.endswith("\n") else ""
    return text + separator + "".join(line + "\n" for line in lines)
