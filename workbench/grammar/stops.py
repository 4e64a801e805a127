"""Where a Lark parser stopped, in one form for its lexer's errors and its own."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lark import Token, UnexpectedCharacters, UnexpectedToken

END = "$END"


class Stop(NamedTuple):
    """What the parser met, what it wanted, and what it held."""

    offset: int
    found: str
    """A terminal's name, `END`, or nothing where no terminal matches."""
    text: str
    expected: set[str]
    pending: list["Token"]
    """The tokens of the rules that it had not finished, such as open brackets."""


def stop_of(error: "UnexpectedCharacters | UnexpectedToken", text: str) -> Stop:
    from lark import Token, UnexpectedCharacters

    pending = [each for each in error.state.value_stack if isinstance(each, Token)]
    if isinstance(error, UnexpectedCharacters):
        return Stop(error.pos_in_stream or 0, "", error.char, error.allowed, pending)
    token = error.token
    # At the end, Lark gives the place of the last token.
    offset = len(text) if token.type == END else token.start_pos
    return Stop(offset, token.type, str(token), error.expected, pending)
