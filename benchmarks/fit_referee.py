"""Counts how often real teams use each of the referee's rules, so that it writes as they do.

    python -m benchmarks.fit_referee GRAMMATICAL

Only the odd lines are read. benchmarks.forecast reports on the even ones.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.coach.referee import USAGE_FILE, english_referee
from workbench.engine.counts import Corpus, Expectation
from workbench.engine.parser import Parser
from workbench.grammar.model import Rule
from workbench.grammar.sentences import read_sentence_file
from workbench.grammar.writing import append_lines, format_rule
from workbench.team.shipped import DATA

HEADING = """\
# Expected uses of the referee's rules in 144 grammatical sentences of a real contest.
# Written by benchmarks.fit_referee.
"""


def main() -> None:
    sentences = [each.words for each in read_sentence_file(Path(sys.argv[1]))][::2]
    referee = english_referee()
    prior = referee.parser.pcfg.probability
    merged = replace(referee.grammar, rules=tuple(Rule(*each, p) for each, p in prior.items()))
    corpus = Corpus(Parser(merged), sentences)
    weights = chances = corpus.parser.pcfg.weights
    for _ in range(2):
        uses = Expectation(corpus, weights).counts(np.ones(len(sentences)))
        weights = uses + 3 * chances
    counts = dict(zip(prior, uses.tolist(), strict=True))
    lines = (format_rule(n, each, digits=2) for each, n in sorted(counts.items()) if n >= 0.3)
    (DATA / "grammars/referee" / USAGE_FILE).write_text(append_lines(HEADING, lines), "utf-8")


if __name__ == "__main__":
    main()
