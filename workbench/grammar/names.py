"""Which names a symbol may have, and names for new symbols."""

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import chain, count, takewhile

from workbench.grammar.lines import RuleLine, parse_line


def is_valid_symbol(name: str, *, shorthand: bool = True) -> bool:
    """Whether a rule line reads `name` back as that one symbol, wherever it stands.

    Without `shorthand`, only plain lines are asked, so that `(` and `e` pass.
    """
    lines = [f"1 {name} {name}", *([f"1 {name} -> {name}"] if shorthand else [])]
    return all(
        isinstance(parsed, RuleLine) and (parsed.lhs, parsed.expansions) == (name, ((name,),))
        for parsed in map(parse_line, lines)
    )


def fresh_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}{number}" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name not in taken)


def name_for_word(word: str) -> str:
    """Letters and digits that stand for a word, such as FullStop for `.`"""
    return "".join(
        c if c.isascii() and c.isalnum() else re.sub(r"\W", "", unicodedata.name(c, "x").title())
        for c in word
    )


def common_start(names: Iterable[str]) -> str:
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in same)
