"""Recognises NLTK's notation in a .gr file, by the terminals of nltk.lark."""

import re
from functools import cache

from workbench.grammar.problem import BadLine
from workbench.grammar.terminals import terminal

NLTK_NOTATION = "nltk-notation"
_MOST_SEARCHED = 2_000
"""Characters of a line. Each unclosed quote costs a search of all the rest."""


@cache
def _giveaway() -> re.Pattern[str]:
    start, arrow, word, probability = (
        terminal(name, "nltk.lark") for name in ("_START", "_ARROW", "WORD", "PROBABILITY")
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
