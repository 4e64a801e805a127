"""The engine, against enumeration and closed forms."""

import ast
import math
import random
import subprocess
import sys
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies
from pytest import approx

from tests.support import reference
from tests.support.builders import grammar_of, said, shared_data, small_grammars
from workbench.analysis.samples import samples, samples_using
from workbench.engine import counts, jit, kernels, linear
from workbench.engine.ambiguity import count_parses
from workbench.engine.counts import Corpus, Expectation
from workbench.engine.forest import Forest
from workbench.engine.linear import Sparse, solve_linear
from workbench.engine.parser import Parser
from workbench.engine.termination import termination_of
from workbench.grammar.model import Grammar, Rule
from workbench.support.errors import InputError
from workbench.support.progress import Cancelled, watched

CATALAN = "1 START S; 1 S S S; 2 S ants"


@pytest.fixture(autouse=True)
def compiled():
    jit.compile_kernels()


def catalan(n):
    return math.comb(2 * n, n) // (n + 1)


@pytest.mark.parametrize(
    ("rules", "sentence", "total", "best"),
    [
        ("1 START A; 1 A B; 1 B A; 1 B ants", "ants", 1, 1 / 2),
        ("1 START Det N; 1 Det; 1 Det the; 1 N ants", "ants", 1 / 2, 1 / 2),
        ("1 START Det N; 1 Det; 1 Det the; 1 N ants", "the ants", 1 / 2, 1 / 2),
        (
            "0.5 START ants; 1e-05 START snakes; 0 START nights",
            "ants",
            0.5 / 0.50001,
            0.5 / 0.50001,
        ),
        ("0.5 START ants; 1e-05 START snakes; 0 START nights", "nights", 0, 0),
        ("1 N ants; 1 START N", "ants", 1, 1),
        ("1 START N .; 1 N ants; 3 . .; 1 . !", "ants .", 3 / 4, 3 / 4),
        ("1e308 START a; 1e308 START a; 1e308 START b", "a", 2 / 3, 2 / 3),
        ("1 START E a; 1 E E E; 1 E", "a", 1, 1 / 2),
        ("1 START F a; 1 F F F; 1 F E; 1 E E E; 1 E", "a", 1, 1 / 4),
        ("1 START A; 1 START a; 1 A B; 1 B A", "a", 1 / 2, 1 / 2),
    ],
)
def test_grammars_that_break_other_tools(rules, sentence, total, best):
    score = Parser(grammar_of(rules)).score(said(sentence))
    assert 2**score.log2_prob == approx(total, rel=1e-12)
    assert 2**score.log2_best == approx(best, rel=1e-12)


@pytest.mark.parametrize("n", [20, 200])
def test_the_sum_is_over_all_parses(n):
    expected = math.log2(catalan(n - 1)) + (n - 1) * math.log2(1 / 3) + n * math.log2(2 / 3)
    assert Parser(grammar_of(CATALAN)).score(("ants",) * n).log2_prob == approx(expected, abs=1e-9)


def test_symbols_over_one_span_may_differ_by_more_than_a_double_can_hold():
    rules = (
        "1 START Rare !; 1 START Usual .; 1e-9 Rare a Rare; 1 Rare b; 1 Usual a Usual; 1 Usual b"
    )
    score = Parser(grammar_of(rules)).score(("a",) * 1500 + ("b", "!"))
    assert score.log2_prob == approx(-1 + 1500 * math.log2(1e-9) - 1501 * math.log2(1 + 1e-9))


def test_a_chain_of_tiny_weights_does_not_underflow():
    rules = "1 START x; 1e-200 START A; 1 A x; 1e-200 A B; 1 B x; 1e-200 B y"
    assert Parser(grammar_of(rules)).score(("y",)).log2_prob == approx(-600 * math.log2(10))


