"""Which words the samples may use. A list that nobody gave has to fit the teams' grammars."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.entries import open_confined
from workbench.contest.record import Entry
from workbench.grammar.sentences import read_words
from workbench.support.errors import InputError
from workbench.support.files import read_text
from workbench.support.wording import listed, quoted_words
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_REMEDY = "Give your course's list with: --words FILE"


class WordList(NamedTuple):
    """A contest's words, and where they come from."""

    words: frozenset[str]
    origin: str
    warning: str = ""


def word_list_in(path: Path, origin: str) -> WordList:
    if words := read_words(read_text(path, origin)):
        return WordList(words, origin)
    raise InputError(f"{origin} holds no word. Write one a line.")


def shared_word_list(folders: Sequence[Path]) -> WordList:
    """What most teams show, by a file or by their grammars. A few cannot vote themselves words."""
    teams = []
    for folder in folders:
        with suppress(InputError, OSError):  # It is reported when the team is entered.
            teams += [team] if not (team := open_confined(folder)).errors else []
    candidates = [WordList(frozenset(exercise_words()), "the exercise's")]
    lists = Counter(team.allowed_words for team in teams if team.allowed_words)
    for words, holders in lists.most_common(1):
        handed_in = WordList(words, f"the one that {holders} of {len(teams)} teams handed in")
        if 2 * holders > len(teams):
            return handed_in
        candidates.append(handed_in)
    said = Counter(word for team in teams for word in team.whole.live_words)
    common = {word for word, count in said.items() if 2 * count > len(teams)}
    if fitting := next((each for each in candidates if common <= each.words), None):
        return _less_what_most_lack(fitting, teams)
    raise InputError(
        "Nothing was collected, because the word list is unclear. Most teams handed in none, and "
        f"their grammars have words that the exercise's lacks: "
        f"{quoted_words(sorted(common - candidates[0].words))}. {_REMEDY}"
    )


def _less_what_most_lack(listing: WordList, teams: Sequence[Team]) -> WordList:
    """A backoff takes every word of the course, so backoffs that agree show the course's list."""
    taken = [team.whole.live_words & listing.words for team in teams if team.backoff.entries]
    lacking = sorted(w for w in listing.words if 2 * sum(w not in t for t in taken) > len(teams))
    if not (used := [w for w in lacking if any(w in team.s1.live_words for team in teams)]):
        return listing
    words = listing.words.difference(lacking)
    if 2 * taken.count(words) > len(teams):
        warning = (
            f"WARNING: No word list was given, and most teams' grammars lack "
            f"{quoted_words(used)}, so a sample with such a word is ungrammatical. If that is "
            "wrong, collect again into a new folder, with: --words FILE"
        )
        return WordList(words, f"{listing.origin}, less what most teams lack", warning)
    raise InputError(
        "Nothing was collected, because the word list is unclear. Most teams handed in none, and "
        f"their grammars lack words that others use: {quoted_words(used)}. {_REMEDY}"
    )


def costly_words(entries: Sequence[Entry], teams: Mapping[str, Team]) -> Iterator[str]:
    """One good sentence with a word that a grammar lacks makes its cross-entropy infinite."""
    said = {word for entry in entries for text in entry.sentences for word in text.split()}
    lacks = {name: said - team.whole.live_words for name, team in teams.items()}
    counts = Counter(word for words in lacks.values() for word in words)
    if words := sorted(word for word, count in counts.items() if 2 * count > len(teams)):
        losers = listed(name for name, own in lacks.items() if own.intersection(words))
        yield (
            f"WARNING: Samples have {quoted_words(words)}, which most teams' grammars lack. If "
            f"such a sample is judged good, the cross-entropy is infinite for {losers}. To leave "
            "a word out, collect again into a new folder, with: --words FILE"
        )
