"""Translates a grammar in NLTK's notation into cgw's, line for line."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lark import Lark, ParseTree, Token, UnexpectedCharacters, UnexpectedToken

from workbench.grammar.model import RuleLine
from workbench.grammar.notation import NLTK_GRAMMAR, terminal
from workbench.grammar.read.lines import parse_line
from workbench.grammar.read.syntax_errors import Stop, stop_of
from workbench.grammar.writing import is_valid_symbol
from workbench.support.errors import BadLine, BrokenFiles, Problem
from workbench.support.limits import MAX_RULES
from workbench.support.wording import counted, fresh_name, listed, shortened

_EXAMPLE = "NP -> Det N [0.6] | 'owls' [0.4]"
_SLACK = 0.01
"""NLTK lets a symbol's probabilities miss 1 by this much."""
_MAIN, _BACKOFF = "S1", "S2"


class Translation(NamedTuple):
    """The text of a .gr file, and what its reader should know."""

    text: str
    start: str
    rules: int
    notes: list[str]


class _Option(NamedTuple):
    lhs: Token
    rhs: list[Token]
    probability: Token | None


@cache
def _parser() -> Lark:
    return Lark.open_from_package(__package__, "nltk.lark", parser="lalr", maybe_placeholders=False)


def translate(text: str, file: str) -> Translation:
    # An estimate, since parsing that many rules would take a minute.
    rule_lines = re.findall(rf"(?m)^[^#\n]*{terminal('_ARROW', NLTK_GRAMMAR)}.*", text)
    if sum(1 + line.count("|") for line in rule_lines) > MAX_RULES:
        message = f"This grammar passes the limit of {MAX_RULES:,} rules. Use a smaller one."
        raise BrokenFiles([Problem(file, 0, "limit", "error", message)])
    try:
        tree = _parser().parse(text)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        stop = stop_of(error, text)
        *above, before = text[: stop.offset].split("\n")
        rest = text[stop.offset :].partition("\n")[0]
        fault = BadLine(_cause(stop, before, rest), len(before))
        raise BrokenFiles([fault.at(file, len(above) + 1)]) from None
    return _Translator(tree, file).translation()


def _cause(stop: Stop, before: str, rest: str) -> str:
    """`before` and `rest` are the line, on each side of the stop."""
    pending = [token.type for token in stop.pending]
    if re.match(terminal("FEATURES", NLTK_GRAMMAR), rest):
        return (
            "this is a feature grammar, and cgw imports only NLTK's .cfg and .pcfg. Write its "
            "features as parameters in a .gr file: ?n = sg | pl, then 1 S -> NP[?n] VP[?n]"
        )
    if isinstance(parse_line(before + rest), RuleLine):
        return (
            "this line starts with a weight, as cgw's own rules do, so it needs no import. "
            "Put it in a folder, in a file named S1.gr, and open that folder."
        )
    begins_a_line = "_START" in stop.expected
    if "_START" in pending or (begins_a_line and stop.text == "%"):
        return "the only line that may begin with % names the start symbol, as in: %start S"
    if "_ARROW" in stop.expected:
        return f"a rule needs one symbol and then ->, as in: {_EXAMPLE}"
    if begins_a_line and stop.text == "|":
        return "a line cannot begin with |. Join it to the line above, or end that one with \\"
    if begins_a_line:
        return f"a rule begins with a symbol, without quotes, as in: {_EXAMPLE}"
    if stop.found == "_ARROW":
        return "this is a second arrow. Write each rule on a line of its own."
    if pending[-1] == "PROBABILITY":
        return f"a probability comes last, so a | or a new line belongs here, as in: {_EXAMPLE}"
    if stop.text in tuple("'\"‘“"):
        return "this quote is never closed. Write a word as 'owls', or as \"'s\" if it has a '"
    if stop.text == "[":
        return "a probability is a number from 0 to 1 in square brackets, as in [0.4]"
    return f"NLTK allows no {stop.text[:1]} in a symbol. Take it out, or put a word in quotes."


