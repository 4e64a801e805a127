"""The terminals of both notations as regular expressions, for code that must not load Lark."""

import re
from functools import cache
from pathlib import Path

from workbench.support.errors import BadLine
from workbench.support.limits import MAX_RULE_LENGTH

_SHORTHAND_GRAMMAR, NLTK_GRAMMAR = "read/shorthand.lark", "nltk/nltk.lark"
_DEFINITION = re.compile(r"^(_?[A-Z][A-Z_]*)(?:\.\d)?: (.+)", re.MULTILINE)
_PIECE = re.compile(r'/(?P<regex>(?:\\.|[^/\\])+)/|"(?P<text>[^"]+)"|(?P<name>\w+)|\|')
NLTK_NOTATION = "nltk-notation"
BLANK = "___"
"""In the shape of a rule, a place for the team to fill in."""
_MOST_SEARCHED = 2_000
"""Characters of a line. Each unclosed quote costs a search of all the rest."""
TOO_LONG = (
    f"this right side passes the limit of {MAX_RULE_LENGTH:,} symbols. Are line breaks missing? "
    "Write one rule a line."
)


@cache
def _definitions(file: str) -> dict[str, str]:
    return dict(_DEFINITION.findall((Path(__file__).parent / file).read_text("utf-8")))


def terminal(name: str, file: str = _SHORTHAND_GRAMMAR) -> str:
    """Its definition is one line of regexes, strings without escapes, terminals and `|`."""

    def pattern(piece: re.Match[str]) -> str:
        if piece["regex"]:
            return f"(?:{piece['regex']})"
        if piece["name"]:
            return terminal(piece["name"], file)
        return re.escape(piece["text"]) if piece["text"] else "|"

    return f"(?:{''.join(map(pattern, _PIECE.finditer(_definitions(file)[name])))})"


ARROWS = tuple(re.findall(r'"(.+?)"', _definitions(_SHORTHAND_GRAMMAR)["ARROW_SIGN"]))
SYMBOL = terminal("SYMBOL")


@cache
def _giveaway() -> re.Pattern[str]:
    start, arrow, word, probability = (
        terminal(name, NLTK_GRAMMAR) for name in ("_START", "_ARROW", "WORD", "PROBABILITY")
    )
    # A pair of quotes with nothing in it is a treebank's punctuation.
    mark = rf"""(?!''|"")(?:{word}|{probability})(?![^\s|\[])"""
    return re.compile(rf"\s*(?:{start}|(?>\S+?\s*{arrow})(?:.*?[\s|])?{mark})")


def looks_like_nltk(code: str) -> bool:
    """For a line with no weight: `%start`, or a quoted word or a probability after an arrow."""
    return bool(_giveaway().match(code, 0, _MOST_SEARCHED))


def nltk_fault(code: str) -> BadLine:
    message = (
        "this line is in NLTK's notation. Here the weight comes first and words have no "
        "quotes, as in: 0.75 N owls   For a whole grammar, run: cgw import FILE NEW-FOLDER"
    )
    return BadLine(message, len(code) - len(code.lstrip()), len(code.strip()), NLTK_NOTATION)
