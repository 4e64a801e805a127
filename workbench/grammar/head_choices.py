"""The `[heads]` table of cgw.toml, which overrules guesses."""

from typing import NamedTuple

from workbench.grammar.model import Production
from workbench.grammar.terminals import ARROWS

EXAMPLE = 'under a line [heads], write NP = "Det" or "VP -> Modal VP" = 2'


class HeadChoice(NamedTuple):
    """For a symbol or for one rule: children's names in order of preference, or a position."""

    key: str
    wanted: tuple[str, ...] | int

    @property
    def sides(self) -> tuple[str, list[str]]:
        lhs, *rhs = [part for part in self.key.split() if part not in ARROWS] or [""]
        return lhs, rhs

    def child_of(self, production: Production) -> int | None:
        """The head's index in the right side, if this choice applies to the production."""
        (lhs, rhs), (parent, children) = self.sides, production
        if not _names(lhs, parent):
            return None
        if rhs and not (len(rhs) == len(children) and all(map(_names, rhs, children))):
            return None
        if isinstance(self.wanted, int):
            return self.wanted - 1 if self.wanted <= len(children) else None
        named = (at for name in self.wanted for at, own in enumerate(children) if _names(name, own))
        return next(named, None)


def _names(name: str, symbol: str) -> bool:
    """`VP` stands for `VP[sg]` too."""
    return name in (symbol, symbol.partition("[")[0])


def read_choice(key: str, value: object) -> HeadChoice | None:
    """None for a value that is no name, list of names or position."""
    if isinstance(value, int) and not isinstance(value, bool):
        return HeadChoice(key, value) if value > 0 else None
    names = value if isinstance(value, list) else [value]
    if names and all(isinstance(name, str) and name for name in names):
        return HeadChoice(key, tuple(map(str, names)))
    return None
