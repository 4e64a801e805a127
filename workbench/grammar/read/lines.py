"""The lines of a grammar file. Plain ones are split on white space, and Lark reads the others."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.notation import (
    ARROWS,
    SYMBOL,
    TOO_LONG,
    looks_like_nltk,
    nltk_fault,
    terminal,
)
from workbench.support.errors import BadLine
from workbench.support.limits import MAX_RULE_LENGTH
from workbench.support.wording import shortened

_FALSE_ARROWS = ("-->", "=>", "==>", "::=", "–>", "—>", "⟶", "⇒")
FALSE_LINE_BREAKS = "\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
"""Python's `splitlines` breaks at these, and graders do not."""
_FALSE_LINE_BREAK = re.compile(f"[{FALSE_LINE_BREAKS}]")
_MARKS = (*ARROWS, *_FALSE_ARROWS, *FALSE_LINE_BREAKS)
"""A rule that holds none of these is plain."""
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
_MOST_FIELDS = MAX_RULE_LENGTH + 2
_FIELD = re.compile(r"\S+")
_SYMBOL = re.compile(SYMBOL)
_LEFT_SIDE = re.compile(terminal("LEFT_SIDE"))
_NUMBER = re.compile(terminal("WEIGHT"))


class Declaration(NamedTuple):
    """`?n = sg | pl`"""

    variable: str
    values: tuple[str, ...]


class Field(NamedTuple):
    """One word of a line, and where it stands."""

    text: str
    start: int
    end: int


class NumberedLine(NamedTuple):
    """A line that is neither blank nor a plain rule."""

    number: int
    text: str
    parsed: RuleLine | Declaration | BadLine


def _uncommented(line: str) -> str:
    code = line.partition("#")[0]
    # Joining files with `cat` leaves byte-order marks at the starts of lines.
    return " " + code[1:] if code.startswith("\ufeff") else code


def fields(line: str) -> list[Field]:
    """The weight, the left side and the right side's symbols, with their places in the line."""
    code = _uncommented(line)
    found = list(_FIELD.finditer(code))
    if len(found) > 2 and found[2][0] in ARROWS:
        found[2:] = _SYMBOL.finditer(code, found[2].end())
    return [Field(each[0], *each.span()) for each in found]


def parse_lines(text: str, file: str, first: int) -> Iterator[Rule | NumberedLine]:
    """The lines, numbered from `first`. Those that are evidently plain bypass `parse_line`."""
    has_marks = any(mark in text for mark in _MARKS)
    new = tuple.__new__  # Twice as fast as Rule().
    for number, line in enumerate(text.split("\n"), first):
        code = line.partition("#")[0] if "#" in line else line
        parts = code.split()
        if (
            2 <= len(parts) <= _MOST_FIELDS
            and (weight := read_weight(parts[0])) is not None
            and not (has_marks and _MARK.search(code))
        ):
            yield new(Rule, (intern(parts[1]), tuple(map(intern, parts[2:])), weight, file, number))
        elif parts and (parsed := parse_line(line)) is not None:
            if isinstance(parsed, RuleLine) and not parsed.arrow:
                yield Rule(parsed.lhs, parsed.expansions[0], parsed.weight, file, number)
            else:
                yield NumberedLine(number, line, parsed)


@lru_cache(maxsize=50_000)
def parse_line(line: str) -> RuleLine | Declaration | BadLine | None:
    """None stands for a blank line or a comment."""
    try:
        return _parse(_uncommented(line))
    except BadLine as fault:
        fault.meant += "".join(line.partition("#")[1:]) if fault.meant else ""
        fault.__context__ = None  # Or the cache would keep the parser's whole state alive.
        return fault.with_traceback(None)


def _parse(code: str) -> RuleLine | Declaration | None:
    parts = code.split()
    if not parts:
        return None
    if hidden := _FALSE_LINE_BREAK.search(code, code.index(parts[0]), len(code.rstrip())):
        message = (
            f"this is U+{ord(hidden[0]):04X}, which some editors show as a line break and graders "
            "do not. Replace it with Enter or a space."
        )
        raise BadLine(message, hidden.start())
    if parts[0].startswith("?"):
        from workbench.grammar.read.shorthand import variable_and_values

        return Declaration(*variable_and_values(code))
    weight = read_weight(parts[0])
    if weight is None:
        raise nltk_fault(code) if looks_like_nltk(code) else weight_fault(code)
    if len(parts) == 1:
        raise _fault(code, 0, "a weight needs a rule after it, as in: 1 NP Det Noun")
    if len(parts) > _MOST_FIELDS and parts[2] not in ARROWS:
        raise _fault(code, 2, TOO_LONG)
    if _MARK.search(code) and _attempts_an_arrow(parts):
        from workbench.grammar.read.shorthand import right_sides

        return RuleLine(weight, intern(parts[1]), right_sides(code), True)
    return RuleLine(weight, parts[1], (tuple(parts[2:]),), False)


def _attempts_an_arrow(parts: list[str]) -> bool:
    """Whether the line has an arrow, be it misplaced, misspelt or joined to a symbol."""
    return (
        any(arrow in parts for arrow in ARROWS)
        or (len(parts) > 2 and parts[2] in _FALSE_ARROWS)
        or not all(map(_LEFT_SIDE.fullmatch, parts[1:3]))
    )


def _fault(code: str, field: int, message: str) -> BadLine:
    found = list(_FIELD.finditer(code))[field]
    return BadLine(message, found.start(), len(found[0]))


@lru_cache(maxsize=4_096)
def read_weight(text: str) -> float | None:
    """None for what is no number, or one too large or too small for a float."""
    if not _NUMBER.fullmatch(text):
        return None
    weight = float(text)
    if 0 < weight < math.inf or not text.lower().partition("e")[0].strip("+0."):
        return weight
    return None


def weight_fault(code: str) -> BadLine:
    """Why the line's first field is no weight."""
    text, *others = code.split()
    rest, meant = shortened(" ".join(others)) or "NP Det Noun", ""
    if _NUMBER.fullmatch(text):
        cause = f"the weight {shortened(text)} is out of range. Use one such as 20 or 0.5"
    elif text[0] in "-−" and _NUMBER.fullmatch(text[1:]):
        cause = f"a weight cannot be negative. Write: {text[1:]} {rest}"
    elif text.lower().lstrip("+-") in ("inf", "infinity", "nan"):
        cause = f"a weight must be a finite number, as in: 1 {rest}"
    elif _NUMBER.fullmatch(text.replace(",", "")):
        cause = f"write the weight {text} without a comma, as in 0.5 or 1000"
    elif text.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        cause = "this line is left from a git merge. Keep the rules you want and delete the line."
    elif text[0].isdigit():
        cause = f"{shortened(text)} is not a number. Put a space after the weight: 1 NP Det Noun"
    else:
        cause = f"the weight is missing. Start the line with a number: 1 {shortened(code.strip())}"
        meant = f"1 {code.lstrip()}" if others else ""
    return BadLine(cause, code.index(text), len(text), meant=meant)
