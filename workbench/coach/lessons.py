"""The lessons, and which one a fault or a construction calls for."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from workbench.support.files import read_text
from workbench.team import shipped


class Lesson(NamedTuple):
    """One screen: some words, a toy grammar, and what that grammar does."""

    name: str
    title: str
    kinds: Sequence[str]
    before: str
    rules: str
    says: Sequence[str]
    never: Sequence[str]
    after: str
    pattern: str | None = None

    @property
    def topic(self) -> str:
        return self.title.partition(":")[0]


@cache
def lessons() -> list[Lesson]:
    data = tomllib.loads(read_text(shipped.DATA / "grammars/textbook/lessons.toml"))
    return [Lesson(**each) for each in data["lesson"]]


def lesson_on(kind: str | None, explanation: str = "") -> Lesson | None:
    """For a kind of fault, or a problem's code. An object in a passive is about passives."""
    kinds = [*explanation.split(), kind] if kind else []
    return next((each for name in kinds for each in lessons() if name in each.kinds), None)


def lesson_for(symbols: str) -> Lesson:
    """For the textbook's symbols in the lines of a construction."""
    fitting = (x for x in lessons() if x.pattern is not None and re.search(x.pattern, symbols))
    return [*fitting][-1]
