"""What an instructor should look at before trusting a team's scores. It decides nothing."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from workbench.contest.collect.likeness import Skeleton, shared_rules
from workbench.contest.record import Entry
from workbench.engine.parser import parser_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint
from workbench.support.wording import counted, listed
from workbench.team.folder import team_of_texts
from workbench.team.shipped import grammar_texts

_NEAR_COPY, _FEWEST_RULES = 0.8, 5
_SCRAMBLED, _MOST_ACCEPTED, _FEWEST_SCRAMBLED = 60, 0.25, 10
_SHORTEST, _LONGEST = 5, 14
_FEW_RULES = 40
"""A beginner's grammar may be flat, and gains nothing by it."""


def flagged(
    entries: Sequence[Entry], grammars: Mapping[str, Grammar], wanted: Collection[str]
) -> list[Entry]:
    """The entries, with new flags on the `wanted` ones."""
    copies = _copies(grammars, wanted)
    pool = sorted({tuple(text.split()) for entry in entries for text in entry.sentences})
    found = []
    for done, entry in enumerate(entries):
        if entry.name in wanted:
            checkpoint("Trying scrambled sentences", done, len(entries))
            flags = [
                *entry.flags,
                *copies[entry.name],
                *_scrambling(grammars[entry.name], pool),
                *_flatness(grammars[entry.name]),
                *_repeats(entry),
            ]
            entry = replace(entry, flags=flags)
        found.append(entry)
    return found


def _copies(grammars: Mapping[str, Grammar], wanted: Collection[str]) -> dict[str, list[str]]:
    skeletons = {name: Skeleton(grammar) for name, grammar in grammars.items()}
    english, starter = (
        Skeleton(team_of_texts(grammar_texts(n)).s1) for n in ("english", "starter")
    )
    flags = {name: [*_from_cgw(each, english, starter)] for name, each in skeletons.items()}
    pairs = [
        pair
        for pair in combinations(skeletons, 2)
        if any(name in wanted for name in pair) and not all(flags[name] for name in pair)
    ]
    twins = defaultdict(list)
    for done, (one, other) in enumerate(pairs):
        checkpoint("Comparing grammars", done, len(pairs))
        if (share := _likeness(skeletons[one], skeletons[other])) >= _NEAR_COPY:
            twins[one].append(f"{other} ({share:.0%})")
            twins[other].append(f"{one} ({share:.0%})")
    for name, others in twins.items():
        flags[name].append(
            f"A near copy, by the phrase rules that they share, of {listed(others)}."
        )
    return flags


def _from_cgw(own: Skeleton, english: Skeleton, starter: Skeleton) -> Iterator[str]:
    size = len(english.phrasal)  # Rules added to the English grammar make it no less a copy.
    if (share := shared_rules(english, own, _NEAR_COPY * size) / size) >= _NEAR_COPY:
        yield f"A near copy of cgw's English grammar: it has {share:.0%} of its phrase rules."
    elif _likeness(own, starter) >= _NEAR_COPY:
        yield "Its phrase rules are still nearly those of cgw's starter."


def _likeness(one: Skeleton, other: Skeleton) -> float:
    size = max(len(one.phrasal), len(other.phrasal))
    return shared_rules(one, other, _NEAR_COPY * size) / size if size >= _FEWEST_RULES else 0


def _scrambling(grammar: Grammar, pool: Sequence[Words]) -> Iterator[str]:
    """It shuffles sentences that S1 parses, so that a missing word is not what stops one."""
    dice, parser = random.Random(0), parser_of(grammar)
    fitting = [words for words in pool if _SHORTEST <= len(words) <= _LONGEST]
    fitting = dice.sample(fitting, min(len(fitting), 3 * _SCRAMBLED))
    parsed = list(compress(fitting, parser.parses(fitting)))
    originals = dice.choices(parsed, k=_SCRAMBLED) if parsed else []
    # The full stop stays in its place.
    shuffled = {(*dice.sample(words[:-1], len(words) - 1), words[-1]) for words in originals}
    scrambled = sorted(shuffled.difference(pool))
    accepted = sorted(compress(scrambled, parser.parses(scrambled)), key=len)
    if len(scrambled) >= _FEWEST_SCRAMBLED and len(accepted) > _MOST_ACCEPTED * len(scrambled):
        yield (
            f"Its S1 accepts {len(accepted)} of {len(scrambled)} scrambled sentences, such as "
            f'"{" ".join(accepted[0])}", so its recall says little.'
        )


def _flatness(grammar: Grammar) -> Iterator[str]:
    """Whole sentences and chains of words never put two phrases side by side."""
    rules = [rule for lhs in grammar.reachable() for rule in grammar.by_lhs.get(lhs, ())]
    trees = sampler_of(grammar).draw(range(_SCRAMBLED))
    phrases = (trees.end - trees.begin > 1) & (trees.parent >= 0)
    branching = trees.having(np.bincount(trees.parent[phrases], minlength=len(phrases)) > 1)
    is_large = sum(len(rule.rhs) > 1 for rule in rules) > _FEW_RULES
    if is_large and 10 * branching.sum() < trees.exists.sum():
        yield (
            f"It shows no phrase structure: {branching.sum()} of {trees.exists.sum()} samples have "
            "two phrases side by side. The others are fixed sentences or chains of words."
        )


def _repeats(entry: Entry) -> Iterator[str]:
    if 2 * entry.distinct < len(entry.sentences):
        yield f"Its {len(entry.sentences)} samples are only {counted(entry.distinct, 'sentence')}."
