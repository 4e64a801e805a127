"""The grammars, sentences and words that come with cgw."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from workbench.grammar.model import Grammar
from workbench.grammar.read.reader import read_grammar
from workbench.grammar.sentences import read_words
from workbench.support.files import read_text

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a checkout has it beside the package.
DATA = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
CHECKLIST_FILES = ("grammatical.sen", "ungrammatical.sen")
"""A referee's example sentences."""
FAULTS_FILE = "faults.toml"


def dev_sentences() -> str:
    return read_text(DATA / "sample_sentences" / "dev.sen")


def grammar_texts(name: str) -> dict[str, str]:
    return {p.name: read_text(p) for p in sorted((DATA / "grammars" / name).glob("*.gr"))}


@cache
def exercise_words() -> tuple[str, ...]:
    rules = read_grammar(grammar_texts("starter")).rules["Vocab.gr"]
    return tuple(sorted(Grammar(rules, "START").words, key=lambda word: (word.lower(), word)))


@cache
def small_words() -> frozenset[str]:
    return read_words(read_text(DATA / "grammars/starter/small_words.txt"))


def are_the_exercises(words: Collection[str]) -> bool:
    """Nearly all are the exercise's; or most are, as in the courses that add words to its list."""
    common = sum(word in words for word in exercise_words())
    return common > 0.9 * len(words) or (
        common > 0.5 * len(words) and common > 0.7 * len(exercise_words())
    )
