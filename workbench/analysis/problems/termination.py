"""Derivations that cannot end, or that may not."""

import math
from collections import Counter
from itertools import chain

import numpy as np

from workbench.engine.pcfg import Floats, Ints, pcfg_of
from workbench.engine.termination import termination_of
from workbench.grammar.model import Grammar, Production, show_production
from workbench.support.errors import BrokenFiles, Problem
from workbench.support.graphs import components, is_cyclic
from workbench.support.wording import listed

_POWER_STEPS = 500


def never_finishing(grammar: Grammar, start: str | None = None) -> list[Problem]:
    """The symbols at the root of the trouble, and not those that merely need them."""
    if (ending := termination_of(grammar)).all_can_finish:
        return []
    finishes = ending.finishes
    live = grammar.reachable(start or grammar.start)
    stuck = {s: grammar.dependencies.get(s, []) for s in finishes if s in live and not finishes[s]}
    problems = []
    for members in components(stuck):
        if any(s in stuck and s not in members for member in members for s in stuck[member]):
            continue
        symbol = members[0]
        rules = grammar.by_lhs.get(symbol, [])
        if any(rule.weight for rule in rules):
            names = listed(members)
            cause = f"{names} can never finish: every rule for {symbol} leads back to {symbol}."
            advice = f"Add a rule for {symbol} that ends in words."
        elif not rules:
            cause = f"S1 is empty: it has no rule for {symbol} but those that lead to the backoff."
            advice = (
                f"Write one in S1.gr, such as: 1 {symbol} {'NP VP' if symbol == 'S1' else 'S1'}"
            )
        else:
            cause = f"{symbol} can never finish: it has no rule with a weight above 0."
            advice = f"Give {symbol} such a rule."
        file, line = (rules[0].file, rules[0].line) if rules else ("S1.gr", 0)
        problems.append(Problem(file, line, "never-finishes", "error", f"{cause} {advice}"))
    return problems


def require_finishing(grammar: Grammar, start: str) -> None:
    """Refuse to sample from a symbol that cannot give a sentence."""
    if not termination_of(grammar).finishes[start]:
        raise BrokenFiles(never_finishing(grammar, start))


def describe_length(grammar: Grammar) -> str:
    ending = termination_of(grammar)
    if not ending.probability:
        return "S1 has no sentences"
    if math.isnan(ending.expected_length):
        return "S1 has too many linked symbols for its mean sentence length to be worked out"
    if math.isinf(ending.expected_length):
        return "S1's mean sentence length is infinite"
    which = "that end " if ending.runs_away else ""
    return f"S1's sentences {which}average {ending.expected_length:.1f} words"


def runaway(grammar: Grammar) -> list[Problem]:
    ending = termination_of(grammar)
    if not ending.probability or not (ending.runs_away or math.isinf(ending.expected_length)):
        return []
    live = grammar.reachable()
    needs = {
        s: used for s, used in grammar.dependencies.items() if s in live and ending.finishes[s]
    }
    # Rules that step from a symbol that can finish into one that cannot.
    dead_ends = [
        rule
        for rule in grammar.rules
        if rule.lhs in needs and rule.weight and 0 in map(ending.finishes.get, rule.rhs)
    ]
    causes = [dead_ends[:3]] if dead_ends else []
    for members in components(needs):
        if is_cyclic(members, needs):
            growth, blame = _growth(grammar, members)
            if growth > 1 - 1e-6:
                worst = [
                    grammar.sources[each][0] for each, part in blame.most_common(3) if part > 0
                ]
                causes.append(worst or grammar.by_lhs[members[0]][:1])
    effect = (
        f"S1 finishes with probability {ending.probability:.4g}: the other "
        f"{100 * (1 - ending.probability):.3g}% of its samples never end, and count as bad."
        if ending.runs_away
        else "S1 only just finishes, so some samples run to thousands of words."
    )
    return [
        rules[0].problem(
            "runaway",
            "error" if ending.runs_away else "warning",
            f"{effect} {describe_length(grammar)}. Lower the weight of: "
            + "; ".join(f"{show_production(rule.production)} ({rule.place})" for rule in rules),
        )
        for rules in causes
    ]


def _growth(grammar: Grammar, members: list[str]) -> tuple[float, Counter[Production]]:
    """How fast these symbols multiply, and how fast that grows with each rule's weight.

    The first is the largest eigenvalue of the matrix of expected children.
    """
    index = {symbol: position for position, symbol in enumerate(members)}
    chances, rules = pcfg_of(grammar).probability, chain(*map(grammar.by_lhs.__getitem__, members))
    own = {rule.production: chances[rule.production] for rule in rules}
    links = [(index[lhs], index[s], p) for (lhs, rhs), p in own.items() for s in rhs if s in index]
    parent, child, expected = map(np.array, zip(*links, strict=True))

    def eigenvector(into: Ints, out_of: Ints) -> tuple[Floats, float]:
        vector, total = np.full(len(members), 1 / len(members)), 1.0
        for _ in range(_POWER_STEPS):
            # Adding the vector itself keeps a periodic matrix from oscillating.
            earlier = vector
            vector = vector + np.bincount(into, expected * vector[out_of], len(members))
            total = float(vector.sum())
            vector /= total
            if np.abs(vector - earlier).max() < 1e-13:
                break
        return vector, total - 1

    (offspring, growth), (frequency, _) = eigenvector(parent, child), eigenvector(child, parent)
    blame: dict[Production, float] = {}
    for (lhs, rhs), probability in own.items():
        surplus = (
            sum(offspring[index[s]] for s in rhs if s in index) - growth * offspring[index[lhs]]
        )
        blame[lhs, rhs] = probability * frequency[index[lhs]] * surplus
    return growth, Counter(blame)
