"""The contest's limit on one team's work, so that no grammar holds up a class."""

import random
from functools import lru_cache
from itertools import chain

from workbench.engine.parser import parser_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.sentences import Words
from workbench.support.errors import Problem
from workbench.support.limits import MAX_ENTERED_RULES, MAX_ENTERED_STEPS
from workbench.team.folder import Team

_WORDS, _STRINGS = 20, 12


def too_much_work(team: Team) -> list[Problem]:
    """Steps are counted, not seconds, so every computer decides alike."""
    grammar = team.whole
    if len(grammar.rules) > MAX_ENTERED_RULES:
        cause = f"has {len(grammar.rules):,} rules, and a contest takes {MAX_ENTERED_RULES:,}"
    elif _is_slow(team):
        cause = (
            f"takes over {MAX_ENTERED_STEPS:,} steps to parse {_WORDS} words, which is a "
            "contest's limit"
        )
    else:
        return []
    rules = max(grammar.by_line.values(), key=len)
    share = f" This line makes {len(rules):,} of its rules." if len(rules) > 1 else ""
    message = f"The grammar {cause}.{share} Use fewer symbols, or fewer values in a rule."
    return [Problem(rules[0].file, rules[0].line if share else 0, "size", "warning", message)]


@lru_cache(maxsize=1)  # Entering a team asks twice, and near the limit it takes seconds.
def _is_slow(team: Team) -> bool:
    parser = parser_of(team.whole)
    if len(parser.closure.tables.binary) * _WORDS**3 / 6 <= MAX_ENTERED_STEPS:
        return False  # Even if every rule applied at every split.
    return any(parser.chart(words).steps > MAX_ENTERED_STEPS for words in _probes(team))


def _probes(team: Team) -> list[Words]:
    """Its own samples joined up, and its words in any order."""
    said = [*chain(*sampler_of(team.s1).draw(range(3 * _STRINGS)).sentences)]
    shuffled = random.Random(0).sample(sorted(team.vocabulary), len(team.vocabulary)) * _WORDS
    return [
        tuple(words[at : at + _WORDS])
        for words in (said, shuffled)
        for at in range(0, min(len(words), _WORDS * _STRINGS), _WORDS)
    ]
