"""Parses arrow lines and declarations by shorthand.lark. Importing this loads Lark."""

from collections.abc import Iterator
from sys import intern
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from workbench.grammar import shorthand_faults
from workbench.grammar.expansions import Choice, Concatenation, TooLarge
from workbench.grammar.limits import MAX_NESTING
from workbench.grammar.problem import BadLine

_DEPTH_CHANGE = {"LPAR": 1, "LBRACE": 1, "RPAR": -1, "RBRACE": -1}


class _Guard(PostLex):
    """Has the lexer look for slips everywhere, and limits the nesting."""

    always_accept = ("ARROW", "SPACED_VALUES", "NLTK_RULE")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth = 0
        for token in stream:
            depth += _DEPTH_CHANGE.get(token.type, 0)
            if depth > MAX_NESTING:
                raise shorthand_faults.too_deep(token)
            yield token


class _Builder(Transformer[Token, Any]):
    """Called at each reduction, so that no parse tree is made."""

    def arrow_line(self, children: tuple[Token, Token, Token, Concatenation]) -> Concatenation:
        return children[-1]

    def empty(self, _: tuple[()]) -> Concatenation:
        return Concatenation()

    def then_symbol(self, children: tuple[Concatenation, Token]) -> Concatenation:
        sequence, symbol = children
        return sequence.add_symbol(intern(symbol.value))

    def then_choice(self, children: tuple[Concatenation, Choice]) -> Concatenation:
        sequence, choice = children
        return sequence.add_choice(choice)

    def then_optional(self, children: tuple[Concatenation, Choice]) -> Concatenation:
        sequence, choice = children
        return sequence.add_choice(choice.add(Concatenation()))

    def first_alternative(self, children: tuple[Concatenation]) -> Choice:
        return Choice().add(children[0])

    def next_alternative(self, children: tuple[Choice, Concatenation]) -> Choice:
        choice, alternative = children
        return choice.add(alternative)

    def declaration(self, children: list[Token]) -> list[str]:
        return [token.value for token in children]


_PARSER = Lark.open(
    "shorthand.lark",
    rel_to=__file__,
    parser="lalr",
    start=["arrow_line", "declaration"],
    postlex=_Guard(),
    transformer=_Builder(),
)


def right_sides(code: str) -> tuple[tuple[str, ...], ...]:
    """Every flat right side that an arrow line stands for, repeats included."""
    try:
        sequence: Any = _PARSER.parse(code, "arrow_line")
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise shorthand_faults.in_arrow_line(error, code) from None
    except TooLarge as limit:
        right_side = code.split(maxsplit=3)[3]
        raise BadLine(str(limit), len(code) - len(right_side), len(right_side.rstrip())) from None
    return tuple(sequence.expansions())


def variable_and_values(code: str) -> tuple[str, tuple[str, ...]]:
    try:
        names: Any = _PARSER.parse(code, "declaration")
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise shorthand_faults.in_declaration(error, code) from None
    return names[0], tuple(dict.fromkeys(names[1:]))
