"""The names that could finish what is being typed."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from rich.cells import cell_len, set_cell_size

from workbench.grammar.notation import SYMBOL
from workbench.support.wording import printable, shortened

_TYPED = re.compile(f"{SYMBOL}$")
_MOST_SEARCHED, _MOST_SHOWN, _WIDEST = 50, 6, 30


@dataclass
class Completion:
    """A menu, shortest name first."""

    typed: str
    names: list[str]
    chosen: int = 0

    @property
    def rest(self) -> str:
        return printable(self.names[self.chosen][len(self.typed) :])

    @property
    def is_open(self) -> bool:
        """Once a name is whole, the arrow keys have to leave the line as usual."""
        return len(self.names) > 1 and self.names[0] != self.typed

    def rows(self) -> list[str]:
        names = [f" {printable(shortened(name, _WIDEST))} " for name in self.names]
        return [set_cell_size(name, max(map(cell_len, names))) for name in names]


def complete(before: str, names: Sequence[str]) -> Completion | None:
    """`before` is the text left of the cursor, and `names` is sorted."""
    if not (typed := _TYPED.search(before[-80:])):
        return None
    at = bisect_left(names, typed[0])
    found = takewhile(lambda name: name.startswith(typed[0]), names[at : at + _MOST_SEARCHED])
    matches = sorted(found, key=len)[:_MOST_SHOWN]
    return Completion(typed[0], matches) if matches else None
