"""Whether random generation ends, and how long its sentences are."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.engine.equations import least_solution
from workbench.engine.linear import Sparse, Unsolved, solve_linear
from workbench.engine.pcfg import NONE, BinaryRules, Floats, Pcfg, for_recent_grammars, pcfg_of
from workbench.grammar.model import Grammar

_ENDLESS = 1e9
"""A mean length past this is rounding at a critical grammar."""


@dataclass(frozen=True, eq=False)
class Termination:
    """The chance that generation ends, and the length of what it gives."""

    _nonterminal_ids: dict[str, int]
    _finishes: Floats
    expected_length: float
    """The mean number of words in the sentences that end. Infinite for a critical grammar.

    It is not a number where the solver has failed.
    """

    @classmethod
    def of(cls, pcfg: Pcfg) -> "Termination":
        # Where every symbol has a finite mean length, all finish, and Newton's method is spared.
        finishes, size = np.ones(pcfg.symbol_count + 1), len(pcfg.nonterminal_ids)
        lengths = _mean_lengths(pcfg, pcfg.binary, finishes)
        if lengths is None or not ((lengths > 1 / _ENDLESS) & (lengths < _ENDLESS))[:size].all():
            finishes = np.minimum(least_solution(pcfg.binary, pcfg.word_flags), 1.0)
            lengths = _mean_lengths(pcfg, _in_finished_sentences(pcfg, finishes), finishes)
        if lengths is None:
            return cls(pcfg.nonterminal_ids, finishes, math.nan)
        length = float(lengths[0]) if finishes[0] else 0.0
        return cls(pcfg.nonterminal_ids, finishes, length if 0 <= length < _ENDLESS else math.inf)

    @cached_property
    def finishes(self) -> dict[str, float]:
        """For each nonterminal, the probability that a derivation from it ends."""
        return dict(zip(self._nonterminal_ids, self._finishes.tolist(), strict=False))

    @property
    def all_can_finish(self) -> bool:
        return bool(self._finishes[: len(self._nonterminal_ids)].all())

    @property
    def probability(self) -> float:
        """The same, for the start symbol."""
        return float(self._finishes[0])

    @property
    def runs_away(self) -> bool:
        return self.probability < 1 - 1e-9


@for_recent_grammars
def termination_of(grammar: Grammar) -> Termination:
    return Termination.of(pcfg_of(grammar))


def _in_finished_sentences(pcfg: Pcfg, finishes: Floats) -> BinaryRules:
    rules = pcfg.binary
    rules = rules.where(finishes[rules.left] * finishes[rules.right] * finishes[rules.parent] > 0)
    live = [pcfg.nonterminal_ids[symbol] for symbol in pcfg.grammar.reachable()]
    # Helpers belong to no cycle of their own, so the unused ones do no harm.
    return rules.where(np.isin(rules.parent, live) | (rules.production == NONE))


def _mean_lengths(pcfg: Pcfg, rules: BinaryRules, finishes: Floats) -> Floats | None:
    """Given that the derivation ends."""
    given = (
        rules.probability * finishes[rules.left] * finishes[rules.right] / finishes[rules.parent]
    )
    children = np.append(rules.left, rules.right)
    matrix = Sparse(np.tile(rules.parent, 2), children, np.tile(given, 2)).where(children != NONE)
    try:
        return solve_linear(matrix, pcfg.word_flags.astype(np.float64))
    except Unsolved:
        return None
