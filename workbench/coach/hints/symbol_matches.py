"""The substitution test: which of a team's symbols mean what the textbook's do, by any name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.referee import restricted
from workbench.coach.textbook import Textbook, sentence_symbol
from workbench.engine.derivations import Derivations
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import Floats, Pcfg
from workbench.engine.sampler import Sampler, sampler_of
from workbench.grammar.model import Grammar
from workbench.grammar.parameters import split_symbol, with_values
from workbench.grammar.sentences import Words
from workbench.team.folder import Team

_DRAWN, _MOST_WORDS, _LONGEST = 24, 40, 7
_SENTENCES, _LONGEST_SENTENCE = 80, 10
_MOST_SYMBOLS = 400

Values = tuple[str, ...]


class Match(NamedTuple):
    """A team's symbol that can stand where one of the textbook's does."""

    symbol: str
    family: str
    """The textbook's symbol, without its parameters."""
    values: tuple[Values, ...]
    """Those that it always has. None, where it mixes them, as a flat NP mixes sg and pl."""
    score: float
    soundness: float
    """The share of its phrases that are good ones of that family."""


def phrases_of(sampler: Sampler, symbols: Sequence[str]) -> list[list[Words]]:
    """Some short phrases of each symbol, and for a tag its words."""
    grammar = sampler.pcfg.grammar
    phrasal = [symbol for symbol in symbols if symbol not in grammar.tags]
    starts = [symbol for symbol in phrasal for _ in range(_DRAWN)]
    drawn = iter(
        sampler.draw([*range(_DRAWN)] * len(phrasal), 0, starts, most_words=_LONGEST).sentences
    )
    found = {symbol: list(islice(drawn, _DRAWN)) for symbol in phrasal}
    for tag in grammar.tags.intersection(symbols):
        entries = [r.rhs for r in grammar.by_lhs[tag] if r.weight and len(r.rhs) <= _LONGEST]
        found[tag] = entries[:: len(entries) // _MOST_WORDS + 1]
    return [list(filter(None, dict.fromkeys(found[symbol]))) for symbol in symbols]


def label_each(parser: Parser, groups: Sequence[Sequence[Words]]) -> list[np.ndarray]:
    """For each group of phrases, a row a phrase of the parser's symbols that cover it."""
    distinct = {words: at for at, words in enumerate(dict.fromkeys(w for g in groups for w in g))}
    labels = parser.labels(list(distinct))
    return [labels[[distinct[words] for words in group]] for group in groups]


@lru_cache(maxsize=2)
def _book_phrases(book: Textbook, words: frozenset[str]) -> list[list[Words]]:
    usable = restricted(book.grammar, words)
    symbols = [symbol for symbol in book.grammar.nonterminals if symbol in usable.by_lhs]
    found = dict(zip(symbols, phrases_of(Sampler(Pcfg(usable)), symbols), strict=True))
    return [found.get(symbol, []) for symbol in book.grammar.nonterminals]


def _roles(team: Team, book: Textbook) -> dict[str, list[set[str]]]:
    """For each use of a team's symbol in S1's own samples, what the textbook calls its phrase."""
    own = sampler_of(team.s1).draw(range(_SENTENCES), most_words=_LONGEST_SENTENCE)
    theirs: dict[tuple[int, int, int], set[str]] = defaultdict(set)
    for place, symbol in _labelled_spans(book.parser.best_parses(own.sentences)):
        theirs[place].add(symbol)
    roles: dict[str, list[set[str]]] = defaultdict(list)
    for place, symbol in _labelled_spans(own):
        roles[symbol] += filter(None, [theirs[place]])
    return roles


def _labelled_spans(trees: Derivations) -> Iterator[tuple[tuple[int, int, int], str]]:
    first_word = trees.begin[trees.offsets[trees.tree_of]]
    columns = trees.tree_of, trees.begin - first_word, trees.end - first_word
    places = zip(*(column.tolist() for column in columns), strict=True)
    labels = (trees.pcfg.productions[number][0] for number in trees.production.tolist())
    return zip(places, labels, strict=True)


def _lists_words(s1: Grammar, symbol: str) -> bool:
    """Whether it is a tag, even in normal form, where `Sir Lancelot` is `_Sir _Lancelot`."""
    rules = s1.by_lhs[symbol]
    parts = {part for rule in rules for part in rule.rhs if part in s1.by_lhs}
    return symbol in s1.tags or (
        any(parts.isdisjoint(rule.rhs) for rule in rules)
        and all(part in s1.tags and len(s1.by_lhs[part]) == 1 for part in parts)
    )


def _values_in_name(symbol: str, family: str) -> Values:
    """As in NP_sg, which is how hints name the symbols that they add to plain lines."""
    return tuple(symbol.split("_")[1:]) if symbol.startswith(f"{family}_") else ()


@lru_cache(maxsize=1)
def find_matches(team: Team, book: Textbook, words: frozenset[str]) -> list[Match]:
    """Best first. `words` are those that the textbook may use."""
    s1, vocabulary, parser = team.s1, Vocabulary(team), parser_of(team.s1)
    root, ids = sentence_symbol(s1), parser.pcfg.nonterminal_ids
    hidden = vocabulary.not_for_s1 | {root, s1.start}
    symbols = sorted((s for s in s1.by_lhs if s not in hidden), key=lambda s: -len(s1.by_lhs[s]))
    symbols = symbols[:_MOST_SYMBOLS]
    known = book.grammar.words.keys()
    phrases = [[p for p in own if known >= set(p)] for own in phrases_of(sampler_of(s1), symbols)]
    covers: Floats = np.array(
        [
            each.mean(axis=0) if len(each) else np.zeros(len(ids))
            for each in label_each(parser, _book_phrases(book, words))
        ]
    )
    families: dict[tuple[str, bool], dict[Values, int]] = defaultdict(dict)
    for symbol, number in book.parser.pcfg.nonterminal_ids.items():
        if symbol not in (book.root, book.grammar.start):
            name, values = split_symbol(symbol)
            families[name, symbol in book.grammar.tags][values] = number
    members = np.zeros((len(covers), len(families)), np.float32)
    for column, numbers in enumerate(families.values()):
        members[list(numbers.values()), column] = 1
    listed, matches, roles = list(families.items()), [], _roles(team, book)
    for symbol, labels in zip(symbols, label_each(book.parser, phrases), strict=True):
        is_tag, sound = _lists_words(s1, symbol), labels[labels.any(axis=1)]
        fits = (sound @ members > 0).mean(axis=0) if len(sound) else np.zeros(len(listed))
        for column in np.flatnonzero(
            fits >= (policy.FITS_TAG if is_tag else policy.FITS_PHRASE)
        ).tolist():
            (family, lexical), numbers = listed[column]
            if lexical != is_tag:
                continue
            shares = sound[:, list(numbers.values())].mean(axis=0) / fits[column]
            own = tuple(
                v for v, share in zip(numbers, shares, strict=True) if share >= policy.FITS_VALUE
            )
            cover = max(covers[numbers[values], ids[symbol]] for values in own or numbers)
            name, written = split_symbol(symbol)
            parts = [
                [v for r, v in map(split_symbol, each) if r == family] for each in roles[symbol]
            ]
            played = set(chain(*parts))
            # Every object could follow "be", but a symbol for objects cannot take a Pred's rules.
            if 2 * sum(map(bool, parts)) < len(parts) and not is_tag and name != family:
                continue
            if len(own) < len(numbers):  # "ride" is both pl and base, but here it may be only one.
                own = tuple(values for values in own if values in played) or own
                # If it is both, only the plain form's rules can be added, and they are fewer.
                sizes = {v: len(book.grammar.by_lhs[with_values(family, v)]) for v in own}
                own = (*sorted(own, key=sizes.__getitem__)[:1],)
            if (suffix := _values_in_name(symbol, family)) in numbers and suffix:
                name, own = family, (suffix,)
            score = fits[column] + cover + 0.2 * (symbol in vocabulary.in_use)
            score += 1.0 if name == family else 0.2 * name.lower().startswith(family.lower())
            own = (written,) if written in numbers and written else own
            soundness = fits[column] * len(sound) / len(labels)
            if cover or name == family or played:
                matches.append(
                    Match(symbol, family, own, float(score + 0.2 * soundness), float(soundness))
                )
    return sorted(matches, key=lambda match: -match.score)
