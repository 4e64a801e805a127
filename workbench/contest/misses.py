"""Groups the test sentences that an S1 missed by the construction that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from workbench.coach.advice import Situation
from workbench.coach.hints.hints import Hinter
from workbench.coach.textbook import Lesson, Textbook, textbook_of
from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.problem import InputError
from workbench.grammar.wording import spaced

_MISSING_WORDS, _OTHER = "Words that S1 does not have", "Other sentences"
_MOST_NAMED = 3


class Miss(NamedTuple):
    """A test sentence that S1 does not parse."""

    text: str
    needs: str


@lru_cache(maxsize=20_000)
def _constructions_in(book: Textbook, text: str) -> tuple[Lesson, ...]:
    words = tuple(text.split())
    tree = book.bracket(words) if len(words) <= MAX_EXPLAINED_WORDS else None
    lines = (book.line_of.get(node.production) for node in (tree.nodes() if tree else ()))
    return tuple(dict.fromkeys(line.lesson for line in lines if line and line.is_construction))


def grouped_misses(
    situation: Situation, missed: Sequence[str], test_set: Sequence[str]
) -> dict[str, list[Miss]]:
    """The commonest group first."""
    book = textbook_of(situation.referee) if situation.referee else None
    used = {text: _constructions_in(book, text) if book else () for text in test_set}
    uses = Counter(lesson for lessons in used.values() for lesson in lessons)
    failures = Counter(lesson for text in missed for lesson in used[text])

    def failure_rate(lesson: Lesson) -> float:
        return (failures[lesson] + 1) / (uses[lesson] + 2)

    groups = defaultdict(list)
    for text in sorted(missed, key=len):
        words, lacking = tuple(text.split()), []
        with suppress(InputError):  # It is past one of the coach's limits.
            lacking = Hinter(situation, words).lessons() if used[text] else []
        # The coach may fail to see a construction in a team's own symbols. The results show it.
        doubtful = [each for each in used[text] if failure_rate(each) > 0.5]
        suspects = [each for each in lacking if each in doubtful] or doubtful or lacking
        unknown = [word for word in dict.fromkeys(words) if word not in situation.team.s1.words]
        if suspects:
            suspects = sorted(suspects, key=failure_rate, reverse=True)[:_MOST_NAMED]
            groups[suspects[0].group].append(Miss(text, "; ".join(s.label for s in suspects)))
        else:
            groups[_MISSING_WORDS if unknown else _OTHER].append(Miss(text, spaced(unknown)))
    order = sorted(groups, key=lambda name: (name == _OTHER, -len(groups[name])))
    return {name: groups[name] for name in order}
