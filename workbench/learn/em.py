"""Inside-outside re-estimation, with one weight for each line of the grammar."""

import math

import numpy as np

from workbench.engine.pcfg import Floats, Ints, pcfg_of
from workbench.engine.termination import Termination
from workbench.grammar.model import Grammar

_TIED_STEPS = 10
_TAMING_STEPS = 200
_LEAST_FACTOR = 1e-12
"""A rule that cannot finish yet keeps this much, so that it parses once the team mends that."""


class TiedWeights:
    """A vector of factors, one for each line, that multiply the present weights."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules = grammar.rules
        self.line_numbers = {place: number for number, place in enumerate(grammar.by_line)}
        self.unchanged = np.ones(len(self.line_numbers))
        self._line = np.array([self.line_numbers[rule.file, rule.line] for rule in self.rules])
        pcfg = pcfg_of(grammar)
        self.lhs, self._weight = pcfg.lhs[pcfg.merged_into], pcfg.weights
        self._rule_number = {id(rule): number for number, rule in enumerate(self.rules)}
        self._parts: dict[Grammar, Ints] = {}

    def numbers(self, part: Grammar) -> Ints:
        """`part` holds some of the grammar's own rule objects."""
        if part not in self._parts:
            self._parts[part] = np.array([self._rule_number[id(r)] for r in part.rules], np.int64)
        return self._parts[part]

    def weights(self, factors: Floats) -> Floats:
        weights: Floats = self._weight * factors[self._line]
        return weights

    def probabilities(self, factors: Floats) -> Floats:
        weights = self.weights(factors)
        totals: Floats = np.maximum(np.bincount(self.lhs, weights), 1e-300)
        return np.asarray(weights / totals[self.lhs])

    def prior_counts(self, factors: Floats, strength: float) -> Floats:
        """The present probabilities as counts. A symbol with more rules needs more evidence."""
        evidence: Floats = strength * np.sqrt(np.bincount(self.lhs))
        return np.asarray(self.probabilities(factors) * evidence[self.lhs])

    def maximise(self, factors: Floats, counts: Floats) -> Floats:
        """Factors under which the counts are likelier: the likeliest, where no line is tied.

        A line with variables feeds several left sides, so there is no closed form. Each step
        maximises a lower bound that touches the likelihood.
        """
        wanted, demand = np.bincount(self._line, counts), np.bincount(self.lhs, counts)
        for _ in range(_TIED_STEPS):
            expected = np.bincount(self._line, self.probabilities(factors) * demand[self.lhs])
            factors = factors * np.divide(
                wanted, expected, out=self.unchanged.copy(), where=expected > 0
            )
        return factors

    def tamed(self, s1: Grammar, factors: Floats) -> Floats:
        """Factors under which S1 does not run away.

        Weighting each rule by the chance that its children finish keeps the sentences that end
        in proportion. That can leave a grammar on the brink, so branching is also taxed a little.
        """
        pcfg, numbers = pcfg_of(s1), self.numbers(s1)
        lines = self._line[numbers]
        for step in range(_TAMING_STEPS):
            ending = Termination.of(pcfg.reweighted(self.weights(factors)[numbers]))
            if not ending.probability or (not ending.runs_away and ending.expected_length < 1000):
                break
            tax = 0.98 if step else 1.0
            chance = {s: 1.0 if s in s1.tags else tax * p for s, p in ending.finishes.items()}
            kept = [
                math.prod(chance.get(s, 1.0) for s in rule.rhs) / (ending.finishes[rule.lhs])
                if ending.finishes[rule.lhs]
                else 1.0
                for rule in s1.rules
            ]
            size = len(factors)
            uses = np.bincount(lines, minlength=size)
            factors = factors * np.where(
                uses, np.bincount(lines, kept, size) / np.maximum(uses, 1), 1
            )
            factors = np.maximum(factors, _LEAST_FACTOR)
        return factors
