"""Sentence files, word lists, and sentences as people type them."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from workbench.support.errors import InputError, Problem
from workbench.support.files import read_text
from workbench.support.limits import MAX_SENTENCE_WORDS

Words = tuple[str, ...]
_PIECE = re.compile(r"\.\.\.|--|'\w+|\d+(?:[.,]\d+)+|\w+(?:-\w+)*|\S")
_AFFIXED = re.compile(
    r"""([("$#\[]*)(.+?)(n't|'(?:s|re|ve|ll|d|m)|(?<=s)')?([.,;:?!)"%\]]*)""", re.IGNORECASE
)
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--", "–": "--"}
)


class Sentence(NamedTuple):
    """Words, and the line that they come from."""

    words: Words
    file: str = ""
    line: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_sentences(file: str, text: str) -> tuple[Sentence, ...]:
    """One sentence a line, exactly as written. Blank lines and comment lines are passed over."""
    return tuple(
        Sentence(tuple(words), file, number)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip().startswith("#")
        for words in map(str.split, line.splitlines())
        if words
    )


def read_words(text: str) -> frozenset[str]:
    return frozenset(word for line in text.split("\n") for word in line.partition("#")[0].split())


def too_long(sentence: Sentence) -> Problem | None:
    if len(sentence.words) <= MAX_SENTENCE_WORDS:
        return None
    message = (
        f"This sentence has {len(sentence.words):,} words, and the limit is "
        f"{MAX_SENTENCE_WORDS:,}. Shorten it, or put each sentence on a line of its own."
    )
    return Problem(sentence.file, sentence.line, "sentence-length", "error", message)


@lru_cache(maxsize=2)
def _by_lower_case(vocabulary: frozenset[str]) -> dict[str, str]:
    return {word.lower(): word for word in sorted(vocabulary)}


def tokenize_typed(typed: str, vocabulary: Collection[str]) -> Words:
    """`The king rides.` as `the king rides .`. A word of the vocabulary is never changed."""
    by_lower_case = _by_lower_case(frozenset(vocabulary))

    def known(word: str) -> str | None:
        return word if word in vocabulary else by_lower_case.get(word.lower())

    words = []
    for token in typed.split():
        if whole := known(token):
            words.append(whole)
            continue
        pieces = _PIECE.findall(token.translate(_TYPOGRAPHY))
        words += [known(piece) or piece for piece in pieces] if any(map(known, pieces)) else [token]
    return tuple(words)


def tokenize_open(typed: str, vocabulary: Collection[str]) -> Words:
    """`Lee didn't go.` as `Lee did n't go .`, as in a treebank. Any word may be a new one."""
    words, tokens = [], typed.split()
    for number, token in enumerate(tokens, 1):
        found = _AFFIXED.fullmatch(token.translate(_TYPOGRAPHY))
        if token in vocabulary or not found or not any(map(str.isalnum, token)):
            words.append(token)
            continue
        before, word, clitic, after = found.groups()
        marks = _PIECE.findall(after)
        # A full stop inside a sentence belongs to an abbreviation.
        if marks[:1] == ["."] and (number < len(tokens) or word + "." in vocabulary) and not clitic:
            word += marks.pop(0)
        words += [*("``" if mark == '"' else mark for mark in before), word]
        words += [*filter(None, [clitic]), *("''" if mark == '"' else mark for mark in marks)]
    return tuple(words)


def words_of(sentence: str | Sequence[str], tokenize: Callable[[str], Words]) -> Words:
    """A list of words is taken exactly."""
    if words := tokenize(sentence) if isinstance(sentence, str) else tuple(sentence):
        return words
    raise InputError('The sentence is empty. Give one in quotes: "they are here ."')


def read_sentence_file(path: Path) -> tuple[Sentence, ...]:
    if sentences := read_sentences(str(path), read_text(path)):
        return sentences
    raise InputError(f"{path} holds no sentence. Write one a line, as in: they are here .")
