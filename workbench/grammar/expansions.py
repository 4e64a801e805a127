"""The flat right sides that shorthand stands for. They are counted before any is made."""

from itertools import chain, product

from workbench.grammar.limits import MAX_RULE_LENGTH, MAX_RULE_SYMBOLS, MAX_RULES

TOO_LONG = (
    f"this right side passes the limit of {MAX_RULE_LENGTH:,} symbols. Are line breaks missing? "
    "Write one rule a line."
)
_TOO_MANY = (
    f"this line expands to more than the limit of {MAX_RULES:,} rules or "
    f"{MAX_RULE_SYMBOLS:,} symbols. Move some of its choices into symbols of their own."
)
_NOTHING = "e"

Expansions = list[tuple[str, ...]]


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
