"""Plain EM, against counts from enumeration."""

import json
import math
from itertools import pairwise

from hypothesis import assume, given, settings
from pytest import approx

import workbench
from tests.support import reference
from tests.support.builders import folder_of, small_grammars
from workbench.grammar.model import show_production
from workbench.grammar.sentences import Sentence
from workbench.learn.plain_em import plain_em


@given(small_grammars())
@settings(max_examples=15)
def test_each_iteration_has_the_likelihood_and_the_counts_of_enumeration(grammar):
    rules = reference.probabilities(grammar)
    sentences = [words for words, p in reference.language(rules).items() if words and p > 1e-6][:2]
    assume(sentences)
    for step in plain_em(grammar, [*map(Sentence, sentences)], 2):
        language = reference.language(rules)
        assert step.log2_likelihood == approx(sum(math.log2(language[s]) for s in sentences))
        counts = {r: sum(reference.expected_count(rules, r, s) for s in sentences) for r in rules}
        assert [step.counts[show_production(r)] for r in rules] == approx([*counts.values()])
        totals = {r: sum(n for other, n in counts.items() if other[0] == r[0]) for r in rules}
        rules = {r: counts[r] / totals[r] if totals[r] else p for r, p in rules.items()}
        assert [step.after[show_production(r)] for r in rules] == approx([*rules.values()])


def test_the_likelihood_never_falls_though_rules_die_out():
    grammar = workbench.loads("1 START A\n1 START B\n1 A a\n9 B a\n1 B b\n99999 A c\n1 START b b")
    figures = [step.log2_likelihood for step in grammar.em(["a", "b", "a"], 1_000)]
    assert all(b >= a - 1e-12 for a, b in pairwise(figures))
    assert figures[-1] == approx(math.log2(4 / 27))


def test_empty_rules_can_die_out():
    grammar = workbench.loads("1 START NP go\n1 NP D N\n1 D the\n1 D\n1 N dogs\n1 N")
    assert [step.log2_likelihood for step in grammar.em(["the dogs go"], 3)] == approx([-2, 0, 0])


def test_the_command(cgw, tmp_path):
    folder = folder_of(tmp_path, S1_gr="1 START a\n1 START b\n")
    (folder / "dev.sen").write_text("a\na\na\nb\n")
    first, second = json.loads(cgw("em", folder, "-n", 2, "--json")[1])
    assert (first["log2_likelihood"], first["counts"]["START → a"]) == (-4, 3)
    assert second["before"] == {"START → a": 0.75, "START → b": 0.25}
    (folder / "dev.sen").write_text("a\na b\n")
    assert cgw("em", folder)[2].startswith('dev.sen:2: S1 cannot parse "a b"')
