"""One line of a grammar file. Results are cached by the line's text, so an edit costs one line."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from workbench.grammar import shorthand
from workbench.grammar.limits import MAX_RULE_LENGTH
from workbench.grammar.problem import BadLine
from workbench.grammar.wording import shortened

ARROWS = ("->", "→")
_FALSE_ARROWS = ("-->", "=>", "==>", "::=", "–>", "—>", "⟶", "⇒")
_NUMBER = re.compile(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
FALSE_LINE_BREAKS = "\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
"""Python's `splitlines` breaks at these, and graders do not."""
_FALSE_LINE_BREAK = re.compile(f"[{FALSE_LINE_BREAKS}]")
_TOO_LONG = (
    f"this right side passes the limit of {MAX_RULE_LENGTH:,} symbols. Are line breaks missing? "
    "Write one rule a line."
)
NLTK_NOTATION = "nltk-notation"
_NLTK_LINE = re.compile(
    # With no weight, a quoted word gives it away. After a weight, only a probability does.
    r"""\s*(%\s*start\s|[^\W\d]\S*\s*(->|→)(.*[\s|])?('[^']+'|"[^"]+"|‘[^’]+’)(?![^\s|\[])"""
    r"|(\S+\s+)?[^\s>]+\s*(->|→).*\s\[\d*\.?\d+\]\s*$)"
)
_FIELD = re.compile(r"\S+")
_SHORTHAND_SYMBOL = re.compile(shorthand.SYMBOL)
_DECLARATION = re.compile(r"\s*(\?[^\W\d]\w*)\s*=(.*)")
_VALUE = re.compile(r"[^\s(){}|\[\],?]+")
_SPACE_IN_BRACKETS = re.compile(r"\w\[[^\s\]]*\s[^\[\]]*\]")


class RuleLine(NamedTuple):
    """A line that gives rules, with its shorthand expanded but not its variables."""

    weight: float
    lhs: str
    expansions: tuple[tuple[str, ...], ...]
    arrow: bool


class Declaration(NamedTuple):
    """`?n = sg | pl`"""

    variable: str
    values: tuple[str, ...]


class Field(NamedTuple):
    """One word of a line, and where it stands."""

    text: str
    start: int
    end: int


def _uncommented(line: str) -> str:
    code = line.partition("#")[0]
    # Joining files with `cat` leaves byte-order marks at the starts of lines.
    return " " + code[1:] if code.startswith("\ufeff") else code


def fields(line: str) -> list[Field]:
    """The weight, the left side and the right side's symbols, with their places in the line."""
    code = _uncommented(line)
    found = list(_FIELD.finditer(code))
    if len(found) > 2 and found[2][0] in ARROWS:
        found[2:] = _SHORTHAND_SYMBOL.finditer(code, found[2].end())
    return [Field(each[0], *each.span()) for each in found]


@lru_cache(maxsize=200_000)
def parse_line(line: str) -> RuleLine | Declaration | BadLine | None:
    """None stands for a blank line or a comment."""
    try:
        return _parse(_uncommented(line))
    except BadLine as fault:
        fault.meant += "".join(line.partition("#")[1:]) if fault.meant else ""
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
        return _declaration(code)
    if (not parts[0][0].isdigit() or parts[-1][0] == "[") and _NLTK_LINE.match(code):
        message = (
            "this line is in NLTK's notation. Here the weight comes first and words have no "
            "quotes, as in: 0.75 N owls   For a whole grammar, run: cgw import FILE NEW-FOLDER"
        )
        raise BadLine(message, code.index(parts[0]), len(code.strip()), NLTK_NOTATION)
    weight = _weight(parts, code)
    if len(parts) == 1:
        raise _fault(code, 0, "a weight needs a rule after it, as in: 1 NP Det Noun")
    if len(parts) - 2 > MAX_RULE_LENGTH and parts[2] not in ARROWS:
        raise _fault(code, 2, _TOO_LONG)
    arrow = len(parts) > 2 and parts[2] in ARROWS
    if ">" in code or "::=" in code or not code.isascii():
        _check_arrows(parts, code, arrow)
    if not arrow:
        return RuleLine(weight, parts[1], (tuple(parts[2:]),), False)
    if spaced := _SPACE_IN_BRACKETS.search(code):
        message = "leave out the spaces inside [ ], as in: NP[sg,subj]"
        raise BadLine(message, spaced.start() + 1, len(spaced[0]) - 1)
    after_arrow = list(_FIELD.finditer(code))[2].end()
    expansions = tuple(shorthand.expand(code, after_arrow))
    if max(map(len, expansions)) > MAX_RULE_LENGTH:
        raise _fault(code, 3, _TOO_LONG)
    return RuleLine(weight, parts[1], expansions, True)


def _fault(code: str, field: int, message: str) -> BadLine:
    found = list(_FIELD.finditer(code))[field]
    return BadLine(message, found.start(), len(found[0]))


def _weight(parts: list[str], code: str) -> float:
    text = parts[0]
    if number := _NUMBER.fullmatch(text):
        weight = float(text)
        if math.isinf(weight) or (weight == 0 and number[1].strip("0.")):
            message = f"the weight {shortened(text)} is out of range. Use one such as 20 or 0.5"
            raise _fault(code, 0, message)
        return weight
    rest = shortened(" ".join(parts[1:])) or "NP Det Noun"
    if text[0] in "-−" and _NUMBER.fullmatch(text[1:]):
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
        meant = f"1 {code.lstrip()}" if parts[1:] else ""
        raise BadLine(cause, code.index(text), len(text), meant=meant)
    raise _fault(code, 0, cause)


def _check_arrows(parts: list[str], code: str, arrow: bool) -> None:
    for position, part in enumerate(parts):
        if arrow and position == 2:
            continue
        # Treebank symbols such as NP|<DT--RRB-> hold an arrow by chance.
        glued = position in (1, 2) and "<" not in part and any(each in part for each in ARROWS)
        if part in ARROWS or glued or (position == 2 and part in _FALSE_ARROWS):
            raise _fault(
                code,
                position,
                "an arrow is written ->, once, after the left side and with a space on each side, "
                "as in: 1 NP -> Det Noun",
            )


def _declaration(code: str) -> Declaration:
    found = _DECLARATION.fullmatch(code)
    values = [value.strip() for value in found[2].split("|")] if found else []
    if not found or not all(map(_VALUE.fullmatch, values)):
        raise _fault(code, 0, "a variable is declared with its values, as in: ?n = sg | pl")
    return Declaration(found[1], tuple(dict.fromkeys(values)))
