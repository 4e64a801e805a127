"""How often each production is expected to occur in the parses of some sentences."""

from collections.abc import Sequence

import numpy as np

from workbench.engine import jit, kernels
from workbench.engine.closure import Closure
from workbench.engine.linear import Sparse, solve_linear
from workbench.engine.outside import Steps
from workbench.engine.parser import Parser
from workbench.engine.pcfg import NONE, Floats
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint

_MOST_KEPT_BYTES = 200_000_000
_SAFE_RANGE = 2.0**400


class Corpus:
    """Sentences that are parsed once, and weighed many times. Past a size, they are not kept."""

    def __init__(self, parser: Parser, sentences: Sequence[Words]) -> None:
        jit.compile_kernels()
        self.parser, self.sentences = parser, sentences
        self.kept: dict[int, tuple[Steps, float]] = {}
        room = _MOST_KEPT_BYTES
        for number, words in enumerate(sentences):
            checkpoint("Parsing sentences", number, len(sentences))
            if words and room > 0:
                steps = Steps.of(chart := parser.chart(words))
                self.kept[number] = steps, chart.score(0, 0, len(words)).log2_prob
                room -= steps.steps.nbytes + 8 * steps.items


class Expectation:
    """A corpus under new weights for its grammar's rules: the E step of EM."""

    def __init__(self, corpus: Corpus, weights: Floats) -> None:
        self._sentences, self.parser = corpus.sentences, corpus.parser.reweighted(weights)
        self._factors = _edge_factors(corpus.parser.closure, self.parser.closure)
        self._weighed: dict[int, tuple[Steps, Floats]] = {}
        self.log2_probs = np.empty(len(corpus.sentences))
        for number, (steps, log2_prob) in corpus.kept.items():
            checkpoint()
            inside = steps.inside(self._factors)
            if 1 / _SAFE_RANGE < inside[steps.root] < _SAFE_RANGE:  # A long sentence can leave it.
                self._weighed[number] = steps, inside
                self.log2_probs[number] = log2_prob + np.log2(inside[steps.root])
        if rest := [n for n in range(len(corpus.sentences)) if n not in self._weighed]:
            self.log2_probs[rest] = self.parser.score_table([self._sentences[n] for n in rest])[
                :, 0
            ]

    def counts(self, copies: Floats) -> Floats:
        """For each rule, with so many copies of each sentence. One without a parse adds nothing."""
        closure = self.parser.closure
        uses, same = np.zeros(closure.edge_count), np.ones(closure.edge_count)
        empties = np.zeros(len(closure.empty))
        for number in np.flatnonzero(copies * np.isfinite(self.log2_probs)).tolist():
            checkpoint()
            if number in self._weighed:
                steps, inside = self._weighed[number]
                steps.outside(self._factors, inside, copies[number], uses)
            elif words := self._sentences[number]:
                steps = Steps.of(self.parser.chart(words))
                steps.outside(same, steps.inside(same), copies[number], uses)
            else:
                empties[0] += copies[number]
        return closure.pcfg.counts_by_rule(_production_counts(closure, uses, empties))


def _edge_factors(old: Closure, new: Closure) -> Floats:
    pairs = (old.tables.binary, new.tables.binary), (old.tables.unary, new.tables.unary)
    with np.errstate(all="ignore"):
        return np.concatenate(
            [
                np.ldexp(
                    now["mantissa"] / was["mantissa"],
                    kernels.SCALE_BITS * (was["scale"] - now["scale"]),
                )
                for was, now in pairs
            ]
        )


def _production_counts(closure: Closure, table_uses: Floats, empties: Floats) -> Floats:
    rules = closure.pcfg.binary
    binary_uses, unary_uses = np.split(table_uses, [len(closure.tables.binary)])
    uses = np.zeros(len(rules.parent))
    uses[closure.binary_rules[closure.binary_order]] = binary_uses
    edge_uses = _unfold_cycles(closure, unary_uses[np.argsort(closure.unary_order)])
    np.add.at(uses, closure.unary.rule, edge_uses)
    np.add.at(empties, closure.unary.empty_sibling, edge_uses)
    uses += _uses_in_empty_phrases(closure, empties)
    own = rules.production != NONE
    counts = np.zeros(len(closure.pcfg.productions))
    counts[rules.production[own]] = uses[own]
    return counts


def _unfold_cycles(closure: Closure, table_uses: Floats) -> Floats:
    """From uses of the kernels' edges to uses of `Closure.unary`, cycles included."""
    unary = closure.unary
    uses = np.zeros(len(unary.parent))
    taken = int((~closure.in_cycle).sum())
    uses[~closure.in_cycle] = table_uses[:taken]
    for members, edges, sums, _ in closure.cycles:
        crossings = table_uses[taken : taken + sums.size].reshape(sums.shape)
        taken += sums.size
        slope = sums.T @ (crossings / np.maximum(sums, 1e-300)) @ sums.T
        where = members.searchsorted(unary.parent[edges]), members.searchsorted(unary.child[edges])
        uses[edges] = unary.weight[edges] * slope[where]
    return uses


def _uses_in_empty_phrases(closure: Closure, demand: Floats) -> Floats:
    rules, empty = closure.pcfg.binary, closure.empty
    share = rules.probability * empty[rules.left] * empty[rules.right]
    active = np.flatnonzero(share)
    symbols = np.flatnonzero(empty)
    parent = symbols.searchsorted(rules.parent[active])
    children = symbols.searchsorted(np.append(rules.left[active], rules.right[active]) % len(empty))
    share[active] /= empty[rules.parent[active]]
    # A critical empty phrase is infinitely large on average; the damping keeps its counts finite.
    damped = np.tile(share[active], 2) * (1 - 1e-13)
    visits = solve_linear(Sparse(children, np.tile(parent, 2), damped), demand[symbols])
    share[active] *= np.maximum(visits[parent], 0)
    return share
