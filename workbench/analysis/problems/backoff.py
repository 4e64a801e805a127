"""Strings that not even S2 parses, and rules by which S1 would reach the backoff."""

import random
from collections import defaultdict
from itertools import product

from workbench.analysis.lines import pointing_at
from workbench.analysis.problems.symbols import hidden_words
from workbench.engine.parser import parser_of
from workbench.grammar.sentences import Words
from workbench.support.errors import Mend, Problem
from workbench.support.limits import MOST_LISTED
from workbench.support.wording import counted, quoted_words
from workbench.team.backoff import BACKOFF_FILE, BACKOFF_SYMBOL
from workbench.team.folder import Team

_MOST_PAIRS = 20_000
_RANDOM_STRINGS = 300


def words_to_accept(team: Team) -> list[str]:
    """Without a word list: the words that have a tag, or are in a dev sentence."""
    if team.allowed_words:
        return sorted(team.allowed_words.difference(hidden_words(team)))
    whole = team.whole
    tagged = {word for tag in whole.tags for rule in whole.by_lhs[tag] for word in rule.rhs}
    spoken = {word for sentence in team.sentences for word in sentence.words}
    return sorted(tagged | spoken.intersection(whole.words))


def find_gap(team: Team) -> tuple[list[str], Words | None]:
    """The words that fail alone, and a string that fails."""
    parser, words = parser_of(team.whole), words_to_accept(team)

    def failing(strings: list[Words]) -> list[Words]:
        return [s for s, parses in zip(strings, parser.parses(strings), strict=True) if not parses]

    if alone := [word for (word,) in failing([(word,) for word in words])]:
        alone.sort(key=lambda word: not word.isalpha())
        dev = [each.words for each in team.sentences if len(each.words) <= 30]
        natural = failing([s for s in dev[:200] if set(s) <= set(words) and set(s) & set(alone)])
        return alone, min(natural, key=len) if natural else (alone[0],)
    if not words:
        return [], None
    kinds, chance = _one_of_each_kind(team, words), random.Random(0)
    strings: list[Words] = (
        list(product(kinds, repeat=2))
        if len(kinds) ** 2 <= _MOST_PAIRS
        else [tuple(chance.choices(kinds, k=2)) for _ in range(_MOST_PAIRS)]
    )
    strings += [tuple(chance.choices(kinds, k=3 + n % 10)) for n in range(_RANDOM_STRINGS)]
    strings += [
        s.words for s in team.sentences[:200] if len(s.words) <= 30 and set(s.words) <= set(words)
    ]
    return [], min(failing(strings), key=len, default=None)


def _one_of_each_kind(team: Team, words: list[str]) -> list[str]:
    """Words that stand in the same places in the same rules parse alike."""
    places = defaultdict(set)
    for rule in team.whole.rules_using(words):
        short = len(rule.rhs) < 10
        for position, symbol in enumerate(rule.rhs if rule.weight else ()):
            if symbol in team.whole.words:
                around = (rule.rhs[:position], rule.rhs[position + 1 :]) if short else id(rule)
                places[symbol].add((rule.lhs, position, around))
    return list({frozenset(places[word]): word for word in words}.values())


def gap_problems(team: Team) -> list[Problem]:
    alone, example = find_gap(team)
    if example is None:
        return []
    entries = team.backoff.entries
    rules = sorted(
        team.whole.by_lhs.get(BACKOFF_SYMBOL) or entries, key=lambda rule: rule.file != BACKOFF_FILE
    )
    if not any(rule.weight for rule in entries):
        cause = f"No rule with a weight leads from {team.start} to a backoff, S2"
        rules = entries or team.whole.by_lhs[team.start]
    elif alone:
        cause = f"S2 misses {counted(len(alone), 'word')}: {quoted_words(alone)}"
    else:
        cause = "S2 misses some sequences of words"
    message = (
        f'{cause}. So "{" ".join(example)}" has no parse, and one such sentence makes '
        "your cross-entropy infinite. Repair S2, or run cgw backoff with --repair."
    )
    return [rules[0].problem("backoff-gap", "error", message, Mend("Repair S2"))]


def backoff_leaks(team: Team) -> list[Problem]:
    if not (team.backoff.leaks or team.s1_backoff.leaks):
        return []
    live = team.s1.reachable() | team.whole.reachable(team.s1.start) & team.s1.by_lhs.keys()
    problems: dict[str, Problem] = {}
    for backoff in dict.fromkeys([team.s1_backoff, team.backoff]):
        leaks = {rule for rule in backoff.leaks if rule.weight and rule.lhs in live}
        for rule in sorted(leaks, key=lambda rule: (rule.file, rule.line))[:MOST_LISTED]:
            symbol = next(each for each in rule.rhs if each in backoff.symbols)
            what = "is the backoff" if symbol == BACKOFF_SYMBOL else "belongs to the backoff"
            message = (
                f"{symbol} {what}, which takes any string of words. S1 may not "
                "use it, so this rule "
                "adds nothing to your coverage, and it would spoil the grader's samples. Delete it."
            )
            whole_line = leaks.issuperset(team.whole.by_line.get((rule.file, rule.line), ()))
            commented = (rule.file, rule.line, (f"# {team.lines[rule.file][rule.line - 1]}",))
            mend = Mend("Turn it into a comment", (commented,)) if whole_line else None
            problem = rule.problem("backoff-leak", "error", message, mend)
            problems.setdefault(rule.place, pointing_at(team, problem, symbol))
    return list(problems.values())
