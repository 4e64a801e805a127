"""The smallest change that makes a bad sentence good, and what kind of error that shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from workbench.coach.referee import Referee
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.support.limits import MAX_CORRECTED_WORDS
from workbench.support.progress import checkpoint

_MOST_TRIED = 1_500
_LARGEST_PARADIGM = 15
"""A family with more words, such as Noun, is a class and not the forms of one word."""

Change = tuple[int, int, Words]
"""Some words, and those to put in their place."""


class Fault(NamedTuple):
    """Where a sentence goes wrong. The span is empty where a word is missing."""

    begin: int
    end: int
    explanation: str
    correction: Words = ()
    is_the_only_one: bool = True


class _Forms:
    """What the referee's tags say about words."""

    def __init__(self, referee: Referee) -> None:
        grammar = referee.grammar
        self.tags: dict[str, dict[str, int]] = defaultdict(dict)
        """Each word's symbols, with its place among their words."""
        families: dict[str, dict[str, None]] = defaultdict(dict)
        for symbol, rules in grammar.by_lhs.items():
            total, name = sum(rule.weight for rule in rules), split_symbol(symbol)
            for at, rule in enumerate(
                r for r in rules if r.rhs == grammar.words_in(r.production) == r.rhs[:1] != ()
            ):
                self.tags[rule.rhs[0]].setdefault(symbol, at)
                if name[1] and rule.weight > 0.01 * total:
                    families[name[0]][rule.rhs[0]] = None
        self._relatives: dict[str, set[str]] = defaultdict(set)
        for words in families.values():
            for word in words:
                small = len(words) <= _LARGEST_PARADIGM
                self._relatives[word] |= {
                    w for w in words if small or Prefix.similarity(w, word) >= 4
                } - {word}
        self.classes: dict[frozenset[str], list[str]] = defaultdict(list)
        for word in sorted(referee.words):
            self.classes[frozenset(self.tags.get(word, [word]))].append(word)

    def relatives(self, word: str) -> list[str]:
        """Its own other forms first: for he, him before her."""

        def distance(other: str) -> tuple[int, bool, int]:
            pairs = [
                (a, b)
                for a in self.tags[word]
                for b in self.tags[other]
                if split_symbol(a)[0] == split_symbol(b)[0]
            ]
            apart = min(
                sum(map(str.__ne__, split_symbol(a)[1], split_symbol(b)[1]))
                + 2 * (self.tags[word][a] != self.tags[other][b])
                for a, b in pairs
            )
            # "had" can stand for "has" too, so it is another tense and no other number.
            shares_a_tag = not self.tags[word].keys().isdisjoint(self.tags[other])
            return apart, shares_a_tag, Levenshtein.distance(word, other)

        return sorted(sorted(self._relatives.get(word, ())), key=distance)


_forms = lru_cache(maxsize=2)(_Forms)


def _changed(words: Words, changes: Sequence[Change]) -> Words:
    for begin, end, new in sorted(changes, reverse=True):
        words = words[:begin] + new + words[end:]
    return words


def _candidates(
    words: Words, forms: _Forms, usable: frozenset[str]
) -> Iterator[list[list[Change]]]:
    """In groups, from the smallest kind of change to the largest."""
    places = range(len(words) - 1, -1, -1)  # Of two words that disagree, the later is blamed.
    inflected: list[Change] = [
        (at, at + 1, (w,)) for at in places for w in forms.relatives(words[at]) if w in usable
    ]
    dropped: list[Change] = [
        (at, at + n, ()) for n in (1, 2, 3, 4) for at in places if at + n < len(words)
    ]
    others = [
        next(w for w in own if w in usable)
        for own in forms.classes.values()
        if not usable.isdisjoint(own)
    ]
    yield [[change] for change in inflected]
    yield [[(at, at + 2, words[at : at + 2][::-1])] for at in places[2:]] + [
        [c] for c in dropped if c[1] - c[0] == 1
    ]
    added: list[Change] = [(at, at + n, (w,)) for n in (0, 1) for at in places for w in others]
    yield [[change] for change in (*added, *dropped)]
    pairs = combinations([*inflected, *dropped[: 2 * len(words)]], 2)
    yield list(islice(([a, b] for a, b in pairs if a[1] <= b[0] or b[1] <= a[0]), _MOST_TRIED))


def find_fault(referee: Referee, words: Words, usable: frozenset[str]) -> Fault | None:
    """None where the referee finds none, or no small change mends the sentence."""
    if len(words) > MAX_CORRECTED_WORDS or referee.judge([words]) != [False]:
        return None
    for number, group in enumerate(_candidates(words, _forms(referee), usable)):
        checkpoint()
        sentences = list(
            dict.fromkeys(filter(None, (_changed(words, changes) for changes in group)))
        )
        scores = referee.parser.score_table(sentences)[:, 0].tolist() if sentences else []
        good = [
            (score + 5.0 * len(s), s)
            for score, s in zip(scores, sentences, strict=True)
            if score > -1e9
        ]
        if good:
            best = max(score for score, _ in good)
            # Among forms of a word, take the nearest that is not far-fetched.
            return fault_from(
                referee, words, next(s for score, s in good if score >= best - (0 if number else 5))
            )
    return None


def fault_from(referee: Referee | None, words: Words, correction: Words) -> Fault:
    """The fault that a correction shows, going by its first change."""
    changes = [
        each for each in Levenshtein.opcodes(words, correction).as_list() if each[0] != "equal"
    ]
    _, begin, end, first, last = changes[0]
    old, new = " ".join(words[begin:end]), " ".join(correction[first:last])
    if sorted(words) == sorted(correction):
        end, explanation = changes[-1][2], "Word order: these words have to change places."
    elif not new:
        explanation = f'Too much: nothing before it calls for "{old}".'
    elif not old:
        explanation = f'A missing word: it needs one such as "{new}".'
    else:
        kind = _feature(referee, old, new) if referee else ""
        explanation = f'{kind or "The wrong word for this place"}: "{old}" should be "{new}".'
    alone = not changes[1:] or sorted(words) == sorted(correction)
    also = "" if alone else " There is a second fault too."
    return Fault(begin, end, explanation + also, correction, alone)


def _feature(referee: Referee, old: str, new: str) -> str:
    """The name of the parameter in which two forms differ, from its declaration's comment."""
    tags, variables = _forms(referee).tags, referee.source.reading.variables
    pairs = (
        (split_symbol(a), split_symbol(b)) for a in tags.get(old, ()) for b in tags.get(new, ())
    )
    differences = [{*x, *y} - ({*x} & {*y}) for (a, x), (b, y) in pairs if a == b and x != y]
    for variable, values in sorted(variables.items(), key=lambda pair: len(pair[1])):
        if any(difference <= set(values) for difference in differences):
            name = referee.glossary.get(variable, variable).partition(":")[0]
            if len(name.split()) > 3:  # The comment is a remark, and no name.
                continue
            return "Agreement in number" if name == "number" else f"The wrong {name}"
    return ""
