"""Whether random generation ends, and how long its sentences are."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from workbench.engine.equations import least_solution, solve_linear
from workbench.engine.pcfg import NONE, Floats, Pcfg, pcfg_of
from workbench.grammar.model import Grammar


@dataclass(frozen=True)
class Termination:
    """The chance that generation ends, and the length of what it gives."""

    finishes: dict[str, float]
    """For each nonterminal, the probability that a derivation from it ends."""
    probability: float
    """The same, for the start symbol."""
    expected_length: float
    """The mean number of words in the sentences that end. Infinite for a critical grammar."""

    @property
    def runs_away(self) -> bool:
        return self.probability < 1 - 1e-9


@lru_cache(maxsize=4)
def termination_of(grammar: Grammar) -> Termination:
    pcfg = pcfg_of(grammar)
    finishes = np.minimum(least_solution(pcfg.binary, pcfg.word_flags), 1.0)
    by_name = dict(zip(pcfg.nonterminal_ids, finishes.tolist(), strict=False))
    length = (
        _expected_length(pcfg, finishes, pcfg.word_flags.astype(np.float64)) if finishes[0] else 0.0
    )
    return Termination(by_name, float(finishes[0]), length)


def _expected_length(pcfg: Pcfg, finishes: Floats, words: Floats) -> float:
    rules = pcfg.binary
    rules = rules.where(finishes[rules.left] * finishes[rules.right] * finishes[rules.parent] > 0)
    live = [pcfg.nonterminal_ids[symbol] for symbol in pcfg.grammar.reachable()]
    # Helpers belong to no cycle of their own, so the unused ones do no harm.
    rules = rules.where(np.isin(rules.parent, live) | (rules.production == NONE))
    # The rule probabilities given that the derivation ends.
    given = (
        rules.probability * finishes[rules.left] * finishes[rules.right] / finishes[rules.parent]
    )
    children = np.append(rules.left, rules.right) % len(finishes)
    length = float(solve_linear(np.tile(rules.parent, 2), children, np.tile(given, 2), words)[0])
    return length if 0 <= length < 1e9 else math.inf
