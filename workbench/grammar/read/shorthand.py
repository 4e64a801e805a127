"""Parses arrow lines and declarations by shorthand.lark, and expands them. This loads Lark."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from sys import intern
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from workbench.grammar.notation import TOO_LONG
from workbench.grammar.read.syntax_errors import in_arrow_line, in_declaration, too_deep
from workbench.support.errors import BadLine
from workbench.support.limits import MAX_NESTING, MAX_RULE_LENGTH, MAX_RULE_SYMBOLS, MAX_RULES

_TOO_MANY = (
    f"this line expands to more than the limit of {MAX_RULES:,} rules or "
    f"{MAX_RULE_SYMBOLS:,} symbols. Move some of its choices into symbols of their own."
)
_NOTHING = "e"
Expansions = list[tuple[str, ...]]
_DEPTH_CHANGE = {"LPAR": 1, "LBRACE": 1, "RPAR": -1, "RBRACE": -1}


class TooLarge(Exception):
    """A part of a right side passes a limit, and so the whole would."""


class _Counted:
    rules = 0
    symbols = 0
    """In all the expansions together."""
    longest = 0

    def _check_limits(self) -> None:
        if self.rules > MAX_RULES or self.symbols > MAX_RULE_SYMBOLS:
            raise TooLarge(_TOO_MANY)
        if self.longest > MAX_RULE_LENGTH:
            raise TooLarge(TOO_LONG)


class Concatenation(_Counted):
    """Symbols and choices, one after another."""

    def __init__(self) -> None:
        self.rules = 1
        self._parts: list[str | Choice] = []

    def add_symbol(self, symbol: str) -> "Concatenation":
        self.symbols += self.rules
        if symbol != _NOTHING:
            self.longest += 1
            self._parts.append(symbol)
        self._check_limits()
        return self

    def add_choice(self, choice: "Choice") -> "Concatenation":
        self.symbols = self.symbols * choice.rules + choice.symbols * self.rules
        self.rules *= choice.rules
        self.longest += choice.longest
        self._parts.append(choice)
        self._check_limits()
        return self

    def expansions(self) -> Expansions:
        """Repeats included."""
        parts: list[Expansions] = [
            [(part,)] if isinstance(part, str) else part.expansions() for part in self._parts
        ]
        if len(parts) == 1:
            return parts[0]
        return [tuple(chain(*pick)) for pick in product(*parts)]


class Choice(_Counted):
    """Any one of its alternatives."""

    def __init__(self) -> None:
        self._alternatives: list[Concatenation] = []

    def add(self, alternative: Concatenation) -> "Choice":
        self.rules += alternative.rules
        self.symbols += alternative.symbols
        self.longest = max(self.longest, alternative.longest)
        self._alternatives.append(alternative)
        self._check_limits()
        return self

    def expansions(self) -> Expansions:
        return [rhs for alternative in self._alternatives for rhs in alternative.expansions()]


class _Guard(PostLex):
    """Has the lexer look for slips everywhere, and limits the nesting."""

    always_accept = ("ARROW", "SPACED_VALUES", "NLTK_RULE")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth = 0
        for token in stream:
            depth += _DEPTH_CHANGE.get(token.type, 0)
            if depth > MAX_NESTING:
                raise too_deep(token)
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


@cache
def _parser() -> Lark:
    return Lark.open(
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
        sequence: Any = _parser().parse(code, "arrow_line")
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise in_arrow_line(error, code) from None
    except TooLarge as limit:
        right_side = code.split(maxsplit=3)[3]
        raise BadLine(str(limit), len(code) - len(right_side), len(right_side.rstrip())) from None
    return tuple(sequence.expansions())


def variable_and_values(code: str) -> tuple[str, tuple[str, ...]]:
    try:
        names: Any = _parser().parse(code, "declaration")
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise in_declaration(error, code) from None
    return names[0], tuple(dict.fromkeys(names[1:]))
