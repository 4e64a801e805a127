"""The substitution test: which of a team's symbols mean what the textbook's do, by any name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.textbook import Textbook, sentence_symbol
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import Grammar
from workbench.grammar.parameters import base_name, split_symbol, with_values
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span
from workbench.team.folder import Team

Values = tuple[str, ...]


class Match(NamedTuple):
    """A team's symbol that can stand where one of the textbook's does."""

    symbol: str
    family: str
    """The textbook's symbol, without its parameters."""
    values: tuple[Values, ...]
    """Those that it always has. None, where it mixes them, as a flat NP mixes sg and pl."""
    soundness: float
    """The share of its phrases that are good ones of that family."""


def _phrases(s1: Grammar, symbols: Sequence[str]) -> dict[str, list[Words]]:
    """Some short phrases of each symbol, and for a tag its words."""
    starts = [symbol for symbol in symbols if symbol not in s1.tags for _ in range(policy.PHRASES)]
    numbers = [at % policy.PHRASES for at in range(len(starts))]
    drawn = sampler_of(s1).draw(numbers, 0, starts, most_words=policy.SHORT_PHRASE).sentences
    found = {s: [r.rhs for r in s1.by_lhs[s] if r.weight and s in s1.tags] for s in symbols}
    for symbol, words in zip(starts, drawn, strict=True):
        found[symbol].append(words)
    return {symbol: [*filter(None, dict.fromkeys(own))] for symbol, own in found.items()}


def _roles(s1: Grammar, book: Textbook) -> dict[str, list[set[str]]]:
    """For each use of a team's symbol in S1's own samples, what the textbook calls its phrase."""
    own = sampler_of(s1).draw(range(policy.NEW_SAMPLES), most_words=policy.SHORT_SAMPLE)
    theirs, roles = book.parser.best_parses(own.sentences), defaultdict[str, list[set[str]]](list)
    for at in range(len(own)):
        if (tree := own.tree(at)) and (other := theirs.tree(at)):
            labels = defaultdict[Span, set[str]](set)
            for node, span in other.spans().items():
                labels[span].add(node.label)
            for node, span in tree.spans().items():
                roles[node.label] += filter(None, [labels[span]])
    return roles


def _lists_words(s1: Grammar, symbol: str) -> bool:
    """Whether it is a tag, even in normal form, where `Sir Lancelot` is `_Sir _Lancelot`."""
    rules = s1.by_lhs[symbol]
    parts = {part for rule in rules for part in rule.rhs if part in s1.by_lhs}
    has_a_word = any(parts.isdisjoint(rule.rhs) for rule in rules)
    return has_a_word and all(part in s1.tags and len(s1.by_lhs[part]) == 1 for part in parts)


@lru_cache(maxsize=1)
def find_matches(team: Team, book: Textbook) -> list[Match]:
    """Best first: by name, by fit, and then the narrowest, as NP is narrower than Subject."""
    s1, vocabulary, known = team.s1, Vocabulary(team), book.grammar.words.keys()
    hidden = vocabulary.not_for_s1 | {sentence_symbol(s1), s1.start}
    symbols = sorted((s for s in s1.by_lhs if s not in hidden), key=lambda s: -len(s1.by_lhs[s]))
    families: dict[str, dict[Values, int]] = defaultdict(dict)
    for symbol, number in book.parser.pcfg.nonterminal_ids.items():
        if symbol not in (book.root, book.grammar.start):
            families[base_name(symbol)][split_symbol(symbol)[1]] = number
    matches, roles = list[tuple[float, Match]](), _roles(s1, book)
    for symbol, phrases in _phrases(s1, symbols[: policy.MOST_SYMBOLS]).items():
        labels = book.parser.labels([words for words in phrases if known >= set(words)])
        is_tag, sound = _lists_words(s1, symbol), labels[labels.any(axis=1)]
        for family, numbers in families.items() if len(sound) else ():
            has = sound[:, list(numbers.values())]
            fit = float(has.any(axis=1).mean()) if book.is_tag(family) == is_tag else 0.0
            if fit < (policy.FITS_TAG if is_tag else policy.FITS_PHRASE):
                continue
            parts = [[v for r, v in map(split_symbol, own) if r == family] for own in roles[symbol]]
            name, *suffix = re.findall(r"[^][_,]+", symbol)  # NP[sg] or NP_sg, as hints write it.
            # Every object could follow "be", but a symbol for objects cannot take a Pred's rules.
            plays = sum(map(bool, parts)) / len(parts) if parts else policy.MOSTLY
            if plays < policy.MOSTLY and not is_tag and name != family:
                continue
            own = [*compress(numbers, has.mean(axis=0) >= policy.FITS_VALUE * fit)]
            if suffix and tuple(suffix) in numbers:
                own = [tuple(suffix)]
            elif len(own) < len(numbers):
                # "Ride" is pl and base. If it is both here, only the plain form's rules suit it.
                own = [v for v in own if any(v in each for each in parts)] or own
                own = sorted(own, key=lambda v: len(book.grammar.by_lhs[with_values(family, v)]))[
                    :1
                ]
            score = (name == family) + fit + policy.MOSTLY * (plays + (symbol in vocabulary.in_use))
            score += (
                _coverage(book, family, own or [*numbers], phrases)
                if is_tag
                else min(numbers.values()) * 1e-6
            )
            matches.append(
                (score, Match(symbol, family, tuple(own), fit * len(sound) / len(labels)))
            )
    return [match for _, match in sorted(matches, key=lambda pair: -pair[0])]


def _coverage(book: Textbook, family: str, values: list[Values], words: list[Words]) -> float:
    """The share of the textbook's class that a tag has."""
    classes = ([r.rhs for r in book.grammar.by_lhs[with_values(family, v)]] for v in values)
    return max(sum(each in words for each in own) / len(own) for own in classes)
