"""Which words the samples may use. A list that nobody gave has to fit the teams' grammars."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.coach.new_edition import completed
from workbench.coach.referee import english_referee
from workbench.contest.collect.freezing import open_confined
from workbench.contest.record import Entry, WordList
from workbench.grammar.sentences import read_words
from workbench.support.errors import InputError
from workbench.support.files import read_text
from workbench.support.wording import listed, quoted_words
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words
from workbench.team.word_table import HEADING, TABLE_FILE, read_table, table_text, table_text_in

_REMEDY = "Give your course's list with: --words FILE"


def find_word_list(file: Path | None, origin: str, folders: Sequence[Path]) -> WordList:
    """`file` is the instructor's list or word table, if there is one."""
    text = read_text(file, origin) if file else ""
    if file and not read_words(text):
        raise InputError(f"{origin} holds no word. Write one a line.")
    if _is_a_table(text):
        table = read_table(text, origin)
        if "." not in table:  # It left the small words to the sentences, as `cgw new` allows.
            small = _shared_word_list(folders).words & english_referee().words
            table = dict.fromkeys(sorted(small), ()) | dict(table)
        return WordList(frozenset(table), origin, table=table_text(completed(table, ())[1]))
    listing = WordList(read_words(text), origin) if file else _shared_word_list(folders)
    tables = Counter(map(_table_of, folders))
    table_of_most = next((t for t, count in tables.items() if 2 * count > len(folders)), "")
    return listing._replace(table=table_of_most)


def _is_a_table(text: str) -> bool:
    """A plain list may have several words a line too, but hardly a new one before a known one."""
    rows = [line.partition("#")[0].split() for line in text.split("\n")]
    rows = [row for row in rows if row[1:]]
    known = english_referee().words if rows else ()
    pairs = sum(row[0] not in known and row[1] in known for row in rows)
    return text.startswith(HEADING) or pairs > max(2, len(rows) / 2)


def _table_of(folder: Path) -> str:
    with suppress(InputError):
        if not (folder / TABLE_FILE).is_symlink() and (text := table_text_in(folder)):
            return table_text(read_table(text))
    return ""


def _shared_word_list(folders: Sequence[Path]) -> WordList:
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
        candidates += [handed_in] if [*lists.values()].count(holders) == 1 else []
    said = Counter(word for team in teams for word in team.whole.live_words)
    common = {word for word, count in said.items() if 2 * count > len(teams)}
    if fitting := next((each for each in candidates if common <= each.words), None):
        return _less_what_most_lack(fitting, teams)
    raise InputError(
        "Nothing was collected, because the word list is unclear. No list came from most "
        "teams, and their grammars have words that the exercise's lacks: "
        f"{quoted_words(sorted(common - candidates[0].words))}. {_REMEDY}"
    )


def _less_what_most_lack(listing: WordList, teams: Sequence[Team]) -> WordList:
    """A backoff takes every word of the course, so backoffs that agree show the course's list."""
    taken = [team.whole.live_words & listing.words for team in teams if team.backoff.entries]
    lacking = sorted(w for w in listing.words if 2 * sum(w not in t for t in taken) >= len(teams))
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
        "Nothing was collected, because the word list is unclear. No list came from most "
        f"teams, and many grammars lack words that others use: {quoted_words(used)}. {_REMEDY}"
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