@given(small_grammars())
@settings(max_examples=150)
def test_scores_equal_enumeration(grammar):
    rules = reference.probabilities(grammar)
    totals, bests = reference.language(rules), reference.language(rules, max)
    for words, score in zip(
        reference.STRINGS, Parser(grammar).scores(reference.STRINGS), strict=True
    ):
        assert 2**score.log2_prob == approx(totals.get(words, 0), rel=1e-9, abs=0)
        assert 2**score.log2_best == approx(bests.get(words, 0), rel=1e-9, abs=0)


@given(small_grammars())
@settings(max_examples=60)
def test_best_parses_equal_enumeration(grammar):
    rules, parser = reference.probabilities(grammar), Parser(grammar)
    for words in reference.STRINGS[:7]:
        expected = reference.derivations(rules, words, 1.001e-4)
        forest = Forest(parser.chart(words))
        found = list(islice(forest.parses(), len(expected) + 1))
        assert [2**p.log2_prob for p in found[: len(expected)]] == approx([p for p, _ in expected])
        assert all(2**p.log2_prob < 1.001e-4 for p in found[len(expected) :])
        used = {tuple(n.production for n in p.tree.nodes()) for p in found[: len(expected)]}
        assert used == {each for _, each in expected}
        assert min(count_parses(forest.chart), 50) == len(list(islice(forest.parses(), 50)))


@given(small_grammars())
@settings(max_examples=40)
def test_scores_are_the_same_before_the_kernels_are_compiled(grammar):
    expected = Parser(grammar).score_table(reference.STRINGS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "is_compiled", lambda: False)
        for name in ("cell_of", "fill", "find", "spread"):
            patch.setattr(kernels, name, getattr(kernels, name).py_func)
        assert Parser(grammar).score_table(reference.STRINGS) == approx(expected, abs=1e-12)


def test_a_small_score_does_not_wait_for_numba(starter):
    script = "import sys, workbench; print(workbench.load(sys.argv[1]).score().s1_covered)"
    script += "; print('numba' in sys.modules)"
    found = subprocess.check_output([sys.executable, "-c", script, starter], text=True)
    assert found.split() == ["2", "False"]


@given(small_grammars(), strategies.sampled_from([0, 200, 10**9]))
@settings(max_examples=60)
def test_expected_counts_equal_the_derivative_of_the_enumerated_sum(grammar, room):
    """The sentences are parsed under other weights, and some are not kept."""
    rules, weights = reference.probabilities(grammar), np.array([r.weight for r in grammar.rules])
    even = tuple(rule._replace(weight=math.sqrt(rule.weight)) for rule in grammar.rules)
    language = reference.language(rules)
    sentences = sorted(language, key=len)[-2:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "_MOST_KEPT_BYTES", room)
        corpus = Corpus(Parser(replace(grammar, rules=even)), sentences)
    expectation = Expectation(corpus, weights)
    assert 2**expectation.log2_probs == approx([language[words] for words in sentences])
    for words, copies in zip(sentences, 3 * np.eye(len(sentences)), strict=True):
        found = Counter()
        for rule, count in zip(grammar.rules, expectation.counts(copies), strict=True):
            found[rule.production] += count / 3
        expected = {rule: reference.expected_count(rules, rule, words) for rule in rules}
        assert {rule: found[rule] for rule in rules} == approx(expected, abs=1e-8)


def test_new_weights_may_change_a_sentence_by_more_than_a_double_can_hold():
    corpus = Corpus(Parser(grammar_of("1e-9 START a START; 1 START b")), [("a",) * 500 + ("b",)])
    expectation = Expectation(corpus, np.ones(2))
    assert expectation.log2_probs == approx([-501])
    assert expectation.counts(np.ones(1)) == approx([500, 1])