class _Translator:
    def __init__(self, tree: ParseTree, file: str) -> None:
        self._file, self._notes = file, list[str]()
        self._options = list(self._read_options(tree))
        self._comments = [each for each in _tokens(tree) if each.type == "COMMENT"]
        if not self._options:
            message = f"This file holds no rule. In NLTK's notation, one looks like: {_EXAMPLE}"
            raise BrokenFiles([Problem(file, 0, "syntax", "error", message)])
        self._defined = {str(option.lhs) for option in self._options}
        named = [_tokens(each)[0] for each in _branches(tree) if each.data == "start_symbol"]
        self._start = named[-1] if named else self._options[0].lhs
        if self._start not in self._defined:
            cause = f"no rule has {self._start} on its left side. Name a symbol that has rules."
            raise self._fault(self._start, cause)

    def translation(self) -> Translation:
        words = {
            token: self._words(token)
            for option in self._options
            for token in option.rhs
            if token.type == "WORD"
        }
        names = self._names({word for own in words.values() for word in own})
        lines: dict[int, list[str]] = defaultdict(list)
        weighted = self._weighted()
        for (lhs, rhs, _), weight in weighted:
            symbols = (each for t in rhs for each in (words[t] if t in words else [names[t]]))
            line = f"{weight}\t{names[lhs]}\t{' '.join(symbols)}".rstrip()
            if isinstance(fault := parse_line(line), BadLine):
                raise self._fault(lhs, str(fault))
            lines[lhs.line or 0].append(line)
        for comment in self._comments:
            lines[comment.line or 0].insert(0, comment.rstrip())
        last = max(lines)
        for symbol in self._undefined():
            # With no rule at all, cgw would take it for a word.
            lines[last].append(f"0\t{names[symbol]}\t# {symbol} has no rules yet")
        text = "".join(f"{line}\n" for n in range(1, last + 1) for line in lines.get(n, [""]))
        return Translation(text, names[self._start], len(weighted), self._notes)

    @staticmethod
    def _read_options(tree: ParseTree) -> Iterator[_Option]:
        for rule in _branches(tree):
            for option in _branches(rule):
                rhs = _tokens(option)
                probability = rhs.pop() if rhs and rhs[-1].type == "PROBABILITY" else None
                yield _Option(_tokens(rule)[0], rhs, probability)

    def _fault(self, token: Token, cause: str) -> BrokenFiles:
        fault = BadLine(cause, (token.column or 1) - 1, len(token))
        return BrokenFiles([fault.at(self._file, token.line or 0)])

    def _note(self, tokens: list[Token], one: str) -> None:
        """Of the first token, and how many more there are like it."""
        if tokens:
            more = f" The same holds for {listed(tokens[1:])}." if tokens[1:] else ""
            self._notes.append(f"{self._file}:{tokens[0].line}: {tokens[0]} {one}{more}")

    def _words(self, token: Token) -> list[str]:
        words = token[1:-1].split()
        if not all(is_valid_symbol(w, shorthand=False) for w in words if not w.isalnum()):
            raise self._fault(
                token,
                f"{shortened(token)} cannot be a word in a .gr file, where # begins a comment and "
                "-> is an arrow. Spell it another way, such as 'HASH'.",
            )
        return words

    def _weighted(self) -> list[tuple[_Option, str]]:
        options = self._options
        if not any(option.probability for option in options):
            self._notes.append("There are no probabilities, so every rule has the weight 1.")
            unique = {(option.lhs, *option.rhs): option for option in reversed(options)}
            return [(o, "1") for o in options if unique[o.lhs, *o.rhs] is o]
        weighted, totals = [], defaultdict[Token, float](float)
        for option in options:
            if not option.probability:
                raise self._fault(
                    option.rhs[-1] if option.rhs else option.lhs,
                    "this choice has no probability, and others have. Give each its own, as in: "
                    + _EXAMPLE,
                )
            weighted.append((option, option.probability[1:-1].strip()))
            totals[option.lhs] += float(weighted[-1][1])
        self._note(
            [lhs for lhs, total in totals.items() if not math.isclose(total, 1, abs_tol=_SLACK)],
            "has probabilities that do not add up to 1. cgw divides each by their sum, so your "
            "figures will differ from a calculation by hand.",
        )
        return weighted

    def _undefined(self) -> list[Token]:
        used = (token for option in self._options for token in option.rhs if token.type == "NAME")
        undefined = list(dict.fromkeys(token for token in used if token not in self._defined))
        self._note(undefined, "has no rules. Give it some, or if it is a word, put it in quotes.")
        return undefined

    def _names(self, words: set[str]) -> dict[str, str]:
        """Without quotes, a symbol and a word need different names."""
        tokens = list(dict.fromkeys(t for o in self._options for t in (o.lhs, *o.rhs)))
        self._note(
            [token for token in tokens if token.type == "WORD" and len(token[1:-1].split()) != 1],
            "is read as the words in it, one by one, since cgw splits sentences at spaces.",
        )
        names = {str(token): str(token) for token in tokens if token.type == "NAME"}
        mix = {" ".join(option.rhs) for option in self._options if option.lhs == self._start}
        has_backoff = _BACKOFF in mix and any(each.startswith(_MAIN) for each in mix)
        taken, renamed = {*names, *words}, []
        for name in names:
            if name in words or (name == _BACKOFF and not has_backoff):
                names[name] = fresh_name(f"{name}_tag" if name in words else f"{name}_", taken)
                taken.add(names[name])
                renamed.append(f"{name} is now {names[name]}")
        if renamed:
            self._notes.append(
                f"Renamed {counted(len(renamed), 'symbol')} that cgw would take for a word or "
                f"for the backoff: {listed(renamed)}."
            )
        return names


def _tokens(tree: ParseTree) -> list[Token]:
    return [child for child in tree.children if isinstance(child, str)]


def _branches(tree: ParseTree) -> list[ParseTree]:
    return [child for child in tree.children if not isinstance(child, str)]
