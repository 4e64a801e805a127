"""Weights that are not what they seem: rules written twice, and rescaled probabilities."""

import math
from collections import defaultdict
from collections.abc import Collection
from itertools import compress, groupby
from operator import itemgetter

import numpy as np

from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Grammar, Production, Rule, RuleLine, show_production
from workbench.grammar.read.lines import parse_line
from workbench.grammar.writing import with_weight
from workbench.support.errors import Mend, Problem
from workbench.support.wording import listed
from workbench.team.folder import Team

_ROUNDING = 1e-4


def duplicates(team: Team, strays: Collection[str]) -> list[Problem]:
    """One problem a file. A line counts when all that it says has been said."""
    first: dict[tuple[bool, Production], Rule] = {}
    repeats: dict[str, list[tuple[Rule, Rule]]] = defaultdict(list)
    for (file, number), rules in _lines_with_repeats(team.whole):
        if file not in strays:
            side = file in (team.layout.s1_files or ())
            earlier = [first.setdefault((side, rule.production), rule) for rule in rules]
            if all(rule.line != number or rule.file != file for rule in earlier):
                repeats[file].append((rules[0], earlier[0]))
    problems = []
    for pairs in repeats.values():
        (rule, original), *others = pairs
        lines = listed([str(each.line) for each, _ in others], 20)
        also = f" So {'do lines' if others[1:] else 'does line'} {lines}." if others else ""
        message = (
            f"{show_production(rule.production)} is already at {original.place}: this line "
            f"repeats a rule, and the weights add up.{also} Keep one line, with "
            "the sum as its weight."
        )
        problems.append(rule.problem("duplicate", "warning", message, _joined(team, pairs)))
    return problems


def _lines_with_repeats(grammar: Grammar) -> list[tuple[tuple[str, int], list[Rule]]]:
    merged, place = pcfg_of(grammar).merged_into, itemgetter(3, 4)
    repeated = np.flatnonzero(np.bincount(merged)[merged] > 1).tolist()
    lines = {place(grammar.rules[number]) for number in repeated}
    rules = compress(grammar.rules, map(lines.__contains__, map(place, grammar.rules)))
    return [(line, list(own)) for line, own in groupby(rules if lines else (), place)]


def _joined(team: Team, pairs: list[tuple[Rule, Rule]]) -> Mend | None:
    """Only lines that say just the same can be joined with every probability kept."""
    totals: dict[tuple[str, int], float] = {}
    edits: list[tuple[str, int, tuple[str, ...]]] = []
    for repeat, original in pairs:
        texts = [team.lines[rule.file][rule.line - 1] for rule in (repeat, original)]
        again, once = map(parse_line, texts)
        if isinstance(again, RuleLine) and isinstance(once, RuleLine) and again[1:3] == once[1:3]:
            place = original.file, original.line
            totals[place] = totals.get(place, once.weight) + again.weight
            comment = texts[0].partition("#")[2]
            edits.append((repeat.file, repeat.line, (f"#{comment}",) if comment else ()))
    edits += [
        (file, line, (with_weight(team.lines[file][line - 1], total, digits=12),))
        for (file, line), total in totals.items()
    ]
    return Mend("Join the lines", tuple(edits)) if edits else None


def rescaled(team: Team) -> list[Problem]:
    """Weights look like probabilities if none passes 1, and only a symbol's sole rule has 1."""
    by_lhs = team.whole.by_lhs
    if any(r.weight > 1 or (r.weight == 1 and own[1:]) for own in by_lhs.values() for r in own):
        return []
    totals = {symbol: math.fsum(rule.weight for rule in own) for symbol, own in by_lhs.items()}
    odd = {
        symbol: total for symbol, total in totals.items() if total and abs(total - 1) > _ROUNDING
    }
    if not odd:
        return []
    sums = listed((f"{symbol} ({total:.4g})" for symbol, total in odd.items()), 8)
    message = (
        f"The numbers look like probabilities, but do not add up to 1 for {sums}. cgw rescales "
        "them so that they do. For the figures that you would get by hand, use cgw parse with "
        "--as-given."
    )
    return [by_lhs[next(iter(odd))][0].problem("rescaled", "info", message)]
