"""The right side of an arrow line: `( )` is optional, `{ | }` is a choice and `e` is empty."""

import itertools
import math
import re
from functools import cache
from typing import TYPE_CHECKING

from workbench.grammar.limits import MAX_NESTING, MAX_RULE_SYMBOLS, MAX_RULES
from workbench.grammar.problem import BadLine

if TYPE_CHECKING:
    from lark import Lark, ParseTree

SYMBOL = r"[^\s(){}|]+"
EXAMPLE = "1 NP -> {Det | Poss} (Adj) Noun"
_CLOSER = {"(": ")", "{": "}"}

Expansions = list[tuple[str, ...]]


@cache
def _parser() -> "Lark":
    from lark import Lark  # Imported late: most folders have no arrow lines.

    return Lark(
        rf"""
        sequence: (symbol | optional | choice)*
        optional: "(" sequence ("|" sequence)* ")"
        choice: "{{" sequence ("|" sequence)* "}}"
        symbol: /{SYMBOL}/
        %ignore /\s+/
        """,
        start="sequence",
        parser="lalr",
    )


def expand(line: str, start: int) -> Expansions:
    """Every flat right side that `line[start:]` stands for, repeats included."""
    _check_brackets(line, start)
    tree = _parser().parse(line[start:])
    rules, symbols = _size(tree)
    if rules > MAX_RULES or symbols > MAX_RULE_SYMBOLS:
        raise BadLine(
            f"this line expands to more than the limit of {MAX_RULES:,} rules or "
            f"{MAX_RULE_SYMBOLS:,} symbols. Move some of its choices into symbols of their own.",
            start,
            len(line) - start,
        )
    return _flatten(tree)


def _check_brackets(line: str, start: int) -> None:
    """Blame the bracket at fault. A parser would blame the place where it gave up."""
    unclosed: list[tuple[str, int]] = []
    for found in re.compile(r"[(){}|]").finditer(line, start):
        mark, offset = found[0], found.start()
        innermost = unclosed[-1][0] if unclosed else ""
        if mark in _CLOSER:
            unclosed.append((mark, offset))
            if len(unclosed) > MAX_NESTING:
                raise BadLine(
                    f"brackets may nest {MAX_NESTING} deep at most. "
                    "Move the inner part into a symbol of its own.",
                    offset,
                )
        elif mark == "|":
            if not innermost:
                raise BadLine(f"a | belongs inside {{ }} or ( ), as in: {EXAMPLE}", offset)
        elif not unclosed:
            raise BadLine(f"this {mark} closes nothing. Brackets pair up, as in: {EXAMPLE}", offset)
        elif mark == _CLOSER[innermost]:
            unclosed.pop()
        else:
            break
    if unclosed:
        mark, offset = unclosed[-1]
        raise BadLine(f"this {mark} needs a closing {_CLOSER[mark]}, as in: {EXAMPLE}", offset)


def _parts(tree: "ParseTree") -> list["ParseTree"]:
    return [child for child in tree.children if not isinstance(child, str)]


def _size(tree: "ParseTree") -> tuple[int, int]:
    """The number of expansions and of symbols in them, without making any."""
    if tree.data == "symbol":
        return 1, 1
    sizes = [_size(part) for part in _parts(tree)]
    if tree.data == "sequence":
        rules = math.prod(count for count, _ in sizes)
        if rules > MAX_RULES:
            return MAX_RULES + 1, 0
        return rules, sum(symbols * (rules // count) for count, symbols in sizes)
    return sum(n for n, _ in sizes) + (tree.data == "optional"), sum(n for _, n in sizes)


def _flatten(tree: "ParseTree") -> Expansions:
    if tree.data == "symbol":
        symbol = str(tree.children[0])
        return [() if symbol == "e" else (symbol,)]
    parts = [_flatten(part) for part in _parts(tree)]
    if tree.data == "sequence":
        return [tuple(itertools.chain(*pick)) for pick in itertools.product(*parts)]
    return [*itertools.chain(*parts), *([()] if tree.data == "optional" else [])]
