"""Where Lark stopped, and what that says is wrong with an arrow line or a declaration."""

from typing import NamedTuple

from lark import Token, UnexpectedCharacters, UnexpectedToken

from workbench.grammar.notation import ARROWS, nltk_fault
from workbench.support.errors import BadLine
from workbench.support.limits import MAX_NESTING
from workbench.support.wording import shortened

END = "$END"
_EXAMPLE = "1 NP -> {Det | Poss} (Adj) Noun"
_ARROW_ADVICE = (
    "an arrow is written ->, once, after the left side and with a space on each side, "
    "as in: 1 NP -> Det Noun"
)
_CLOSER = {"LPAR": ")", "LBRACE": "}"}


class Stop(NamedTuple):
    """What the parser met, what it wanted, and what it held."""

    offset: int
    found: str
    """A terminal's name, `END`, or nothing where no terminal matches."""
    text: str
    expected: set[str]
    pending: list[Token]
    """The tokens of the rules that it had not finished, such as open brackets."""


def stop_of(error: UnexpectedCharacters | UnexpectedToken, text: str) -> Stop:
    pending = [each for each in error.state.value_stack if isinstance(each, Token)]
    if isinstance(error, UnexpectedCharacters):
        return Stop(error.pos_in_stream or 0, "", error.char, error.allowed, pending)
    token = error.token
    # At the end, Lark gives the place of the last token.
    offset = len(text) if token.type == END else token.start_pos
    return Stop(offset, token.type, str(token), error.expected, pending)


def too_deep(bracket: Token) -> BadLine:
    message = (
        f"brackets may nest {MAX_NESTING} deep at most. "
        "Move the inner part into a symbol of its own."
    )
    return _at_token(bracket, message)


def in_arrow_line(error: UnexpectedCharacters | UnexpectedToken, code: str) -> BadLine:
    stop = stop_of(error, code)
    if stop.found == "NLTK_RULE":
        return nltk_fault(code)
    if stop.found == "SPACED_VALUES":
        bracket = stop.text.rindex("[")
        message = "leave out the spaces inside [ ], as in: NP[sg,subj]"
        return BadLine(message, stop.offset + bracket, len(stop.text) - bracket)
    if stop.found == "ARROW" and "LEFT_SIDE" in stop.expected:
        return _at_field(stop, code, "a symbol belongs before the arrow, as in: 1 NP -> Det Noun")
    if stop.found == "ARROW" or "LEFT_SIDE" in stop.expected:
        return _at_field(stop, code, _ARROW_ADVICE)
    if stop.pending[-1].type == "LEFT_SIDE":
        if any(field in ARROWS for field in code[stop.offset :].split()):
            message = "only one symbol stands before the arrow, as in: 1 NP -> Det Noun"
            return _at_field(stop, code, message)
        return _at_field(stop, code, _ARROW_ADVICE)
    return _bracket_fault(stop, code)


def _bracket_fault(stop: Stop, code: str) -> BadLine:
    if openers := [token for token in stop.pending if token.type in _CLOSER]:
        opener = openers[-1]
        message = f"this {opener} needs a closing {_CLOSER[opener.type]}, as in: {_EXAMPLE}"
        return _at_token(opener, message)
    mark = code[stop.offset]
    if mark == "|":
        return BadLine(f"a | belongs inside {{ }} or ( ), as in: {_EXAMPLE}", stop.offset)
    return BadLine(f"this {mark} closes nothing. Brackets pair up, as in: {_EXAMPLE}", stop.offset)


def in_declaration(error: UnexpectedCharacters | UnexpectedToken, code: str) -> BadLine:
    stop = stop_of(error, code)
    if "VARIABLE" in stop.expected:
        cause = "a variable is a ? and then a name that begins with a letter"
    elif "EQUAL" in stop.expected:
        cause = f"{shortened(stop.pending[0])} needs an = and then its values"
    elif stop.found == END or code[stop.offset] == "|":
        cause = f"a value belongs after this {stop.pending[-1]}"
        return _at_token(stop.pending[-1], f"{cause}, as in: ?n = sg | pl")
    elif "VBAR" in stop.expected and (stop.found == "VALUE" or code[stop.offset] == ","):
        cause = "put a | between the values"
    else:
        cause = "a value is a name without brackets, commas or a ?"
    message = f"{cause}, as in: ?n = sg | pl"
    if stop.found == END:
        return _at_token(stop.pending[-1], message)
    return _at_field(stop, code, message)


def _at_token(token: Token, message: str) -> BadLine:
    return BadLine(message, token.start_pos or 0, len(token))


def _at_field(stop: Stop, code: str, message: str) -> BadLine:
    """Blames everything from the stop to the next space."""
    field = code[stop.offset :].split(maxsplit=1)[0]
    return BadLine(message, code.index(field, stop.offset), len(field))
