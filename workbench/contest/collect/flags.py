"""What an instructor should look at before trusting a team's scores. It decides nothing."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.contest.collect.copies import CopyFinder
from workbench.contest.collect.course import Course
from workbench.contest.record import Entry
from workbench.engine.parser import parser_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint
from workbench.support.wording import counted
from workbench.team.folder import Team

_SCRAMBLED, _MOST_ACCEPTED, _FEWEST_SCRAMBLED = 60, 0.25, 10
_SHORTEST, _LONGEST = 5, 14
_FEW_RULES = 40
"""A beginner's grammar may be flat, and gains nothing by it."""


def flagged(course: Course, teams: Mapping[str, Team], wanted: Collection[str]) -> list[Entry]:
    """The contest's entries, with the flags of the `wanted` ones and of their copies."""
    entries, copies = course.contest.entries, CopyFinder(teams, course).flags(wanted)
    pool = sorted({tuple(text.split()) for entry in entries for text in entry.sentences})
    found = []
    for done, entry in enumerate(entries):
        flags = [*entry.flags, *copies[entry.name]]
        if entry.name in wanted:
            checkpoint("Trying scrambled sentences", done, len(entries))
            s1 = teams[entry.name].s1
            flags += [*_scrambling(s1, pool), *_flatness(s1), *_repeats(entry)]
        found.append(replace(entry, flags=flags))
    return found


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
    if sum(len(rule.rhs) > 1 for rule in rules) <= _FEW_RULES:
        return
    trees = sampler_of(grammar).draw(range(_SCRAMBLED))
    phrases = (trees.end - trees.begin > 1) & (trees.parent >= 0)
    branching = trees.having(np.bincount(trees.parent[phrases], minlength=len(phrases)) > 1)
    if 10 * branching.sum() < trees.exists.sum():
        yield (
            f"It shows no phrase structure: {branching.sum()} of {trees.exists.sum()} samples have "
            "two phrases side by side. The others are fixed sentences or chains of words."
        )


def _repeats(entry: Entry) -> Iterator[str]:
    if 2 * entry.distinct < len(entry.sentences):
        yield f"Its {len(entry.sentences)} samples are only {counted(entry.distinct, 'sentence')}."
