"""Which words the samples may use."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.entries import open_confined
from workbench.grammar.sentences import read_words
from workbench.support.errors import InputError
from workbench.support.files import read_text
from workbench.team.shipped import are_the_exercises, exercise_words


class WordList(NamedTuple):
    """A contest's words, and where they come from."""

    words: frozenset[str]
    origin: str


def word_list_in(path: Path, origin: str) -> WordList:
    if words := read_words(read_text(path, origin)):
        return WordList(words, origin)
    raise InputError(f"{origin} holds no word. Write one a line.")


def shared_word_list(folders: Sequence[Path]) -> WordList:
    """The list that most teams have. A few teams cannot vote themselves more words."""
    teams = []
    for folder in folders:
        with suppress(InputError, OSError):  # It is reported when the team is entered.
            teams.append(open_confined(folder))
    lists = Counter(team.allowed_words for team in teams if team.allowed_words)
    for words, holders in lists.most_common(1):
        # Teams often hand in their .gr files alone.
        if 2 * holders > len(teams) or (
            2 * holders >= lists.total()
            and 2 * sum(are_the_exercises(team.whole.words) for team in teams) < len(teams)
        ):
            return WordList(words, f"the one that {holders} of {len(teams)} teams handed in")
    return WordList(frozenset(exercise_words()), "built in")