@pytest.mark.parametrize(
    ("size", "neighbours", "total"),
    [(50, 3, 0.9), (1200, 1, 0.99), (1200, 3, 0.999), (1200, 3, 1.1), (1700, 12, 0.999)],
)
def test_sparse_systems_agree_with_a_dense_solve(size, neighbours, total):
    dice = np.random.default_rng(size)
    rows, constant = np.repeat(np.arange(size), neighbours), dice.random(size)
    columns, entries = dice.integers(size, size=len(rows)), dice.random(len(rows))
    entries *= total / np.bincount(rows, entries)[rows]
    dense = np.eye(size)
    np.subtract.at(dense, (rows, columns), entries)
    found = solve_linear(Sparse(rows, columns, entries), constant)
    assert found == approx(np.linalg.solve(dense, constant), rel=1e-7)


def test_termination_through_a_long_loop():
    loop = [f"1 A{n} w A{n + 1}" for n in range(5000)]
    for copies, finishes, length in (("A0", 1, 20_000), ("A0 A0", 1 / 3, 10_000)):
        grammar = grammar_of("; ".join(["1 START A0", *loop, f"3 A5000 {copies}", "1 A5000"]))
        ending = termination_of(grammar)
        assert ending.probability == approx(finishes)
        assert ending.expected_length == approx(length)


@pytest.mark.parametrize(
    ("rules", "length", "count"),
    [
        (CATALAN, 40, catalan(39)),
        ("1 START A; 1 A B; 1 B A; 1 B ants", 1, math.inf),
        ("1 START ants; 1 START A; 1 A B; 1 B A; 1 B owls", 1, 1),
        ("1 START E ants E; 1 E F F; 1 F; 1 F G; 1 G", 1, 16),
        ("1 START ants E; 1 E E E; 2 E", 1, math.inf),
        (
            "1 START ants E0; 1 E20; "
            + "; ".join(f"1 E{n}; 1 E{n} E{n + 1} E{n + 1}" for n in range(20)),
            1,
            None,
        ),
    ],
)
def test_counting_parses(rules, length, count):
    assert count_parses(Parser(grammar_of(rules)).chart(("ants",) * length)) == count


def test_the_tenth_of_a_billion_tied_parses_takes_little_memory():
    forest = Forest(Parser(grammar_of(CATALAN)).chart(("ants",) * 20))
    forest.best()
    tracemalloc.start()
    trees = {parse.tree.penn() for parse in islice(forest.parses(), 10)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(trees) == 10
    assert peak < 2_000_000


@given(small_grammars())
@settings(max_examples=12)
def test_sampled_frequencies_agree_with_the_probabilities(grammar):
    if termination_of(grammar).runs_away:
        return
    drawn, parser = 3000, Parser(grammar)
    seen = Counter(tree.words() for tree, _ in islice(samples(grammar), drawn) if tree)
    for words, score in zip(reference.STRINGS, parser.scores(reference.STRINGS), strict=True):
        p = min(1, 2**score.log2_prob)
        assert abs(seen[words] - drawn * p) <= 4.5 * math.sqrt(drawn * p * (1 - p)) + 2 * (p > 0)


def test_a_small_edit_changes_few_samples_and_a_reordering_none():
    lines = ["1 START N N N", *(f"1 N w{n}" for n in range(30))]

    def texts(rules):
        return [text for _, text in islice(samples(grammar_of("; ".join(rules))), 200)]

    assert texts(lines) == texts(lines[::-1])
    pairs = zip(texts(lines), texts([lines[0], "1 N new", *lines[1:]]), strict=True)
    assert all("new" in after for before, after in pairs if before != after)


def test_samples_that_use_a_rule():
    grammar = grammar_of("1 START A b; 1e6 A a; 1 A c B; 1e6 B d; 1 B rare; 1 Z z")
    assert {text for _, text in islice(samples_using(grammar, [("B", ("rare",))]), 5)} == {
        "c rare b"
    }
    assert list(samples_using(grammar, [("Z", ("z",))])) == []


@pytest.mark.parametrize(
    ("rules", "finishes", "length"),
    [
        ("1 START NP; 3 NP NP NP; 1 NP ants", 1 / 3, 1.5),
        ("1 START NP; 1 NP NP NP; 1 NP ants", 1, math.inf),
        (CATALAN, 1, 2),
        ("1 START NP; 1 NP Adj NP; 1 Adj hot", 0, 0),
    ],
)
def test_termination(rules, finishes, length):
    ending = termination_of(grammar_of(rules))
    assert ending.probability == approx(finishes, abs=1e-12)
    assert ending.expected_length == approx(length, abs=1e-12)


def test_a_long_sentence_can_be_cancelled():
    def cancel_midway(step, done, total):
        if done == 50:
            raise Cancelled

    with watched(cancel_midway), pytest.raises(Cancelled):
        Parser(grammar_of(CATALAN)).score(("ants",) * 2000)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("1 START A; 1e20 A A; 1 A a", "almost never"),
        ("1e300 START a; 1e-300 START b", "times smaller"),
        (
            "; ".join(["1 START A0", "1 A0 a", *(f"1 A{n} A{(n + 1) % 600}" for n in range(600))]),
            "500",
        ),
    ],
)
def test_grammars_past_a_limit_are_refused_with_their_line(rules, cause):
    with pytest.raises(InputError, match=rf"S1\.gr:\d+: .*{cause}"):
        Parser(grammar_of(rules))


