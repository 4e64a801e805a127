"""Words that a treebank lacks, tagged like the rare words of the same shape and ending.

The classes are worked out from a grammar's weights as it is loaded. They are in none of its files,
so they cannot reach a sample or an export, and no seen word's probability changes.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from workbench.engine.parser import Parser
from workbench.engine.pcfg import Ints, for_recent_grammars, pcfg_of
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.sentences import Words
from workbench.grammar.tree import PENN_BRACKETS
from workbench.grammar.writing import is_valid_symbol, name_for_word
from workbench.team.backoff import BACKOFF_PREFIX, BACKOFF_SYMBOL, MAIN_SYMBOL

RESERVED = frozenset(["START", MAIN_SYMBOL, BACKOFF_SYMBOL])
_RARE = "_RARE_"
"""Columbia's homework puts this in the place of every rare word."""
_LONGEST_ENDING = 3
_ENOUGH_WORDS = 2
"""A class needs so many, and is smoothed with as many from the wider class."""
_LEAST_SHARE = 0.002


def shape(word: str) -> str:
    """`Xx-d` for Boeing-747."""
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


@lru_cache(maxsize=1 << 16)
def as_written(word: str) -> str:
    """In a grammar file, where `#` would begin a comment and an arrow change the kind of line."""
    fits = word.isalnum() or is_valid_symbol(word, shorthand=False)
    return word if fits and word not in RESERVED else f"-{name_for_word(word)}-"


def _classes(word: str) -> Iterator[str]:
    """From the widest to the narrowest. Each name holds a space, as no word does."""
    yield " "
    yield (form := " " + shape(word))
    for size in range(1, min(_LONGEST_ENDING + 1, len(word))):
        yield f"{form} {word[-size:].lower()}"


class WordClasses:
    """Each class's share of each tag. The rarer a word, the more it counts."""

    def __init__(self, counts: Mapping[tuple[str, str], float]) -> None:
        totals: dict[str, float] = defaultdict(float)
        for (_, word), count in counts.items():
            totals[word] += count
        evidence: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        wider: dict[str, str] = {}
        chains = {word: list(_classes(word)) for word in totals}
        for (tag, word), count in counts.items():
            for above, name in zip(["", *chains[word]], chains[word], strict=False):
                evidence[name][tag] += count / totals[word] / max(1.0, totals[word])
                wider[name] = above
        self.shares: dict[str, dict[str, float]] = {}
        for name, tags in evidence.items():  # A wider class always comes first.
            if sum(tags.values()) >= _ENOUGH_WORDS or not wider[name]:
                for tag, share in self.shares.get(wider[name], {}).items():
                    tags[tag] += _ENOUGH_WORDS * share
                total = sum(tags.values())
                self.shares[name] = {
                    tag: n / total for tag, n in tags.items() if n >= _LEAST_SHARE * total
                }

    def of(self, word: str) -> str:
        return max(takewhile(self.shares.__contains__, _classes(word)), key=len, default=word)


class OpenParser(Parser):
    """An unseen word counts as one that was seen once, shared among the tags of its class."""

    def __init__(self, grammar: Grammar) -> None:
        totals, counts = Counter[str](), Counter[tuple[str, str]]()
        for lhs, rhs, weight, *_ in grammar.rules:
            totals[lhs] += weight  # type: ignore[assignment]
            is_word = len(rhs) == 1 and grammar.words_in((lhs, rhs))
            if is_word and weight and not lhs.startswith(BACKOFF_PREFIX):
                counts[lhs, rhs[0]] += weight  # type: ignore[assignment]
        self._classes = WordClasses(counts)
        own = [Rule(*each, min(1.0, p)) for each, p in pcfg_of(grammar).probability.items()]
        guesses = [
            Rule(tag, (name,), min(1.0, share / totals[tag]))
            for name, shares in self._classes.shares.items()
            for tag, share in shares.items()
        ]
        rules = (*own, *guesses)
        super().__init__(Grammar(rules, grammar.start, grammar.allowed_words, as_given=True))

    def word_ids(self, sentences: Sequence[Words]) -> Ints:
        known = self.pcfg.word_ids

        def read(place: int, word: str) -> str:
            penn = word.translate(PENN_BRACKETS)
            spellings = as_written(word), penn, word if place else word.lower(), _RARE
            return next(filter(known.__contains__, spellings), None) or self._classes.of(word)

        return super().word_ids([tuple(read(*each) for each in enumerate(s)) for s in sentences])


@for_recent_grammars
def open_parser_of(grammar: Grammar) -> Parser:
    return OpenParser(grammar)
