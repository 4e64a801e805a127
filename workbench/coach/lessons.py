"""The lessons, and which one a fault or a construction calls for."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from workbench.coach.edition import Edition, same_word
from workbench.coach.referee import edition_referee
from workbench.support.files import read_text
from workbench.team import shipped
from workbench.team.folder import Team
from workbench.team.word_table import table_text_in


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

    def in_words_of(self, team: Team) -> "Lesson":
        table = table_text_in(team.layout.root)
        if not (table and (edition := edition_referee(table).edition)):
            return self
        new = _stand_ins(edition)
        new |= {f'"{toy.capitalize()}': f'"{word.capitalize()}' for toy, word in new.items()}

        def reworded(text: str) -> str:
            return re.sub(r'"[A-Z]\w+|\w+', lambda word: new.get(word[0], word[0]), text)

        before, rules, after = map(reworded, (self.before, self.rules, self.after))
        says, never = ([*map(reworded, own)] for own in (self.says, self.never))
        return self._replace(before=before, rules=rules, says=says, never=never, after=after)


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(read_text(shipped.DATA / "grammars/textbook/lessons.toml"))


@cache
def lessons() -> list[Lesson]:
    return [Lesson(**each) for each in _data()["lesson"]]


def _stand_ins(edition: Edition) -> dict[str, str]:
    """No two toys become one word, so that each lesson's grammar says what it did."""
    toys = {toy for forms in _data()["stand_ins"] for toy in forms}
    taken = set(re.findall(r"\w+", " ".join(each.rules for each in lessons()))) - toys
    new: dict[str, str] = {}
    for forms in _data()["stand_ins"]:
        used = taken.union(new.values(), toys.difference(forms))
        free = [[w for w in edition.just_like(known) if w not in used] for known in forms.values()]
        for first in free[0]:
            others = [w for own in free[1:] for w in same_word(first, own)]
            if len(others) == len(free) - 1:
                new |= zip(forms, [first, *others], strict=True)
                break
    return new


def lesson_on(kind: str | None, explanation: str = "") -> Lesson | None:
    """For a kind of fault, or a problem's code. An object in a passive is about passives."""
    kinds = [*explanation.split(), kind] if kind else []
    return next((each for name in kinds for each in lessons() if name in each.kinds), None)


def lesson_for(symbols: str) -> Lesson:
    """For the textbook's symbols in the lines of a construction."""
    fitting = (x for x in lessons() if x.pattern is not None and re.search(x.pattern, symbols))
    return [*fitting][-1]