def ring(size):
    """Each symbol has two children among the next twelve, a little under half of the time."""
    dice, rules = random.Random(0), [Rule("START", ("A0",), 1)]
    for at in range(size):
        near = [f"A{(at + step) % size}" for step in range(1, 13)]
        rules += [Rule(f"A{at}", tuple(dice.choices(near, k=2)), 0.495 / 8) for _ in range(8)]
        rules.append(Rule(f"A{at}", ("w",) * dice.randint(1, 3 if at < 9 else 1), 0.505))
    return Grammar(tuple(rules), "START")


def test_the_mean_length_of_many_symbols_in_a_ring():
    grammar = ring(1_800)
    system, words = np.eye(1_800), np.zeros(1_800)
    for lhs, rhs, weight, *_ in grammar.rules[1:]:
        for child in rhs:
            if child == "w":
                words[int(lhs[1:])] += weight
            else:
                system[int(lhs[1:]), int(child[1:])] -= weight
    assert termination_of(grammar).expected_length == pytest.approx(
        np.linalg.solve(system, words)[0]
    )


def test_a_solver_that_gives_up_claims_no_infinite_length(cgw, monkeypatch):
    assert "average 93.0 words" in cgw("check", shared_data("cases/gmres/team"))[1]
    monkeypatch.setattr(linear, "_LARGEST_DENSE", 1_500)
    _, out, err = cgw("check", shared_data("cases/gmres/team"))
    assert "too many linked symbols" in out or "the limit for that is" in err
    assert "length is infinite" not in out


def test_no_kernel_is_compiled_with_code_from_another_file():
    """Numba's cache would not notice a change to it."""
    kernels = 0
    for path in Path(linear.__file__).parent.glob("*.py"):
        module = ast.parse(path.read_text("utf-8"))
        imports = [each for each in module.body if isinstance(each, ast.ImportFrom)]
        ours = {n.name for each in imports if "workbench" in each.module for n in each.names}
        for function in module.body:
            if "jit.kernel" in map(ast.unparse, getattr(function, "decorator_list", ())):
                kernels += 1
                nodes = (node for line in function.body for node in ast.walk(line))
                assert not ours & {n.id for n in nodes if isinstance(n, ast.Name)}, function.name
    assert kernels


def test_scoring_with_nowhere_to_cache_the_parser(starter):
    program = (
        "import numba.core.caching as c; c.CacheImpl._locator_classes = []\n"
        "from workbench.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "score", starter], capture_output=True)
    assert done.returncode == 0
    assert b"2 of 27" in done.stdout
