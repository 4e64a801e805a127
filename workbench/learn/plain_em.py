"""Inside-outside EM as textbooks give it: no prior, no tied weights, and every step on show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.engine.counts import Corpus, Expectation
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Grammar, Rule, show_production
from workbench.grammar.sentences import Sentence, too_long
from workbench.render.text import table_lines
from workbench.support.errors import BrokenFiles, Problem
from workbench.support.progress import as_one_step
from workbench.support.wording import shortened

_NEGLIGIBLE = 1e-200
"""A smaller count is 0. The engine would otherwise refuse its weight, some iterations later."""


@dataclass(frozen=True, repr=False)
class Iteration:
    """The likelihood and the counts are under the probabilities `before`. Keys are like `S → a`."""

    number: int
    log2_likelihood: float
    before: dict[str, float]
    counts: dict[str, float]
    after: dict[str, float]

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def __repr__(self) -> str:
        rows = (
            [rule, *(f"{each[rule]:.4g}" for each in (self.before, self.counts, self.after))]
            for rule, count in self.counts.items()
            if count or self.before[rule] != self.after[rule]
        )
        title = f"Iteration {self.number}: log2 likelihood {self.log2_likelihood:.5f}"
        return "\n".join(
            [title, *table_lines(["Rule", ">Before", ">Expected count", ">After"], rows)]
        )


def plain_em(grammar: Grammar, sentences: Sequence[Sentence], count: int) -> Iterator[Iteration]:
    """A symbol that no parse uses keeps its probabilities."""
    if overlong := list(filter(None, map(too_long, sentences))):
        raise BrokenFiles(overlong)
    pcfg, words = pcfg_of(grammar), [sentence.words for sentence in sentences]
    advice = "so the likelihood is 0. Add the rules for it, or leave it out."
    if missed := [
        Problem(s.file, s.line, "em", "error", f'S1 cannot parse "{shortened(s.text)}", {advice}')
        for s, parses in zip(sentences, parser_of(grammar).parses(words), strict=True)
        if not parses
    ]:
        raise BrokenFiles(missed)
    lhs, now, names = pcfg.lhs, pcfg.probabilities, [*map(show_production, pcfg.productions)]
    for number in range(1, count + 1):
        with as_one_step("Iterations", number - 1, count):
            # A new parser each time: a reweighted one cannot lose the rules that EM drives to 0.
            rules = (Rule(*each, p) for each, p in zip(pcfg.productions, now.tolist(), strict=True))
            expectation = Expectation(
                Corpus(Parser(replace(grammar, rules=tuple(rules))), words), now
            )
            counts = expectation.counts(np.ones(len(words)))
        counts[counts < _NEGLIGIBLE] = 0.0
        totals = np.bincount(lhs, counts)[lhs]
        after = np.divide(counts, totals, out=now.copy(), where=totals > 0)
        tables = (dict(zip(names, each.tolist(), strict=True)) for each in (now, counts, after))
        yield Iteration(number, float(expectation.log2_probs.sum()), *tables)
        now = after
