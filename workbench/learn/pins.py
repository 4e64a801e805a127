"""Weights under which the pinned parses win: the perceptron, with rule counts for features."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from workbench.analysis.marks import pin_status, rule_counts
from workbench.edit.patch import reweighted
from workbench.engine.equations import least_solution
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import NONE, pcfg_of
from workbench.engine.termination import termination_of
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.tree import Tree
from workbench.learn.perceptron import Correction, Perceptron, Weights
from workbench.learn.proposal import Proposal, measured
from workbench.support.wording import counted
from workbench.team.folder import Team

_TITLE = "Learn weights from the pinned parses"
_EPOCHS = 60
_MARGIN = 0.5
"""In bits. A lead this large survives rounding."""
_WORD_SCALES = (1.0, 0.97, 0.9, 0.8, 0.6, 0.4, 0.2, 0.05, 0.01, 1e-4)
_SPLIT_TOLERANCES = (math.inf, 0.1, 1e-4)


def proper(grammar: Grammar, shifts: Weights) -> Grammar | None:
    """A PCFG that ranks each sentence's parses as the shifted weights do, or None.

    A shift is added to each production's log2 probability.
    Scaling every word by one factor scales all the parses of a sentence alike. It is done until
    each symbol's total Z is finite; then p = w * Z(children) / Z(parent). No factor helps where a
    cycle that adds no word diverges.
    """
    pcfg, longest = pcfg_of(grammar), 1.25 * min(termination_of(grammar).expected_length, 40) + 1
    shifted = pcfg.probabilities * np.exp2(shifts)
    words = np.array([len(grammar.words_in(each)) for each in pcfg.productions])
    rules, own = pcfg.binary, pcfg.binary.production != NONE
    live = [pcfg.nonterminal_ids[symbol] for symbol in grammar.reachable()]
    found = None
    for scale in _WORD_SCALES:
        weight = np.where(own, (shifted * scale**words)[rules.production], 1.0)
        totals = least_solution(rules._replace(probability=weight), pcfg.word_flags)
        if not np.isfinite(totals[live]).all():
            continue
        usable = own & np.isfinite(totals[rules.parent]) & (totals[rules.parent] > 0)
        kept = rules._replace(probability=weight).where(usable)
        probabilities = pcfg.probabilities.copy()
        probabilities[kept.production] = (
            kept.probability * totals[kept.left] * totals[kept.right] / totals[kept.parent]
        )
        pairs = zip(pcfg.productions, probabilities.tolist(), strict=True)
        found = replace(grammar, rules=tuple(Rule(*each, p) for each, p in pairs))
        if (
            termination_of(found).expected_length <= longest
        ):  # A barely finite Z means long samples.
            break
    return found


def _candidates(grammar: Grammar, pins: list[Tree]) -> Iterator[Grammar]:
    """Once an epoch makes no mistake: the averaged weights, and then the last ones."""
    numbers, current = pcfg_of(grammar).numbers, grammar
    perceptron = Perceptron(len(numbers))

    def correct(pin: Tree) -> Correction | None:
        nonlocal current
        _, rival, lead = pin_status(parser_of(current), pin)
        if rival is None or lead >= _MARGIN:
            return None
        difference = rule_counts(pin)
        difference.subtract(rule_counts(rival))
        rules = np.array([numbers[each] for each in difference])
        direction = np.array([*difference.values()])
        # Just past the margin, so that the weights move no more than they must.
        step = direction * (1.5 * _MARGIN - lead) / max(1, direction @ direction)
        for amounts in (step, np.minimum(step, 0)):  # Lowering never makes a cycle diverge.
            moved = perceptron.weights + np.bincount(rules, amounts, len(numbers))
            if converged := proper(grammar, moved):
                current = converged
                return Correction(rules, amounts)
        return Correction(rules, 0 * step)

    if 0 in perceptron.passes("Learning from the pinned parses", pins, correct, _EPOCHS):
        yield from filter(None, [proper(grammar, perceptron.averaged()), current])


def propose_pinned(team: Team, pins: Mapping[str, Tree]) -> Proposal:
    team.require_readable()
    if not pins:
        note = "No parse is pinned. In the Tree pane, step to the right parse and pin it."
        return Proposal(_TITLE, notes=[note])
    states = {text: pin_status(parser_of(team.s1), pin).state for text, pin in pins.items()}
    twins = {text for text, state in states.items() if state == "inseparable"}
    notes = [
        f'"{text}": no weights can separate these. Another parse has the same rule counts; '
        "tell the two apart with a new symbol."
        for text in pins
        if text in twins
    ] + [
        f'"{text}": S1 no longer has the rules for the pinned parse. Pin another.'
        for text, state in states.items()
        if state == "impossible"
    ]
    wanted = [pins[t] for t, state in states.items() if t not in twins and state != "impossible"]
    if all(states[" ".join(pin.words())] == "wins" for pin in wanted):
        return Proposal(_TITLE, notes=notes or ["Every pinned parse wins already."])
    old = pcfg_of(team.s1).probability
    for candidate in _candidates(team.s1, wanted):
        new = pcfg_of(candidate).probability
        weights = {
            rule: rule.weight * new[rule.production] / old[rule.production]
            for rule in team.s1.rules
            if rule.weight
        }
        for tolerance in _SPLIT_TOLERANCES:
            changes = reweighted(team, weights, tolerance)
            parser = parser_of(team.edited(changes).s1)
            if all(pin_status(parser, pin).state == "wins" for pin in wanted):
                done = (
                    f"{counted(len(wanted), 'pinned parse')} would win, checked by parsing again."
                )
                return measured(team, Proposal(_TITLE, changes, [done, *notes]), "weights")
    failure = (
        "Not found: no weights were found that make every pinned parse win. Do two pins disagree?"
    )
    return Proposal(_TITLE, notes=[failure, *notes])
